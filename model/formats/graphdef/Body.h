#pragma once

#include "model/formats/graphdef/Origins.h"
#include "model/formats/graphdef/Results.h"
#include "model/formats/graphdef/Topology.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace irscope::graphdef {

/// What a file tells about its nodes, beside the nodes themselves.
struct Facts {
  Origins origins;
  /// A SavedModel describes each kind of op that it uses.
  llvm::StringMap<const Signature *> kinds;
  /// False once an input has a shape that the file's shapes did not allow for.
  bool shapesHold = true;
  /// Of the nodes so far: a few bytes can ask for any number.
  mutable size_t resultCount = 0;
};

/// Turns the nodes of a graph or a function into the ops of a function. With
/// version 1 control flow they form a tf_executor.graph; without it, control
/// edges only order the ops. Throws Error.
class Body {
public:
  /// `source` is the library function's name, and empty for the graph.
  Body(Nodes &nodes, const Topology &topology, mlir::func::FuncOp function,
       const Facts &facts, llvm::StringRef source = "");

  /// Gives a function's argument, or a result of a node, this value.
  void feed(llvm::StringRef edge, mlir::Value value);
  /// Asks for a result or, with "^node", for a node to run. Only the nodes that
  /// these need become ops. A node that is fed later is no longer made.
  void need(llvm::StringRef edge);
  bool isNeeded(int position) const { return m_made[position].isNeeded; }
  /// Lets the node, an Identity, stand for its input.
  void lookThrough(int position) { m_made[position].isTransparent = true; }

  void createOps();

  mlir::Value valueOf(llvm::StringRef edge);
  size_t resultCount(int position) const {
    return m_made[position].values.size();
  }
  /// Ends the function, and gives it its type.
  void finish(mlir::ValueRange results);

private:
  struct Made {
    llvm::SmallVector<mlir::Value, 1> values;
    llvm::SmallVector<Result, 1> results;
    /// Only in a tf_executor.graph.
    mlir::Value control;
    size_t resultsRead = 0;
    /// What a function's nodes call the results that they read.
    llvm::SmallVector<llvm::StringRef, 1> namesRead;
    bool isNeeded = false, isFed = false, isTransparent = false;
  };

  mlir::Value fedValue(llvm::StringRef edge) const;
  void createOp(int position);
  void nameUnknownResults(const Node &node, Made &made, mlir::Location loc);
  void createPlainOp(int position, mlir::OperationState &state,
                     mlir::ValueRange controls);
  mlir::Type resultType(const Node &node, mlir::OperationName kind,
                        size_t index, mlir::Type element) const;
  mlir::NamedAttrList takeAttributes(Node &node, mlir::OperationName kind);
  void startBackEdge(int position);

  Nodes &m_nodes;
  const Topology &m_topology;
  mlir::func::FuncOp m_function;
  const Facts &m_facts;
  llvm::StringRef m_source;
  mlir::OpBuilder m_builder;
  /// By "node:index", or by an argument's name.
  llvm::StringMap<mlir::Value> m_fed;
  std::vector<Made> m_made;
  std::vector<int> m_awaited;
  /// The ops of the tf_executor.graph, until its results are known.
  std::unique_ptr<mlir::Region> m_graph;
};

} // namespace irscope::graphdef
