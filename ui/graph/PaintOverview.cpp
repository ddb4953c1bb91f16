#include "ui/graph/PaintOverview.h"

#include "ui/style/Marks.h"
#include "ui/style/Mix.h"
#include "ui/style/Theme.h"

#include <QPainter>

namespace irscope::graph {

void paintOverview(QPainter &painter, const Scene &scene, const QRectF &area) {
  const QTransform toDevice = painter.transform();
  painter.save();
  painter.resetTransform();
  painter.setRenderHint(QPainter::Antialiasing, false);

  painter.setPen(QPen(theme().outline, 0));
  painter.setBrush(Qt::NoBrush);
  for (const Enclosure &each : scene.enclosures)
    if (each.head >= 0 && each.box.intersects(area))
      painter.drawRect(toDevice.mapRect(each.box).toRect());

  std::array<QList<QLine>, 2> lines;
  for (int index : scene.lines.index.within(area)) {
    const Line &line = scene.lines.items[index];
    QLine pixels = toDevice.map(QLineF(line.from, line.to)).toLine();
    if (!pixels.isNull())
      lines[line.quantized] << pixels;
  }
  for (bool quantized : {false, true}) {
    painter.setPen(QPen(mixed(edgeColor(quantized), theme().canvas, 0.35), 0));
    painter.drawLines(lines[quantized]);
  }

  std::map<std::pair<int, int>, QColor> solids;
  auto solidOf = [&](Shade shade) {
    auto [solid, isNew] = solids.try_emplace({shade.scale, shade.index});
    if (isNew)
      solid->second = tintOf(shade).solid;
    return solid->second;
  };
  // Marked cards come last, since many cards may share a pixel.
  std::vector<int> cards = scene.cardIndex.within(area);
  for (bool marked : {false, true}) {
    QRect last;
    for (int index : cards) {
      const Card &card = scene.cards[index];
      if ((card.change != Change::None) != marked)
        continue;
      QRect box = toDevice.mapRect(card.box).toRect();
      box.setSize(box.size().expandedTo({marked ? 4 : 2, marked ? 2 : 1}));
      if (std::exchange(last, box) != box)
        painter.fillRect(box,
                         marked ? colorOf(card.change) : solidOf(card.shade));
    }
  }
  painter.restore();
}

} // namespace irscope::graph
