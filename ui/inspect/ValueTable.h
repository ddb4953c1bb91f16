#pragma once

#include "model/wire/Tensors_generated.h"

#include <QAbstractScrollArea>

namespace irscope::inspection {

/// A slice's numbers, of which it holds only those near the view. QTableView
/// keeps a record of every row and column, and a slice can have 100 million.
class ValueTable : public QAbstractScrollArea {
  Q_OBJECT
public:
  explicit ValueTable(const QString &name);

  void set(std::shared_ptr<const wire::SliceT> window);
  /// Makes `request` cover the view and what is near it.
  void aim(wire::GetSliceT &request) const;
  void reveal(qint64 row, qint64 column);
  /// Where a cell in view is, in the viewport.
  QRect cellRect(qint64 row, qint64 column) const;
  /// Empty when that cell is not held.
  QString textAt(qint64 row, qint64 column, int digits = 4) const;

Q_SIGNALS:
  void needsWindow();
  void clicked(qint64 row, qint64 column);

protected:
  void paintEvent(QPaintEvent *) override;
  void mousePressEvent(QMouseEvent *event) override;
  void resizeEvent(QResizeEvent *) override;
  void scrollContentsBy(int, int) override;
  bool viewportEvent(QEvent *event) override;

private:
  QPoint firstCell() const;
  std::optional<QPoint> cellAt(QPoint point) const;
  QSize cellsInView() const;
  int headerWidth() const;
  int cellWidth() const;
  void fitScrollBars();

  std::shared_ptr<const wire::SliceT> m_window;
  int m_leastCellWidth = 60;
  QPoint m_marked{-1, -1};
};

} // namespace irscope::inspection
