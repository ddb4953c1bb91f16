#include "ui/timeline/RowDelegate.h"

#include "ui/style/Controls.h"
#include "ui/style/Icons.h"
#include "ui/style/TextLine.h"
#include "ui/timeline/RowModel.h"

#include <QPainter>

#include <cmath>

namespace irscope {
namespace {

constexpr int kGap = 8;

QString change(unsigned before, unsigned after) {
  return grouped(before) + " → " + grouped(after);
}

Span verdictOf(const wire::StepCheckT &check) {
  const Theme &t = theme();
  switch (check.verdict) {
  case wire::Verdict::Quantizes:
    return {std::isfinite(check.sqnrDb)
                ? QString::number(check.sqnrDb, 'f', 1) + " dB"
                : "quantizes",
            t.quantized, uiFont(12)};
  case wire::Verdict::Differs:
    return {"differs", t.removed, uiFont(12, QFont::DemiBold)};
  case wire::Verdict::Unchecked:
    return {"unchecked", t.changedText, uiFont(12)};
  default:
    return {"same", t.added, uiFont(12)};
  }
}

/// Paints one row.
struct RowPainter {
  QPainter &painter;
  const RowModel &model;
  const QModelIndex &index;
  QRect rect;
  /// Under the pointer or the keyboard's cursor.
  bool isAimedAt;
  const Theme &t = theme();
  const Row &row = model.rows()[index.row()];
  const wire::StepT &step = model.stepOf(row);
  wire::StepId current = model.currentStep();
  QString title = index.data().toString();
  bool checked =
      step.isRecorded || index.data(Qt::CheckStateRole).toInt() == Qt::Checked;
  QRect text = rect.adjusted(58, 0, -17, 0);

  bool isCurrent() const { return row.isStep() && row.step() == current; }

  /// Whether the current state has this pass's rewrite `number` behind it.
  bool isApplied(unsigned number) const {
    return row.pass != current.pass()
               ? row.pass < current.pass()
               : !current.rewrite() || number <= current.rewrite();
  }

  void arrow(const QColor &color) {
    paintIcon(painter, RowDelegate::arrowBox(rect),
              row.expanded ? "down" : "right", color);
  }

  void tick(const QColor &color) {
    QRect place = RowDelegate::checkBox(rect);
    QRectF box(0, 0, 13, 13);
    box.moveCenter(QRectF(place).center());
    painter.setPen(checked ? color : t.faintText);
    painter.setBrush(checked ? color : t.canvas);
    painter.drawRoundedRect(box, 3, 3);
    if (checked)
      paintIcon(painter, place, "check", t.canvas);
  }

  /// In the place of a tick, on a row that cannot be switched.
  void dot(const QColor &color, qreal radius = 4) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawEllipse(QRectF(RowDelegate::checkBox(rect)).center(), radius,
                        radius);
  }

  void rail(qreal top, qreal bottom, bool applied) {
    qreal x = QRectF(RowDelegate::checkBox(rect)).center().x();
    painter.fillRect(QRectF(x - 1, top, 2, bottom - top),
                     applied ? t.accent : t.border);
  }

  /// What a step's row says at its right: op counts, or why there are none.
  void outcome(const QColor &color, const QFont &font) {
    Span note{"", t.faintText, uiFont(12)};
    QString icon;
    if (step.status == wire::Status::Failed) {
      note = {"failed", t.removed, uiFont(12, QFont::DemiBold)};
      icon = "error";
    } else if (row.kind == Row::Pass && !checked) {
      note.text = "off";
    } else if (step.status == wire::Status::Waiting) {
      note = {"waiting", t.changedText, uiFont(12)};
      icon = "waiting";
    } else if (step.status == wire::Status::Pending) {
      note.text = step.isRecorded ? "not read" : "not run";
    } else if (step.status == wire::Status::Missing) {
      note.text = "not printed";
    } else if (const wire::StepCheckT *check = model.checkOf(row)) {
      note = verdictOf(*check);
      if (check->verdict == wire::Verdict::Differs)
        icon = "error";
    } else if (row.pass == 0) {
      note = {grouped(step.ops), color, font};
    } else if (!step.changed) {
      note.text = "no change";
    } else {
      note = {change(opsBefore(model.timeline(), row.step()), step.ops), color,
              font};
    }
    text = paintAtRight(painter, text, note);
    if (!icon.isEmpty()) {
      paintIcon(painter, {text.right() - 10, text.y(), 16, text.height()}, icon,
                note.color);
      text.adjust(0, 0, -16, 0);
    }
  }

