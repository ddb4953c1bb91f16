#include "ui/document/Marks.h"

namespace irscope {

void Marks::setHighlight(Highlight highlight) {
  if (highlight == m_highlight)
    return;
  m_highlight = std::move(highlight);
  Q_EMIT highlightChanged();
}

void Marks::setHeat(std::shared_ptr<const Heat> heat) {
  if (heat == m_heat)
    return;
  m_heat = std::move(heat);
  Q_EMIT heatChanged();
}

} // namespace irscope
