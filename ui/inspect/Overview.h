#pragma once

#include "ui/document/Document.h"
#include "ui/inspect/CostSection.h"

namespace irscope::inspection {

/// The model and the step, for when no op is selected.
class Overview : public QWidget {
public:
  explicit Overview(Document &document);
  void refresh();

private:
  Row linkTo(const wire::SnapshotT &snapshot, const wire::OpT &op) const;
  void showChanges(const Frame &frame);
  void showBoundary(const wire::SnapshotT &snapshot, wire::Family family,
                    Section *section, Rows *list);
  void showCallers(const wire::SnapshotT &snapshot);
  void showCounts(const Frame &frame);

  Document &m_document;
  Heading *m_heading;
  Section *m_changes, *m_inputs, *m_outputs, *m_kinds;
  LinkList *m_changeList, *m_inputList, *m_outputList;
  FieldTable *m_kindTable;
  Section *m_callers = new Section("callersSection", "Called by");
  LinkList *m_callerList = m_callers->add(new LinkList("callers"));
  CostSection *m_cost = new CostSection("modelCost");
};

} // namespace irscope::inspection
