#include "passes/freeze/Handles.h"

#include "model/dialect/common/Foreign.h"

#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace irscope::freeze {
namespace {

constexpr StringRef kHides = "takes it where irscope cannot follow";

bool isLoop(Operation *op) { return tf::isOneOf(op, {"tf.While"}); }
bool isBranch(Operation *op) { return tf::isOneOf(op, {"tf.If", "tf.Case"}); }
bool isIdentity(Operation *op) {
  return tf::isOneOf(op, {"tf.Identity", "tf.IdentityN"});
}

bool reads(OpOperand &use) {
  Operation *op = use.getOwner();
  size_t operands =
      tf::isOneOf(op, {"tf.ResourceGather", "tf.ResourceGatherNd"}) ? 2
      : tf::isOneOf(op, {"tf.ReadVariableOp", "tf.VarIsInitializedOp",
                         "tf.VariableShape"})
          ? 1
          : 0;
  return use.getOperandNumber() == 0 && op->getNumOperands() == operands &&
         op->getNumResults() == 1;
}

bool writesWhole(OpOperand &use) {
  Operation *op = use.getOwner();
  return tf::isOneOf(op, {"tf.AssignVariableOp", "tf.AssignAddVariableOp",
                          "tf.AssignSubVariableOp"}) &&
         use.getOperandNumber() == 0 && op->getNumOperands() == 2 &&
         op->getNumResults() == 0;
}

class Follower {
public:
  Follower(const tf::Library &library, bool allowsWrites)
      : m_library(library), m_allowsWrites(allowsWrites) {}

  HandleFlow run(ArrayRef<Value> starts) {
    m_flow.handles.insert_range(starts);
    for (size_t next = 0; next < m_flow.handles.size(); ++next)
      for (OpOperand &use : m_flow.handles[next].getUses())
        follow(use);
    for (auto [loop, value] : m_carried)
      if (!m_flow.handles.contains(value))
        stopAt(loop, "swaps it for another variable");
    return std::move(m_flow);
  }

private:
  void stopAt(Operation *op, StringRef deed) {
    if (!m_flow.obstacle || m_flow.deed == kHides) {
      m_flow.obstacle = op;
      m_flow.deed = deed;
    }
  }

  void follow(OpOperand &use) {
    Operation *op = use.getOwner();
    StringRef kind = op->getName().stripDialect();
    if (reads(use))
      m_flow.reads.push_back(op);
    else if (m_allowsWrites && writesWhole(use))
      m_flow.writes.push_back(op);
    else if (isIdentity(op) && op->getNumOperands() == op->getNumResults())
      m_flow.handles.insert(op->getResult(use.getOperandNumber()));
    else if (isa<func::ReturnOp>(op))
      followOut(op, use.getOperandNumber());
    else if (!functionsRunBy(op).empty())
      followIn(op, use.getOperandNumber());
    else if (kind.contains("Assign") || kind.contains("Apply") ||
             kind.contains("Scatter"))
      stopAt(op, "writes to it");
    else
      stopAt(op, kHides);
  }

  void followIn(Operation *op, unsigned operand) {
    unsigned skipped = isBranch(op);
    for (Attribute name : functionsRunBy(op)) {
      func::FuncOp function = m_library.find(name);
      if (!function || m_library.isShared(function) || operand < skipped ||
          function.getNumArguments() + skipped != op->getNumOperands())
        return stopAt(op, kHides);
      m_callers[function] = op;
      m_flow.handles.insert(function.getArgument(operand - skipped));
    }
    if (!isLoop(op))
      return;
    Operation &end = m_library.find(op->getAttr("body")).front().back();
    if (op->getNumResults() != op->getNumOperands() ||
        end.getNumOperands() != op->getNumOperands())
      return stopAt(op, kHides);
    m_flow.handles.insert(op->getResult(operand));
    m_carried.emplace_back(op, end.getOperand(operand));
  }

  void followOut(Operation *end, unsigned result) {
    Operation *caller = m_callers.lookup(end->getParentOp());
    if (!caller || isBranch(caller) ||
        caller->getNumResults() != end->getNumOperands() ||
        (isLoop(caller) && result >= caller->getNumOperands()))
      stopAt(caller ? caller : end, kHides);
    else if (isLoop(caller))
      m_carried.emplace_back(caller, caller->getOperand(result));
    else
      m_flow.handles.insert(caller->getResult(result));
  }

