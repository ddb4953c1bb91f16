#include "ui/graph/Look.h"

#include "ui/style/Mix.h"
#include "ui/style/Theme.h"

#include <QFontMetricsF>

namespace irscope::graph {
namespace {

constexpr int kFaces = 5;
/// The characters below this have their widths in a table.
constexpr char16_t kTabled = 256;

QFont scalable(int pixels, QFont::Weight weight = QFont::Normal) {
  QFont font = uiFont(pixels, weight);
  font.setHintingPreference(QFont::PreferNoHinting);
  return font;
}

QColor fillOf(Shade shade) {
  const Theme &t = theme();
  switch (shade.scale) {
  case Shade::Family:
    return t
        .families[size_t(shade.index) < t.families.size() ? shade.index : 0];
  case Shade::Category:
    return t.categories[shade.index];
  case Shade::Heat:
    return t.heat[shade.index];
  default:
    return shade.scale == Shade::Group ? t.group : t.blank;
  }
}

} // namespace

const QFont &fontOf(Face face) {
  thread_local const std::array<QFont, kFaces> kFonts{
      scalable(13, QFont::DemiBold), scalable(12, QFont::DemiBold),
      scalable(12), scalable(11), scalable(9, QFont::DemiBold)};
  return kFonts[int(face)];
}

double textWidth(Face face, QStringView text) {
  thread_local std::array<std::array<float, kTabled>, kFaces> tables{};
  thread_local std::unordered_map<uint32_t, float> others;
  if (needsShaping(text))
    return QFontMetricsF(shapedFor(text, fontOf(face)))
        .horizontalAdvance(text.toString());
  double width = 0;
  for (QChar each : text) {
    float &known = each.unicode() < kTabled
                       ? tables[int(face)][each.unicode()]
                       : others[each.unicode() * kFaces + int(face)];
    if (known == 0)
      known = each.isSurrogate()
                  ? fontOf(face).pixelSize() * 0.7
                  : QFontMetricsF(fontOf(face)).horizontalAdvance(each);
    width += known;
  }
  return width;
}

QString fitted(Face face, const QString &text, double width) {
  if (textWidth(face, text) <= width)
    return text;
  return QFontMetricsF(shapedFor(text, fontOf(face)))
      .elidedText(text, Qt::ElideMiddle, width);
}

QStringList wrapped(const QString &text, double width) {
  QStringList lines;
  for (const QString &word : text.split(' ', Qt::SkipEmptyParts))
    if (!lines.empty() &&
        textWidth(Face::Body, lines.back() + ' ' + word) <= width)
      lines.back() += ' ' + word;
    else
      lines << fitted(Face::Body, word, width);
  return lines;
}

QString printable(const std::string &text) {
  QString line = QString::fromStdString(text);
  for (QChar &each : line)
    if (each.unicode() < 0x20 || each.unicode() >= 0xfffe)
      each = u' ';
  return line;
}

Tint tintOf(Shade shade) {
  const Theme &t = theme();
  QColor fill = fillOf(shade);
  QColor ink = qGray(fill.rgb()) > 128 ? t.darkInk : t.lightInk;
  bool isFaint = std::abs(qGray(fill.rgb()) - qGray(t.canvas.rgb())) < 72;
  QColor border =
      isFaint ? mixed(fill, t.text, shade.scale == Shade::Group ? 0.4 : 0.22)
              : mixed(fill, t.canvas, 0.4);
  return {fill, border, ink, mixed(ink, fill, 0.22),
          isFaint ? mixed(fill, t.text, 0.14) : fill};
}

QColor edgeColor(bool quantized) {
  return quantized ? mixed(theme().quantized, theme().canvas, 0.12)
                   : theme().edge;
}

} // namespace irscope::graph
