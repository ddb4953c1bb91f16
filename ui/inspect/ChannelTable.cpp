#include "ui/inspect/ChannelTable.h"

#include "ui/inspect/HistogramPlot.h"
#include "ui/parts/Wording.h"

#include <QScrollBar>

namespace irscope::inspection {
namespace {

constexpr int kRowsShown = 10;

} // namespace

void ChannelModel::setReport(std::shared_ptr<const wire::QuantReportT> report) {
  beginResetModel();
  m_report = std::move(report);
  endResetModel();
}

int ChannelModel::rowCount(const QModelIndex &parent) const {
  if (parent.isValid() || !m_report)
    return 0;
  return std::max(m_report->grid->scales.size(), m_report->channels.size());
}

int ChannelModel::columnCount(const QModelIndex &parent) const {
  if (parent.isValid() || !m_report)
    return 0;
  return m_report->channels.empty() ? Stored
         : m_report->hasTwin        ? Count
                                    : Clipped;
}

QString ChannelModel::text(int channel, int column, int digits) const {
  Levels levels = Levels::of(*m_report->grid, channel);
  switch (column) {
  case Channel:
    return QString::number(channel);
  case Scale:
    return numberText(levels.scale, digits);
  case ZeroPoint:
    return numberText(levels.zeroPoint);
  case Range:
    return rangeText(levels.real(levels.lowest), levels.real(levels.highest),
                     digits)
        .remove(' ');
  default:
    break;
  }
  const wire::QuantFiguresT &figures = *m_report->channels[channel];
  if (column == Stored)
    return rangeText(figures.lowest, figures.highest).remove(' ');
  if (column == Used)
    return figures.levels ? grouped(figures.levels) : "—";
  if (column == Clipped)
    return shareText(figures.clipped, figures.count);
  return decibelText(figures.sqnrDb).remove(" dB");
}

QVariant ChannelModel::data(const QModelIndex &index, int role) const {
  if (!index.isValid())
    return {};
  switch (role) {
  case Qt::DisplayRole:
    return text(index.row(), index.column(), 3);
  case Qt::ToolTipRole:
    // Nine digits tell any two float32 scales apart.
    return text(index.row(), index.column(), 9);
  case Qt::TextAlignmentRole:
    return int(Qt::AlignRight | Qt::AlignVCenter);
  case Qt::ForegroundRole:
    return index.column() == Channel ? theme().faintText : theme().text;
  default:
    return {};
  }
}

QVariant ChannelModel::headerData(int section, Qt::Orientation orientation,
                                  int role) const {
  static const std::pair<const char *, const char *> headers[] = {
      {"#", "Channel"},
      {"scale", "The distance between two levels"},
      {"zero", "Zero point"},
      {"real range", "What the lowest and highest levels stand for"},
      {"stored", "The lowest and highest stored integers"},
      {"levels", "Levels used"},
      {"clip", "The share of float values outside the real range"},
      {"dB", "Signal to noise ratio against the float values"}};
  if (orientation != Qt::Horizontal || section < 0 || section >= Count)
    return {};
  if (role == Qt::DisplayRole)
    return headers[section].first;
  return role == Qt::ToolTipRole ? headers[section].second : QVariant();
}

ChannelTable::ChannelTable(const QString &name) : NumberTable(name) {
  setModel(m_model);
}

void ChannelTable::setReport(
    const std::shared_ptr<const wire::QuantReportT> &report) {
  int scrolled = verticalScrollBar()->value();
  m_model->setReport(report);
  if (!report)
    return;
  // A scale that all channels share is at the top of the page.
  for (int column :
       {ChannelModel::Scale, ChannelModel::ZeroPoint, ChannelModel::Range})
    setColumnHidden(column, report->grid->scaleCount == 1);
  setColumnHidden(ChannelModel::Stored,
                  report->hasTwin && report->grid->scaleCount > 1);
  fit(kRowsShown);
  verticalScrollBar()->setValue(scrolled);
}

} // namespace irscope::inspection
