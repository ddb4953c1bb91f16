#include "app/cli/Output.h"
#include "app/cli/Session.h"
#include "model/cost/Cost.h"
#include "model/wire/Describe.h"

namespace irscope {
namespace {

struct Terminal {
  std::string name;
  const wire::TypeT &type;
};

std::vector<Terminal> terminals(const wire::SnapshotT &snapshot,
                                std::string_view kind) {
  std::vector<Terminal> found;
  if (snapshot.graphs.empty())
    return found;
  for (uint32_t index : snapshot.graphs.front()->ops)
    if (const wire::OpT &op = *snapshot.ops[index];
        kindOf(snapshot, op).name == kind)
      found.push_back({op.name.empty() ? op.label : op.name,
                       typeOf(snapshot, (op.results.empty() ? op.operands
                                                            : op.results)[0])});
  return found;
}

QJsonArray terminalsJson(const std::vector<Terminal> &list) {
  QJsonArray array;
  for (const auto &[name, type] : list) {
    QJsonObject object{{"name", toJson(name)}, {"type", toJson(type.element)}};
    QJsonArray shape;
    for (int64_t size : type.shape)
      shape.append(qint64(size));
    if (type.form == wire::Form::Ranked)
      object["shape"] = shape;
    if (type.channels == 1) {
      object["scale"] = type.scaleMin;
      object["zero_point"] = qint64(type.zeroPoint);
    }
    array.append(object);
  }
  return array;
}

QJsonObject costJson(const Cost &cost, const char *activations) {
  return {{"macs", qint64(cost.macs)},
          {"parameters", qint64(cost.parameters)},
          {"weight_bytes", qint64(cost.weightBytes)},
          {activations, qint64(cost.activationBytes)},
          {"dynamic_sizes", cost.hasDynamicSizes}};
}

QJsonArray opsJson(const wire::SnapshotT &snapshot, const Costs &costs) {
  QJsonArray list;
  for (size_t index = 0; index < snapshot.ops.size(); ++index)
    if (const wire::OpT &op = *snapshot.ops[index]; op.position >= 0) {
      QJsonObject object = toJson(snapshot, op);
      object["cost"] = costJson(costs.ops[index], "activation_bytes");
      list.append(object);
    }
  return list;
}

void printOps(const wire::SnapshotT &snapshot, const Costs &costs) {
  std::vector<std::vector<std::string>> rows{
      {"#", "op", "name", "MACs", "parameters", "weights", "activations"}};
  for (size_t index = 0; index < snapshot.ops.size(); ++index)
    if (const wire::OpT &op = *snapshot.ops[index]; op.position >= 0) {
      const Cost &cost = costs.ops[index];
      rows.push_back({std::to_string(op.position), kindOf(snapshot, op).name,
                      op.label, countText(cost.macs),
                      countText(cost.parameters), bytesText(cost.weightBytes),
                      bytesText(cost.activationBytes)});
    }
  printTable(rows);
}

void summarize(const Invocation &invocation, Session &session) {
  SnapshotPtr snapshot = session.snapshot();
  auto inputs = terminals(*snapshot, "input");
  auto outputs = terminals(*snapshot, "output");
  Costs costs = costsOf(*snapshot);
  QStringList functions;
  for (const auto &graph : snapshot->graphs)
    if (graph->parent < 0)
      functions += toJson(graph->name);

  const wire::StepT &step = *session.timeline().steps[session.step().pass()];
  if (invocation.json) {
    QJsonObject counts;
    for (const auto &[kind, count] : opCounts(*snapshot))
      counts[toJson(kind)] = count;
    QJsonObject summary(
        {{"format", toJson(session.timeline().format)},
         {"step", toJson(wire::stepText(session.step()))},
         {"view_only", step.viewOnly},
         {"ops", qint64(snapshot->opCount)},
         {"op_counts", counts},
         {"functions", QJsonArray::fromStringList(functions)},
         {"inputs", terminalsJson(inputs)},
         {"outputs", terminalsJson(outputs)},
         {"cost", costJson(costs.total, "peak_activation_bytes")}});
    if (invocation.eachOp)
      summary["op_list"] = opsJson(*snapshot, costs);
    return printJson(summary);
  }
  printLine(step.isFile
                ? step.pass + ": " + step.summary
                : "step " + wire::stepText(session.step()) + ": " + step.pass);
  if (step.viewOnly)
    printLine("This state is view-only: it cannot be run or exported.");
  std::vector<std::vector<std::string>> rows;
  for (const auto *side : {&inputs, &outputs})
    for (const auto &[name, type] : *side)
      rows.push_back({side == &inputs ? "input" : "output", name,
                      typeText(type), quantText(type)});
  printTable(rows);
  if (functions.size() > 1)
    printLine("functions: " + functions.join(", ").toStdString());
  printLine();
  const Cost &total = costs.total;
  printLine(std::to_string(snapshot->opCount) +
            (snapshot->opCount == 1 ? " op, " : " ops, ") +
            countText(total.macs) + " MACs, " + countText(total.parameters) +
            " parameters in " + bytesText(total.weightBytes) +
            ", activations peak at " + bytesText(total.activationBytes) +
            (total.hasDynamicSizes ? " (dynamic sizes taken as 1)" : ""));
  if (invocation.eachOp)
    return printOps(*snapshot, costs);
  rows.clear();
  for (const auto &[kind, count] : opCounts(*snapshot))
    rows.push_back({"", std::to_string(count), kind});
  printTable(rows);
}

} // namespace

int inspect(const Invocation &invocation, Session &session) {
  if (invocation.tensor.empty())
    summarize(invocation, session);
  else
    inspectTensor(invocation, session);
  return 0;
}

} // namespace irscope
