#pragma once

#include "model/wire/Bisect_generated.h"
#include "ui/timeline/Rows.h"

#include <QAbstractListModel>

namespace irscope {

class Document;

/// Rows of the document's timeline. Ticking one switches its pass or rewrite.
class RowModel final : public QAbstractListModel {
public:
  RowModel(Document &document, QObject *parent);

  /// The rows belong to the document's timeline as it is now.
  void setRows(std::vector<Row> rows);
  const std::vector<Row> &rows() const { return m_rows; }
  const wire::TimelineT &timeline() const { return *m_timeline; }
  const wire::StepT &stepOf(const Row &row) const;
  /// The name that switches the row's pass or rewrite; of a file, its path.
  const std::string &nameOf(const Row &row) const;
  /// What the row's checkbox switches: that name, or an application's site.
  const std::string &switchOf(const Row &row) const;
  wire::StepId currentStep() const;
  /// Whether it stands for something that can be switched off.
  bool isCheckable(const Row &row) const;
  /// Whether it is a merge whose op is selected.
  bool isSelected(const Row &row) const;
  /// Null unless `bisection` has checked the row's pass.
  const wire::StepCheckT *checkOf(const Row &row) const;
  /// Whether a breakpoint stops at the row, or at one folded into it.
  bool isHit(const Row &row) const;
  bool isPinned(const Row &row) const;
  /// Ticks or unticks it, if it has a checkbox.
  void flip(const QModelIndex &index);

  int rowCount(const QModelIndex &parent = {}) const override;
  QVariant data(const QModelIndex &index, int role) const override;
  Qt::ItemFlags flags(const QModelIndex &index) const override;
  bool setData(const QModelIndex &index, const QVariant &value,
               int role) override;

  std::shared_ptr<const wire::BisectionT> bisection;

private:
  QString title(const Row &row) const;
  QString tip(const Row &row) const;
  QString spoken(const Row &row) const;

  Document &m_document;
  std::shared_ptr<const wire::TimelineT> m_timeline;
  std::vector<Row> m_rows;
};

} // namespace irscope
