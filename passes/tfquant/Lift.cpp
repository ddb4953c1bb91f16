#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/tf/Window.h"
#include "passes/fusion/Edits.h"
#include "passes/rewrite/Editor.h"
#include "passes/rewrite/Recorder.h"
#include "passes/tfquant/Casts.h"
#include "passes/tfquant/Phases.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Iterators.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace irscope::tfquant {
namespace {

constexpr StringLiteral kLift = "lift-layer";

/// A layer with the ops after it that go into its function.
struct Spot {
  const LayerKind *kind;
  SmallVector<Operation *> ops;
  std::string function;

  Operation *layer() const { return ops.front(); }
  Value weights() const { return layer()->getOperand(kind->weightsIndex()); }

  /// "composite_conv2d_with_bias_and_relu_fn"
  std::string stem() const {
    std::string name = "composite_" + kind->name.str();
    for (Operation *op : llvm::drop_begin(ops))
      name +=
          (op == ops[1] ? "_with_" : "_and_") +
          (isa<tf::BiasAddOp>(op) ? "bias" : StringRef(titleOf(op)).lower());
    return name + "_fn";
  }
};

/// Whether the result's axes are the batch's, then the left operand's and then
/// the right's, each in their order, as in a product of matrices.
bool isMatrixProduct(StringRef equation) {
  auto [operands, result] = equation.split("->");
  auto [left, right] = operands.split(',');
  if (!equation.contains("->") || equation.count(',') != 1 ||
      equation.contains('.'))
    return false;
  std::string free;
  for (char axis : (left + right).str())
    if (result.contains(axis) && left.contains(axis) != right.contains(axis))
      free += axis;
  return result.ends_with(free);
}

/// Why a layer cannot be lifted; empty when it can.
std::string obstacleTo(const Spot &spot, const LiftOptions &options) {
  if (tf::isChannelsFirst(spot.layer()))
    return "its channels come first";
  if (auto einsum = dyn_cast<tf::EinsumOp>(spot.layer())) {
    if (options.weightsAlone)
      return "an Einsum is quantized only with its input";
    if (einsum->getNumOperands() != 2 || !isMatrixProduct(einsum.getEquation()))
      return "its equation is not a plain product of matrices";
  }
  if ((options.weightsAlone || spot.kind->is("gather")) &&
      !constantAttr(spot.weights()))
    return "its weights are not constant";
  return "";
}

std::string xlaObstacleTo(const Spot &spot) {
  auto input = llvm::cast<TensorType>(spot.layer()->getOperand(0).getType());
  if (spot.kind->is("depthwise_conv2d"))
    return "XLA gains nothing from a depthwise convolution of integers";
  if (spot.kind->is("batch_matmul") && !input.hasRank())
    return "XLA needs to know its input's rank";
  if (spot.kind->isConvolution() &&
      (shapeOf(spot.layer()->getOperand(0)).empty() ||
       input.getShape().back() < 0))
    return "XLA needs to know its input's number of channels";
  if (!constantAttr(beforeCasts(spot.weights())))
    return "XLA needs its weights to be constant";
  return "";
}

/// Why a lifted layer is to stay in float; empty when it is not.
std::string reasonForFloat(const Spot &spot, const LiftOptions &options) {
  if (options.opSet == OpSet::UniformQuantized && spot.kind->is("gather"))
    return "the uniform quantized ops have no gather";
  if (!isF32(spot.ops.back()->getResult(0)))
    return "its values are not f32";
  if (!options.weightsAlone)
    return options.opSet == OpSet::Xla ? xlaObstacleTo(spot) : "";
  if (int64_t count = constantAttr(spot.weights()).getNumElements();
      count < options.leastWeights)
    return llvm::formatv("it has {0} weights, fewer than {1}", count,
                         options.leastWeights);
  if (options.dynamicRange &&
      (spot.kind->is("batch_matmul") || spot.kind->is("conv3d")))
    return "dynamic-range quantization has no " + titleOf(spot.layer());
  return "";
}

/// The longest spot that ends at `last`.
std::optional<Spot> spotEndingAt(Operation *last, const LiftOptions &options) {
  SmallVector<Operation *> ops = {last};
  auto extend = [&] {
    ops.insert(ops.begin(), ops.front()->getOperand(0).getDefiningOp());
  };
  if (isa<tf::ReluOp, tf::Relu6Op>(last))
    extend();
  if (isa_and_nonnull<tf::BiasAddOp>(ops.front()) &&
      !tf::isChannelsFirst(ops.front())) {
    extend();
    if (ops.size() == 2 && isa_and_nonnull<tf::ReshapeOp>(ops.front())) {
      extend();
      if (!isa_and_nonnull<tf::MatMulOp>(ops.front()))
        return std::nullopt;
    }
  }
  const LayerKind *kind = kindOfLayer(ops.front());
  if (!kind || ops.front()->getBlock() != last->getBlock())
    return std::nullopt;
  Spot spot{kind, ops};
  if (ops.size() > 1 && (options.weightsAlone || kind->is("gather") ||
                         !obstacleTo(spot, options).empty()))
    return std::nullopt;
  return spot;
}

/// TensorFlow finds and numbers spots from the last op up. They are returned in
/// the order of their layers, which is easier to follow.
std::vector<Spot> spotsIn(func::FuncOp function, const LiftOptions &options,
                          FunctionNames &names) {
  std::vector<Spot> spots;
  DenseSet<OpOperand *> absorbed;
  DenseMap<Operation *, size_t> fromEnd;
  function.walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    fromEnd.try_emplace(op, fromEnd.size());
    if (op->getNumResults() != 1 || op->use_empty())
      return;
    bool isGone = llvm::all_of(
        op->getUses(), [&](OpOperand &use) { return absorbed.contains(&use); });
    std::optional<Spot> spot =
        isGone ? std::nullopt : spotEndingAt(op, options);
    if ((isGone || spot) && !kindOfLayer(op))
      absorbed.insert(&op->getOpOperand(0));
    if (!spot)
      return;
    if (obstacleTo(*spot, options).empty())
      spot->function = names.numbered(spot->stem(), 1);
    spots.push_back(std::move(*spot));
  });
  // Of spots that share a layer, the longest must go while its ops are there.
  std::ranges::sort(spots, {}, [&](const Spot &spot) {
    return std::pair(-int64_t(fromEnd[spot.layer()]), fromEnd[spot.ops.back()]);
  });
  return spots;
}

