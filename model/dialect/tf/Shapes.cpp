#include "model/dialect/tf/Shapes.h"

#include "model/dialect/tf/ShapeRules.h"
#include "model/dialect/tf/TfTraits.h"

namespace irscope::tf {
namespace {

using namespace shapes;

/// For ops that the dialect does not describe, since they are only expanded.
bool keepsShape(mlir::Operation *op) {
  return !op->isRegistered() && op->getNumOperands() > 0 &&
         op->getNumResults() == 1 &&
         llvm::isa<mlir::TensorType>(op->getResult(0).getType()) &&
         llvm::is_contained({"tf.BiasAddV1", "tf.Inv", "tf.InvertPermutation",
                             "tf.IsFinite", "tf.IsInf", "tf.IsNan",
                             "tf.MatrixBandPart", "tf.Rint", "tf.Roll"},
                            op->getName().getStringRef());
}

MaybeDims resultDims(mlir::Operation *op, unsigned result) {
  if (Rule rule = ruleFor(op->getName().getStringRef()))
    return rule(op, result);
  if (op->hasTrait<SameShape>() || keepsShape(op))
    return dimsOf(op->getOperand(0));
  if (op->hasTrait<Pointwise>())
    return pointwiseDims(op);
  return {};
}

mlir::Type resultType(Rule rule, mlir::OpResult result) {
  MaybeDims dims = rule(result.getOwner(), result.getResultNumber());
  if (!dims)
    return result.getType();
  int64_t elements = 1;
  for (int64_t size : *dims) {
    require(size >= 0 || size == kUnknown,
            "its result would have a negative size");
    elements = times(elements, std::max<int64_t>(size, 1));
  }
  if (MaybeDims declared = dimsOf(result)) {
    MaybeDims both = merged(*declared, *dims);
    if (!both)
      require(false, "its result is declared as " + describe(*declared) +
                         ", but its operands give " + describe(*dims));
    dims = both;
  }
  return llvm::cast<mlir::TensorType>(result.getType()).clone(*dims);
}

} // namespace

MaybeDims shapes::pointwiseDims(mlir::Operation *op) {
  // Such a comparison gives one boolean when the shapes differ.
  auto strict = op->getAttrOfType<mlir::BoolAttr>("incompatible_shape_error");
  if (strict && !strict.getValue())
    return {};
  Dims dims;
  for (mlir::Value operand : op->getOperands()) {
    MaybeDims next = dimsOf(operand);
    if (!next)
      return {};
    dims = broadcast(dims, *next);
  }
  return dims;
}

Rule shapes::ruleFor(llvm::StringRef kind) {
  static const Rules rules = [] {
    Rules all;
    addLayerRules(all);
    addArrayRules(all);
    addSearchRules(all);
    return all;
  }();
  return rules.lookup(kind);
}

llvm::Expected<llvm::SmallVector<mlir::Type>>
shapes::typesBy(Rule rule, mlir::Operation *op) {
  llvm::SmallVector<mlir::Type> types;
  try {
    for (mlir::OpResult result : op->getResults())
      types.push_back(resultType(rule, result));
  } catch (const Error &error) {
    return llvm::createStringError(llvm::Twine(error.what()));
  }
  return types;
}

llvm::Expected<llvm::SmallVector<mlir::Type>>
inferResultTypes(mlir::Operation *op) {
  return typesBy(resultDims, op);
}

std::string describeShape(mlir::Type type) {
  auto ranked = llvm::dyn_cast<mlir::RankedTensorType>(type);
  return ranked ? describe(ranked.getShape()) : "of unknown rank";
}

} // namespace irscope::tf
