#include "model/capture/Counting.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Foreign.h"
#include "model/dialect/tfgraph/ExecutorOps.h"
#include "model/dialect/tfgraph/SavedModelOps.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace irscope {

bool isFunctionOrModule(Operation *op) {
  return op->getNumRegions() && (isa<ModuleOp, FunctionOpInterface>(op) ||
                                 isForeignFunctionOrModule(op));
}

Operation *wrappedCall(Region &region) {
  if (!region.hasOneBlock() || !llvm::hasNItems(region.front(), 2))
    return nullptr;
  Operation *call = &region.front().front();
  bool wraps = isa<func::CallOp>(call) &&
               region.getParentOp()->getName().getDialectNamespace() == "tfl";
  return wraps ? call : nullptr;
}

bool isBookkeeping(NamedAttribute attribute) {
  return attribute.getName().strref().starts_with("irscope.");
}

bool isCounted(Operation *op) {
  if (isConstantOp(op) || op->hasTrait<OpTrait::IsTerminator>() ||
      isForeignExit(op) || isFunctionOrModule(op) ||
      (op->getNumRegions() && executor::isWrapper(op)) ||
      isa_and_present<saved_model::SavedModelDialect>(op->getDialect()) ||
      op->getName().getStringRef() == "quantfork.stats")
    return false;
  return !isa<func::CallOp>(op) || wrappedCall(*op->getParentRegion()) != op;
}

unsigned countOps(Operation *root) {
  unsigned count = 0;
  root->walk([&](Operation *op) { count += isCounted(op); });
  return count;
}

} // namespace irscope
