#include "ui/inspect/ValueTable.h"

#include "ui/parts/Wording.h"
#include "ui/style/Controls.h"
#include "ui/style/TextLine.h"

#include <QHelpEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace irscope::inspection {
namespace {

constexpr int kRowHeight = 21, kRowsShown = 8;
/// How far past the view a window reaches.
constexpr int kReach = 16;

Span cellSpan(const QString &text, const QColor &color = theme().text) {
  return {text, color, uiFont(11)};
}

} // namespace

ValueTable::ValueTable(const QString &name) {
  setObjectName(name);
  setLook(this, "group");
  setFocusPolicy(Qt::TabFocus);
  viewport()->setAutoFillBackground(false);
  setCornerWidget(new QWidget);
  set(nullptr);
}

void ValueTable::set(std::shared_ptr<const wire::SliceT> window) {
  m_window = window ? std::move(window) : std::make_shared<wire::SliceT>();
  const wire::SliceT &slice = *m_window;
  int digits = QString::number(slice.totalColumns).size();
  for (int row = 0; row < slice.rows; ++row)
    for (int column = 0; column < slice.columns; ++column)
      digits = std::max<int>(
          digits,
          textAt(slice.firstRow + row, slice.firstColumn + column).size());
  m_leastCellWidth = 10 + digits * 13 / 2;
  setFixedHeight(
      (std::min<int64_t>(slice.totalRows, kRowsShown) + 1) * kRowHeight + 16);
  fitScrollBars();
  viewport()->update();
}

QString ValueTable::textAt(qint64 row, qint64 column, int digits) const {
  const wire::SliceT &slice = *m_window;
  row -= slice.firstRow;
  column -= slice.firstColumn;
  if (row < 0 || row >= slice.rows || column < 0 || column >= slice.columns)
    return {};
  size_t index = row * slice.columns + column;
  return slice.digits.empty() ? numberText(slice.values[index], digits)
                              : qt(slice.digits[index]).replace('-', "−");
}

QPoint ValueTable::firstCell() const {
  return {horizontalScrollBar()->value(), verticalScrollBar()->value()};
}

int ValueTable::headerWidth() const {
  return 14 + 7 * QString::number(m_window->totalRows).size();
}

QSize ValueTable::cellsInView() const {
  int fitting = (viewport()->width() - headerWidth()) / m_leastCellWidth;
  return QSize(std::min<int64_t>(std::max(1, fitting), m_window->totalColumns),
               std::min<int64_t>(kRowsShown, m_window->totalRows));
}

int ValueTable::cellWidth() const {
  return std::min(2 * m_leastCellWidth, (viewport()->width() - headerWidth()) /
                                            std::max(1, cellsInView().width()));
}

void ValueTable::fitScrollBars() {
  auto fit = [](QScrollBar *bar, int64_t total, int shown) {
    bar->setRange(0, std::min<int64_t>(total - shown, INT_MAX / 2));
    bar->setPageStep(shown);
  };
  fit(horizontalScrollBar(), m_window->totalColumns, cellsInView().width());
  fit(verticalScrollBar(), m_window->totalRows, cellsInView().height());
}

void ValueTable::aim(wire::GetSliceT &request) const {
  request.firstRow = std::max(0, firstCell().y() - kReach);
  request.firstColumn = std::max(0, firstCell().x() - kReach);
  request.rows = kRowsShown + 2 * kReach;
  request.columns = std::max(kReach, cellsInView().width()) + 2 * kReach;
}

void ValueTable::reveal(qint64 row, qint64 column) {
  m_marked = QPoint(column, row);
  horizontalScrollBar()->setValue(column - cellsInView().width() / 2);
  verticalScrollBar()->setValue(row - cellsInView().height() / 2);
  viewport()->update();
}

void ValueTable::resizeEvent(QResizeEvent *) {
  fitScrollBars();
  scrollContentsBy(0, 0);
}

void ValueTable::scrollContentsBy(int, int) {
  viewport()->update();
  QRect view(firstCell(), cellsInView());
  QRect held(m_window->firstColumn, m_window->firstRow, m_window->columns,
             m_window->rows);
  if (!view.isEmpty() && !held.contains(view))
    Q_EMIT needsWindow();
}

QRect ValueTable::cellRect(qint64 row, qint64 column) const {
  return QRect(headerWidth() + (column - firstCell().x()) * cellWidth(),
               (row - firstCell().y() + 1) * kRowHeight, cellWidth(),
               kRowHeight);
}

std::optional<QPoint> ValueTable::cellAt(QPoint point) const {
  QPoint within = point - QPoint(headerWidth(), kRowHeight);
  QPoint cell(within.x() / std::max(1, cellWidth()), within.y() / kRowHeight);
  if (within.x() < 0 || within.y() < 0 || cell.x() >= cellsInView().width() ||
      cell.y() >= cellsInView().height())
    return std::nullopt;
  return firstCell() + cell;
}

void ValueTable::mousePressEvent(QMouseEvent *event) {
  std::optional<QPoint> cell = cellAt(event->pos());
  if (!cell || event->button() != Qt::LeftButton)
    return;
  m_marked = *cell;
  viewport()->update();
  Q_EMIT clicked(cell->y(), cell->x());
}

bool ValueTable::viewportEvent(QEvent *event) {
  if (event->type() != QEvent::ToolTip)
    return QAbstractScrollArea::viewportEvent(event);
  auto *help = static_cast<QHelpEvent *>(event);
  std::optional<QPoint> cell = cellAt(help->pos());
  QToolTip::showText(help->globalPos(),
                     cell ? textAt(cell->y(), cell->x(), 9) : QString(), this);
  return true;
}

void ValueTable::paintEvent(QPaintEvent *) {
  QPainter painter(viewport());
  const Theme &t = theme();
  QRect view(firstCell(), cellsInView());
  int left = headerWidth();
  painter.fillRect(0, kRowHeight, viewport()->width(), 1, t.border);
  auto paint = [&](const QRect &box, const Span &span) {
    paintAtRight(painter, box.adjusted(0, 0, -6, 0), span);
  };
  for (int row = view.top() - 1; row <= view.bottom(); ++row) {
    int y = (row - view.top() + 1) * kRowHeight;
    bool isHeader = row < view.top();
    if (!isHeader)
      paint({0, y, left, kRowHeight},
            cellSpan(QString::number(row), t.faintText));
    for (int column = view.left(); column <= view.right(); ++column) {
      QRect box = cellRect(row, column);
      if (isHeader) {
        paint(box, cellSpan(QString::number(column), t.faintText));
        continue;
      }
      if (m_marked == QPoint(column, row))
        painter.fillRect(box.adjusted(0, 1, 0, 0), t.accentWash);
      QString text = textAt(row, column);
      paint(box, cellSpan(text, text == "0" ? t.faintText : t.text));
    }
  }
}

} // namespace irscope::inspection
