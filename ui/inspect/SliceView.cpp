#include "ui/inspect/SliceView.h"

#include "model/wire/Terms.h"
#include "ui/inspect/TensorChooser.h"
#include "ui/parts/Wording.h"
#include "ui/style/Controls.h"

namespace irscope::inspection {

SliceView::SliceView(Page &page)
    : Section("slice", "Slice"), m_controls(add(new QWidget)),
      m_rows(makeChoice("sliceRows")), m_columns(makeChoice("sliceColumns")),
      m_grid(new QGridLayout(m_controls)), m_map(add(new HeatMap("heatMap"))),
      m_table(add(new ValueTable("valueTable"))),
      m_failure(add(new Paragraph("sliceFailure"))), m_mapQuery(page),
      m_tableQuery(page) {
  m_grid->setContentsMargins({});
  m_grid->setHorizontalSpacing(8);
  m_grid->setVerticalSpacing(4);
  for (auto [box, caption] :
       {std::pair(m_rows, "rows"), {m_columns, "columns"}}) {
    int column = box == m_columns;
    m_grid->addWidget(new TextLine({{caption, theme().faintText, uiFont(11)}}),
                      0, column);
    m_grid->addWidget(box, 1, column);
    m_grid->setColumnStretch(column, 1);
    box->setAccessibleName(caption);
    connect(box, &QComboBox::activated, this,
            [this, box] { axesChanged(box); });
  }
  m_mapQuery.fades({this});
  connect(m_table, &ValueTable::needsWindow, this, &SliceView::askWindow);
  connect(m_map, &HeatMap::clicked, this, [this](qint64 row, qint64 column) {
    if (m_shape.size() == 1)
      std::swap(row, column);
    m_table->reveal(row, column);
    pick(QPoint(column, row));
  });
  connect(m_table, &ValueTable::clicked, this,
          [this](qint64 row, qint64 column) { pick(QPoint(column, row)); });
}

void SliceView::setTensor(const wire::GetSliceT &tensor,
                          const std::vector<int64_t> &shape, bool isSampled) {
  m_tensor = tensor;
  setTitle(isSampled ? "Slice of sample " + QString::number(tensor.sample)
                     : "Slice");
  if (shape != m_shape || isSampled != m_isSampled || m_rows->count() == 0) {
    m_shape = shape;
    m_isSampled = isSampled;
    resetControls();
  }
  ask();
}

void SliceView::dropQueries() {
  m_mapQuery.drop();
  m_tableQuery.drop();
}

void SliceView::resetControls() {
  int rank = m_shape.size();
  m_controls->setVisible(rank > 1);
  m_rows->clear();
  m_columns->clear();
  qDeleteAll(std::exchange(m_positions, {}));
  for (int axis = 0; axis < rank; ++axis) {
    QString name = "axis " + QString::number(axis);
    for (QComboBox *box : {m_rows, m_columns})
      box->addItem(name + "  (" + grouped(m_shape[axis]) + ")", axis);
    auto *position = m_positions.emplace_back(
        makeSpinBox("slicePosition" + QString::number(axis), m_controls));
    position->setAccessibleName(name);
    position->setPrefix(name + " at ");
    position->setMaximum(std::min<int64_t>(m_shape[axis] - 1, INT_MAX));
    connect(position, &QSpinBox::valueChanged, this, &SliceView::ask);
  }
  m_columns->addItem("all other axes", -1);

  // An activation opens as an image, and a weight whole, with a
  // row for each output channel.
  bool isImage = m_isSampled && rank > 2 && (rank > 3 || m_shape[0] == 1) &&
                 m_shape[1] > 1 && m_shape[2] > 1;
  bool channelsLast = !m_isSampled && rank > 2 && m_shape[0] == 1;
  m_rows->setCurrentIndex(isImage ? 1 : channelsLast ? rank - 1 : 0);
  m_columns->setCurrentIndex(isImage ? 2 : rank == 2 ? 1 : rank);
  m_table->set(nullptr);
  pick({});
}

void SliceView::axesChanged(QComboBox *changed) {
  QComboBox *other = changed == m_rows ? m_columns : m_rows;
  if (other->currentIndex() == changed->currentIndex())
    other->setCurrentIndex((changed->currentIndex() + 1) % m_shape.size());
  pick({});
  ask();
}

wire::GetSliceT SliceView::request() const {
  wire::GetSliceT request = m_tensor;
  if (m_shape.size() > 1) {
    request.rowAxis = m_rows->currentData().toInt();
    request.columnAxis = m_columns->currentData().toInt();
  }
  for (const QSpinBox *position : m_positions)
    request.position.push_back(position->value());
  return request;
}

void SliceView::pick(std::optional<QPoint> cell) {
  m_cell = cell;
  if (!cell)
    m_table->reveal(-1, -1);
  onElement();
}

std::optional<std::vector<int64_t>> SliceView::element() const {
  if (!m_cell)
    return std::nullopt;
  wire::GetSliceT slice = request();
  std::vector<int64_t> element = slice.position;
  if (slice.columnAxis >= 0) {
    element[slice.columnAxis] = m_cell->x();
  } else if (slice.rowAxis >= 0) {
    std::vector<int64_t> others = m_shape;
    others[slice.rowAxis] = 1;
    element = wire::coordinatesOf(others, m_cell->x());
  }
  if (!element.empty())
    element[std::max(slice.rowAxis, 0)] = m_cell->y();
  return element;
}

void SliceView::ask() {
  onElement();
  wire::GetSliceT whole = request();
  for (int axis = 0, place = 0; axis < int(m_positions.size()); ++axis) {
    bool isFixed = whole.columnAxis >= 0 && axis != whole.rowAxis &&
                   axis != whole.columnAxis && m_shape[axis] > 1;
    m_grid->removeWidget(m_positions[axis]);
    m_positions[axis]->setVisible(isFixed);
    if (isFixed) {
      m_grid->addWidget(m_positions[axis], 2 + place / 2, place % 2);
      ++place;
    }
  }

  askWindow();
  whole.shrink = true;
  whole.rows = HeatMap::kRows;
  whole.columns = HeatMap::kColumns;
  m_mapQuery.ask<wire::SliceT>(whole, [this](const auto &answer) {
    m_failure->say(answer.error);
    m_map->set(answer.value);
    if (const wire::SliceT *slice = answer.value.get())
      setNote(grouped(slice->totalRows) + " × " + grouped(slice->totalColumns) +
              (slice->rowSpan * slice->columnSpan > 1
                   ? ", largest of each " +
                         grouped(slice->rowSpan * slice->columnSpan)
                   : ""));
  });
}

void SliceView::askWindow() {
  wire::GetSliceT window = request();
  // A vector reads best downwards.
  if (m_shape.size() == 1)
    window.rowAxis = 0;
  m_table->aim(window);
  m_tableQuery.ask<wire::SliceT>(
      window, [this](const auto &answer) { m_table->set(answer.value); });
}

} // namespace irscope::inspection
