#include "tests/fuzz/Target.h"

#include <fstream>
#include <iostream>

namespace fs = std::filesystem;

namespace irscope::fuzz {

const fs::path &scratchFolder() {
  static const struct Folder {
    Folder() {
      std::string name = fs::temp_directory_path() / "irscope-fuzz-XXXXXX";
      if (!mkdtemp(name.data()))
        fault("cannot make " + name);
      path = name;
    }
    ~Folder() {
      std::error_code ignored;
      fs::remove_all(path, ignored);
    }
    fs::path path;
  } folder;
  return folder.path;
}

std::string scratchFile(const std::string &name, std::string_view bytes) {
  fs::path path = scratchFolder() / name;
  fs::create_directories(path.parent_path());
  // The last one may still be mapped.
  fs::remove(path);
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

void fault(std::string_view what) {
  std::cerr << "FAULT: " << what << '\n';
  std::abort();
}

} // namespace irscope::fuzz
