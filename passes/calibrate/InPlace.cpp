#include "passes/calibrate/InPlace.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/quantfork/QuantforkOps.h"
#include "model/dialect/tfl/TflOps.h"
#include "passes/fusion/Edits.h"

using namespace mlir;

namespace irscope {
namespace {

/// An open size counts as 1, as in a batch of one sample.
double elementsOf(Value value) {
  double count = 1;
  for (int64_t size : shapeOf(value))
    count *= size < 0 ? 1 : double(size);
  return count;
}

/// What a range is noted on; the value itself if it is no range.
Value measured(Value value) {
  auto stats = value.getDefiningOp<quantfork::StatisticsOp>();
  return stats ? stats.getArg() : value;
}

bool isIntermediate(Value value) {
  return isa<OpResult>(measured(value)) && !constantAttr(measured(value));
}

/// Whether one op alone reads `value`'s memory. A reshape does not copy.
bool hasItsMemoryToItself(Value value) {
  Value owner = value;
  while (isa_and_nonnull<tfl::ReshapeOp, tfl::SqueezeOp, tfl::ExpandDimsOp>(
      measured(owner).getDefiningOp())) {
    Value input = measured(owner).getDefiningOp()->getOperand(0);
    if (!isIntermediate(input))
      break;
    owner = input;
  }
  return isIntermediate(value) && value.hasOneUse() && owner.hasOneUse();
}

bool isOutput(Value value) {
  return llvm::any_of(value.getUsers(), [](Operation *reader) {
    return isa<func::ReturnOp>(reader) ||
           (isa<quantfork::StatisticsOp>(reader) &&
            isOutput(reader->getResult(0)));
  });
}

} // namespace

Value overwrittenOperand(Operation *op) {
  if (!isa<tfl::AddOp, tfl::SubOp, tfl::MulOp, tfl::DivOp, tfl::SoftmaxOp>(op))
    return {};
  double size = elementsOf(op->getResult(0));
  if (size <= 1 || isOutput(op->getResult(0)))
    return {};
  for (Value operand : op->getOperands())
    if (elementsOf(operand) == size && hasItsMemoryToItself(operand))
      return operand;
  return {};
}

} // namespace irscope
