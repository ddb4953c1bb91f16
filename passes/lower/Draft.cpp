#include "passes/lower/Draft.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/tf/Shapes.h"
#include "model/dialect/tf/TfOps.h"
#include "model/dialect/tfl/CoreOps.h"
#include "model/tensor/Convert.h"
#include "model/tensor/Strided.h"
#include "model/tensor/Visit.h"
#include "passes/fold/ConstantValues.h"
#include "passes/lower/Limits.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace irscope::lower {
namespace {

/// The data of a constant that a rewrite may rearrange freely.
std::optional<Tensor> plainConstant(Value value) {
  std::optional<Tensor> data = readConstant(value);
  return data && !data->quantization() ? data : std::nullopt;
}

Value withInferredType(Operation *op) {
  if (auto types = llvm::expectedToOptional(tf::inferResultTypes(op)))
    op->getResult(0).setType(types->front());
  return op->getResult(0);
}

/// Empty when nothing is wrong with the op.
std::string faultOf(Operation *op) {
  std::string fault;
  ScopedDiagnosticHandler catcher(
      op->getContext(), [&](Diagnostic &diagnostic) {
        fault = "would be invalid: " +
                StringRef(diagnostic.str()).split("' op ").second.str();
      });
  if (succeeded(op->getName().verifyInvariants(op)))
    fault = limitExceededBy(op);
  if (fault.empty())
    return "";
  bool lite = op->getName().getDialectNamespace() == "tfl";
  return (lite ? "TFLite's " : "a ") + titleOf(op) + " " + fault;
}

} // namespace

Draft::Draft(Operation *source)
    : m_source(source), m_namesake(source), m_builder(source->getContext()) {
  m_builder.setInsertionPointToEnd(&m_ops);
}

Location Draft::locationFor(StringRef role) {
  std::string name = tensorName(m_namesake->getResult(0));
  if (name.empty())
    return m_namesake->getLoc();
  name += "_" + role.lower();
  if (int earlier = m_roles[role]++)
    name += std::to_string(earlier);
  return locationOfNames(m_source->getContext(), {name});
}

Operation *Draft::main(StringRef kind, ValueRange operands,
                       Attributes attributes, TypeRange types) {
  return m_main = m_builder.create(
             m_namesake->getLoc(), m_builder.getStringAttr(kind), operands,
             types.empty() ? TypeRange(m_source->getResults()) : types,
             attributes);
}

void Draft::promote(Operation *helper) {
  m_main = helper;
  helper->setLoc(m_namesake->getLoc());
  helper->getResult(0).setType(m_source->getResult(0).getType());
}

Value Draft::helper(StringRef kind, ValueRange operands, Attributes attributes,
                    Type type) {
  auto [dialect, role] = kind.split('.');
  bool infer = !type && dialect == "tf";
  if (!type)
    type = infer ? UnrankedTensorType::get(getElementTypeOrSelf(operands[0]))
                 : operands[0].getType();
  Operation *op =
      m_builder.create(locationFor(role), m_builder.getStringAttr(kind),
                       operands, type, attributes);
  return infer ? withInferredType(op) : op->getResult(0);
}

Value Draft::giving(Type element, StringRef kind, ValueRange operands,
                    Attributes attributes) {
  return withInferredType(
      helper(kind, operands, attributes, UnrankedTensorType::get(element))
          .getDefiningOp());
}

Value Draft::shapeOf(Value value, unsigned bits) {
  TensorType type = typeOf(value);
  if (!type.hasStaticShape())
    return giving(m_builder.getIntegerType(bits), "tf.Shape", value);
  return bits == 32 ? integers(type.getShape(), "shape")
                    : constant(tensorFrom(type.getShape().vec()), "shape");
}

Value Draft::number(double value, Value like) {
  return constant(
      cast(tensorFrom<double>({value}, {}),
           dtypeOf(typeOf(like).getElementType()).value_or(DType::F32)),
      "constant");
}

Value Draft::constantAt(Location loc, DenseElementsAttr data) {
  if (m_liteConstants || !data.getElementType().isSignlessIntOrFloat())
    return tfl::ConstOp::create(m_builder, loc, data);
  return arith::ConstantOp::create(m_builder, loc, data);
}

Value Draft::constant(const Tensor &data, StringRef role) {
  return constantAt(locationFor(role), attrOf(m_source->getContext(), data));
}

Value Draft::zeros(ShapedType type, StringRef role) {
  return constantAt(locationFor(role),
                    llvm::cast<DenseElementsAttr>(m_builder.getZeroAttr(type)));
}

Value Draft::constantFor(Value original, const Tensor &data) {
  return constantAt(original.getLoc(), attrOf(m_source->getContext(), data));
}

Value Draft::integers(ArrayRef<int64_t> values, StringRef role,
                      std::optional<Shape> shape) {
  std::vector<int32_t> narrow;
  for (int64_t value : values)
    narrow.push_back(ShapedType::isDynamic(value)
                         ? -1
                         : std::clamp<int64_t>(value, INT32_MIN, INT32_MAX));
  return constant(shape ? tensorFrom(narrow, *shape) : tensorFrom(narrow),
                  role);
}

