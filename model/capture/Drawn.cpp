#include "model/capture/Drawn.h"

#include "model/capture/Counting.h"
#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Entry.h"
#include "model/dialect/common/Foreign.h"
#include "model/dialect/tfgraph/ExecutorOps.h"

using namespace mlir;

namespace irscope {
namespace {

bool isDrawn(Operation &op) {
  return isCounted(&op) ||
         (op.hasTrait<OpTrait::IsTerminator>() && !isExit(op));
}

/// As against a module that only holds functions.
bool hasGraph(Operation *op) {
  if (!isFunctionOrModule(op) || op->getRegion(0).empty())
    return false;
  Block &first = op->getRegion(0).front();
  return isa<FunctionOpInterface>(op) || llvm::any_of(first, isDrawn) ||
         (!isa<ModuleOp>(op) &&
          llvm::none_of(llvm::make_pointer_range(first), isFunctionOrModule));
}

} // namespace

std::vector<Operation *> graphOwners(ModuleOp module, Operation *first) {
  std::vector<Operation *> owners;
  module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (hasGraph(op))
      owners.push_back(op);
  });
  if (!first)
    first = entryFunction(module);
  auto found = llvm::find(owners, first);
  // A module's own ops are mostly globals, which say little by themselves.
  if (found == owners.end())
    found = llvm::find_if_not(owners, llvm::IsaPred<ModuleOp>);
  if (found != owners.end())
    std::rotate(owners.begin(), found, found + 1);
  return owners;
}

bool isExit(Operation &op) {
  return isForeignExit(&op) || (op.hasTrait<OpTrait::IsTerminator>() &&
                                !op.getNumSuccessors() && !op.getNumRegions());
}

void forEachDrawn(Region &region, function_ref<void(Operation &)> visit) {
  for (Operation &op : region.getOps())
    if (executor::isWrapper(&op))
      forEachDrawn(op.getRegion(0), visit);
    else if (isDrawn(op))
      visit(op);
}

Value drawnSourceOf(Value value) {
  value = executor::unwrapped(value);
  for (Operation *op; (op = value.getDefiningOp()) &&
                      op->getNumOperands() == 1 && !isDrawn(*op) &&
                      op->getOperand(0) != value;)
    value = op->getOperand(0);
  return value;
}

} // namespace irscope
