#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace irscope::dump {

/// A temporary file that has no name, so that nothing is left behind however
/// the process ends.
class ScratchFile {
public:
  static llvm::Expected<std::shared_ptr<ScratchFile>> create();
  static llvm::Expected<std::shared_ptr<ScratchFile>>
  holding(llvm::StringRef bytes);

  explicit ScratchFile(int descriptor) : descriptor(descriptor) {}
  ScratchFile(const ScratchFile &) = delete;
  ~ScratchFile();

  /// Opens it anew, in this process.
  std::string path() const;
  uint64_t size() const;
  /// How much more may be written: half of what is free on its disk.
  uint64_t room() const;
  llvm::Error append(llvm::StringRef bytes) const;

  const int descriptor;
};

/// Bytes of a file, which are read only when they are needed.
struct Extent {
  std::string path;
  uint64_t offset = 0, size = 0;

  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> read() const;
  /// Where `part` lies, which points into `whole`, the result of read().
  Extent of(llvm::StringRef part, llvm::StringRef whole) const {
    return {path, offset + (part.data() - whole.data()), part.size()};
  }
};

struct Member {
  /// For messages. Within an archive it is no path that can be opened.
  std::string name;
  Extent bytes;
};

struct Members {
  std::vector<Member> files;
  /// Holds an archive's files, one after another.
  std::shared_ptr<ScratchFile> unpacked;
};

/// The .mlir files under a folder, the files in an archive, or the one file at
/// `path`, decompressed. None when there is no such path.
llvm::Expected<Members> membersOf(const std::string &path);

} // namespace irscope::dump
