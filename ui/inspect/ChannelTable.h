#pragma once

#include "model/wire/Tensors_generated.h"
#include "ui/inspect/NumberTable.h"

namespace irscope::inspection {

/// A row for each channel of a quantized tensor.
class ChannelModel final : public QAbstractTableModel {
public:
  enum Column {
    Channel,
    Scale,
    ZeroPoint,
    Range,
    Stored,
    Used,
    Clipped,
    Sqnr,
    Count
  };
  using QAbstractTableModel::QAbstractTableModel;

  /// Null, or a report with a grid.
  void setReport(std::shared_ptr<const wire::QuantReportT> report);

  int rowCount(const QModelIndex &parent = {}) const override;
  int columnCount(const QModelIndex &parent = {}) const override;
  QVariant data(const QModelIndex &index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation,
                      int role) const override;

private:
  QString text(int channel, int column, int digits) const;

  std::shared_ptr<const wire::QuantReportT> m_report;
};

class ChannelTable : public NumberTable {
public:
  explicit ChannelTable(const QString &name);

  /// Stays where it was scrolled to.
  void setReport(const std::shared_ptr<const wire::QuantReportT> &report);

private:
  ChannelModel *m_model = new ChannelModel(this);
};

} // namespace irscope::inspection
