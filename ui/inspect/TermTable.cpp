#include "ui/inspect/TermTable.h"

#include "model/wire/Terms.h"
#include "ui/parts/Wording.h"
#include "ui/style/Theme.h"

namespace irscope::inspection {
namespace {

constexpr int kRowsShown = 9;

QString wholeText(int64_t number) {
  return QString::number(number).replace('-', "−");
}

QString lessZeroPoint(const QString &name, int zeroPoint) {
  return name + (zeroPoint < 0 ? "+" : "−") +
         QString::number(std::abs(zeroPoint));
}

} // namespace

void TermModel::setOutput(std::shared_ptr<const wire::WorkedOutputT> output) {
  beginResetModel();
  m_output = std::move(output);
  m_sums.clear();
  if (m_output)
    for (int64_t sum = 0; const wire::Term &term : m_output->terms)
      m_sums.push_back(sum += wire::productOf(*m_output, term));
  endResetModel();
}

int TermModel::rowCount(const QModelIndex &parent) const {
  return parent.isValid() ? 0 : int(m_sums.size());
}

int TermModel::columnCount(const QModelIndex &parent) const {
  return parent.isValid() || !m_output ? 0 : Count;
}

int64_t TermModel::number(int row, int column) const {
  const wire::Term &term = m_output->terms[row];
  return std::array<int64_t, Count>{term.place(),
                                    term.input(),
                                    wire::inputFactor(*m_output, term),
                                    term.weight(),
                                    wire::weightFactor(*m_output, term),
                                    wire::productOf(*m_output, term),
                                    m_sums[row]}[column];
}

QString TermModel::text(int row, int column) const {
  return column == Place ? qt(wire::placeText(*m_output, m_output->terms[row]))
                         : wholeText(number(row, column));
}

QStringList TermModel::extremes(int column) const {
  if (m_sums.empty())
    return {};
  auto [least, most] =
      std::ranges::minmax(std::views::iota(0, rowCount()), {},
                          [&](int row) { return number(row, column); });
  return {text(least, column), text(most, column)};
}

QVariant TermModel::data(const QModelIndex &index, int role) const {
  if (!index.isValid())
    return {};
  switch (role) {
  case Qt::DisplayRole:
    return text(index.row(), index.column());
  case Qt::TextAlignmentRole:
    return int(Qt::AlignRight | Qt::AlignVCenter);
  case Qt::ForegroundRole:
    return index.column() == Place || m_output->terms[index.row()].place() < 0
               ? theme().faintText
               : theme().text;
  default:
    return {};
  }
}

QVariant TermModel::headerData(int section, Qt::Orientation orientation,
                               int role) const {
  if (!m_output || orientation != Qt::Horizontal || section < 0 ||
      section >= Count)
    return {};
  const std::pair<QString, const char *> headers[] = {
      {"input at", "The input's coordinates"},
      {"x", "The stored input"},
      {lessZeroPoint("x", m_output->inputZeroPoint),
       "The input less its zero point"},
      {"w", "The stored weight"},
      {lessZeroPoint("w", m_output->weightZeroPoint),
       "The weight less its zero point"},
      {"product", "Of the input and the weight, each less its zero point"},
      {"sum", "Of the products so far"}};
  if (role == Qt::DisplayRole)
    return headers[section].first;
  return role == Qt::ToolTipRole ? headers[section].second : QVariant();
}

TermTable::TermTable(const QString &name) : NumberTable(name) {
  setModel(m_model);
  hide();
}

int TermTable::sizeHintForColumn(int column) const {
  constexpr int kPadding = 9;
  int width = NumberTable::sizeHintForColumn(column);
  for (const QString &text : m_model->extremes(column))
    width = std::max(width, fontMetrics().horizontalAdvance(text) + kPadding);
  return width;
}

void TermTable::setOutput(
    const std::shared_ptr<const wire::WorkedOutputT> &output) {
  m_model->setOutput(output);
  setHidden(m_model->rowCount() == 0);
  if (!output)
    return;
  setColumnHidden(TermModel::InputFactor, output->inputZeroPoint == 0);
  setColumnHidden(TermModel::WeightFactor, output->weightZeroPoint == 0);
  fit(kRowsShown);
  // The padding teaches little, so the view starts at its last product.
  auto inside = std::ranges::find_if(
      output->terms, [](const wire::Term &term) { return term.place() >= 0; });
  int first = std::max(int(inside - output->terms.begin()) - 1, 0);
  scrollTo(m_model->index(first, 0), PositionAtTop);
}

} // namespace irscope::inspection