  void fileOrPass() {
    bool active = row.pass == current.pass();
    bool idle = row.kind == Row::Pass && (!checked || !step.changed) &&
                step.status != wire::Status::Failed;
    QColor color = isCurrent()                 ? t.accent
                   : active                    ? t.text
                   : idle                      ? t.faintText
                   : row.pass > current.pass() ? t.mutedText
                                               : t.text;
    if (row.kind == Row::File)
      paintIcon(painter, RowDelegate::checkBox(rect), "file",
                active ? t.accent : t.mutedText);
    else if (step.isRecorded)
      dot(active ? t.accent : idle ? stronger(t.outline, 110) : t.faintText);
    else
      tick(active ? t.accent : idle ? stronger(t.outline, 110) : t.faintText);
    if (unfolds(step))
      arrow(t.faintText);
    if (row.expanded)
      rail(rect.bottom() - 2, rect.bottom() + 1, isApplied(1));
    outcome(active ? color : t.mutedText,
            uiFont(12, active ? QFont::DemiBold : QFont::Normal));
    QFont::Weight weight = active ? QFont::DemiBold
                           : idle ? QFont::Normal
                                  : QFont::Medium;
    paintSpans(painter, text, {{title, color, uiFont(13, weight)}},
               row.kind == Row::File ? Qt::ElideLeft : Qt::ElideMiddle);
  }

  void fold() {
    arrow(stronger(t.outline, 115));
    remark();
  }

  void rewrite() {
    const wire::RewriteT &rewrite = *step.rewrites[row.index - 1];
    bool applied = isApplied(row.index), here = isCurrent();
    QPointF centre = QRectF(RowDelegate::checkBox(rect)).center();
    rail(rect.top(), centre.y(), applied);
    if (row.index < step.rewrites.size())
      rail(centre.y(), rect.bottom() + 1, isApplied(row.index + 1));
    painter.setPen(here      ? QPen(t.canvas, 2)
                   : applied ? QPen(t.accent)
                             : QPen(stronger(t.outline, 110), 1.4));
    painter.setBrush(applied ? t.accent : t.panel);
    if (model.isCheckable(row) && (isAimedAt || !checked))
      tick(t.accent);
    else
      painter.drawEllipse(centre, here ? 5.5 : 3, here ? 5.5 : 3);

    QFont font = uiFont(12, here ? QFont::DemiBold : QFont::Normal);
    auto shade = [&](const QColor &whenApplied) {
      return here ? t.accent : applied ? whenApplied : t.faintText;
    };
    int nameColumn = std::min(text.width() / 2, widestName());
    Spans name{{title, shade(t.text), font}};
    Spans label{
        {QString::fromStdString(rewrite.label), shade(t.mutedText), font}};
    Span count{change(opsBefore(model.timeline(), row.step()), rewrite.ops),
               shade(t.faintText), font};
    if (!here || widthOf(name) + widthOf(label) + widthOf({count}) + 3 * kGap >
                     text.width())
      count.text = grouped(rewrite.ops);
    text = paintAtRight(painter, text, count);
    // Labels start at the column, unless moving one lets both texts fit better.
    int nameWidth = widthOf(name);
    int room = std::clamp(text.width() - widthOf(label) - kGap,
                          std::min(nameWidth, nameColumn),
                          std::max(nameWidth, nameColumn));
    paintSpans(painter, {text.topLeft(), QSize(room, text.height())}, name);
    paintSpans(painter, text.adjusted(room + kGap, 0, 0, 0), label,
               Qt::ElideMiddle);
  }

  void merge() {
    bool applied = isApplied(0), here = model.isSelected(row);
    bool isLast = row.index + 1 == step.merges.size();
    rail(rect.top(), isLast ? QRectF(rect).center().y() : rect.bottom() + 1,
         applied);
    dot(applied ? t.accent : stronger(t.outline, 110), here ? 5 : 3);
    QFont font = uiFont(12, here ? QFont::DemiBold : QFont::Normal);
    paintSpans(painter, text,
               {{title + "  ",
                 here      ? t.accent
                 : applied ? t.text
                           : t.faintText,
                 font},
                {QString::fromStdString(step.merges[row.index]->label),
                 here      ? t.accent
                 : applied ? t.mutedText
                           : t.faintText,
                 font}});
  }

