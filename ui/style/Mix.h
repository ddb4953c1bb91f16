#pragma once

#include <QColor>

#include <cmath>

namespace irscope {

/// `share` of the way from one colour to the other.
inline QColor mixed(const QColor &from, const QColor &to, double share) {
  return QColor::fromRgbF(std::lerp(from.redF(), to.redF(), share),
                          std::lerp(from.greenF(), to.greenF(), share),
                          std::lerp(from.blueF(), to.blueF(), share));
}

} // namespace irscope
