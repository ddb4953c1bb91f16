#pragma once

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/PatternMatch.h"

#include "model/dialect/tfgraph/ExecutorDialect.h.inc"

#define GET_TYPEDEF_CLASSES
#include "model/dialect/tfgraph/ExecutorTypes.h.inc"

#define GET_OP_CLASSES
#include "model/dialect/tfgraph/ExecutorOps.h.inc"

namespace irscope::executor {

bool isControl(mlir::Value value);
/// Those of `values` that are not control edges.
llvm::SmallVector<mlir::Value> dataOf(mlir::ValueRange values);

/// Whether `op` is a graph or an island, which only holds other ops.
bool isWrapper(mlir::Operation *op);
/// A block's ops in order, with each wrapper replaced by the ops that it holds.
std::vector<mlir::Operation *> opsWithin(mlir::Block &block);
/// The value that a wrapper's result hands on; any other value itself.
mlir::Value unwrapped(mlir::Value value);

/// The first of its ops that is neither an island nor its end, or null.
mlir::Operation *firstRoutingOp(GraphOp graph);
/// Moves an island's ops to just before `place`, where they take its readers.
void emptyIsland(mlir::RewriterBase &rewriter, IslandOp island,
                 mlir::Operation *place);
/// Replaces a graph that has only islands with their ops.
void dissolve(mlir::RewriterBase &rewriter, GraphOp graph);

/// Makes an op in an island of its own.
IslandOp createIsland(mlir::OpBuilder &builder,
                      const mlir::OperationState &state,
                      mlir::ValueRange controls);

} // namespace irscope::executor
