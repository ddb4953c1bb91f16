#include "model/capture/References.h"

using namespace mlir;

namespace irscope {

int References::add(wire::OpT &op, Operation *from, SymbolRefAttr symbol) {
  if (!symbol)
    return -1;
  auto &reference =
      *op.references.emplace_back(std::make_unique<wire::ReferenceT>());
  reference.name = m_descriptions.attribute(symbol).text;
  Operation *target = m_finder.find(from, symbol);
  if (auto found = m_graphs.find(target); found != m_graphs.end())
    reference.graph = found->second;
  else if (target)
    m_toOps.emplace_back(&reference, target);
  return reference.graph;
}

void References::addCallee(wire::OpT &op, Operation *from,
                           SymbolRefAttr symbol) {
  if (int graph = add(op, from, symbol); graph >= 0)
    op.subgraphs.push_back(graph);
}

void References::addAll(wire::OpT &op, Operation *from,
                        DictionaryAttr attributes) {
  for (NamedAttribute named : attributes)
    if (auto symbol = dyn_cast<SymbolRefAttr>(named.getValue()))
      addCallee(op, from, symbol);
    else if (auto list = dyn_cast<ArrayAttr>(named.getValue()))
      for (Attribute item : list)
        add(op, from, dyn_cast<SymbolRefAttr>(item));
}

void References::finish() {
  for (auto [reference, target] : m_toOps)
    if (auto found = m_ops.find(target); found != m_ops.end())
      reference->op = found->second;
}

} // namespace irscope
