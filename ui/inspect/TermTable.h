#pragma once

#include "model/wire/Scales_generated.h"
#include "ui/inspect/NumberTable.h"

namespace irscope::inspection {

/// A row for each product of a worked output.
class TermModel final : public QAbstractTableModel {
public:
  enum Column {
    Place,
    Input,
    InputFactor,
    Weight,
    WeightFactor,
    Product,
    Sum,
    Count
  };
  using QAbstractTableModel::QAbstractTableModel;

  void setOutput(std::shared_ptr<const wire::WorkedOutputT> output);
  /// The texts of a column's least and greatest numbers.
  QStringList extremes(int column) const;

  int rowCount(const QModelIndex &parent = {}) const override;
  int columnCount(const QModelIndex &parent = {}) const override;
  QVariant data(const QModelIndex &index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation,
                      int role) const override;

private:
  int64_t number(int row, int column) const;
  QString text(int row, int column) const;

  std::shared_ptr<const wire::WorkedOutputT> m_output;
  std::vector<int64_t> m_sums;
};

class TermTable : public NumberTable {
public:
  explicit TermTable(const QString &name);

  /// Hidden for null, and for an output without products.
  void setOutput(const std::shared_ptr<const wire::WorkedOutputT> &output);

protected:
  /// Qt measures only the rows near the view, and sums grow further down.
  int sizeHintForColumn(int column) const override;

private:
  TermModel *m_model = new TermModel(this);
};

} // namespace irscope::inspection
