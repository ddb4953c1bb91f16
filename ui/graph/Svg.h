#pragma once

#include <QByteArray>
#include <QHash>
#include <QPointF>
#include <QSize>
#include <QString>
#include <QStringList>

#include <functional>

class QPaintDevice;

namespace irscope::graph {

/// An outline in SVG's path syntax, or a line of text, with its style in CSS.
struct Mark {
  bool isText = false;
  QString content, style;
  QPointF at;
};

/// Numbers its texts in the order in which they first come.
struct Numbering {
  QHash<QString, int> numbers;
  QStringList texts;

  int of(const QString &text);
};

void recordMarks(QSize size, const std::function<void(QPaintDevice &)> &paint,
                 const std::function<void(const Mark &)> &take);

/// Records flat fills, strokes and text. QSvgGenerator repeats the painter's
/// whole state for each of them; here each style and outline is written once.
QByteArray recordSvg(QSize size, const QString &title,
                     const std::function<void(QPaintDevice &)> &paint);

} // namespace irscope::graph
