#pragma once

#include "model/Error.h"
#include "model/wire/Timeline_generated.h"

#include <algorithm>
#include <filesystem>

namespace irscope {

/// The files that an export must not replace, since it lacks what they hold. A
/// plain model is not among them: converting one in place is deliberate.
class Originals {
public:
  void note(const wire::SourceT &source, const wire::TimelineT &timeline) {
    m_data = source.data == "random" ? "" : source.data;
    bool isDump = std::ranges::any_of(
        timeline.steps, [](const auto &step) { return step->isRecorded; });
    m_states = timeline.chunks > 1 || isDump ? source.files.front() : "";
  }

  /// Throws when `path` is one of them, by whatever name.
  void spare(const std::string &path) const {
    std::error_code ignored;
    if (std::filesystem::equivalent(path, m_data, ignored))
      throw Error("cannot write " + path + ": it holds the samples");
    if (std::filesystem::equivalent(path, m_states, ignored))
      throw Error("cannot write " + path +
                  ": its other chunks or states would be lost");
  }

private:
  std::string m_data, m_states;
};

} // namespace irscope
