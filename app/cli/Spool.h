#pragma once

#include "model/system/TemporaryFolder.h"
#include "model/wire/Requests_generated.h"

#include <map>
#include <optional>

namespace irscope {

/// Copies standard input and pipes into files, and points the source at those:
/// an engine that restarts must be able to read its input again.
class Spool {
public:
  explicit Spool(wire::SourceT &source);

private:
  void keepIfStream(std::string &path);

  std::optional<TemporaryFolder> m_folder;
  std::map<std::string, std::string> m_copies;
};

} // namespace irscope
