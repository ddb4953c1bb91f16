#include "model/dialect/tfl/Runtime.h"
#include "model/capture/Counting.h"
#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/tfl/TflOps.h"
#include "model/formats/tflite/Foreign.h"
#include "passes/explain/Finding.h"
#include "passes/fusion/Layer.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Kernels.h"
#include "passes/quant/Scales.h"
#include "passes/verify/Passes.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace mlir;

namespace irscope::explanation {
namespace {

Finding needsKernel(Operation *op, StringRef code) {
  Finding finding{.harm = Harm::Cost, .op = op, .likeness = code.str()};
  if (code.consume_front("Flex")) {
    finding.kind = Kind::FlexOp;
    finding.message = llvm::formatv(
        "{0} is TensorFlow's {1}, kept as a Flex op. The model loads only with "
        "the Flex delegate, which makes an application far larger, and which "
        "microcontrollers lack.",
        mention(op), code);
    finding.fix =
        "Write it with ops that TFLite has, or do it in the application.";
  } else {
    finding.kind = Kind::CustomOp;
    finding.message = llvm::formatv(
        "{0} is the custom op {1}. The model loads only in a runtime that has "
        "registered a kernel of that name.",
        mention(op), code);
    finding.fix = "Register that kernel, or write it with ops that TFLite has.";
  }
  finding.remedy = Remedy::KeepsFunction;
  return finding;
}

unsigned bitsOf(Value value) {
  quant::QuantizedType scale = scaleOf(value);
  return scale ? scale.getStorageTypeIntegralWidth() : 0;
}

/// Whether TFLite's kernel takes this type, which the converter's lists lack.
bool takesAnyway(Operation *op, Type type) {
  static const std::map<StringRef, StringRef> more = {
      {"tfl.greater_equal", "QI16"},  {"tfl.less", "QI16"},
      {"tfl.log", "QI16 i16"},        {"tfl.matrix_diag", "ui32"},
      {"tfl.mirror_pad", "QI16 i16"}, {"tfl.padv2", "QI16 i16"},
      {"tfl.relu6", "QI16 i16"},      {"tfl.split", "i64"},
      {"tfl.topk_v2", "QI16"}};
  static constexpr std::pair<StringRef, StringRef> kStoredAlike[] = {
      {"QI8", "i8"}, {"QUI8", "ui8"}, {"QI16", "i16"}};
  auto lists = [](StringRef types, StringRef name) {
    SmallVector<StringRef> names;
    llvm::SplitString(types, names, " ;?.");
    return llvm::is_contained(names, name);
  };
  std::string name = tfl::runtimeTypeName(getElementTypeOrSelf(type));
  if (auto row = more.find(op->getName().getStringRef());
      row != more.end() && lists(row->second, name))
    return true;
  // Only a layer's kernel is sure to look at whether its integers have a scale.
  StringRef listed = cast<tfl::RuntimeTypesOpInterface>(op).getRuntimeTypes();
  return !Layer::of(op) && llvm::any_of(kStoredAlike, [&](const auto &both) {
    return (name == both.first && lists(listed, both.second)) ||
           (name == both.second && lists(listed, both.first));
  });
}

/// "quantized int16", "f16"
std::string typeText(Type type) {
  Type element = getElementTypeOrSelf(type);
  auto scale = dyn_cast<quant::QuantizedType>(element);
  return scale ? "quantized " + storageText(scale)
               : tfl::runtimeTypeName(element);
}

/// Kernels that TFLite has, although the converter's checks do not allow them.
bool isBeyondConverter(Operation *op) {
  if (auto value = tfl::findUnsupportedValue(op);
      value && takesAnyway(op, value->type))
    return true;
  if (isa<tfl::FullyConnectedOp>(op)) {
    std::optional<Quantization> weights = quantizationOf(op->getOperand(1));
    return weights && weights->blockSize;
  }
  if (!isa<tfl::SoftmaxOp, tfl::QuantizeOp, tfl::EluOp>(op))
    return false;
  unsigned from = bitsOf(op->getOperand(0)), to = bitsOf(op->getResult(0));
  return isa<tfl::QuantizeOp>(op)
             ? from && to == 32
             : from == 8 && to == (isa<tfl::EluOp>(op) ? 8 : 16);
}

/// The scale that an int8 kernel insists on, if the op's result has another.
quant::QuantizedType scaleMissedBy(Operation *op) {
  if (!isa<tfl::SoftmaxOp, tfl::LogSoftmaxOp, tfl::LogisticOp>(op) ||
      bitsOf(op->getResult(0)) != 8)
    return {};
  quant::QuantizedType own = scaleOf(op->getResult(0));
  quant::QuantizedType fixed = fixedScale(op, 8, true);
  return own.isSigned() && !isSameScale(own, fixed) ? fixed
                                                    : quant::QuantizedType();
}

} // namespace

bool isUnlowered(Operation *op) {
  return op->getName().getDialectNamespace() == "tf" && isCounted(op) &&
         !tflite::isForeign(op) && !tflite::isWrapped(op);
}

void findUnrunnable(func::FuncOp function, Findings &found) {
  std::string objection;
  ScopedDiagnosticHandler listener(function.getContext(),
                                   [&](Diagnostic &said) {
                                     objection = said.str();
                                     return success();
                                   });
  auto reject = [&](Operation *op, const std::string &reason) {
    found.push_back(
        {.kind = Kind::Rejected,
         .harm = Harm::Fault,
         .op = op,
         .message = llvm::formatv("{0} is not what TFLite's {1} takes: {2}.",
                                  mention(op), titleOf(op), reason),
         .likeness = titleOf(op)});
  };
  function.walk([&](Operation *op) {
    // Casts of constants are folded before a model is written.
    if (isa<tfl::QuantizeOp, tfl::DequantizeOp>(op) &&
        constantAttr(originOf(op->getOperand(0))))
      return;
    if (auto custom = dyn_cast<tfl::CustomOp>(op)) {
      found.push_back(needsKernel(op, custom.getCustomCode()));
    } else if (tflite::isWrapped(op) && isCounted(op) &&
               op->getName().getDialectNamespace() == "tf") {
      found.push_back(needsKernel(op, titleOf(op)));
    } else if (!isBeyondConverter(op) && failed(verifyForRuntime(op))) {
      StringRef reason = objection;
      reason.consume_front(
          ("'" + op->getName().getStringRef() + "' op ").str());
      auto value = tfl::findUnsupportedValue(op);
      bool isOfType = value && reason.contains(value->allowed) &&
                      !value->allowed.starts_with("1D");
      reject(op, !isOfType
                     ? reason.str()
                     : llvm::formatv("it has no kernel whose {0} {1} is {2}",
                                     value->isResult ? "result" : "operand",
                                     value->index, typeText(value->type))
                           .str());
    } else if (quant::QuantizedType fixed = scaleMissedBy(op)) {
      reject(op, "its result must have " + scaleText(fixed) + ", but has " +
                     scaleText(scaleOf(op->getResult(0))));
    }
  });
}

} // namespace irscope::explanation
