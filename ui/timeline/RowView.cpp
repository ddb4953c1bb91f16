#include "ui/timeline/RowView.h"

#include "ui/document/Document.h"
#include "ui/style/Controls.h"
#include "ui/style/Theme.h"
#include "ui/timeline/RowDelegate.h"
#include "ui/timeline/RowMenu.h"

#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>

namespace irscope {

namespace {

constexpr int kRowHeight = RowDelegate::kRowHeight;

bool isListKey(const QKeyEvent &press) {
  constexpr Qt::Key kKeys[] = {Qt::Key_Up,       Qt::Key_Down,   Qt::Key_PageUp,
                               Qt::Key_PageDown, Qt::Key_Home,   Qt::Key_End,
                               Qt::Key_Space,    Qt::Key_Return, Qt::Key_Enter,
                               Qt::Key_Escape};
  return !(press.modifiers() & ~Qt::KeypadModifier) &&
         std::ranges::count(kKeys, press.key());
}

} // namespace

RowView::RowView(Document &document, QWidget *parent)
    : QListView(parent), m_document(document),
      m_model(new RowModel(document, this)),
      m_delegate(new RowDelegate(*m_model, this)) {
  makeBare(this);
  setSelectionMode(NoSelection);
  setModel(m_model);
  setItemDelegate(m_delegate);
  setAccessibleDescription(
      "Space ticks a row, Enter unfolds it, and the Menu key offers more.");
}

int RowView::rowAtOrAfter(const Row &row) const {
  const auto &rows = m_model->rows();
  return std::ranges::lower_bound(rows, row.key(), {}, &Row::key) -
         rows.begin();
}

int RowView::currentStepRow() const {
  const auto &rows = m_model->rows();
  auto found = std::ranges::find_if(rows, [step = m_document.step()](Row row) {
    return row.isStep() && row.step() == step;
  });
  return found == rows.end() ? -1 : int(found - rows.begin());
}

int RowView::pinnedRow() const {
  const auto &rows = m_model->rows();
  int scroll = verticalScrollBar()->value();
  size_t covered = (scroll + kRowHeight - 1) / kRowHeight;
  if (covered >= rows.size() || viewport()->height() < 4 * kRowHeight ||
      rows[covered].kind <= Row::Pass || rows[covered].kind == Row::Switch)
    return -1;
  return rowAtOrAfter({rows[covered].pass, Row::Pass});
}

QModelIndex RowView::indexAt(const QPoint &point) const {
  int pinned = point.y() < kRowHeight ? pinnedRow() : -1;
  return pinned < 0 ? QListView::indexAt(point) : m_model->index(pinned);
}

void RowView::scrollTo(const QModelIndex &index, ScrollHint hint) {
  QListView::scrollTo(index, hint);
  if (index.isValid() && pinnedRow() >= 0 &&
      visualRect(index).top() < kRowHeight)
    verticalScrollBar()->setValue((index.row() - 1) * kRowHeight);
}

void RowView::scrollContentsBy(int dx, int dy) {
  QListView::scrollContentsBy(dx, dy);
  // The pinned row does not move with the others.
  viewport()->update();
}

void RowView::paintEvent(QPaintEvent *event) {
  QListView::paintEvent(event);
  int pinned = pinnedRow();
  if (pinned < 0)
    return;
  QStyleOptionViewItem option;
  initViewItemOption(&option);
  option.rect = {0, 0, viewport()->width(), kRowHeight};
  QPainter painter(viewport());
  painter.fillRect(option.rect, theme().panel);
  m_delegate->paint(&painter, option, m_model->index(pinned));
  painter.fillRect(0, kRowHeight - 1, option.rect.width(), 1, theme().border);
}

void RowView::setRows(std::vector<Row> rows) {
  int scroll = verticalScrollBar()->value();
  int top = scroll / kRowHeight, anchor = currentStepRow();
  if (anchor < top || anchor * kRowHeight > scroll + viewport()->height())
    anchor = top;
  std::optional<Row> held;
  if (anchor < m_model->rowCount() &&
      m_model->rows()[anchor].kind != Row::Switch)
    held = m_model->rows()[anchor];

  std::optional<Row> cursor;
  if (currentIndex().isValid())
    cursor = m_model->rows()[currentIndex().row()];
  // A row that is ticked or unticked keeps its place, and changes its kind.
  std::string cursorOn = cursor ? m_model->switchOf(*cursor) : "";

  m_model->setRows(std::move(rows));
  if (cursor) {
    const auto &now = m_model->rows();
    auto same = std::ranges::find_if(now, [&](const Row &row) {
      return row.pass == cursor->pass &&
             (row.kind == Row::Fold) == (cursor->kind == Row::Fold) &&
             m_model->switchOf(row) == cursorOn;
    });
    putCursor(same == now.end() ? rowAtOrAfter(*cursor) : same - now.begin());
  }
  executeDelayedItemsLayout();
  // A list that was at its top stays there, so that the input keeps in view.
  if (held && scroll > 0)
    scroll += (rowAtOrAfter(*held) - anchor) * kRowHeight;
  verticalScrollBar()->setValue(scroll);
  viewport()->update();
}

void RowView::revealCurrentStep(bool movesCursor) {
  int row = currentStepRow();
  if (row < 0)
    return;
  if (movesCursor)
    putCursor(row);
  int height = viewport()->height();
  int margin = std::clamp((height - kRowHeight) / 2, 0, 2 * kRowHeight);
  QScrollBar *bar = verticalScrollBar();
  // In whole rows, so that the top one is not cut.
  int lowest = (row + 2) * kRowHeight + margin - height - 1;
  int highest = row * kRowHeight - margin;
  bar->setValue(std::min(std::max(bar->value(), lowest - lowest % kRowHeight),
                         highest - highest % kRowHeight));
}

void RowView::setBisection(std::shared_ptr<const wire::BisectionT> found) {
  m_model->bisection = std::move(found);
  viewport()->update();
}

void RowView::resizeEvent(QResizeEvent *event) {
  int y = currentStepRow() * kRowHeight - verticalScrollBar()->value();
  bool wasInView = y >= 0 && y < event->oldSize().height();
  QListView::resizeEvent(event);
  if ((wasInView || !event->oldSize().isValid()) &&
      (y < 0 || y + kRowHeight > event->size().height())) {
    executeDelayedItemsLayout();
    revealCurrentStep(/*movesCursor=*/false);
  }
}

void RowView::putCursor(int row) {
  setAutoScroll(false);
  setCurrentIndex(m_model->index(std::min(row, m_model->rowCount() - 1)));
  setAutoScroll(true);
}

void RowView::showCursor(bool shown) {
  m_delegate->showsCursor = shown;
  viewport()->update();
}

void RowView::focusInEvent(QFocusEvent *event) {
  QListView::focusInEvent(event);
  Qt::FocusReason reason = event->reason();
  if (reason != Qt::PopupFocusReason && reason != Qt::ActiveWindowFocusReason)
    showCursor(reason == Qt::TabFocusReason ||
               reason == Qt::BacktabFocusReason ||
               reason == Qt::ShortcutFocusReason);
}

bool RowView::event(QEvent *event) {
  if (event->type() == QEvent::ShortcutOverride && m_delegate->showsCursor &&
      isListKey(*static_cast<QKeyEvent *>(event))) {
    event->accept();
    return true;
  }
  return QListView::event(event);
}

void RowView::keyPressEvent(QKeyEvent *event) {
  QModelIndex index = currentIndex();
  if (!m_delegate->showsCursor || !isListKey(*event) || !index.isValid())
    return event->ignore();
  Row row = m_model->rows()[index.row()];
  switch (event->key()) {
  case Qt::Key_Escape:
    return showCursor(false);
  case Qt::Key_Space:
    return m_model->flip(index);
  case Qt::Key_Return:
  case Qt::Key_Enter:
    if (row.kind == Row::Fold || row.kind == Row::Pass)
      Q_EMIT arrowClicked(row);
    return;
  default:
    QListView::keyPressEvent(event);
  }
  if (row = m_model->rows()[currentIndex().row()];
      row.isStep() || row.kind == Row::Merge)
    Q_EMIT rowClicked(row);
}

void RowView::mousePressEvent(QMouseEvent *event) {
  showCursor(false);
  QModelIndex index = indexAt(event->pos());
  if (!index.isValid() || event->button() != Qt::LeftButton)
    return;
  Row row = m_model->rows()[index.row()];
  QRect rect = visualRect(index);
  if (index.row() == pinnedRow())
    rect.moveTop(0);
  putCursor(index.row());
  if (row.kind == Row::Switch ||
      (index.flags() & Qt::ItemIsUserCheckable &&
       RowDelegate::checkBox(rect).contains(event->pos()))) {
    m_model->flip(index);
  } else if (row.kind == Row::Fold ||
             (row.kind == Row::Pass && unfolds(m_model->stepOf(row)) &&
              event->pos().x() <= RowDelegate::arrowBox(rect).right())) {
    Q_EMIT arrowClicked(row);
  } else {
    Q_EMIT rowClicked(row);
  }
}

void RowView::mouseDoubleClickEvent(QMouseEvent *event) {
  mousePressEvent(event);
}

void RowView::contextMenuEvent(QContextMenuEvent *event) {
  bool byKey = event->reason() == QContextMenuEvent::Keyboard;
  QModelIndex index = byKey ? currentIndex() : indexAt(event->pos());
  if (!index.isValid())
    return;
  auto *menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  fillRowMenu(*menu, m_document, *m_model, m_model->rows()[index.row()]);
  if (menu->isEmpty())
    return menu->deleteLater();
  menu->popup(byKey ? viewport()->mapToGlobal(visualRect(index).center())
                    : event->globalPos());
}

} // namespace irscope