  void remark() {
    paintSpans(painter, text, {{title, t.faintText, uiFont(12)}});
  }

  void skipped() {
    if (row.index < step.rewrites.size())
      rail(rect.top(), rect.bottom() + 1, isApplied(row.index + 1));
    tick(t.accent);
    text = paintAtRight(painter, text, {"skipped", t.changedText, uiFont(12)});
    QFont struck = uiFont(12);
    struck.setStrikeOut(true);
    paintSpans(painter, text,
               {{title, t.mutedText, struck},
                {"  ", t.mutedText, uiFont(12)},
                {QString::fromStdString(step.skipped[row.count - 1]->label),
                 t.faintText, struck}});
  }

  void marks() {
    if (model.isHit(row)) {
      painter.setPen(Qt::NoPen);
      painter.setBrush(t.removed);
      painter.drawEllipse(
          QPointF(row.kind == Row::Rewrite ? 21 : 7, QRectF(rect).center().y()),
          row.kind == Row::Rewrite ? 4 : 3, row.kind == Row::Rewrite ? 4 : 3);
    }
    if (model.isPinned(row))
      text = paintAtRight(painter, text,
                          {"base", t.quantized, uiFont(11, QFont::DemiBold)});
  }

  /// Judged from a sample, so that labels line up at no cost in a long pass.
  int widestName() const {
    const std::string *longest = &model.nameOf(row);
    size_t stride = step.rewrites.size() / 200 + 1;
    for (size_t i = 0; i < step.rewrites.size(); i += stride)
      if (step.rewrites[i]->name.size() >= longest->size())
        longest = &step.rewrites[i]->name;
    return widthOf({{QString::fromStdString(*longest),
                     {},
                     uiFont(12, QFont::DemiBold)}}) +
           2;
  }

  void toggle() {
    bool matters = row.count || !checked;
    rect.translate(-17, 0);
    text.adjust(-17, 0, 0, 0);
    tick(matters ? t.accent : stronger(t.outline, 110));
    text = paintAtRight(painter, text,
                        {!checked    ? "off"
                         : row.count ? grouped(row.count) + "×"
                                     : "",
                         checked ? t.mutedText : t.changedText, uiFont(12)});
    paintSpans(painter, text,
               {{title, matters ? t.text : t.faintText, uiFont(12)}});
  }
};

} // namespace

RowDelegate::RowDelegate(const RowModel &model, QObject *parent)
    : QStyledItemDelegate(parent), m_model(model) {}

QRect RowDelegate::arrowBox(const QRect &row) {
  return {row.x() + 12, row.y(), 18, row.height()};
}

QRect RowDelegate::checkBox(const QRect &row) {
  return {row.x() + 30, row.y(), 24, row.height()};
}

void RowDelegate::paint(QPainter *painter, const QStyleOptionViewItem &option,
                        const QModelIndex &index) const {
  painter->save();
  painter->setRenderHint(QPainter::Antialiasing);
  bool hasCursor = showsCursor && (option.state & QStyle::State_HasFocus);
  RowPainter each{*painter, m_model, index, option.rect,
                  hasCursor || (option.state & QStyle::State_MouseOver)};
  paintRowWash(*painter, option, each.isCurrent());
  if (hasCursor) {
    painter->setPen(theme().accent);
    painter->setBrush(Qt::NoBrush);
    painter->drawRoundedRect(QRectF(option.rect).adjusted(8.5, .5, -8.5, -.5),
                             6, 6);
  }
  each.marks();
  switch (each.row.kind) {
  case Row::File:
  case Row::Pass:
    each.fileOrPass();
    break;
  case Row::Fold:
    each.fold();
    break;
  case Row::Rewrite:
    each.rewrite();
    break;
  case Row::Skipped:
    each.skipped();
    break;
  case Row::Merge:
    each.merge();
    break;
  case Row::NoPatterns:
    each.remark();
    break;
  case Row::Switch:
    each.toggle();
    break;
  }
  painter->restore();
}

QSize RowDelegate::sizeHint(const QStyleOptionViewItem &,
                            const QModelIndex &) const {
  return {0, kRowHeight};
}

} // namespace irscope
