#include "passes/fusion/Obstacles.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/tfl/TflOps.h"
#include "model/tensor/Convert.h"
#include "model/tensor/Range.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fusion/Layer.h"
#include "passes/fusion/Parts.h"

using namespace mlir;

namespace irscope {
namespace {

/// The arithmetic that gives the same results before an op as after it, from
/// the least to the most.
enum class Passes { Nothing, PositiveFactors, Increasing, Anything };

std::optional<ByConstant> affine(Operation *op) {
  return isa_and_nonnull<tfl::AddOp, tfl::SubOp, tfl::MulOp>(op)
             ? ByConstant::of(op)
             : std::nullopt;
}

bool variesByChannel(const ByConstant &arithmetic) {
  ArrayRef<int64_t> shape = shapeOf(arithmetic.constant->get());
  return !shape.empty() && shape.back() > 1 &&
         arithmetic.isPerChannel(shape.back());
}

/// The Add that makes a BatchNorm of a Mul, or null.
Operation *offsetAfter(Operation *mul) {
  if (!madeBy<tfl::MulOp>(mul->getResult(0)) || !mul->hasOneUse())
    return nullptr;
  Operation *reader = *mul->user_begin();
  return affine(reader) && !isa<tfl::MulOp>(reader) ? reader : nullptr;
}

bool startsBatchNorm(Operation *op) {
  std::optional<ByConstant> factor = affine(op);
  Operation *offset = factor ? offsetAfter(op) : nullptr;
  return offset && variesByChannel(*factor) && variesByChannel(*affine(offset));
}

Passes passedByActivation(Operation *op) {
  StringRef activation = activationOf(op);
  return activation == "NONE"   ? Passes::Anything
         : activation == "RELU" ? Passes::PositiveFactors
                                : Passes::Nothing;
}

/// Nothing for an op that mixes channels, or has several inputs.
std::optional<Passes> passedBy(Operation *op) {
  using namespace tfl;
  if (affine(op) || isa<AveragePool2DOp, MeanOp, ResizeBilinearOp,
                        ResizeNearestNeighborOp, BatchToSpaceNdOp>(op))
    return passedByActivation(op);
  if (isa<MaxPool2DOp>(op))
    return std::min(Passes::Increasing, passedByActivation(op));
  if (isa<ReluOp, LeakyReluOp, PReluOp>(op))
    return Passes::PositiveFactors;
  if (isa<Relu6Op, Relu1Op, Relu0To1Op, EluOp, GeluOp, HardSwishOp, LogisticOp,
          TanhOp>(op))
    return Passes::Nothing;
  return std::nullopt;
}

/// What an op must pass for `arithmetic`, and the offset that follows a factor,
/// to move before it.
Passes neededBy(const ByConstant &arithmetic) {
  if (!isa<tfl::MulOp>(arithmetic.op))
    return isa<tfl::SubOp>(arithmetic.op) && arithmetic.constantIsFirst()
               ? Passes::Anything
               : Passes::Increasing;
  std::optional<Tensor> factors = readConstant(arithmetic.constant->get());
  if (!factors || !(isFloat(factors->dtype()) || factors->quantization()) ||
      rangeOf(realValues(*factors).values<float>()).min < 0)
    return Passes::Anything;
  return offsetAfter(arithmetic.op) ? Passes::Increasing
                                    : Passes::PositiveFactors;
}

std::string moveIt(const ByConstant &arithmetic, const Twine &place) {
  return ((startsBatchNorm(arithmetic.op) ? "Put the BatchNorm before "
                                          : "Put it before ") +
          place + ".")
      .str();
}

/// The op whose result `op` works on. Casts around an op that was left in float
/// are no part of the model's structure.
Operation *previous(Operation *op) {
  std::optional<ByConstant> arithmetic = affine(op);
  op = (arithmetic ? arithmetic->input : op->getOperand(0)).getDefiningOp();
  while (isa_and_nonnull<tfl::QuantizeOp, tfl::DequantizeOp>(op))
    op = op->getOperand(0).getDefiningOp();
  return op;
}

Outcome refuseAcross(const ByConstant &arithmetic,
                     ArrayRef<Operation *> between, Operation *layer) {
  Passes needed = neededBy(arithmetic);
  const auto *barrier = llvm::find_if(
      between, [&](Operation *op) { return *passedBy(op) < needed; });
  bool isBarred = barrier != between.end();
  bool layerBars = passedByActivation(layer) < needed;
  // Once it is moved, their other readers would get its result too.
  bool isShared =
      llvm::any_of(between, [](Operation *op) { return !op->hasOneUse(); });
  Operation *obstacle = between.front();
  // Other arithmetic answers for itself.
  if (!affine(obstacle) && isBarred)
    obstacle = *barrier;
  std::string reason =
      mentionWithKind(obstacle) + " stands between it and " + mention(layer);
  if (isa<tfl::MaxPool2DOp>(obstacle) && isBarred)
    reason += ", and a negative factor would make it pick other values";
  return refuse(
      obstacle, reason, isBarred || layerBars || isShared,
      moveIt(arithmetic, activationOf(layer) == "NONE"
                             ? mention(between.back())
                             : mention(layer) + "'s " +
                                   activationTitle(activationOf(layer)).str()));
}

} // namespace

Outcome refuseForDistance(const ByConstant &arithmetic) {
  constexpr size_t kFurthest = 4;
  Operation *nearest = previous(arithmetic.op);
  if (Layer::of(nearest))
    return refuse(arithmetic.input.getDefiningOp(),
                  mention(nearest) + "'s result is quantized before it is read",
                  false,
                  "Fold it into " + mention(nearest) + " before quantizing.");

  SmallVector<Operation *> between;
  for (Operation *op = nearest; op && between.size() <= kFurthest;
       op = previous(op)) {
    if (Layer::of(op))
      return refuseAcross(arithmetic, between, op);
    // Nobody expects a lone number after a pool or a sigmoid to fold.
    if (!passedBy(op) ||
        !(variesByChannel(arithmetic) || affine(op) ||
          isa<tfl::ReluOp, tfl::Relu6Op, tfl::Relu1Op, tfl::BatchToSpaceNdOp>(
              op)))
      break;
    between.push_back(op);
  }

  bool isOffset = nearest && startsBatchNorm(nearest);
  Operation *factor = isOffset ? nearest : arithmetic.op;
  // A layer norm ends in a factor and an offset too, after one of these.
  if (!startsBatchNorm(factor) || !previous(factor) ||
      isa<tfl::MulOp, tfl::DivOp, tfl::ReshapeOp>(previous(factor)))
    return NoMatch();
  if (isOffset)
    return refuse(factor,
                  mentionWithKind(factor) +
                      ", the other half of its BatchNorm, was not folded");
  return refuse(nearest,
                "it follows " + mention(nearest) + ", and TFLite's " +
                    titleOf(nearest) + " has no weights to fold it into",
                true,
                "Put the BatchNorm directly after a convolution or a dense "
                "layer.");
}

Outcome refuseForActivation(const ByConstant &arithmetic, Operation *layer) {
  std::string title = activationTitle(activationOf(layer)).str();
  bool isBarred = passedByActivation(layer) < neededBy(arithmetic);
  std::string what = !isa<tfl::MulOp>(arithmetic.op) ? "an offset"
                     : offsetAfter(arithmetic.op)    ? "a scale and an offset"
                                                     : "a factor";
  return refuse(layer,
                mention(layer) + " applies " + title + " first, and " +
                    (isBarred
                         ? what + " cannot move back through that"
                         : "the converter moves nothing back through that"),
                isBarred, moveIt(arithmetic, mention(layer) + "'s " + title));
}

} // namespace irscope
