#include "model/dialect/tfl/Runtime.h"

#include "model/NameSwitch.h"
#include "model/dialect/tfl/Checks.h"
#include "model/dialect/tfl/TflDialect.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace irscope::tfl {
namespace {

/// 0 when it is not known.
int64_t rankOf(Value value) {
  RankedTensorType type = rankedType(value);
  return type ? type.getRank() : 0;
}

/// The op that made `value`, if it is of either kind.
Operation *madeBy(Value value, StringRef tfKind, StringRef tflKind) {
  Operation *op = value.getDefiningOp();
  return op && llvm::is_contained({tfKind, tflKind},
                                  op->getName().getStringRef())
             ? op
             : nullptr;
}

/// The BroadcastArgs to whose shape `value` was broadcast, or null.
Operation *shapeSource(Value value) {
  while (Operation *cast = madeBy(value, "tfl.quantize", "tfl.dequantize"))
    value = cast->getOperand(0);
  Operation *broadcast = madeBy(value, "tf.BroadcastTo", "tfl.broadcast_to");
  return broadcast ? madeBy(broadcast->getOperand(1), "tf.BroadcastArgs",
                            "tfl.broadcast_args")
                   : nullptr;
}

/// Whether the operands have at most `limit` axes, or are sure to be of one
/// shape.
bool broadcastsWithin(Operation *op, int64_t limit) {
  OperandRange operands = op->getOperands();
  if (llvm::all_of(operands,
                   [&](Value value) { return rankOf(value) <= limit; }))
    return true;
  if (llvm::all_of(operands, fixedType))
    return succeeded(verifyCompatibleShapes(op->getOperandTypes()));
  return shapeSource(operands[0]) &&
         llvm::all_equal(llvm::map_range(operands, shapeSource));
}

bool hasType(Value value, StringRef name) {
  return runtimeTypeName(getElementTypeOrSelf(value)) == name;
}

/// Some kernels for 16-bit operands do not broadcast at all.
bool hasArithmeticShapes(Operation *op, bool canBroadcast) {
  return canBroadcast
             ? broadcastsWithin(op, 6)
             : succeeded(verifyCompatibleShapes(op->getOperandTypes()));
}

std::string brokenProductLimit(Operation *op) {
  Type x = getElementTypeOrSelf(op->getOperand(0));
  Type result = getElementTypeOrSelf(op->getResult(0));
  bool widens = x.isInteger(8) && result.isInteger(32) &&
                getElementTypeOrSelf(op->getOperand(1)).isInteger(8);
  if (!widens && !storedAlike(x, result))
    return "x and output must have same element type or they are int8 and "
           "int32";
  if (std::max(rankOf(op->getOperand(0)), rankOf(op->getOperand(1))) > 5)
    return "lhs and rhs of this op must have rank between [2, 5]";
  return "";
}

int64_t axesAddedBy(Operation *slice) {
  auto mask = [&](StringRef name) {
    return uint32_t(slice->getAttrOfType<IntegerAttr>(name).getInt());
  };
  return llvm::popcount(mask("new_axis_mask") & ~mask("ellipsis_mask"));
}

/// The limit of its kernel that a tfl op breaks, as the converter words it;
/// else empty.
std::string brokenLimit(Operation *op, bool asConverter) {
  StringRef kind = op->getName().stripDialect();
  auto unless = [](bool holds, const Twine &limit) {
    return holds ? "" : limit.str();
  };
  if (kind == "add")
    return unless(
        hasArithmeticShapes(op, !asConverter ||
                                    !hasType(op->getResult(0), "QI16")) &&
            storedAlike(getElementTypeOrSelf(op->getOperand(0)),
                        getElementTypeOrSelf(op->getOperand(1))),
        "Operands should have valid shapes and element type needs to match");
  if (kind == "mul" || kind == "sub") {
    bool narrows =
        kind == "mul" && hasType(op->getOperand(0), "QI16") &&
        (hasType(op->getResult(0), "QI8") || hasType(op->getResult(0), "QUI8"));
    return unless(hasArithmeticShapes(op, !narrows),
                  "Operands do not have valid shapes");
  }
  if (kind == "batch_matmul")
    return brokenProductLimit(op);
  // The converter is written for a later runtime than TFLite 2.19.
  int sliced = asConverter ? 6 : 5;
  if (kind == "slice")
    return unless(rankOf(op->getOperand(0)) <= sliced,
                  "input must have rank at most " + Twine(sliced));
  if (kind == "strided_slice")
    return unless(!rankedType(op->getOperand(0)) ||
                      rankOf(op->getOperand(0)) + axesAddedBy(op) <= sliced,
                  "input (with new_axis) must have rank at most " +
                      Twine(sliced));

  int limit = NameSwitch<int>(kind)
                  .onAny({"equal", "floor_div", "floor_mod", "greater",
                          "greater_equal", "less", "less_equal", "not_equal",
                          "pow", "prelu", "squared_difference"},
                         4)
                  .onAny({"maximum", "minimum", "select_v2"}, 5)
                  .on("div", 6)
                  .otherwise(0);
  return unless(limit == 0 || broadcastsWithin(op, limit),
                "operands do not have the same shape or broadcastable shapes "
                "within the rank " +
                    Twine(limit));
}

/// Integer kernels that TFLite has, and the converter's lists of types lack.
bool runsAnyway(Operation *op, const UnsupportedValue &value) {
  StringRef kind = op->getName().stripDialect();
  if (kind == "unidirectional_sequence_lstm")
    return hasType(op->getOperand(0), "QI8") ||
           hasType(op->getOperand(0), "QI16");
  if (kind == "concatenation")
    return hasType(op->getResult(0), "QI16");
  return kind == "fully_connected" && !value.isResult && value.index == 2 &&
         hasType(op->getOperand(0), "QI16") &&
         hasType(op->getOperand(2), "i64");
}

} // namespace

std::string runtimeFault(Operation *op, bool asConverter) {
  // The op that reads a quantized constant decides which types it may have.
  if (!isa<RuntimeTypesOpInterface>(op) ||
      op->getName().stripDialect() == "pseudo_qconst")
    return "";
  if (std::optional<UnsupportedValue> value = findUnsupportedValue(op);
      value && !runsAnyway(op, *value))
    return llvm::formatv("{0} #{1} must be {2}, but got '{3}'",
                         value->isResult ? "result" : "operand", value->index,
                         value->allowed, value->type);
  std::string limit = brokenLimit(op, asConverter);
  return limit.empty() ? "" : "failed to verify that " + limit;
}

} // namespace irscope::tfl