  const tf::Library &m_library;
  bool m_allowsWrites;
  HandleFlow m_flow;
  DenseMap<Operation *, Operation *> m_callers;
  /// What a loop has in the place of a handle, at its start or an iteration's
  /// end. It must be a handle too.
  std::vector<std::pair<Operation *, Value>> m_carried;
};

template <class Range>
BitVector positionsOf(Range values, const llvm::SetVector<Value> &handles) {
  BitVector positions;
  for (Value value : values)
    positions.push_back(handles.contains(value));
  return positions;
}

void removeResults(RewriterBase &rewriter, Operation *op,
                   const BitVector &positions) {
  OperationState state(op->getLoc(), op->getName(), op->getOperands(), {},
                       allAttributes(op).getValue());
  for (OpResult result : op->getResults())
    if (!positions[result.getResultNumber()])
      state.addTypes(result.getType());
  if (state.types.empty() && isIdentity(op))
    return rewriter.eraseOp(op);
  rewriter.setInsertionPoint(op);
  Operation *lesser = rewriter.create(state);
  SmallVector<Value> results;
  for (unsigned index = 0, next = 0; index < positions.size(); ++index)
    results.push_back(positions[index] ? Value() : lesser->getResult(next++));
  rewriter.replaceOp(op, results);
}

void removeArguments(func::FuncOp function, const BitVector &positions) {
  constexpr StringLiteral kShapes = "tf._input_shapes";
  if (auto shapes = function->getAttrOfType<ArrayAttr>(kShapes)) {
    SmallVector<Attribute> kept;
    for (auto [index, shape] : llvm::enumerate(shapes))
      if (index >= positions.size() || !positions[index])
        kept.push_back(shape);
    function->setAttr(kShapes, ArrayAttr::get(function.getContext(), kept));
  }
  (void)function.eraseArguments(positions);
}

} // namespace

SmallVector<Attribute, 2> functionsRunBy(Operation *op) {
  if (Attribute callee = tf::calleeName(op))
    return {callee};
  if (isLoop(op))
    return {op->getAttr("cond"), op->getAttr("body")};
  if (!isBranch(op))
    return {};
  if (auto branches = op->getAttrOfType<ArrayAttr>("branches"))
    return {branches.begin(), branches.end()};
  return {op->getAttr("then_branch"), op->getAttr("else_branch")};
}

HandleFlow followHandles(ArrayRef<Value> starts, const tf::Library &library,
                         bool allowsWrites) {
  return Follower(library, allowsWrites).run(starts);
}

void removeHandles(RewriterBase &rewriter,
                   const llvm::SetVector<Value> &handles) {
  llvm::SetVector<Operation *> readers;
  llvm::MapVector<Operation *, BitVector> givers, functions;
  for (Value handle : handles) {
    readers.insert_range(handle.getUsers());
    Operation *owner = handle.getParentRegion()->getParentOp();
    if (Operation *giver = handle.getDefiningOp()) {
      if (!givers.contains(giver))
        givers[giver] = positionsOf(giver->getResults(), handles);
    } else if (!functions.contains(owner)) {
      functions[owner] =
          positionsOf(handle.getParentBlock()->getArguments(), handles);
    }
  }

  for (Operation *reader : readers)
    rewriter.modifyOpInPlace(reader, [&] {
      BitVector positions = positionsOf(reader->getOperands(), handles);
      reader->eraseOperands(positions);
      for (StringRef listed :
           {"T", "Tin", "Tout", "output_shapes", "_read_only_resource_inputs"})
        reader->removeDiscardableAttr(listed);
      if (isa<func::ReturnOp>(reader))
        (void)cast<func::FuncOp>(reader->getParentOp()).eraseResults(positions);
    });
  for (auto &[giver, positions] : givers)
    removeResults(rewriter, giver, positions);
  for (auto &[function, positions] : functions)
    rewriter.modifyOpInPlace(function, [&] {
      removeArguments(cast<func::FuncOp>(function), positions);
    });
}

} // namespace irscope::freeze
