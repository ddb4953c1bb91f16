#pragma once

#include "model/capture/Descriptions.h"
#include "model/capture/Structure.h"

namespace irscope {

/// Ties the ops of a snapshot to the graphs and ops that their symbols name.
class References {
public:
  explicit References(Descriptions &descriptions)
      : m_descriptions(descriptions) {}

  /// Graphs must be noted before anything refers to them; ops need not be.
  void noteGraph(mlir::Operation *function, uint32_t graph) {
    m_graphs[function] = graph;
  }
  void noteOp(mlir::Operation *symbol, uint32_t op) { m_ops[symbol] = op; }

  /// `symbol` is looked up from `from`, and may be null. Gives the graph of the
  /// function that it names, or -1.
  int add(wire::OpT &op, mlir::Operation *from, mlir::SymbolRefAttr symbol);
  /// The same, and makes that one of the op's subgraphs.
  void addCallee(wire::OpT &op, mlir::Operation *from,
                 mlir::SymbolRefAttr symbol);
  void addAll(wire::OpT &op, mlir::Operation *from,
              mlir::DictionaryAttr attributes);
  /// Once every op has been noted.
  void finish();

private:
  Descriptions &m_descriptions;
  SymbolFinder m_finder;
  llvm::DenseMap<mlir::Operation *, uint32_t> m_graphs, m_ops;
  std::vector<std::pair<wire::ReferenceT *, mlir::Operation *>> m_toOps;
};

} // namespace irscope