std::string attrMapOf(const LayerKind &kind) {
  SmallVector<std::string> entries;
  for (StringRef name : llvm::split(kind.attributes, ' '))
    entries.push_back(std::to_string(entries.size()) + ":" + name.str());
  return llvm::join(entries, ",");
}

/// What the spot reads from outside. A bias comes before a Reshape's shape.
SmallVector<OpOperand *> inputsOf(const Spot &spot) {
  auto inputs =
      llvm::to_vector(llvm::make_pointer_range(spot.layer()->getOpOperands()));
  for (Operation *op : llvm::reverse(llvm::drop_begin(spot.ops)))
    if (op->getNumOperands() > 1)
      inputs.push_back(&op->getOpOperand(1));
  return inputs;
}

/// Adds the spot's function after `previous`, which then becomes it.
Outcome lift(const Spot &spot, const LiftOptions &options, Operation *&previous,
             RewriterBase &rewriter) {
  if (spot.function.empty())
    return refuse(spot.layer(), obstacleTo(spot, options));
  std::string reason = reasonForFloat(spot, options);
  Operation *last = spot.ops.back();
  SmallVector<OpOperand *> inputs = inputsOf(spot);
  auto operands =
      llvm::map_to_vector(inputs, [](OpOperand *use) { return use->get(); });
  Location loc = rewriter.getFusedLoc(llvm::map_to_vector(
      spot.ops, [](Operation *op) { return op->getLoc(); }));

  rewriter.setInsertionPointAfter(previous);
  auto function = func::FuncOp::create(
      rewriter, loc, spot.function,
      rewriter.getFunctionType(ValueRange(operands), last->getResultTypes()));
  function.setPrivate();
  function->setAttr(kComposite, rewriter.getUnitAttr());
  previous = function;
  Block *body = rewriter.createBlock(&function.getBody());
  DenseMap<OpOperand *, Value> arguments;
  for (OpOperand *use : inputs)
    arguments[use] =
        body->addArgument(use->get().getType(), use->get().getLoc());
  Value result;
  for (Operation *op : spot.ops) {
    Operation *copy = rewriter.clone(*op);
    for (OpOperand &use : op->getOpOperands())
      copy->setOperand(use.getOperandNumber(),
                       arguments.lookup_or(&use, result));
    if (op == spot.layer() && (reason.empty() || options.weightsAlone))
      copy->setAttr(kAttrMap, rewriter.getStringAttr(attrMapOf(*spot.kind)));
    result = copy->getResult(0);
  }
  func::ReturnOp::create(rewriter, loc, result);

  rewriter.setInsertionPoint(last);
  auto call = createCall(rewriter, loc, function, operands, result.getType());
  if (reason.empty())
    call->setAttr(kTrait, rewriter.getStringAttr("fully_quantizable"));
  std::string what = mention(spot.layer());
  for (Operation *op : llvm::drop_begin(spot.ops))
    what += (op == last ? " and its " : ", its ") + titleOf(op);
  Editor::startAfresh(rewriter);
  rewriter.replaceOp(last, call);
  return applied(call, "Lifted " + what + " into a function.",
                 reason.empty() ? "The function is quantized as a whole, so "
                                  "nothing is rounded within it."
                                : "It will stay in float: " + reason + ".");
}

LogicalResult liftAll(const LiftOptions &options, ModuleOp module,
                      Recorder &recorder) {
  auto functions = llvm::to_vector(module.getOps<func::FuncOp>());
  // The numbers of the new functions follow from this order.
  if (!options.weightsAlone)
    std::ranges::sort(functions, {},
                      [](func::FuncOp function) { return function.getName(); });
  FunctionNames names(module);
  bool hasLayers = false;
  for (func::FuncOp function : functions) {
    if (function->hasAttr(kComposite) || function->hasAttr(kQuantizedOps)) {
      hasLayers = true;
      continue;
    }
    Operation *previous = function;
    for (const Spot &spot : spotsIn(function, options, names)) {
      hasLayers = true;
      recorder.step(kLift, spot.layer(), [&](RewriterBase &rewriter) {
        return lift(spot, options, previous, rewriter);
      });
    }
  }
  if (options.needsLayers && !hasLayers)
    return emitError(module.getLoc())
           << "TensorFlow's quantizer works on TensorFlow's convolutions and "
              "matrix products, and the model has none; for TFLite ops, use "
              "--pipeline int8";
  return success();
}

} // namespace

Phase liftLayers(const LiftOptions &options) {
  return {{{kLift.str(),
            "Move a layer, with its bias and activation, into a function"}},
          std::bind_front(liftAll, options)};
}

} // namespace irscope::tfquant
