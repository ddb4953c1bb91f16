#include "model/wire/Describe.h"

#include "model/wire/Baseline.h"

#include <algorithm>
#include <charconv>
#include <ranges>
#include <utility>

namespace irscope::wire {
namespace {

template <class Items> int indexOfId(const Items &items, uint64_t id) {
  auto found = std::ranges::find_if(
      items, [id](const auto &item) { return item->id == id; });
  return found == items.end() ? -1 : int(found - items.begin());
}

bool hasPart(std::string_view joined, std::string_view part) {
  return std::ranges::any_of(std::views::split(joined, ';'), [&](auto each) {
    return std::ranges::equal(each, part);
  });
}

template <class Matches>
std::optional<Port> findPort(const SnapshotT &snapshot, Matches matches) {
  for (const auto &op : snapshot.ops) {
    for (uint32_t i = 0; i < op->results.size(); ++i)
      if (matches(snapshot.values[op->results[i]]->name, i ? "" : op->label))
        return Port(op->id, i, true);
    bool isOutput = kindOf(snapshot, *op).family == Family::Output;
    for (uint32_t i = 0; i < op->operands.size(); ++i) {
      const ValueT &value = *snapshot.values[op->operands[i]];
      if ((isOutput && matches(op->name, op->label)) ||
          (value.kind == ValueKind::Constant && matches(value.name, "")))
        return Port(op->id, i, false);
    }
  }
  return std::nullopt;
}

} // namespace

bool isModelOp(std::string_view name) {
  return name.starts_with("tf.") || name.starts_with("tfl.") ||
         name.starts_with("tf_") || name.starts_with("quantfork.");
}

std::vector<int> findHolders(const SnapshotT &snapshot) {
  std::vector<int> holders(snapshot.graphs.size(), -1),
      mentions(holders.size());
  for (size_t op = 0; op < snapshot.ops.size(); ++op)
    for (const auto &named = snapshot.ops[op]->subgraphs;
         uint32_t graph : named) {
      bool isSole = ++mentions[graph] == 1 && graph > 0 && named.size() > 1;
      holders[graph] = isSole ? int(op) : snapshot.graphs[graph]->parent;
    }
  return holders;
}

const GraphT &graphShowing(const SnapshotT &snapshot, const OpT &op,
                           uint64_t preferred) {
  std::vector<int> holders = findHolders(snapshot);
  const GraphT *function = nullptr;
  for (uint32_t index = op.graph;;) {
    const GraphT &graph = *snapshot.graphs[index];
    if (graph.id == preferred)
      return graph;
    if (!function && graph.parent < 0)
      function = &graph;
    // Taking the holder away ends the walk where functions name each other.
    int holder = std::exchange(holders[index], -1);
    if (holder < 0)
      return function ? *function : graph;
    index = snapshot.ops[holder]->graph;
  }
}

uint32_t originOf(const SnapshotT &snapshot, uint32_t value, int within) {
  while (snapshot.values[value]->outer >= 0 &&
         snapshot.ops[snapshot.values[value]->producer]->graph != within)
    value = snapshot.values[value]->outer;
  return value;
}

bool isSparse(const TypeT &type) {
  return type.text.starts_with("tensor<") &&
         type.text.find("#sparse_tensor.encoding") != std::string::npos;
}

int findOp(const SnapshotT &snapshot, uint64_t id) {
  return indexOfId(snapshot.ops, id);
}

int findGraph(const SnapshotT &snapshot, uint64_t id) {
  return indexOfId(snapshot.graphs, id);
}

int findValue(const SnapshotT &snapshot, Port port) {
  int index = findOp(snapshot, port.op());
  if (index < 0)
    return -1;
  const OpT &op = *snapshot.ops[index];
  const auto &values = port.isResult() ? op.results : op.operands;
  return port.index() < values.size() ? int(values[port.index()]) : -1;
}

std::optional<Port> findTensor(const SnapshotT &snapshot,
                               std::string_view name) {
  using View = std::string_view;
  if (name.empty())
    return std::nullopt;
  if (auto port =
          findPort(snapshot, [&](View full, View) { return full == name; }))
    return port;
  return findPort(snapshot, [&](View full, View label) {
    return label == name || hasPart(full, name);
  });
}

std::string operandName(const OpKindT &kind, size_t index) {
  return index < kind.operandNames.size() ? kind.operandNames[index]
                                          : "operand " + std::to_string(index);
}

std::string shapeText(std::span<const int64_t> shape) {
  std::string text;
  for (int64_t size : shape)
    text += (text.empty() ? "" : "×") + (size < 0 ? "?" : std::to_string(size));
  return text.empty() ? "scalar" : text;
}

std::string shapeText(const TypeT &type) {
  if (type.form == Form::Ranked)
    return shapeText(type.shape);
  return type.form == Form::Unranked ? "*" : "";
}

std::string containerText(const TypeT &type) {
  for (std::string name : {"memref", "vector"})
    if (type.text.starts_with(name + "<"))
      return name;
  return isSparse(type) ? "sparse" : "";
}

std::string typeText(const TypeT &type) {
  if (type.form == Form::NotShaped)
    return type.element;
  std::string container = containerText(type);
  return container + (container.empty() ? "" : " ") + type.element + " " +
         shapeText(type);
}

std::string quantText(const TypeT &type) {
  if (type.channels == 0)
    return "";
  if (type.channels == 1)
    return "scale " + numberText(type.scaleMin) + ", zero point " +
           std::to_string(type.zeroPoint);
  return std::to_string(type.channels) + " scales " +
         numberText(type.scaleMin, 3) + "…" + numberText(type.scaleMax, 3);
}

std::string numberText(double number, int digits) {
  char text[40];
  return {text, std::to_chars(text, std::end(text), number,
                              std::chars_format::general, digits)
                    .ptr};
}

std::string stepText(StepId step) {
  if (isBaseline(step))
    return stepText(mainOf(step)) + " of the other run";
  return std::to_string(step.pass()) +
         (step.rewrite() ? "." + std::to_string(step.rewrite()) : "");
}

} // namespace irscope::wire
