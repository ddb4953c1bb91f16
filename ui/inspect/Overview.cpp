#include "ui/inspect/Overview.h"

#include "model/wire/Describe.h"
#include "ui/inspect/SymbolRows.h"
#include "ui/parts/Subject.h"
#include "ui/parts/Wording.h"
#include "ui/style/Controls.h"

#include <QFileInfo>

namespace irscope::inspection {

Overview::Overview(Document &document)
    : m_document(document), m_heading(new Heading("overviewHeading")),
      m_changes(new Section("changes", "What changed")),
      m_inputs(new Section("inputs", "Inputs")),
      m_outputs(new Section("outputs", "Outputs")),
      m_kinds(new Section("kinds", "Ops")),
      m_changeList(m_changes->add(new LinkList("changeList"))),
      m_inputList(m_inputs->add(new LinkList("inputList"))),
      m_outputList(m_outputs->add(new LinkList("outputList"))),
      m_kindTable(m_kinds->add(new FieldTable("kindTable"))) {
  QVBoxLayout *column = makeColumn(this);
  column->addWidget(m_heading);
  column->addSpacing(4);
  for (Section *section :
       {m_callers, m_inputs, m_outputs, m_kinds, m_changes}) {
    if (section == m_kinds)
      column->addWidget(m_cost);
    section->letBleed();
    column->addWidget(section);
  }
}

Row Overview::linkTo(const wire::SnapshotT &snapshot,
                     const wire::OpT &op) const {
  return {.name = qt(displayName(snapshot, op)),
          .value = qt(wire::kindOf(snapshot, op).name),
          .action = [this, id = op.id] { m_document.select({id}, true); }};
}

void Overview::showChanges(const Frame &frame) {
  const Diff &diff = frame.diff;
  std::vector<Row> rows;
  size_t total = 0;
  auto add = [&](const wire::SnapshotT &snapshot, size_t op, Change change) {
    if (change != Change::None && total++ < Rows::kMost)
      rows.emplace_back(linkTo(snapshot, *snapshot.ops[op])).mark = change;
  };
  for (size_t op = 0; op < diff.change.size(); ++op)
    add(*frame.after, op, diff.change[op]);
  for (size_t op = 0; op < diff.after.size(); ++op)
    add(*frame.before, op, diff.after[op] < 0 ? Change::Removed : Change::None);
  if (rows.empty())
    rows.push_back({"Nothing, in this step."});
  m_changeList->set(std::move(rows), total);

  auto tally = [](int count, const char *word) {
    return count ? grouped(count) + " " + word : "";
  };
  m_changes->setNote(
      joined({tally(diff.added, "added"), tally(diff.changed, "changed"),
              tally(diff.removed, "removed")}));
  m_changes->setVisible(frame.step != frame.beforeStep);
}

void Overview::showBoundary(const wire::SnapshotT &snapshot,
                            wire::Family family, Section *section, Rows *list) {
  std::vector<Row> rows;
  std::string_view kind = family == wire::Family::Input ? "input" : "output";
  int graph = wire::findGraph(snapshot, m_document.graph());
  if (graph >= 0)
    for (uint32_t index : snapshot.graphs[graph]->ops) {
      const wire::OpT &op = *snapshot.ops[index];
      const auto &values = op.results.empty() ? op.operands : op.results;
      if (wire::kindOf(snapshot, op).name == kind && !values.empty())
        rows.emplace_back(linkTo(snapshot, op)).value =
            qt(wire::typeText(wire::typeOf(snapshot, values[0])));
    }
  section->setVisible(!rows.empty());
  if (graph >= 0)
    section->setNote(graph ? "of " + qt(snapshot.graphs[graph]->name) : "");
  list->set(std::move(rows));
}

void Overview::showCallers(const wire::SnapshotT &snapshot) {
  int graph = wire::findGraph(snapshot, m_document.graph());
  std::vector<Row> rows = callerRows(snapshot, graph, m_document);
  m_callers->setHidden(rows.empty());
  m_callers->setNote(counted(rows.size(), "op", "ops"));
  m_callerList->set(std::move(rows));
}

void Overview::showCounts(const Frame &frame) {
  std::map<std::string, int> before;
  for (const auto &[name, count] : opCounts(*frame.before))
    before[name] = count;
  std::vector<Row> rows;
  auto add = [&](const std::string &name, int was, int is) {
    rows.push_back({.name = qt(name),
                    .value = grouped(is),
                    .mark = was == is ? Change::None : Change::Changed,
                    .before = grouped(was)});
  };
  for (const auto &[name, count] : opCounts(*frame.after)) {
    add(name, before[name], count);
    before.erase(name);
  }
  for (const auto &[name, count] : before)
    add(name, count, 0);
  m_kindTable->setFields(frame, std::move(rows));
  unsigned was = frame.before->opCount, is = frame.after->opCount;
  m_kinds->setNote((was == is ? "" : grouped(was) + " → ") + grouped(is));
  m_kinds->show();
}

void Overview::refresh() {
  FramePtr frame = m_document.frame();
  auto timeline = m_document.timeline();
  if (!frame || !timeline || frame->step.pass() >= timeline->steps.size()) {
    m_heading->set("No model", "Open one to inspect its ops and tensors.");
    for (Section *section :
         {m_changes, m_callers, m_inputs, m_outputs, m_kinds})
      section->hide();
    m_cost->hide();
    return;
  }

  unsigned pass = frame->step.pass(), rewrite = frame->step.rewrite();
  const wire::StepT &step = *timeline->steps[pass];
  QString title = qt(step.pass), detail = qt(step.summary);
  if (step.isFile) {
    title = QFileInfo(title).fileName();
    detail = pass ? "" : qt(timeline->format);
  } else if (rewrite > 0 && rewrite <= step.rewrites.size()) {
    title = qt(step.rewrites[rewrite - 1]->name);
    detail = qt(step.rewrites[rewrite - 1]->caption);
  }
  m_heading->set(
      title,
      joined({"Step " + qt(wire::stepText(frame->step)), detail}, " · ") +
          (m_document.selection().op ? "\nThe selected op is not in this step."
                                     : ""));
  showChanges(*frame);
  showCallers(*frame->after);
  showBoundary(*frame->after, wire::Family::Input, m_inputs, m_inputList);
  showBoundary(*frame->after, wire::Family::Output, m_outputs, m_outputList);
  m_cost->showModel(*frame, m_document);
  showCounts(*frame);
}

} // namespace irscope::inspection
