#pragma once

#include <string>
#include <vector>

/// The files that belong to a model by where they lie. No file's content ever
/// names another that is read.
namespace irscope {

struct SavedModelFiles {
  /// The start of the checkpoint's file names.
  std::string variables;
  std::string debugInfo;
};

/// The saved_model.pb or .pbtxt in a folder; empty when it has neither.
std::string savedModelIn(const std::string &folder);
SavedModelFiles savedModelFiles(const std::string &graphFile);
std::string debugFileOfGraph(const std::string &graphFile);

/// The .mlir files and the folders under a folder that is no SavedModel's.
std::vector<std::string> filesOfDump(const std::string &folder);

/// `path`, and each file or folder that exists and is read with it.
std::vector<std::string> filesOfModel(const std::string &path);

} // namespace irscope
