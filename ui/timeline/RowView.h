#pragma once

#include "ui/timeline/RowModel.h"

#include <QListView>

namespace irscope {

class RowDelegate;

/// A list of rows, which keeps its place when they are replaced. Once the
/// keyboard has reached it, the arrows move a cursor through every row.
class RowView final : public QListView {
  Q_OBJECT
public:
  explicit RowView(Document &document, QWidget *parent = nullptr);

  const RowModel &rowModel() const { return *m_model; }
  /// The current step's row, or else the top one, stays where it is on screen.
  void setRows(std::vector<Row> rows);
  void setBisection(std::shared_ptr<const wire::BisectionT> found);
  /// Scrolls until the current step, and a little around it, is in view.
  void revealCurrentStep(bool movesCursor);

  QModelIndex indexAt(const QPoint &point) const override;
  void scrollTo(const QModelIndex &index,
                ScrollHint hint = EnsureVisible) override;

Q_SIGNALS:
  void rowClicked(irscope::Row row);
  void arrowClicked(irscope::Row row);

protected:
  bool event(QEvent *event) override;
  void paintEvent(QPaintEvent *event) override;
  void scrollContentsBy(int dx, int dy) override;
  void resizeEvent(QResizeEvent *event) override;
  void focusInEvent(QFocusEvent *event) override;
  void keyPressEvent(QKeyEvent *event) override;
  void mousePressEvent(QMouseEvent *event) override;
  void mouseDoubleClickEvent(QMouseEvent *event) override;
  void contextMenuEvent(QContextMenuEvent *event) override;

private:
  /// -1 when it has none.
  int currentStepRow() const;
  /// That of a pass which has scrolled out above its rewrites, and is drawn
  /// over the top row; else -1.
  int pinnedRow() const;
  int rowAtOrAfter(const Row &row) const;
  void putCursor(int row);
  void showCursor(bool shown);

  Document &m_document;
  RowModel *m_model;
  RowDelegate *m_delegate;
};

} // namespace irscope
