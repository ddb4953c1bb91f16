#pragma once

#include "tests/fuzz/Target.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <map>

/// Several files as one input: each follows a line "=== its/name".
namespace irscope::fuzz {

using Bundle = std::map<std::string, std::string>;

/// No name leads out of the folder, or makes one file the folder of another.
inline Bundle unbundle(llvm::StringRef bytes) {
  static const llvm::Regex kName(
      "^([A-Za-z0-9_]+/)*[A-Za-z0-9_]+[.][-A-Za-z0-9_.]*$");
  Bundle files;
  for (llvm::StringRef part : llvm::drop_begin(llvm::split(bytes, "\n=== "))) {
    auto [name, content] = part.split('\n');
    if (name.size() < 200 && kName.match(name))
      files[name.str()] = content;
  }
  return files;
}

inline std::string bundle(const Bundle &files) {
  std::string bytes;
  for (const auto &[name, content] : files)
    bytes += "\n=== " + name + "\n" + content;
  return bytes;
}

/// Makes a folder of nothing but these files, and gives its path.
inline std::string scratchFolderOf(const Bundle &files) {
  std::filesystem::path folder = scratchFolder() / "bundle";
  std::filesystem::remove_all(folder);
  for (const auto &[name, content] : files)
    scratchFile("bundle/" + name, content);
  return folder;
}

} // namespace irscope::fuzz
