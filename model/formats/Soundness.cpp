#include "model/formats/Soundness.h"

#include "model/dialect/common/Foreign.h"

#include "mlir/IR/Dominance.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;

namespace irscope {
namespace {

/// An empty or open axis does not excuse the others.
bool isCountable(Type type) {
  std::optional<int64_t> count = 1;
  if (auto tensor = dyn_cast<RankedTensorType>(type))
    for (int64_t size : tensor.getShape())
      if (count)
        count = llvm::checkedMul(*count, std::max<int64_t>(size, 1));
  return count.has_value();
}

bool hasCountableValues(Operation *op) {
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (!llvm::all_of(block.getArgumentTypes(), isCountable))
        return false;
  return llvm::all_of(op->getResultTypes(), isCountable);
}

/// The verifier checks the order neither at a module's top, nor within an op
/// that it does not know, nor in a block that is never reached.
bool mayBeCircular(Operation *reader, Value value, DominanceInfo &dominance) {
  Block *home = value.getParentBlock();
  Operation *outer = home->getParent()->findAncestorOpInRegion(*reader);
  return !outer || outer->getBlock() == home ||
         !dominance.isReachableFromEntry(outer->getBlock());
}

bool isOfOurDialects(Operation *op) {
  return llvm::is_contained(
      {"quantfork", "tf", "tf_executor", "tf_saved_model", "tfl"},
      op->getName().getDialectNamespace());
}

WalkResult verifyIfOurs(Operation *op) {
  if (!op->isRegistered() || !isOfOurDialects(op))
    return WalkResult::advance();
  return failed(verify(op)) ? WalkResult::interrupt() : WalkResult::skip();
}

} // namespace

LogicalResult checkSoundness(ModuleOp module) {
  DominanceInfo dominance;
  DenseSet<Operation *> earlier;
  auto check = [&](Operation *op) -> WalkResult {
    if (!hasCountableValues(op))
      return emitError(op->getLoc(), "a tensor has an impossibly large shape");
    if (isOfOurDialects(op))
      for (Value value : op->getOperands())
        if (Operation *giver = value.getDefiningOp();
            giver && !earlier.contains(giver) &&
            mayBeCircular(op, value, dominance))
          return op->emitOpError("reads a value before it is computed");
    earlier.insert(op);
    return WalkResult::advance();
  };
  return failure(
      module.walk(check).wasInterrupted() ||
      (isViewOnly(module) &&
       module.walk<WalkOrder::PreOrder>(verifyIfOurs).wasInterrupted()));
}

} // namespace irscope
