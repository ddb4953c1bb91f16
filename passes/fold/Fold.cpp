#include "passes/fold/Fold.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/tfgraph/Calls.h"
#include "model/interp/Interpreter.h"
#include "model/tensor/Convert.h"
#include "passes/fold/ConstantValues.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/FoldInterfaces.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace irscope {
namespace {

constexpr StringRef kDialects[] = {"tf", "tfl"};

/// An op's results, or why it is left alone.
using Folded = std::variant<Outcome, std::vector<Tensor>>;

/// Such an op records how weights are stored, which folding would lose.
bool describesStorage(Operation *op) {
  StringRef name = op->getName().getStringRef();
  return name.contains_insensitive("quant") || name == "tfl.densify";
}

/// The answer of an op that reads only its operand's shape.
std::optional<Tensor> answerFromShape(Operation *op) {
  bool wantsShape = tf::isOneOf(op, {"tf.Shape", "tfl.shape"});
  bool wantsRank = tf::isOneOf(op, {"tf.Rank", "tfl.rank"});
  if ((!wantsShape && !wantsRank && !tf::isOneOf(op, {"tf.Size"})) ||
      op->getNumOperands() != 1 || op->getNumResults() != 1)
    return std::nullopt;
  auto type = dyn_cast<RankedTensorType>(op->getOperand(0).getType());
  std::optional<DType> dtype = dtypeOf(getElementTypeOrSelf(op->getResult(0)));
  if (!type || !dtype || !isInteger(*dtype) ||
      (!wantsRank && !type.hasStaticShape()))
    return std::nullopt;
  if (wantsShape)
    return cast(
        Tensor::view(DType::I64, {type.getRank()}, type.getShape().data()),
        *dtype);
  int64_t number = wantsRank ? type.getRank() : type.getNumElements();
  return cast(Tensor::copyOf(DType::I64, {}, &number), *dtype);
}

double elementsOf(ArrayRef<int64_t> shape) {
  double count = 1;
  for (int64_t size : shape)
    count *= double(size);
  return count;
}

Folded computeFromConstants(Operation *op) {
  auto isKnown = [](Value value) {
    return isAbsent(value) || constantAttr(value);
  };
  if (op->getNumOperands() == 0 || !llvm::all_of(op->getOperands(), isKnown) ||
      describesStorage(op) || !isMemoryEffectFree(op))
    return NoMatch();
  if (!canEvaluate(op))
    return refuse(op, "irscope cannot compute a " + titleOf(op));

  std::vector<Tensor> operands;
  double read = 0;
  for (Value operand : op->getOperands()) {
    std::optional<Tensor> data =
        isAbsent(operand) ? Tensor() : readConstant(operand);
    if (!data)
      return refuse(operand.getDefiningOp(),
                    "the values of its constant are not available");
    read += double(data->size());
    operands.push_back(*data);
  }

  // The converter's allowance: 1 MB of floats, or twice the operands.
  double allowed = std::max(2 * read, double(1 << 18));
  auto tooLarge = [&](double written) {
    return refuse(op, llvm::formatv("it would turn {0:F0} stored values into "
                                    "{1:F0}, and make the model larger",
                                    read, written));
  };
  double declared = 0;
  for (Type type : op->getResultTypes())
    if (auto shaped = dyn_cast<ShapedType>(type);
        shaped && shaped.hasStaticShape())
      declared += elementsOf(shaped.getShape());
  if (declared > allowed)
    return tooLarge(declared);

  llvm::Expected<std::vector<Tensor>> results = evaluate(op, operands);
  if (!results)
    return refuse(op, "it cannot be computed: " +
                          llvm::toString(results.takeError()));
  double written = 0;
  for (const Tensor &result : *results)
    written += double(result.size());
  if (written > allowed)
    return tooLarge(written);
  return std::move(*results);
}

SmallVector<int64_t> withoutOnes(ArrayRef<int64_t> shape) {
  return llvm::filter_to_vector<6>(shape,
                                   [](int64_t size) { return size != 1; });
}

Folded compute(Operation *op) {
  if (!isPlainOp(op) || op->getNumResults() == 0 || isConstantOp(op))
    return NoMatch();
  std::optional<Tensor> answer = answerFromShape(op);
  Folded folded = answer ? std::vector{*answer} : computeFromConstants(op);
  auto *results = std::get_if<std::vector<Tensor>>(&folded);
  if (!results)
    return folded;

  for (auto [result, data] : llvm::zip(op->getResults(), *results)) {
    auto type = dyn_cast<TensorType>(result.getType());
    if (!type || data.dtype() == DType::String ||
        dtypeOf(type.getElementType()) != data.dtype())
      return NoMatch();
    if (!type.hasRank() ||
        succeeded(verifyCompatibleShape(type.getShape(), data.shape())))
      continue;
    // The converter declares some results with other axes of size 1.
    if (withoutOnes(type.getShape()) != withoutOnes(data.shape()))
      return refuse(op, "its result is " + shapeText(data.shape()) +
                            ", but is declared as " +
                            shapeText(type.getShape()));
    data = data.reshaped(type.getShape());
  }
  return folded;
}

Outcome fold(Operation *op, RewriterBase &rewriter) {
  Folded folded = compute(op);
  if (auto *outcome = std::get_if<Outcome>(&folded))
    return *outcome;
  for (Value result : op->getResults())
    if (Operation *reader = readerOfOpenShape(result))
      return refuse(reader, "its result is passed on with an open shape, "
                            "which a constant cannot have");

  SmallVector<Value> constants;
  for (auto [result, data] :
       llvm::zip(op->getResults(), std::get<std::vector<Tensor>>(folded))) {
    std::string name = tensorName(result);
    Location loc = op->getNumResults() == 1 || name.empty()
                       ? op->getLoc()
                       : locationOfNames(op->getContext(), {name});
    constants.push_back(
        createConstant(rewriter, loc, data, getElementTypeOrSelf(result)));
  }
  std::string caption = "Folded " + mention(op) + " into a constant.";
  StringRef detail =
      constantAttr(op->getOperand(0))
          ? "It reads only constants, so it is computed once, here."
          : "It reads only a shape that is already known.";
  rewriter.replaceOp(op, constants);
  return applied(constants.front().getDefiningOp(), caption, detail);
}

/// MLIR's passes fold only the tfl ops that the converter does, so that they
/// show what it would do. Those do not include quantized ones.
bool converterFolds(Operation *op) {
  static const llvm::StringSet<> kinds = {"abs",         "add",
                                          "bitwise_xor", "cast",
                                          "ceil",        "concatenation",
                                          "cos",         "cumsum",
                                          "div",         "embedding_lookup",
                                          "equal",       "exp",
                                          "floor",       "fully_connected",
                                          "gather",      "gather_nd",
                                          "greater",     "greater_equal",
                                          "less",        "less_equal",
                                          "log",         "logical_and",
                                          "logical_not", "logical_or",
                                          "logistic",    "maximum",
                                          "minimum",     "mul",
                                          "neg",         "not_equal",
                                          "pow",         "range",
                                          "rank",        "relu",
                                          "reshape",     "reverse_v2",
                                          "rsqrt",       "select",
                                          "shape",       "sin",
                                          "slice",       "sqrt",
                                          "square",      "sub",
                                          "sum",         "tanh",
                                          "transpose"};
  StringRef kind = op->getName().stripDialect();
  if (!kinds.contains(kind) || op->getNumResults() != 1)
    return false;
  auto result = cast<TensorType>(op->getResult(0).getType());
  if (kind == "concatenation" && !result.hasStaticShape())
    return false;
  if (kind == "fully_connected" &&
      !getElementTypeOrSelf(op->getOperand(1)).isF32())
    return false;
  if (kind != "cast" && op->getNumOperands() == 1 &&
      result.getElementType().isF64())
    return false;
  return !isa<quant::QuantizedType>(result.getElementType());
}

struct Folding final : DialectFoldInterface {
  using DialectFoldInterface::DialectFoldInterface;

