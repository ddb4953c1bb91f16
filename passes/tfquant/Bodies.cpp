#include "passes/tfquant/Bodies.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/common/Values.h"
#include "model/tensor/Visit.h"
#include "passes/fusion/Edits.h"
#include "passes/quant/Casts.h"
#include "passes/tfquant/Casts.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace irscope::tfquant {
namespace {

/// The arguments that hold a scale and its zero point.
struct Grid {
  Value scale, zeroPoint;
};

/// Writes a new function from the top down. Each value is named for its role.
class Body {
public:
  Body(OpBuilder &builder, StringRef name, FunctionType type,
       ArrayRef<StringRef> standsFor, StringRef scope = "")
      : m_builder(builder), m_guard(builder), m_scope(scope) {
    m_function =
        func::FuncOp::create(builder, builder.getUnknownLoc(), name, type);
    m_function.setPrivate();
    m_function->setAttr(kQuantizedOps, builder.getStrArrayAttr(standsFor));
    builder.setInsertionPointToStart(m_function.addEntryBlock());
  }

  Value argument(unsigned index, const Twine &role = "") {
    BlockArgument argument = m_function.getArgument(index);
    if (std::string name = role.str(); !name.empty())
      argument.setLoc(NameLoc::get(m_builder.getStringAttr(name)));
    return argument;
  }

  Grid grid(unsigned first, const Twine &role) {
    return {argument(first, role + "_scale"),
            argument(first + 1, role + "_zero_point")};
  }

  /// An op whose result has its first operand's type.
  template <class Op> Value apply(const Twine &role, ValueRange operands) {
    return Op::create(m_builder, at(role), operands[0].getType(), operands);
  }

  Value cast(const Twine &role, Value value, Type element) {
    return tf::CastOp::create(m_builder, at(role), withElement(value, element),
                              value, m_builder.getBoolAttr(false));
  }

  Value constant(const Twine &role, const Tensor &data) {
    DenseElementsAttr value = attrOf(m_builder.getContext(), data);
    return tf::ConstOp::create(m_builder, at(role), value.getType(), value);
  }

  Value reshape(const Twine &role, Value value, ArrayRef<int64_t> shape) {
    return tf::ReshapeOp::create(
        m_builder, at(role),
        RankedTensorType::get(shape, getElementTypeOrSelf(value)), value,
        constant(role + "_shape", indexVector(shape)));
  }

  /// A copy of a composite function's op. It reads `previous` in place of the
  /// op before it, and `arguments` in place of its function's.
  Value copy(Operation *stage, Value previous, ArrayRef<Value> arguments) {
    Operation *op = m_builder.clone(*stage);
    op->removeAttr(kAttrMap);
    // Its values are in other units now, so it must not pass for the original.
    op->setLoc(at(StringRef(titleOf(op)).lower() + "_output"));
    for (OpOperand &use : op->getOpOperands()) {
      auto argument = dyn_cast<BlockArgument>(beforeCasts(use.get()));
      use.set(argument ? arguments[argument.getArgNumber()] : previous);
    }
    Value result = op->getResult(0);
    result.setType(
        withElement(result, getElementTypeOrSelf(op->getOperand(0))));
    return result;
  }

  /// Stored integers in int32, as steps from their zero point.
  Value steps(const Twine &role, Value stored, Value zeroPoint) {
    Value wide = cast(role + "_int32", stored, m_builder.getI32Type());
    return zeroPoint ? apply<tf::SubOp>(role + "_steps", {wide, zeroPoint})
                     : wide;
  }

  Value real(Value steps, Value scale) {
    Value wide = cast("steps_float", steps, m_builder.getF32Type());
    return apply<tf::MulOp>("real_values", {wide, scale});
  }

  Value clip(Value value, Range range) {
    Value low = constant("lowest", tensorFrom<float>({float(range.min)}, {}));
    Value high = constant("highest", tensorFrom<float>({float(range.max)}, {}));
    return apply<tf::ClipByValueOp>("in_range", {value, low, high});
  }