Value Draft::asInt32(Value value) {
  if (!getElementTypeOrSelf(value).isInteger(64))
    return value;
  std::optional<Tensor> data = plainConstant(value);
  if (!data)
    return helper("tfl.cast", value, {},
                  typeOf(value).clone(m_builder.getI32Type()));
  // The largest i64 is a common way to say "to the end".
  std::vector<int32_t> narrow;
  for (int64_t number : data->values<int64_t>())
    narrow.push_back(std::clamp<int64_t>(number, INT32_MIN, INT32_MAX));
  return constantFor(value, tensorFrom(narrow, data->shape()));
}

Value Draft::transposed(StringRef kind, Value value, ArrayRef<int64_t> order) {
  if (auto data = plainConstant(value); data && data->rank() == order.size())
    return constantFor(value, transpose(*data, order));
  return helper(kind, {value, integers(order, "perm")}, {},
                transposedType(value, order));
}

Value Draft::reshaped(Value value, ArrayRef<int64_t> shape) {
  if (auto data = plainConstant(value); data &&
                                        !llvm::is_contained(shape, -1) &&
                                        data->size() == elementCount(shape))
    return constantFor(value, data->reshaped(shape));
  if (auto earlier = value.getDefiningOp<tf::ReshapeOp>())
    value = earlier.getTensor();
  return helper("tf.Reshape", {value, integers(shape, "shape")});
}

Value Draft::absent() {
  return m_builder
      .create(m_builder.getUnknownLoc(),
              m_builder.getStringAttr("tfl.no_value"), {},
              m_builder.getNoneType(), {{"value", m_builder.getUnitAttr()}})
      ->getResult(0);
}

NamedAttribute Draft::integer(StringRef name, int64_t value) {
  return {name, m_builder.getI32IntegerAttr(value)};
}

NamedAttribute Draft::wideInteger(StringRef name, int64_t value) {
  return {name, m_builder.getI64IntegerAttr(value)};
}

NamedAttribute Draft::flag(StringRef name, bool value) {
  return {name, m_builder.getBoolAttr(value)};
}

NamedAttribute Draft::text(StringRef name, StringRef value) {
  return {name, m_builder.getStringAttr(value)};
}

NamedAttribute Draft::noActivation() {
  return text("fused_activation_function", "NONE");
}

std::string Draft::fault() {
  for (Operation &op : m_ops)
    if (std::string found = faultOf(&op); !found.empty())
      return found;
  return "";
}

Outcome Draft::commit(RewriterBase &rewriter, const Twine &caption,
                      const Twine &detail) {
  if (std::string found = fault(); !found.empty())
    return refuse(m_source, found);

  // Results that the draft leaves out are unused.
  SmallVector<Value> results = m_results;
  if (results.empty())
    results = m_ops.back().getResults();
  results.resize(m_source->getNumResults());
  rewriter.setInsertionPoint(m_source);
  for (Operation &op : llvm::make_early_inc_range(m_ops)) {
    op.remove();
    rewriter.insert(&op);
  }
  rewriter.replaceOp(m_source, results);
  return applied(m_main, caption, detail);
}

Outcome Draft::commitLowering(RewriterBase &rewriter, const Twine &detail) {
  return commit(rewriter,
                "Lowered " + mention(m_source) + " to TFLite's " +
                    titleOf(m_main) + ".",
                detail);
}

TensorType typeOf(Value value) {
  return llvm::cast<TensorType>(value.getType());
}

Type openType(Value value) {
  return UnrankedTensorType::get(getElementTypeOrSelf(value));
}

bool isAll(Value value, double number) {
  std::optional<Tensor> data = plainConstant(value);
  if (!data || !(isFloat(data->dtype()) || isInteger(data->dtype())))
    return false;
  Tensor wide = cast(*data, DType::F64);
  return llvm::all_of(wide.values<double>(),
                      [&](double each) { return each == number; });
}

bool hasTensors(Operation *op, unsigned operands, unsigned results) {
  return op->getNumOperands() == operands && op->getNumResults() == results &&
         llvm::all_of(op->getOperandTypes(), llvm::IsaPred<TensorType>) &&
         llvm::all_of(op->getResultTypes(), llvm::IsaPred<TensorType>);
}

Type transposedType(Value value, ArrayRef<int64_t> order) {
  TensorType type = typeOf(value);
  if (!type.hasRank() || type.getRank() != order.size())
    return type.clone(SmallVector<int64_t>(order.size(), ShapedType::kDynamic));
  return type.clone(applyPermutation(type.getShape(), order));
}

std::optional<Outcome> refuseUnlessFloat(Operation *op, Value value) {
  Type element = getElementTypeOrSelf(value);
  if (element.isF32() || (isa<FloatType>(element) && !limitsApply()))
    return std::nullopt;
  return refuse(op, llvm::formatv("it works on {0} values, and the converter "
                                  "takes this op only on f32",
                                  element));
}

Outcome refuseChannelsFirst(Operation *op) {
  return refuse(op, "it is channels-first, which TFLite cannot run; "
                    "tf-layout-optimization switches it to channels-last");
}

bool acceptsAnyShape(Operation *op) {
  if (isa<tfl::WhileOp, tfl::IfOp>(isa<tfl::YieldOp>(op) ? op->getParentOp()
                                                         : op))
    return true;
  return op->getNumRegions() == 0 && !op->hasTrait<OpTrait::IsTerminator>() &&
         llvm::is_contained({"tf", "tfl"}, op->getName().getDialectNamespace());
}

} // namespace irscope::lower
