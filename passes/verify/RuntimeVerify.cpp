#include "model/dialect/common/Quantization.h"
#include "model/dialect/tfl/Runtime.h"
#include "model/dialect/tfl/TflDialect.h"
#include "passes/quant/Kernels.h"
#include "passes/verify/Passes.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace irscope {
namespace {

/// The axis of the scales may move with the data.
bool haveSameScales(quant::QuantizedType a, quant::QuantizedType b) {
  std::optional<Quantization> x = quantizationOf(a), y = quantizationOf(b);
  return !x || !y || (x->scales == y->scales && x->zeroPoints == y->zeroPoints);
}

/// A kernel that only moves or picks values cannot rescale them.
LogicalResult verifyScales(Operation *op) {
  quant::QuantizedType first;
  for (Value value : llvm::concat<Value>(op->getOperands(), op->getResults())) {
    auto type = quant::QuantizedType::getQuantizedElementType(value.getType());
    if (!first)
      first = type;
    if (!type || type == first || haveSameScales(first, type))
      continue;
    bool rescales = op->getName().stripDialect() == "concatenation" &&
                    tfl::runtimeTypeName(type) == "QUI8";
    if (!rescales)
      return op->emitOpError()
             << llvm::formatv("quantization parameters violate the same scale "
                              "constraint: {0} vs. {1}",
                              first, type);
  }
  return success();
}

LogicalResult verifyAll(ModuleOp module, Recorder &) {
  bool allPass = true;
  module.walk([&](Operation *op) {
    allPass &= succeeded(verifyForRuntime(op, /*asConverter=*/true));
  });
  return success(allPass);
}

} // namespace

LogicalResult verifyForRuntime(Operation *op, bool asConverter) {
  if (tfl::isUnchecked(op) && isa<tfl::RuntimeTypesOpInterface>(op) &&
      (failed(tfl::verifyConstraints(op)) || failed(tfl::checkOp(op))))
    return failure();
  if (sharesScale(op) && failed(verifyScales(op)))
    return failure();
  std::string fault = tfl::runtimeFault(op, asConverter);
  return fault.empty() ? success() : op->emitOpError(fault);
}

PassSpec runtimeVerify() {
  return {
      "tfl-runtime-verify",
      "Check each op's types and ranks against what TFLite's kernels take",
      {},
      [](const PassOptions &) { return std::vector<Phase>{{{}, verifyAll}}; }};
}

} // namespace irscope