  /// It clamps while in float, where no value can overflow.
  Value quantize(Value real, Grid grid, Storage storage = {}) {
    Value steps = apply<tf::DivOp>("result_steps", {real, grid.scale});
    steps = apply<tf::RoundOp>("whole_steps", steps);
    Value zero = cast("zero_float", grid.zeroPoint, m_builder.getF32Type());
    Value stored = apply<tf::AddV2Op>("with_zero_point", {steps, zero});
    stored = clip(stored, {double(storage.min()), double(storage.max())});
    return cast("result_int8", stored, m_builder.getI8Type());
  }

  func::FuncOp finish(Value result) {
    if (Type type = m_function.getResultTypes()[0]; result.getType() != type)
      result = tf::IdentityOp::create(m_builder, at("result"), type, result);
    func::ReturnOp::create(m_builder, m_builder.getUnknownLoc(), result);
    return m_function;
  }

private:
  Location at(const Twine &role) {
    return NameLoc::get(m_builder.getStringAttr(
        m_scope + (m_scope.empty() ? "" : "/") + role.str()));
  }

  OpBuilder &m_builder;
  OpBuilder::InsertionGuard m_guard;
  std::string m_scope;
  func::FuncOp m_function;
};

FunctionType castType(Builder &builder, Type from, Type to) {
  auto any = [](Type element) { return UnrankedTensorType::get(element); };
  return builder.getFunctionType(
      {any(from), any(builder.getF32Type()), any(builder.getI32Type())},
      any(to));
}

SmallVector<StringRef> titlesOf(ArrayRef<Operation *> stages) {
  return llvm::map_to_vector(
      stages, [](Operation *op) { return op->getName().stripDialect(); });
}

bool hasZeroPoints(Value value) {
  return llvm::any_of(quantizationOf(value)->zeroPoints,
                      [](int64_t zeroPoint) { return zeroPoint != 0; });
}

/// Whether the bias counts in the steps of the products, as far as a scale
/// written in decimals can tell.
bool countsInProducts(Value bias, Value input, Value weights) {
  constexpr double kTolerance = 1e-4;
  if (!scaleOf(bias) || storageText(scaleOf(bias)) != "int32" ||
      hasZeroPoints(bias))
    return false;
  std::vector<double> own = quantizationOf(bias)->scales;
  std::vector<double> factors = quantizationOf(weights)->scales;
  double inputStep = quantizationOf(input)->scales[0];
  for (size_t at = 0; at < std::max(own.size(), factors.size()); ++at)
    if (std::abs(inputStep * factors[at % factors.size()] /
                     own[at % own.size()] -
                 1) > kTolerance)
      return false;
  return true;
}

} // namespace

func::FuncOp createQuantizeFunction(OpBuilder &builder, StringRef name) {
  Body body(builder, name,
            castType(builder, builder.getF32Type(), builder.getI8Type()),
            {"Quantize"});
  return body.finish(
      body.quantize(body.argument(0, "input"), body.grid(1, "result")));
}

func::FuncOp createDequantizeFunction(OpBuilder &builder, StringRef name) {
  Body body(builder, name,
            castType(builder, builder.getI8Type(), builder.getF32Type()),
            {"Dequantize"});
  Grid grid = body.grid(1, "input");
  return body.finish(
      body.real(body.steps("input", body.argument(0, "input"), grid.zeroPoint),
                grid.scale));
}

std::string obstacleToIntegers(Operation *call, func::FuncOp composite,
                               ValueRange operands, Value result) {
  const LayerKind &kind = *kindOfCall(call);
  if (stagesOf(composite, kind).empty() ||
      composite.getNumArguments() != operands.size())
    return "its function is not just a layer with a bias and an activation";
  if (!isPlainInt8(scaleOf(operands[0])))
    return "its input is not int8 with one scale";
  if (kind.is("gather"))
    return isFloatTensor(result) ? "" : "its result is not float";
  if (!isPlainInt8(scaleOf(result)))
    return "its result is not int8 with one scale";
  Value weights = operands[1];
  if (!scaleOf(weights) || storageText(scaleOf(weights)) != "int8")
    return "its weights are not int8";
  if (int axis = quantizationOf(weights)->axis;
      axis >= 0 &&
      (axis != kind.channelAxis(weights) || hasZeroPoints(weights)))
    return "its weights' scales are not symmetric ones for its output channels";
  if (biasOf(call) && !countsInProducts(operands[2], operands[0], weights))
    return "its bias is not int32 with the input's scale times the weights'";
  return "";
}

