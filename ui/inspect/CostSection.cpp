#include "ui/inspect/CostSection.h"

#include "ui/parts/Wording.h"

namespace irscope::inspection {
namespace {

enum { Macs, Parameters, Weights, Activations };

std::vector<Row> costRows(const Cost &was, const Cost &is) {
  auto row = [&](const char *name, int64_t Cost::*figure,
                 std::string (*text)(int64_t)) {
    Row row{.name = name,
            .value = qt(text(is.*figure)),
            .mark = was.*figure == is.*figure ? Change::None : Change::Changed,
            .before = qt(text(was.*figure))};
    // Rounding must not hide a change.
    if (row.mark == Change::Changed && row.value == row.before) {
      QString unit = text == bytesText ? " B" : "";
      row.value = grouped(is.*figure) + unit;
      row.before = grouped(was.*figure) + unit;
    }
    return row;
  };
  return {row("MACs", &Cost::macs, countText),
          row("parameters", &Cost::parameters, countText),
          row("constants", &Cost::weightBytes, bytesText),
          row("activations", &Cost::activationBytes, bytesText)};
}

QString sizesNote(const Cost &cost) {
  return cost.hasDynamicSizes ? "dynamic sizes taken as 1" : "";
}

/// Only the first graph, and what it calls, count towards the total.
bool runsInFirstGraph(const wire::SnapshotT &snapshot, uint32_t graph) {
  std::vector<uint32_t> reached{0};
  std::vector<bool> isReached(snapshot.graphs.size());
  for (size_t next = 0; next < reached.size(); ++next) {
    if (reached[next] == graph)
      return true;
    for (uint32_t op : snapshot.graphs[reached[next]]->ops)
      for (uint32_t called : snapshot.ops[op]->subgraphs)
        if (!isReached[called]) {
          isReached[called] = true;
          reached.push_back(called);
        }
  }
  return false;
}

} // namespace

CostSection::CostSection(const QString &name)
    : Section(name, "Cost"), m_table(add(new FieldTable(name + "Table"))) {
  letBleed();
}

void CostSection::showOp(const Subject &subject) {
  setVisible(subject.op().position >= 0);
  const Frame &frame = subject.frame();
  bool isRemoved = subject.after() < 0;
  const Costs &costs = isRemoved ? frame.costsBefore : frame.costs;
  int index = isRemoved ? subject.before() : subject.after();
  const Cost &cost = costs.ops[index];
  std::vector<Row> rows = costRows(
      subject.before() < 0 ? cost : frame.costsBefore.ops[subject.before()],
      cost);
  if (cost.macs > 0 && cost.macs <= costs.total.macs &&
      runsInFirstGraph(subject.snapshot(), subject.op().graph)) {
    rows[Macs].value += ", " + shareText(cost.macs, costs.total.macs);
    if (rows[Macs].mark == Change::None)
      rows[Macs].value += " of all";
  }
  if (costs.peakOp == index)
    rows[Activations].note = "The model’s peak.";
  m_table->setFields(frame, std::move(rows));
  setNote(sizesNote(cost));
}

void CostSection::showModel(const Frame &frame, Document &document) {
  std::vector<Row> rows = costRows(frame.costsBefore.total, frame.costs.total);
  if (int peak = frame.costs.peakOp; peak >= 0) {
    const wire::OpT &op = *frame.after->ops[peak];
    rows[Activations].name = "peak memory";
    rows[Activations].note =
        "Of activations, at " + qt(displayName(*frame.after, op)) + ".";
    rows[Activations].action = [&document, id = op.id] {
      document.select({id}, true);
    };
  }
  const auto &ops = frame.costs.ops;
  if (auto most = std::ranges::max_element(ops, {}, &Cost::macs);
      most != ops.end() && most->macs > 0) {
    const wire::OpT &op = *frame.after->ops[most - ops.begin()];
    rows[Macs].note = "Most at " + qt(displayName(*frame.after, op)) + ".";
    rows[Macs].action = [&document, id = op.id] {
      document.select({id}, true);
    };
  }
  m_table->setFields(frame, std::move(rows));
  setNote(sizesNote(frame.costs.total));
  show();
}

} // namespace irscope::inspection
