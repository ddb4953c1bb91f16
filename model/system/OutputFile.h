#pragma once

#include <filesystem>
#include <string_view>

namespace irscope {

/// A file that takes the place of `path` once it is complete. As when a file is
/// written in place, a link is followed, owner and permissions stay, and a
/// read-only file is refused. A failure throws an Error with its bare cause.
class OutputFile {
public:
  explicit OutputFile(const std::string &path);
  OutputFile(const OutputFile &) = delete;
  ~OutputFile();

  int descriptor() const { return m_descriptor; }
  void write(std::string_view bytes) const;
  /// Waits until what was written would survive a loss of power.
  void sync() const;
  void commit();

private:
  std::filesystem::path m_target, m_scratch;
  int m_descriptor = -1;
  bool m_hasName = false;
};

/// All of that, for bytes at hand.
void writeWholeFile(const std::string &path, std::string_view bytes);

} // namespace irscope
