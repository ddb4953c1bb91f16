#pragma once

#include "ui/graph/Scene.h"
#include "ui/graph/Svg.h"

#include <QJsonArray>
#include <QJsonObject>

namespace irscope {

/// Many drawings in little more room than their differences. A stamp is a
/// style, a shape or text, and an offset from the stamp before, so that a card
/// is the same run of stamps wherever it lies. page.js reads it.
class Film {
public:
  /// Gives the drawing as runs copied from the one before: a number is a stamp,
  /// and a pair is the start and length of a run.
  QJsonArray add(const graph::Scene &scene);
  /// What the drawings refer to.
  QJsonObject tables() const;

private:
  std::vector<int> stampsOf(const graph::Scene &scene);

  graph::Numbering m_styles, m_contents;
  std::map<std::array<int64_t, 4>, int> m_stampNumbers;
  QJsonArray m_stamps;
  std::vector<int> m_previous;
};

} // namespace irscope
