#pragma once

#include <filesystem>
#include <memory>
#include <span>

struct zip;

/// The files under the NumPy formats. A failure throws its bare cause.
namespace irscope::npy {

/// Read and written at given offsets, from any thread.
class File {
public:
  static File open(const std::string &path);
  /// Has no name, so that nothing is left behind however the process ends.
  static File scratch(const std::filesystem::path &folder);

  File(const File &) = delete;
  File &operator=(const File &) = delete;
  ~File();

  void read(uint64_t offset, std::span<std::byte> to) const;
  void write(uint64_t offset, std::span<const std::byte> from) const;
  /// How much may be added to a scratch file.
  uint64_t room() const;
  /// By which a library can open it again.
  std::string path() const;

private:
  explicit File(int descriptor);

  int m_descriptor;
};

using Archive = std::unique_ptr<zip, void (*)(zip *)>;
Archive openArchive(const std::string &path, int flags);

} // namespace irscope::npy
