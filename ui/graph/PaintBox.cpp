#include "ui/graph/PaintBox.h"

#include "ui/style/Mix.h"
#include "ui/style/Theme.h"

namespace irscope::graph {

QColor boxColor(int depth) {
  return mixed(theme().canvas, theme().group, depth % 2 ? 0.4 : 0);
}

QSizeF regionTitleSize(const QString &title) {
  return {std::min(std::ceil(textWidth(Face::Strong, title)), kCardWidth) +
              2 * kPadding,
          kRowHeight + 3};
}

QRectF regionTitleBox(const Enclosure &box) {
  return grown({box.box.topLeft(), regionTitleSize(box.title)}, -1);
}

void paintBox(const Pencil &pencil, const Diagram &diagram,
              const Enclosure &box) {
  const Card *head = box.head < 0 ? nullptr : &diagram.cards[box.head];
  pencil.fill(box.box, kRadius, boxColor(box.depth + 1));
  if (head && head->isGhost)
    pencil.outline(box.box, kRadius, dashed(theme().removed, 1.3));
  else
    pencil.outline(grown(box.box, -0.5), kRadius - 0.5,
                   head ? tintOf(head->shade).border : theme().outline);
}

void paintBoxTitle(const Pencil &pencil, const Enclosure &box) {
  if (!box.region)
    return;
  QRectF title = regionTitleBox(box);
  pencil.fill(title, kRadius - 1, theme().group);
  pencil.write(title, box.title, Face::Strong, theme().text, Qt::AlignHCenter);
}

} // namespace irscope::graph
