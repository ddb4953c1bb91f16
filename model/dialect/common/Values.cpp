#include "model/dialect/common/Values.h"

#include "model/dialect/common/Constants.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace irscope {
namespace {

bool isPreparedWithin(Value value, int &opsLeft) {
  Operation *op = value.getDefiningOp();
  if (!op || opsLeft == 0)
    return false;
  --opsLeft;
  return isConstantOp(op) ||
         (op->getNumOperands() && !op->getNumRegions() &&
          isMemoryEffectFree(op) &&
          llvm::all_of(op->getOperands(), [&](Value operand) {
            return isPreparedWithin(operand, opsLeft);
          }));
}

} // namespace

TensorType withElement(Value value, Type element) {
  return cast<TensorType>(value.getType()).cloneWith({}, element);
}

bool comesFromConstants(Value value) {
  int opsLeft = 32;
  return isPreparedWithin(value, opsLeft);
}

} // namespace irscope
