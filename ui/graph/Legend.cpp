#include "ui/graph/Legend.h"

#include "ui/graph/Pencil.h"
#include "ui/style/Marks.h"
#include "ui/style/Theme.h"

namespace irscope::graph {
namespace {

constexpr double kLineHeight = 16, kSwatch = 11, kTextAt = 15, kGap = 10;
constexpr double kMoreWidth = 22;

} // namespace

Legend::Legend() {
  setObjectName("legend");
  setAccessibleName("Legend");
  setFixedHeight(2 * kLineHeight);
}

void Legend::setScene(const ScenePtr &scene) {
  m_entries.clear();
  if (scene && scene->side == Side::Overlay && !scene->changes.empty())
    for (Change change : {Change::Added, Change::Changed, Change::Removed})
      m_entries.push_back({wordFor(change), {}, change});
  if (scene)
    for (const auto &[shade, text] : scene->legend)
      m_entries.push_back({text, shade});
  QStringList texts;
  QString tip;
  for (const Entry &entry : m_entries) {
    texts << entry.text;
    if (entry.mark == Change::None)
      tip +=
          QString("<tr><td bgcolor=%1 width=18></td><td>%2</td></tr>")
              .arg(tintOf(entry.shade).fill.name(), entry.text.toHtmlEscaped());
  }
  setAccessibleDescription(texts.join(", "));
  setToolTip(tip.isEmpty() ? tip : "<table cellspacing=3>" + tip + "</table>");
  update();
}

void Legend::paintEvent(QPaintEvent *) {
  std::vector<QRectF> boxes;
  QPointF at;
  auto widthOf = [](const Entry &entry) {
    return kTextAt + textWidth(Face::Small, entry.text);
  };
  // Swatches without words are a ramp.
  auto gapAfter = [](const Entry &entry) {
    return entry.text.isEmpty() ? 0 : kGap;
  };
  auto isHeat = [](const Entry &entry) {
    return entry.shade.scale == Shade::Heat;
  };
  double ramp = -kGap;
  for (const Entry &entry : m_entries | std::views::filter(isHeat))
    ramp += widthOf(entry) + gapAfter(entry);
  for (const Entry &entry : m_entries) {
    double need = widthOf(entry);
    // The heats stay on one line, if one can hold them.
    bool startsRamp =
        isHeat(entry) && entry.shade.index == 0 && ramp <= width();
    if (at.y() == 0 && at.x() + (startsRamp ? ramp : need) > width())
      at = {0, kLineHeight};
    bool isLast = &entry == &m_entries.back();
    if (at.y() > 0 && at.x() + need + (isLast ? 0 : kMoreWidth) > width())
      break;
    boxes.emplace_back(at, QSizeF(need, kLineHeight));
    at.rx() += need + gapAfter(entry);
  }

  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(0, at.y() == 0 ? kLineHeight / 2 : 0);
  Pencil pencil{painter};
  for (size_t i = 0; i < boxes.size(); ++i) {
    const Entry &entry = m_entries[i];
    QRectF swatch(boxes[i].topLeft() + QPointF(0.5, 2.5),
                  QSizeF(kSwatch, kSwatch));
    if (Tint tint = tintOf(entry.shade); entry.mark == Change::None) {
      pencil.fill(swatch, 3, tint.fill);
      pencil.outline(swatch, 3, tint.border);
    }
    paintMark(painter, grown(swatch, 1), entry.mark);
    pencil.write(boxes[i].adjusted(kTextAt, 0, 0, 0), entry.text, Face::Small,
                 theme().mutedText);
  }
  if (size_t more = m_entries.size() - boxes.size())
    pencil.write({at - QPointF(3, 0), QSizeF(kMoreWidth, kLineHeight)},
                 QString("+%1").arg(more), Face::Small, theme().mutedText);
}

} // namespace irscope::graph
