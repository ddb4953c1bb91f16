#pragma once

#include "ui/inspect/HeatMap.h"
#include "ui/inspect/ValueTable.h"
#include "ui/parts/Page.h"

#include <QComboBox>
#include <QSpinBox>

namespace irscope::inspection {

/// Any two-dimensional slice of a tensor, as a heat map and as numbers.
class SliceView : public Section {
public:
  explicit SliceView(Page &page);

  /// `tensor` names it. The chosen axes stay for as long as the shape does.
  void setTensor(const wire::GetSliceT &tensor,
                 const std::vector<int64_t> &shape, bool isSampled);
  void dropQueries();
  /// The coordinates of the cell that was last clicked, in the slice on show.
  std::optional<std::vector<int64_t>> element() const;
  /// Called when element() may have changed.
  std::function<void()> onElement = [] {};

private:
  void resetControls();
  wire::GetSliceT request() const;
  void axesChanged(QComboBox *changed);
  void pick(std::optional<QPoint> cell);
  void ask();
  void askWindow();

  wire::GetSliceT m_tensor;
  std::vector<int64_t> m_shape;
  bool m_isSampled = false;
  std::optional<QPoint> m_cell;

  QWidget *m_controls;
  QComboBox *m_rows, *m_columns;
  QGridLayout *m_grid;
  std::vector<QSpinBox *> m_positions;
  HeatMap *m_map;
  ValueTable *m_table;
  Paragraph *m_failure;
  Query m_mapQuery, m_tableQuery;
};

} // namespace irscope::inspection