  LogicalResult fold(Operation *op, ArrayRef<Attribute>,
                     SmallVectorImpl<OpFoldResult> &results) const override {
    if (getDialect()->getNamespace() == "tfl" && !converterFolds(op))
      return failure();
    Folded folded = compute(op);
    auto *tensors = std::get_if<std::vector<Tensor>>(&folded);
    if (!tensors)
      return failure();
    SmallVector<OpFoldResult> attrs;
    for (auto [type, data] : llvm::zip(op->getResultTypes(), *tensors)) {
      DenseElementsAttr attr = attrOf(op->getContext(), data);
      // The dialect's own constant op keeps a type with open sizes.
      if (!attr || attr.getElementType() != getElementTypeOrSelf(type))
        return failure();
      attrs.push_back(attr);
    }
    results.append(attrs);
    return success();
  }

  /// A loop's regions become subgraphs, which need their own constants.
  bool shouldMaterializeInto(Region *region) const override {
    return tf::isOneOf(region->getParentOp(), {"tfl.while"});
  }
};

/// Finds its dialect by name, so that the dialect need not be linked.
template <size_t Index> struct FoldingExtension final : DialectExtensionBase {
  FoldingExtension() : DialectExtensionBase(kDialects[Index]) {}

  void apply(MLIRContext *, MutableArrayRef<Dialect *> found) const override {
    found.front()->addInterfaces<Folding>();
  }
  std::unique_ptr<DialectExtensionBase> clone() const override {
    return std::make_unique<FoldingExtension>(*this);
  }
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FoldingExtension)
};

} // namespace

Rewrite foldConstants() {
  return Rewrite{"fold-constants", "Compute ops whose operands are constants"}
      .onAnyOp(fold);
}

void registerFolding(DialectRegistry &registry) {
  registry.addExtensions<FoldingExtension<0>, FoldingExtension<1>>();
}

} // namespace irscope
