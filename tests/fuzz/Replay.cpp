// Stands in for libFuzzer in builds without it: runs each file that is named,
// and each file in a folder that is named. libFuzzer's flags are ignored.

#include "tests/fuzz/Target.h"

#include <fstream>
#include <iostream>
#include <set>

namespace fs = std::filesystem;

int main(int argc, char **argv) {
  std::set<fs::path> files;
  for (std::string_view argument : std::span(argv + 1, argc - 1))
    if (fs::is_directory(argument))
      files.insert(fs::directory_iterator(argument), fs::directory_iterator());
    else if (!argument.starts_with('-'))
      files.emplace(argument);
  for (const fs::path &path : files) {
    std::cerr << path.string() << '\n';
    std::string bytes(fs::file_size(path), '\0');
    std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
    irscope::fuzz::testOne(bytes);
  }
  std::cerr << files.size() << " inputs replayed\n";
  return files.empty();
}
