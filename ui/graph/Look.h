#pragma once

#include "model/wire/Snapshot_generated.h"

#include <QColor>
#include <QFont>
#include <QRectF>

/// The sizes, fonts and colours of the graph, at a zoom of 1.
namespace irscope::graph {

constexpr double kHeaderHeight = 28, kRowHeight = 17, kRowsPadding = 4;
constexpr double kFooterHeight = 22, kPillHeight = 26, kLabelHeight = 20;
constexpr double kPadding = 11, kRadius = 6;
/// Widths grow in steps, so that cards line up and layouts can be reused.
constexpr double kCardWidth = 192, kWidthStep = 32, kWidestCard = 320;

inline QRectF grown(const QRectF &box, double by) {
  return box.adjusted(-by, -by, by, by);
}

enum class Face { Title, Strong, Body, Small, Tiny };

const QFont &fontOf(Face face);
/// From a table, which makes it quick enough for every op of a model.
double textWidth(Face face, QStringView text);
/// Cuts out the middle, since names tend to differ at their ends.
QString fitted(Face face, const QString &text, double width);
QStringList wrapped(const QString &text, double width);
/// One line of a user's text, without the characters that XML cannot hold.
QString printable(const std::string &text);

/// A colour by its place in the theme, so that a scene suits every theme.
struct Shade {
  enum Scale { Family, Group, Blank, Category, Heat };
  Scale scale = Family;
  int index = 0;
};

inline Shade shadeOf(wire::Family family) {
  return {Shade::Family, int(family)};
}

struct Tint {
  QColor fill, border, title, label;
  /// Stands for the whole card when it is too small to read.
  QColor solid;
};

Tint tintOf(Shade shade);
QColor edgeColor(bool quantized);

} // namespace irscope::graph
