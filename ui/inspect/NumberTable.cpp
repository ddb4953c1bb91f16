#include "ui/inspect/NumberTable.h"

#include "ui/style/Controls.h"
#include "ui/style/Theme.h"

#include <QHeaderView>

namespace irscope::inspection {
namespace {

constexpr int kRowHeight = 21;

} // namespace

NumberTable::NumberTable(const QString &name) {
  setObjectName(name);
  setFont(uiFont(11));
  setShowGrid(false);
  setWordWrap(false);
  setFocusPolicy(Qt::TabFocus);
  setTabKeyNavigation(false);
  setSelectionBehavior(QAbstractItemView::SelectRows);
  setSelectionMode(QAbstractItemView::SingleSelection);
  setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  setLook(this, "group");
  verticalHeader()->hide();
  verticalHeader()->setMinimumSectionSize(kRowHeight);
  verticalHeader()->setDefaultSectionSize(kRowHeight);

  QHeaderView *header = horizontalHeader();
  header->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
  header->setSectionsClickable(false);
  header->setMinimumSectionSize(16);
  header->setResizeContentsPrecision(64);
  header->setFixedHeight(kRowHeight + 1);
  setLook(header, "bare");
  setCornerWidget(new QWidget);
}

void NumberTable::fit(int most) {
  setFixedHeight((std::min(model()->rowCount(), most) + 1) * kRowHeight + 14);
  spreadColumns();
}

void NumberTable::resizeEvent(QResizeEvent *event) {
  QTableView::resizeEvent(event);
  spreadColumns();
}

void NumberTable::spreadColumns() {
  resizeColumnsToContents();
  QHeaderView *header = horizontalHeader();
  int shown = header->count() - header->hiddenSectionCount();
  int spare = viewport()->width() - 4 - header->length();
  for (int column = 0; spare > 0 && column < header->count(); ++column)
    if (!isColumnHidden(column))
      setColumnWidth(column, columnWidth(column) + spare / shown);
}

} // namespace irscope::inspection
