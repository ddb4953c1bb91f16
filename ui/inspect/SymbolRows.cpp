#include "ui/inspect/SymbolRows.h"

#include "model/wire/Describe.h"
#include "ui/parts/Wording.h"

namespace irscope::inspection {
namespace {

std::vector<Row> rowsNaming(const wire::SnapshotT &snapshot,
                            int wire::ReferenceT::*kind, int target,
                            Document &document) {
  std::vector<Row> rows;
  for (const auto &op : snapshot.ops) {
    if (target < 0 || std::ranges::none_of(
                          op->references,
                          [&](auto &each) { return (*each).*kind == target; }))
      continue;
    const wire::GraphT *function = snapshot.graphs[op->graph].get();
    while (function->parent >= 0)
      function = snapshot.graphs[snapshot.ops[function->parent]->graph].get();
    rows.push_back(
        {.name = qt(function->name),
         .value = joined({qt(kindOf(snapshot, *op).name), qt(op->label)}, " "),
         .action = [&document, id = op->id] { document.select({id}, true); }});
  }
  return rows;
}

} // namespace

std::vector<Row> referenceRows(const Subject &subject, Document &document) {
  const wire::SnapshotT &snapshot = subject.snapshot();
  std::vector<Row> rows;
  for (const auto &reference : subject.op().references) {
    Row &row = rows.emplace_back(Row{qt(reference->name), "no definition"});
    if (reference->graph >= 0) {
      const wire::GraphT &graph = *snapshot.graphs[reference->graph];
      row.value = counted(graph.opCount, "op", "ops");
      row.action = [&document, id = graph.id] {
        document.select({});
        document.showGraph(id);
      };
    } else if (reference->op >= 0) {
      const wire::OpT &target = *snapshot.ops[reference->op];
      row.value = qt(kindOf(snapshot, target).name);
      row.action = [&document, id = target.id] { document.select({id}, true); };
    }
  }
  return rows;
}

std::vector<Row> userRows(const Subject &subject, Document &document) {
  return rowsNaming(subject.snapshot(), &wire::ReferenceT::op,
                    subject.after() >= 0 ? subject.after() : subject.before(),
                    document);
}

std::vector<Row> callerRows(const wire::SnapshotT &snapshot, int graph,
                            Document &document) {
  return rowsNaming(snapshot, &wire::ReferenceT::graph, graph, document);
}

} // namespace irscope::inspection
