#include "model/dialect/common/Names.h"
#include "model/dialect/tfl/TflOps.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fusion/ByConstant.h"
#include "passes/fusion/Edits.h"
#include "passes/fusion/Layer.h"
#include "passes/fusion/Rewrites.h"

#include <cmath>

using namespace mlir;

namespace irscope {
namespace {

/// Other ops have the attribute too, but TFLite rejects or ignores it there.
bool canClampItsResult(Operation *op) {
  return Layer::of(op) || isa<tfl::AddOp, tfl::SubOp, tfl::MulOp, tfl::DivOp,
                              tfl::AveragePool2DOp, tfl::MaxPool2DOp>(op);
}

/// An activation gives the same results before such an op as after it.
bool onlyMovesValues(Operation *op) {
  using namespace tfl;
  return isa<ConcatenationOp, PackOp, UnpackOp, SplitOp, SplitVOp, SliceOp,
             StridedSliceOp, GatherOp, ReshapeOp, TransposeOp, PadOp,
             MirrorPadOp, BatchToSpaceNdOp, DepthToSpaceOp, SpaceToDepthOp,
             ResizeNearestNeighborOp>(op);
}

/// relu(op(x) {NONE})  ->  op(x) {RELU}
Outcome fuseIntoProducer(Operation *relu, RewriterBase &rewriter) {
  Operation *producer = relu->getOperand(0).getDefiningOp();
  if (!producer)
    return NoMatch();
  std::string name = mention(producer);
  if (!canClampItsResult(producer))
    return refuse(producer,
                  "it follows " + name + ", and TFLite's " + titleOf(producer) +
                      " cannot apply an activation",
                  false,
                  onlyMovesValues(producer)
                      ? "Apply it before " + name + ", to each input."
                      : "");
  // ReLU6 includes a ReLU.
  if (activationOf(producer) != "NONE" &&
      !(activationOf(producer) == "RELU" && isa<tfl::Relu6Op>(relu)))
    return refuse(producer, name + " already applies " +
                                activationTitle(activationOf(producer)));
  if (auto refusal = refuseIfShared(producer, relu))
    return *refusal;
  if (auto refusal = refuseIfRescales(relu))
    return *refusal;

  std::string caption = "Fused " + mention(relu) + " into " + name + ".";
  std::string kind = isa<tfl::FullyConnectedOp>(producer) ? "dense layer"
                     : Layer::of(producer)                ? "convolution"
                                                          : titleOf(producer);
  rewriter.modifyOpInPlace(producer, [&] {
    llvm::cast<tfl::FusedActivationOpInterface>(producer)
        .setFusedActivationFunction(isa<tfl::ReluOp>(relu)    ? "RELU"
                                    : isa<tfl::Relu6Op>(relu) ? "RELU6"
                                                              : "RELU_N1_TO_1");
  });
  absorbReader(rewriter, producer, relu);
  return applied(producer, caption,
                 "The " + kind + " now clamps its own result: one op fewer.");
}

/// Says why an activation of any other kind stays an op.
Outcome refuseOtherActivation(Operation *op, RewriterBase &) {
  Operation *producer = op->getOperand(0).getDefiningOp();
  if (!producer || !canClampItsResult(producer))
    return NoMatch();
  return refuse(op,
                "TFLite's " + titleOf(producer) +
                    " can apply only ReLU, ReLU6 or a clamp from -1 to 1",
                true, "Use one of those in its place.");
}

/// The input of `op`, if that is an `Op` by `constant` which keeps the
/// input's shape; else null.
template <class Op> Value inputIfBy(Operation *op, float constant) {
  std::optional<ByConstant> arithmetic = ByConstant::of(op);
  if (!arithmetic || !isa<Op>(op) || !arithmetic->keepsShape() ||
      readUniform(arithmetic->constant->get()) != constant)
    return {};
  return arithmetic->input;
}

/// Whether `gate` is relu6(x + 3), fused or not.
bool isGateOf(Value gate, Value x) {
  Operation *add = gate.getDefiningOp();
  StringRef activation = "RELU6";
  if (isa_and_nonnull<tfl::Relu6Op>(add)) {
    add = add->getOperand(0).getDefiningOp();
    activation = "NONE";
  }
  return inputIfBy<tfl::AddOp>(add, 3) == x && activationOf(add) == activation;
}

/// The x of three factors that are x, relu6(x + 3) and 1/6, in any order.
Value hardSwishInput(std::array<Value, 3> factors) {
  std::array<int, 3> order = {0, 1, 2};
  do {
    Value x = factors[order[0]], sixth = factors[order[2]];
    if (isGateOf(factors[order[1]], x) &&
        std::abs(readUniform(sixth).value_or(0) * 6 - 1) < 1e-6 &&
        broadcastsInto(sixth, x))
      return x;
  } while (std::next_permutation(order.begin(), order.end()));
  return {};
}

/// x × relu6(x + 3) × 1/6  ->  hard_swish(x)
Outcome replaceWithHardSwish(tfl::MulOp outer, RewriterBase &rewriter) {
  for (unsigned side : {0, 1}) {
    auto inner = outer->getOperand(side).getDefiningOp<tfl::MulOp>();
    Value x = inner ? hardSwishInput({inner.getLhs(), inner.getRhs(),
                                      outer->getOperand(1 - side)})
                    : Value();
    if (!x)
      continue;
    for (Operation *mul : {inner, outer})
      if (activationOf(mul) != "NONE")
        return refuse(mul, mention(mul) + " also applies " +
                               activationTitle(activationOf(mul)));
    if (auto refusal = refuseIfShared(inner, outer))
      return *refusal;
    if (!isF32(x) || !isF32(outer.getOutput()))
      return refuse(outer, "its ops are quantized, and each rounds its result",
                    false, "Fuse them in the float model, before quantizing.");

    std::string caption =
        "Replaced the ops that end in " + mention(outer) + " with a HardSwish.";
    auto hardSwish = tfl::HardSwishOp::create(
        rewriter, rewriter.getFusedLoc({outer.getLoc(), inner.getLoc()}),
        outer.getType(), x);
    rewriter.replaceOp(outer, hardSwish);
    return applied(hardSwish, caption,
                   "They spell out x × ReLU6(x + 3) / 6, for which TFLite has "
                   "one op.");
  }
  return NoMatch();
}

template <class Relu>
Outcome replaceWith(RewriterBase &rewriter, Operation *clamp, Value input) {
  if (!isF32(input) || !isF32(clamp->getResult(0)))
    return refuse(clamp, "it does not work in float32");
  std::string name = mention(clamp);
  auto relu = rewriter.replaceOpWithNewOp<Relu>(
      clamp, clamp->getResult(0).getType(), input);
  return applied(relu, "Turned " + name + " into a " + titleOf(relu) + ".",
                 "It clamps to the same bounds, and can be fused.");
}

/// A clamp from 0 upwards, 0 to 6, 0 to 1 or -1 to 1 is an activation.
Outcome recognizeClamp(Operation *op, RewriterBase &rewriter) {
  bool isRelu = isa<tfl::ReluOp>(op);
  if (Value x = isRelu ? op->getOperand(0) : inputIfBy<tfl::MaximumOp>(op, 0)) {
    if (Value inner = inputIfBy<tfl::MinimumOp>(x.getDefiningOp(), 6))
      return replaceWith<tfl::Relu6Op>(rewriter, op, inner);
    if (Value inner = inputIfBy<tfl::MinimumOp>(x.getDefiningOp(), 1))
      return replaceWith<tfl::Relu0To1Op>(rewriter, op, inner);
    return isRelu ? NoMatch() : replaceWith<tfl::ReluOp>(rewriter, op, x);
  }
  if (Value x = inputIfBy<tfl::MinimumOp>(op, 1))
    if (auto relu = x.getDefiningOp<tfl::ReluOp>())
      return replaceWith<tfl::Relu0To1Op>(rewriter, op, relu.getX());
  if (Value x = inputIfBy<tfl::MinimumOp>(op, 6)) {
    Operation *producer = x.getDefiningOp();
    if (isa_and_nonnull<tfl::ReluOp>(producer))
      return replaceWith<tfl::Relu6Op>(rewriter, op, producer->getOperand(0));
    if (producer && canClampItsResult(producer) &&
        activationOf(producer) == "RELU")
      return replaceWith<tfl::Relu6Op>(rewriter, op, x);
  }
  if (Value x = inputIfBy<tfl::MinimumOp>(op, 1))
    if (Value inner = inputIfBy<tfl::MaximumOp>(x.getDefiningOp(), -1))
      return replaceWith<tfl::Relu1Op>(rewriter, op, inner);
  if (Value x = inputIfBy<tfl::MaximumOp>(op, -1))
    if (Value inner = inputIfBy<tfl::MinimumOp>(x.getDefiningOp(), 1))
      return replaceWith<tfl::Relu1Op>(rewriter, op, inner);
  return NoMatch();
}

} // namespace

Rewrite fuseRelu() {
  return Rewrite{"fuse-relu", "Fuse a ReLU or ReLU6 into the op before it"}
      .on<tfl::ReluOp, tfl::Relu6Op, tfl::Relu1Op>(fuseIntoProducer)
      .on<tfl::LeakyReluOp, tfl::PReluOp, tfl::EluOp, tfl::GeluOp,
          tfl::HardSwishOp, tfl::LogisticOp, tfl::TanhOp, tfl::Relu0To1Op>(
          refuseOtherActivation);
}

Rewrite fuseHardSwish() {
  return Rewrite{"fuse-hard-swish", "Make one op of a hard-swish spelt out"}
      .on<tfl::MulOp>(replaceWithHardSwish);
}

Rewrite clampToRelu() {
  return Rewrite{"clamp-to-relu", "Recognize a ReLU in a Maximum and a Minimum"}
      .on<tfl::MaximumOp, tfl::MinimumOp, tfl::ReluOp>(recognizeClamp);
}

} // namespace irscope