func::FuncOp createLayerFunction(OpBuilder &builder, StringRef name,
                                 FunctionType type, Operation *call,
                                 func::FuncOp composite) {
  const LayerKind &kind = *kindOfCall(call);
  SmallVector<Operation *> stages = stagesOf(composite, kind);
  Body body(builder, name, type, titlesOf(stages), labelOf(call));
  static constexpr StringLiteral kRoles[] = {"input", "weights", "bias"};
  SmallVector<Value> arguments;
  SmallVector<Grid> grids;
  unsigned nextGrid = call->getNumOperands();
  for (auto [index, operand] : llvm::enumerate(call->getOperands())) {
    StringRef role = scaleOf(operand) && index < 3 ? kRoles[index] : "";
    arguments.push_back(body.argument(index, role));
    if (scaleOf(operand))
      grids.push_back(body.grid(std::exchange(nextGrid, nextGrid + 2), role));
  }
  if (kind.is("gather")) {
    Value rows = body.copy(stages[0], {}, arguments);
    return body.finish(body.real(body.steps("rows", rows, grids[0].zeroPoint),
                                 grids[0].scale));
  }

  // With the zero point taken off, padding with 0 pads with a real zero.
  arguments[0] = body.steps("input", arguments[0], grids[0].zeroPoint);
  arguments[1] = body.steps(
      "weights", arguments[1],
      hasZeroPoints(call->getOperand(1)) ? grids[1].zeroPoint : Value());
  Operation *activation = isa<tf::ReluOp, tf::Relu6Op>(stages.back())
                              ? stages.pop_back_val()
                              : nullptr;
  Value sums;
  for (Operation *stage : stages)
    sums = body.copy(stage, sums, arguments);
  Value real =
      body.real(sums, body.apply<tf::MulOp>("sum_scale",
                                            {grids[1].scale, grids[0].scale}));
  if (activation)
    real = body.copy(activation, real, arguments);
  Grid result = body.grid(nextGrid, "result");
  Scale scale = scaleOf(call->getResult(0));
  // Floats are not rounded, but training may rely on the range's clamp.
  if (getElementTypeOrSelf(type.getResult(0)).isF32())
    return body.finish(body.clip(real, rangeOfScale(scale)));
  return body.finish(body.quantize(real, result, storageOf(scale)));
}

func::FuncOp createWeightOnlyFunction(OpBuilder &builder, StringRef name,
                                      FunctionType type, Operation *call,
                                      func::FuncOp composite) {
  const LayerKind &kind = *kindOfCall(call);
  SmallVector<Operation *> stages = stagesOf(composite, kind);
  Body body(builder, name, type, titlesOf(stages), labelOf(call));
  SmallVector<Value> arguments;
  for (unsigned index = 0; index < call->getNumOperands(); ++index)
    arguments.push_back(
        body.argument(index, index == kind.weightsIndex() ? "weights" : ""));
  Value scale = body.grid(call->getNumOperands(), "weights").scale;
  if (kind.is("gather"))
    return body.finish(body.real(body.copy(stages[0], {}, arguments), scale));

  if (kind.is("depthwise_conv2d") && !shapeOf(scale).empty())
    scale = body.reshape("filter_scales", scale,
                         shapeOf(arguments[1]).take_back(2));
  arguments[1] = body.real(arguments[1], scale);
  Value result;
  for (Operation *stage : stages)
    result = body.copy(stage, result, arguments);
  return body.finish(result);
}

} // namespace irscope::tfquant
