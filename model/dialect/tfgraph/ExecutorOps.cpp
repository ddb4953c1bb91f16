#include "model/dialect/tfgraph/ExecutorOps.h"

#include "model/dialect/tfgraph/Calls.h"

#include "mlir/IR/DialectImplementation.h"
#include "mlir/Interfaces/FoldInterfaces.h"
#include "llvm/ADT/TypeSwitch.h"

#include "model/dialect/tfgraph/ExecutorDialect.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "model/dialect/tfgraph/ExecutorTypes.cpp.inc"

#define GET_OP_CLASSES
#include "model/dialect/tfgraph/ExecutorOps.cpp.inc"

using namespace mlir;

namespace irscope::executor {
namespace {

/// The terminator gives a value for each data result, and then control edges.
LogicalResult verifyEnd(Operation *wrapper, size_t results) {
  ValueRange given = wrapper->getRegion(0).front().back().getOperands();
  if (dataOf(given).size() == results &&
      llvm::none_of(given.take_front(results), isControl))
    return success();
  return wrapper->emitOpError("must end with a value for each of its ")
         << results << " results, before any control edge";
}

void handOn(RewriterBase &rewriter, Operation *wrapper) {
  for (auto [result, given] :
       llvm::zip(dataOf(wrapper->getResults()),
                 wrapper->getRegion(0).front().back().getOperands()))
    tf::replaceKeepingTypes(rewriter, result, given);
}

/// An island's constant is a node of the graph, so it is not hoisted out.
struct KeepsConstants final : DialectFoldInterface {
  using DialectFoldInterface::DialectFoldInterface;

  bool shouldMaterializeInto(Region *region) const override {
    return isa<IslandOp>(region->getParentOp());
  }
};

} // namespace

void ExecutorDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "model/dialect/tfgraph/ExecutorOps.cpp.inc"
      >();
  addTypes<ControlType, TokenType>();
  addInterfaces<KeepsConstants>();
}

LogicalResult GraphOp::canonicalize(GraphOp graph, PatternRewriter &rewriter) {
  if (!llvm::hasNItemsOrLess(*graph.getBody(), 2) || firstRoutingOp(graph))
    return failure();
  dissolve(rewriter, graph);
  return success();
}

LogicalResult GraphOp::verifyRegions() {
  if (isa_and_present<ModuleOp>((*this)->getParentOp()))
    return emitOpError("must be in a function");
  for (Operation &op : *getBody())
    if (op.getDialect() != (*this)->getDialect() || isa<GraphOp>(op))
      return op.emitOpError("must be in an island to be in a graph");
  return verifyEnd(*this, getNumResults());
}

LogicalResult IslandOp::verifyRegions() {
  if (llvm::any_of(getBody()->back().getOperands(), isControl))
    return emitOpError("cannot yield a control edge");
  return verifyEnd(*this, getOutputs().size());
}

LogicalResult MergeOp::verify() {
  if (dataOf(getInputs()).empty())
    return emitOpError("needs a data operand");
  return success();
}

LogicalResult SourceOp::verify() {
  if (!getToken().hasOneUse() || !getSink())
    return emitOpError("must give its token to one NextIteration.Sink");
  return success();
}

SinkOp SourceOp::getSink() {
  return dyn_cast<SinkOp>(*getToken().user_begin());
}

bool isControl(Value value) { return isa<ControlType>(value.getType()); }

SmallVector<Value> dataOf(ValueRange values) {
  return llvm::filter_to_vector(values,
                                [](Value value) { return !isControl(value); });
}

bool isWrapper(Operation *op) { return isa_and_present<GraphOp, IslandOp>(op); }

std::vector<Operation *> opsWithin(Block &block) {
  std::vector<Operation *> ops;
  for (Operation &op : block)
    if (isWrapper(&op))
      llvm::append_range(ops, opsWithin(op.getRegion(0).front()));
    else
      ops.push_back(&op);
  return ops;
}

Value unwrapped(Value value) {
  while (isWrapper(value.getDefiningOp()) && !isControl(value))
    value = value.getDefiningOp()->getRegion(0).front().back().getOperand(
        cast<OpResult>(value).getResultNumber());
  return value;
}

Operation *firstRoutingOp(GraphOp graph) {
  for (Operation &node : graph.getBody()->without_terminator())
    if (!isa<IslandOp>(node))
      return &node;
  return nullptr;
}

void emptyIsland(RewriterBase &rewriter, IslandOp island, Operation *place) {
  for (Operation &op :
       llvm::make_early_inc_range(island.getBody()->without_terminator()))
    rewriter.moveOpBefore(&op, place);
  rewriter.setInsertionPoint(place);
  handOn(rewriter, island);
}

void dissolve(RewriterBase &rewriter, GraphOp graph) {
  for (IslandOp island : graph.getBody()->getOps<IslandOp>())
    emptyIsland(rewriter, island, graph);
  rewriter.setInsertionPoint(graph);
  handOn(rewriter, graph);
  rewriter.eraseOp(graph);
}

IslandOp createIsland(OpBuilder &builder, const OperationState &state,
                      ValueRange controls) {
  auto island = IslandOp::create(builder, state.location, state.types,
                                 builder.getType<ControlType>(), controls);
  OpBuilder::InsertionGuard guard(builder);
  builder.createBlock(&island.getContent());
  YieldOp::create(builder, state.location, builder.create(state)->getResults());
  return island;
}

} // namespace irscope::executor
