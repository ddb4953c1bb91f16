#include "ui/graph/PaintCard.h"

#include "ui/style/Marks.h"
#include "ui/style/Theme.h"

#include <QPainterPath>

namespace irscope::graph {
namespace {

QRectF padded(const QRectF &box) {
  return box.adjusted(kPadding, 0, -kPadding, 0);
}

double radiusOf(const Card &card) {
  return card.isPill() ? kPillHeight / 2 : kRadius;
}

Tint tintFor(const Card &card) {
  const Theme &t = theme();
  return card.isGhost ? Tint{t.canvas, t.removed, t.removed, t.removed}
                      : tintOf(card.shade);
}

/// Without its dialect, unless there is room for that.
QString shortTitleOf(const Card &card) {
  if (card.isPill())
    return card.label;
  return card.body == Card::Open || card.group || !card.title.contains('.')
             ? card.title
             : card.title.section('.', 1);
}

/// Under another colouring, the family's colour would mean something else.
Tint footerTint(const Card &card) {
  return tintOf(card.shade.scale == Shade::Family
                    ? shadeOf(wire::Family::Activation)
                    : Shade{Shade::Blank});
}

/// The edges of more cards, behind one that stands for a repeat.
void paintStack(const Pencil &pencil, const Card &card, const Tint &tint) {
  if (!card.group || card.group->turns == 1)
    return;
  for (double by : {7, 3}) {
    QRectF sheet = card.box.translated(by + 0.5, by / 2 + 1);
    pencil.fill(sheet, kRadius, tint.fill);
    pencil.outline(sheet, kRadius, tint.border);
  }
  pencil.fill(card.box, kRadius, theme().canvas);
}

/// The top or the bottom of a card: round outside, square inside.
void fillBand(const Pencil &pencil, const QRectF &band, bool atTop,
              const QColor &color) {
  pencil.fill(band, kRadius, color);
  pencil.painter.fillRect(atTop ? band.adjusted(0, kRadius, 0, 0)
                                : band.adjusted(0, 0, 0, -kRadius),
                          color);
}

void paintBorder(const Pencil &pencil, const Card &card, const Tint &tint) {
  if (card.isGhost)
    pencil.outline(card.hull(), radiusOf(card), dashed(tint.border, 1.3));
  else if (!card.isPill())
    pencil.outline(grown(card.hull(), -0.5), kRadius - 0.5, tint.border);
}

void paintHeader(const Pencil &pencil, const Card &card, const Tint &tint,
                 double sightLeft) {
  QRectF box = padded(card.box);
  if (card.isPill()) {
    pencil.write(box, card.label, Face::Strong, tint.title, Qt::AlignHCenter);
    return;
  }
  box.setHeight(kHeaderHeight);
  bool isOpen = card.body == Card::Open;
  double label = textWidth(Face::Small, card.label) + 8;
  if (isOpen) {
    double needed = textWidth(Face::Title, card.title) +
                    textWidth(Face::Body, card.detail) + label + 32;
    box.setLeft(std::max(box.left(),
                         std::min(sightLeft + kPadding, box.right() - needed)));
  }
  if (card.group || card.body != Card::None) {
    pencil.chevron({box.left() + 3, box.center().y()},
                   isOpen ? QPointF(0, 1) : QPointF(1, 0), tint.title);
    box.setLeft(box.left() + 12);
  }
  double width = pencil.write(box, card.title, Face::Title, tint.title);
  if (card.isGhost)
    pencil.painter.fillRect(QRectF(box.left(), box.center().y() + 1, width, 1),
                            tint.title);
  if (!card.detail.isEmpty())
    width +=
        8 + pencil.write(box.adjusted(width + 8, 0, -std::min(label, 96.0), 0),
                         card.detail, Face::Body, tint.title);
  pencil.write(box.adjusted(width + 8, 0, 0, 0), card.label, Face::Small,
               tint.label, Qt::AlignRight);
}

void paintRow(const Pencil &pencil, const Row &row, const QRectF &box,
              bool selected) {
  const Theme &t = theme();
  if (selected || row.change != Change::None)
    pencil.fill(box.adjusted(4, 0.5, -4, -0.5), 3,
                selected ? t.accentWash : washOf(row.change));
  QRectF text = padded(box);
  bool isLink = row.graph || row.target;
  double width =
      std::min(textWidth(Face::Body, row.value),
               std::max(text.width() / 2,
                        text.width() - textWidth(Face::Body, row.name) - 10));
  QRectF value(text.right() - width, text.top(), width, text.height());
  if (row.quantized && !selected && row.change == Change::None)
    pencil.fill(value.adjusted(-5, 1, 5, -1), 4, t.quantizedWash);
  pencil.write(value, row.value, Face::Body,
               row.quantized ? t.quantized
               : isLink      ? t.mutedText
                             : t.text,
               Qt::AlignRight);
  pencil.write(text.adjusted(0, 0, -width - 8, 0), row.name, Face::Body,
               isLink ? t.accent : t.mutedText);
}

void paintFooter(const Pencil &pencil, const Card &card) {

  Tint tint = footerTint(card);
  fillBand(pencil, card.footerBox(), false, tint.fill);
  QRectF box = padded(card.footerBox());
  if (card.activationIsNew) {
    paintMark(pencil.painter, {box.right() - 13, box.center().y() - 7, 14, 14},
              Change::Added);
    box.setRight(box.right() - 18);
    box.setRight(box.right() - pencil.write(box, "fused", Face::Small,
                                            theme().added, Qt::AlignRight));
  }
  pencil.write(box, card.activation, Face::Strong, tint.title);
}

} // namespace

void paintCard(const Pencil &pencil, const Card &card, int selectedOperand,
               double sightLeft) {
  Tint tint = tintFor(card);
  paintStack(pencil, card, tint);
  if (card.hull().height() > kHeaderHeight) {
    QRectF header(card.box.topLeft(), QSizeF(card.box.width(), kHeaderHeight));
    pencil.painter.fillRect(card.box.adjusted(0, kRadius, 0, -kRadius),
                            theme().canvas);
    pencil.painter.fillRect(card.box.adjusted(2, kRadius, -2, -1),
                            theme().canvas);
    fillBand(pencil, header, true, tint.fill);
  } else {
    pencil.fill(card.box, radiusOf(card), tint.fill);
  }
  paintHeader(pencil, card, tint, sightLeft);
  for (size_t i = 0; i < card.rows.size(); ++i)
    paintRow(pencil, card.rows[i], card.rowBox(i),
             selectedOperand >= 0 && card.rows[i].operand == selectedOperand);
  if (!card.activation.isEmpty())
    paintFooter(pencil, card);
  paintBorder(pencil, card, tint);
}

void paintCardTitle(const Pencil &pencil, const Card &card, double zoom) {
  Tint tint = tintFor(card);
  QPainter &painter = pencil.painter;
  QRectF box = card.box;
  paintStack(pencil, card, tint);
  painter.fillRect(box, tint.border);
  box = grown(box, -1 / zoom);
  painter.fillRect(box, tint.fill);
  if (!card.activation.isEmpty()) {
    QRectF footer = card.footerBox().adjusted(0, 8, 0, 0) & box;
    painter.fillRect(footer, footerTint(card).solid);
    box.setBottom(footer.top());
  }
  double scale = std::min(0.8 / zoom, 1.75);
  QTransform transform = painter.transform();
  painter.translate(box.center());
  painter.scale(scale, scale);
  double width = (box.width() - 8) / scale;
  pencil.write({-width / 2, -10, width, 20}, shortTitleOf(card), Face::Title,
               tint.title, Qt::AlignHCenter);
  painter.setTransform(transform);
}

void paintRing(const Pencil &pencil, const Card &card, const QColor &color,
               double width) {
  double out = width / 2 + (card.isGhost ? 2 : 1);
  pencil.outline(grown(card.hull(), out), radiusOf(card) + out,
                 QPen(color, width));
}

void paintBadge(const Pencil &pencil, const Card &card) {
  QRectF mark(card.box.topRight() - QPointF(8, 8), QSizeF(16, 16));
  pencil.fill(mark, 8, theme().canvas);
  paintMark(pencil.painter, mark, card.change);
}

} // namespace irscope::graph
