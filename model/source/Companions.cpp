#include "model/source/Companions.h"

#include <algorithm>
#include <filesystem>
#include <strings.h>

namespace irscope {
namespace {

namespace fs = std::filesystem;

/// Any folder may be opened by mistake, so the search for a dump has bounds.
constexpr int kDeepestFolder = 8;
constexpr size_t kMostEntriesWithoutMlir = 10'000;

bool isThere(const fs::path &path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

} // namespace

std::string savedModelIn(const std::string &folder) {
  for (const char *name : {"saved_model.pb", "saved_model.pbtxt"})
    if (fs::path file = fs::path(folder) / name; isThere(file))
      return file;
  return "";
}

SavedModelFiles savedModelFiles(const std::string &graphFile) {
  fs::path folder = fs::path(graphFile).parent_path();
  return {folder / "variables/variables",
          folder / "debug/saved_model_debug_info.pb"};
}

std::string debugFileOfGraph(const std::string &graphFile) {
  return graphFile + ".debug";
}

std::vector<std::string> filesOfDump(const std::string &folder) {
  std::vector<std::string> files;
  if (!savedModelIn(folder).empty())
    return files;
  size_t others = 0;
  std::error_code failure, ignored;
  for (fs::recursive_directory_iterator entry(
           folder, fs::directory_options::skip_permission_denied, failure),
       end;
       entry != end && others < kMostEntriesWithoutMlir;
       entry.increment(failure)) {
    bool isMlir = strcasecmp(entry->path().extension().c_str(), ".mlir") == 0;
    others = isMlir ? 0 : others + 1;
    if (isMlir || entry->is_directory(ignored))
      files.push_back(entry->path());
    if (entry.depth() == kDeepestFolder)
      entry.disable_recursion_pending();
  }
  return files;
}

std::vector<std::string> filesOfModel(const std::string &path) {
  std::vector<std::string> files = filesOfDump(path);
  files.push_back(debugFileOfGraph(path));
  std::string graph =
      fs::path(path).stem() == "saved_model" && savedModelIn(path).empty()
          ? path
          : savedModelIn(path);
  if (!graph.empty()) {
    SavedModelFiles beside = savedModelFiles(graph);
    fs::path variables = fs::path(beside.variables).parent_path();
    files.insert(files.end(), {graph, beside.debugInfo, variables});
    std::error_code failure;
    for (fs::directory_iterator entry(variables, failure), end; entry != end;
         entry.increment(failure))
      files.push_back(entry->path());
  }
  std::erase_if(files, [&](const std::string &file) {
    return file == path || !isThere(file);
  });
  std::ranges::sort(files);
  files.insert(files.begin(), path);
  return files;
}

} // namespace irscope
