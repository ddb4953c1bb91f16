#include "ui/timeline/RowModel.h"

#include "model/wire/Verdicts.h"
#include "ui/document/Document.h"
#include "ui/document/Variants.h"
#include "ui/style/TextLine.h"

namespace irscope {

RowModel::RowModel(Document &document, QObject *parent)
    : QAbstractListModel(parent), m_document(document) {
  for (auto signal : {&Document::sourceChanged, &Document::breakpointsChanged,
                      &Document::comparisonChanged})
    connect(&document, signal, this, [this] {
      if (!m_rows.empty())
        Q_EMIT dataChanged(index(0), index(rowCount() - 1));
    });
}

void RowModel::setRows(std::vector<Row> rows) {
  if (rows == m_rows && m_timeline == m_document.timeline())
    return;
  beginResetModel();
  m_timeline = m_document.timeline();
  m_rows = std::move(rows);
  endResetModel();
}

const wire::StepT &RowModel::stepOf(const Row &row) const {
  return *m_timeline->steps[row.pass];
}

const std::string &RowModel::nameOf(const Row &row) const {
  const wire::StepT &step = stepOf(row);
  if (row.kind == Row::Rewrite)
    return step.rewrites[row.index - 1]->name;
  if (row.kind == Row::Skipped)
    return step.skipped[row.count - 1]->name;
  if (row.kind == Row::Merge)
    return step.merges[row.index]->name;
  return row.kind == Row::Switch ? step.switches[row.index]->name : step.pass;
}

const std::string &RowModel::switchOf(const Row &row) const {
  if (row.kind == Row::Rewrite)
    return stepOf(row).rewrites[row.index - 1]->site;
  return row.kind == Row::Skipped ? stepOf(row).skipped[row.count - 1]->site
                                  : nameOf(row);
}

bool RowModel::isCheckable(const Row &row) const {
  const wire::StepT &step = stepOf(row);
  if (row.kind == Row::Rewrite)
    return step.tracing != wire::Tracing::On;
  return (row.kind == Row::Pass || row.kind == Row::Skipped ||
          row.kind == Row::Switch) &&
         !step.isRecorded;
}

bool RowModel::isSelected(const Row &row) const {
  return row.kind == Row::Merge && row.step() == m_document.step() &&
         stepOf(row).merges[row.index]->subject == m_document.selection().op;
}

const wire::StepCheckT *RowModel::checkOf(const Row &row) const {
  if (!bisection || (row.kind != Row::Pass && row.kind != Row::File))
    return nullptr;
  auto found = std::ranges::find(bisection->checks, row.pass,
                                 [](const auto &check) { return check->pass; });
  return found == bisection->checks.end() ? nullptr : found->get();
}

bool RowModel::isHit(const Row &row) const {
  if (row.kind == Row::Switch)
    return std::ranges::count(m_document.breakpoints(),
                              Breakpoint{Breakpoint::Rewrite, nameOf(row)});
  if (row.kind == Row::Pass && !row.expanded)
    return std::ranges::binary_search(m_document.hits(), row.pass, {},
                                      &wire::StepId::pass);
  return row.isStep() && m_document.isHit(row.step());
}

bool RowModel::isPinned(const Row &row) const {
  const Comparison &comparison = m_document.comparison();
  if (comparison.kind != Comparison::Pinned || !row.isStep())
    return false;
  return row.kind == Row::Pass && !row.expanded
             ? comparison.pinned.pass() == row.pass
             : comparison.pinned == row.step();
}

void RowModel::flip(const QModelIndex &index) {
  bool checked = index.data(Qt::CheckStateRole).toInt() == Qt::Checked;
  setData(index, checked ? Qt::Unchecked : Qt::Checked, Qt::CheckStateRole);
}

wire::StepId RowModel::currentStep() const { return m_document.step(); }

int RowModel::rowCount(const QModelIndex &parent) const {
  return parent.isValid() ? 0 : int(m_rows.size());
}

QString RowModel::title(const Row &row) const {
  if (row.kind == Row::Fold)
    return counted(row.count, "pass", "passes") +
           (stepOf(row).status == wire::Status::Pending ? ": not read yet"
                                                        : ": no change");
  if (row.kind == Row::NoPatterns)
    return "No patterns to step through";
  QString name = QString::fromStdString(nameOf(row));
  // Models are often all called "model", and told apart by their folders.
  return row.kind == Row::File ? name.section('/', -2) : name;
}

QString RowModel::tip(const Row &row) const {
  const wire::StepT &step = stepOf(row);
  if (row.kind == Row::Fold)
    return {};
  std::string text = nameOf(row) + "\n";
  if (row.kind == Row::File || row.kind == Row::Pass)
    text += step.summary;
  if (row.kind == Row::Pass && !step.partOf.empty())
    text += "\nA part of " + step.partOf;
  if (row.kind == Row::NoPatterns)
    text += "It changes the IR with its own code, or by folding alone.";
  for (const auto &each : step.switches)
    if (each->name == nameOf(row) && row.kind != Row::Pass)
      text += each->summary;
  if (row.kind == Row::Rewrite)
    text += "\n" + step.rewrites[row.index - 1]->caption;
  if (row.kind == Row::Merge)
    text += step.merges[row.index]->caption;
  if ((row.kind == Row::Rewrite || row.kind == Row::Skipped) &&
      isCheckable(row))
    text += "\n--skip " + switchOf(row);
  if (const wire::StepCheckT *check = checkOf(row))
    text += (text.ends_with('\n') ? "Bisect: " : "\nBisect: ") +
            verdictText(*check);
  return QString::fromStdString(text).trimmed();
}

QString RowModel::spoken(const Row &row) const {
  const wire::StepT &step = stepOf(row);
  QStringList parts{title(row)};
  if (row.kind == Row::Rewrite)
    parts << QString::fromStdString(step.rewrites[row.index - 1]->caption);
  else if (row.kind == Row::Merge)
    parts << QString::fromStdString(step.merges[row.index]->caption);
  else if (row.kind == Row::Skipped)
    parts << "skipped at " +
                 QString::fromStdString(step.skipped[row.count - 1]->label);
  else if (row.kind == Row::Switch)
    parts << "applied " + counted(row.count, "time", "times");
  else if (row.isStep())
    parts << (step.status == wire::Status::Done
                  ? counted(step.ops, "op", "ops")
                  : QString(EnumNameStatus(step.status)).toLower());
  if (row.kind == Row::Fold || (row.kind == Row::Pass && unfolds(step)))
    parts << (row.expanded ? "unfolded" : "folded");
  if (const wire::StepCheckT *check = checkOf(row))
    parts << QString::fromStdString(verdictText(*check));
  if (isHit(row))
    parts << "breakpoint";
  if (isPinned(row))
    parts << "base of the diff";
  return parts.join(", ");
}

QVariant RowModel::data(const QModelIndex &index, int role) const {
  if (!index.isValid())
    return {};
  const Row &row = m_rows[index.row()];
  if (role == Qt::DisplayRole)
    return title(row);
  if (role == Qt::AccessibleTextRole)
    return spoken(row);
  if (role == Qt::ToolTipRole)
    return plainTip(tip(row));
  if (role == Qt::CheckStateRole && isCheckable(row)) {
    // The source answers at once; the timeline only after the rerun.
    return isInEffect(m_document.source(), switchOf(row)) ? Qt::Checked
                                                          : Qt::Unchecked;
  }
  return {};
}

Qt::ItemFlags RowModel::flags(const QModelIndex &index) const {
  Qt::ItemFlags flags = QAbstractListModel::flags(index);
  if (index.isValid() && isCheckable(m_rows[index.row()]))
    flags |= Qt::ItemIsUserCheckable;
  return flags;
}

bool RowModel::setData(const QModelIndex &index, const QVariant &value,
                       int role) {
  if (role != Qt::CheckStateRole || !(flags(index) & Qt::ItemIsUserCheckable))
    return false;
  std::string name = switchOf(m_rows[index.row()]);
  m_document.setEnabled(name, value.toInt() == Qt::Checked);
  return true;
}

} // namespace irscope
