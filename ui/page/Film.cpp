#include "ui/page/Film.h"

#include "model/wire/Describe.h"
#include "ui/graph/PaintScene.h"

#include <QPainter>

namespace irscope {
namespace {

/// Positions are whole numbers of these parts of a pixel, so errors cannot add
/// up.
constexpr double kParts = 20;
constexpr size_t kShortestRun = 3, kMostTried = 8;

/// "width height" and the card's tool tip.
QString tipOf(const graph::Card &card) {
  const wire::SnapshotT &snapshot = *card.snapshot;
  QStringList lines{
      QString("%1 %2").arg(card.box.width()).arg(card.box.height()),
      graph::printable(wire::kindOf(snapshot, *card.op).name),
      graph::printable(card.op->name)};
  for (uint32_t index : card.op->attributes)
    lines << graph::printable(snapshot.attributes[index]->name + " = " +
                              snapshot.attributes[index]->text);
  for (uint32_t result : card.op->results)
    lines << graph::printable(wire::quantText(wire::typeOf(snapshot, result)));
  lines.removeAll("");
  return lines.join('\n');
}

} // namespace

std::vector<int> Film::stampsOf(const graph::Scene &scene) {
  std::vector<int> stamps;
  int64_t x = 0, y = 0;
  auto stamp = [&](char kind, const QString &content, const QString &style,
                   QPointF at) {
    int64_t dx = std::llround(at.x() * kParts) - x,
            dy = std::llround(at.y() * kParts) - y;
    x += dx;
    y += dy;
    std::array<int64_t, 4> key{m_styles.of(style),
                               m_contents.of(kind + content), dx, dy};
    auto [found, isNew] =
        m_stampNumbers.try_emplace(key, m_stampNumbers.size());
    if (isNew)
      for (int64_t part : key)
        m_stamps.append(qint64(part));
    stamps.push_back(found->second);
  };
  QRectF page = graph::grown(scene.bounds, 24);
  graph::recordMarks(
      page.size().toSize(),
      [&](QPaintDevice &device) {
        QPainter painter(&device);
        graph::paintScene(painter, scene, page, 1);
      },
      [&](const graph::Mark &mark) {
        stamp(mark.isText ? 't' : 'p', mark.content, mark.style, mark.at);
      });
  for (const graph::Card &card : scene.cards)
    stamp('c', tipOf(card), "fill:transparent", card.box.topLeft());
  return stamps;
}

QJsonArray Film::add(const graph::Scene &scene) {
  std::vector<int> now = stampsOf(scene);
  const std::vector<int> &before = m_previous;
  std::unordered_map<int, std::vector<size_t>> places;
  for (size_t at = 0; at < before.size(); ++at)
    places[before[at]].push_back(at);
  QJsonArray runs;
  // Most runs go on from near the end of the last one.
  for (size_t at = 0, near = 0; at < now.size();) {
    const std::vector<size_t> &starts = places[now[at]];
    size_t first = std::ranges::lower_bound(starts, near) - starts.begin();
    first -= std::min(first, kMostTried / 2);
    size_t best = 0, length = 0;
    for (size_t start :
         starts | std::views::drop(first) | std::views::take(kMostTried))
      if (size_t common =
              std::ranges::mismatch(std::span(now).subspan(at),
                                    std::span(before).subspan(start))
                  .in1 -
              std::span(now).subspan(at).begin();
          common > length)
        std::tie(best, length) = std::pair(start, common);
    if (length < kShortestRun) {
      runs.append(now[at++]);
      continue;
    }
    runs.append(QJsonArray{qint64(best), qint64(length)});
    at += length;
    near = best + length;
  }
  m_previous = std::move(now);
  return runs;
}

QJsonObject Film::tables() const {
  return {{"parts", kParts},
          {"styles", QJsonArray::fromStringList(m_styles.texts)},
          {"contents", QJsonArray::fromStringList(m_contents.texts)},
          {"stamps", m_stamps}};
}

} // namespace irscope
