// usage: MakeModelSeeds .tflite|.json FILE-OR-FOLDER... OUT
// Cuts small models out of any that irscope reads: one for each kind of op with
// each mix of types, in float and quantized, and each short function whole.

#include "model/capture/Capture.h"
#include "model/formats/Write.h"
#include "model/wire/Describe.h"
#include "passes/extract/Extract.h"
#include "passes/timeline/Timeline.h"
#include "tests/fuzz/Harness.h"

#include <set>

using namespace irscope;
namespace fs = std::filesystem;

namespace {

constexpr size_t kMostOps = 6, kLargestModel = 4096, kLargestJson = 8192;

class Seeds {
public:
  Seeds(fs::path folder, std::string extension)
      : m_folder(std::move(folder)), m_extension(std::move(extension)) {}

  void cutFrom(const std::string &file, const char *pipeline) {
    wire::LoadT request;
    request.source = std::make_unique<wire::SourceT>();
    request.source->files = {file};
    request.source->pipeline = pipeline;
    request.source->data = "random";
    Timeline timeline;
    for (uint32_t chunks = 1; request.source->chunk < chunks;
         ++request.source->chunk) {
      auto loaded =
          llvm::expectedToOptional(timeline.load(request, [](const auto &) {}));
      if (!loaded)
        continue;
      chunks = loaded->chunks;
      if (auto state = llvm::expectedToOptional(
              timeline.state({timeline.lastPass(), 0})))
        cut((*state)->capture());
    }
  }

  /// Those that hold one op, and no quantized tensor.
  std::vector<std::string> floatOps;

private:
  void cut(const Capture &capture) {
    const wire::SnapshotT &snapshot = capture.snapshot;
    for (const auto &graph : snapshot.graphs) {
      std::vector<uint64_t> ids;
      std::string kinds;
      for (uint32_t index : graph->ops) {
        const wire::OpT &op = *snapshot.ops[index];
        if (!capture.ops[index])
          continue;
        std::string kind = wire::kindOf(snapshot, op).title;
        ids.push_back(op.id);
        kinds += kind + "+";
        // The JSON reader is the same whatever the types.
        for (const auto *values : {&op.operands, &op.results})
          for (uint32_t value : *values)
            if (const wire::TypeT &type = wire::typeOf(snapshot, value);
                m_extension != ".json")
              kind += " " + type.element +
                      std::string(std::min(type.channels, 2u), '%');
        std::string path = save(capture, {op.id}, kind);
        if (!path.empty() && kind.find('%') == std::string::npos)
          floatOps.push_back(path);
      }
      if (ids.size() > 1 && ids.size() <= kMostOps && m_extension != ".json")
        save(capture, ids, kinds);
    }
  }

  /// Its path; empty if it is no new seed.
  std::string save(const Capture &capture, llvm::ArrayRef<uint64_t> ids,
                   const std::string &kind) {
    if (m_kinds.contains(kind))
      return "";
    auto module = llvm::expectedToOptional(extractOps(capture, ids));
    if (!module)
      return "";
    mlir::ScopedDiagnosticHandler quiet((*module)->getContext(),
                                        [](mlir::Diagnostic &) {});
    std::string path =
        m_folder / (std::to_string(m_kinds.size()) + m_extension);
    if (failed(writeModel(**module, path)))
      return "";
    if (fs::file_size(path) >
        (m_extension == ".json" ? kLargestJson : kLargestModel)) {
      fs::remove(path);
      return "";
    }
    m_kinds.insert(kind);
    return path;
  }

  fs::path m_folder;
  std::string m_extension;
  std::set<std::string> m_kinds;
};

} // namespace

int main(int argc, char **argv) {
  if (argc < 4)
    fuzz::fault("usage: MakeModelSeeds .tflite|.json FILE-OR-FOLDER... OUT");
  fuzz::registerPassesOnce();
  Seeds seeds(argv[argc - 1], argv[1]);
  std::set<fs::path> files;
  for (fs::path given : std::span(argv + 2, argc - 3))
    if (fs::is_directory(given))
      files.insert(fs::directory_iterator(given), fs::directory_iterator());
    else
      files.insert(given);
  for (const fs::path &file : files)
    for (const char *pipeline : {"", "float"})
      seeds.cutFrom(file, pipeline);
  for (const std::string &file : std::exchange(seeds.floatOps, {}))
    if (file.ends_with(".tflite"))
      seeds.cutFrom(file, "int8");
}
