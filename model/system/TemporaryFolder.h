#pragma once

#include <filesystem>

namespace irscope {

/// A folder that is removed with this object, or with this process however it
/// ends: a shell waits for its end of a pipe to close, and then removes it.
class TemporaryFolder {
public:
  /// Its name begins with `prefix`. Throws an Error with the bare cause.
  explicit TemporaryFolder(const std::string &prefix);
  TemporaryFolder(const TemporaryFolder &) = delete;
  ~TemporaryFolder();

  const std::filesystem::path &path() const { return m_path; }

private:
  std::filesystem::path m_path;
  int m_line = -1, m_sweeper = 0;
};

} // namespace irscope
