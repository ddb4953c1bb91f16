#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/tfl/TflOps.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fusion/ByConstant.h"
#include "passes/fusion/Edits.h"
#include "passes/fusion/Layer.h"
#include "passes/fusion/Parts.h"
#include "passes/fusion/Rewrites.h"

using namespace mlir;

namespace irscope {
namespace {

/// Whether the count of elements settles the shape.
bool hasAtMostOneOpenSize(Value value) {
  auto type = dyn_cast<RankedTensorType>(value.getType());
  return type &&
         (type.hasStaticShape() || (type.getNumDynamicDims() == 1 &&
                                    !llvm::is_contained(type.getShape(), 0)));
}

Outcome removeIfIdle(tfl::ReshapeOp reshape, RewriterBase &rewriter) {
  if (reshape.getInput().getType() != reshape.getType() ||
      !hasAtMostOneOpenSize(reshape.getInput()))
    return NoMatch();
  std::string caption = "Removed " + mention(reshape) + ".";
  std::string detail =
      "Its input is already " + shapeText(shapeOf(reshape.getInput())) + ".";
  rewriter.replaceOp(reshape, reshape.getInput());
  return applied(nullptr, caption, detail);
}

Outcome mergeWithPrevious(tfl::ReshapeOp second, RewriterBase &rewriter) {
  auto first = second.getInput().getDefiningOp<tfl::ReshapeOp>();
  if (!first)
    return NoMatch();
  if (auto refusal = refuseIfRescales(first))
    return *refusal;
  std::string caption =
      "Merged " + mention(first) + " into " + mention(second) + ".";
  absorbProducer(rewriter, second.getInputMutable(), first.getInput());
  return applied(second, caption, "Of two reshapes, only the last matters.");
}

/// Whether the transpose moves only axes of size 1.
bool keepsOrder(tfl::TransposeOp transpose) {
  std::vector<int64_t> axes = permutationOf(transpose);
  ArrayRef<int64_t> shape = shapeOf(transpose.getInput());
  if (axes.empty() || shape.empty())
    return false;
  std::erase_if(axes, [&](int64_t axis) { return shape[axis] == 1; });
  return llvm::is_sorted(axes);
}

Outcome replaceWithReshape(Operation *op, RewriterBase &rewriter) {
  if (auto transpose = dyn_cast<tfl::TransposeOp>(op);
      transpose && !keepsOrder(transpose))
    return NoMatch();
  Value result = op->getResult(0);
  if (isa<tfl::ExpandDimsOp>(op) && !hasFixedShape(result))
    return refuse(op,
                  "a size of its result is open, so the converter leaves it");
  if (!hasAtMostOneOpenSize(result))
    return refuse(op, "more than one size of its result is open");
  if (auto refusal = refuseIfRescales(op))
    return *refusal;
  std::string caption = "Turned " + mention(op) + " into a Reshape.";
  Value shape = createConstant(rewriter, rewriter.getUnknownLoc(),
                               indexVector(shapeOf(result)));
  auto reshape = rewriter.replaceOpWithNewOp<tfl::ReshapeOp>(
      op, result.getType(), op->getOperand(0), shape);
  return applied(reshape, caption,
                 "It only adds, drops or moves axes of size 1, so the values "
                 "stay in order.");
}

Outcome composeTransposes(tfl::TransposeOp second, RewriterBase &rewriter) {
  auto first = second.getInput().getDefiningOp<tfl::TransposeOp>();
  if (!first)
    return NoMatch();
  std::vector<int64_t> inner = permutationOf(first);
  std::vector<int64_t> axes = permutationOf(second);
  if (inner.empty() || inner.size() != axes.size())
    return refuse(inner.empty() ? first : second,
                  "the order of the axes is not constant");
  if (auto refusal = refuseIfRescales(first))
    return *refusal;
  for (int64_t &axis : axes)
    axis = inner[axis];

  std::string names = mention(first) + " and " + mention(second);
  if (llvm::is_sorted(axes) && first.getInput().getType() == second.getType()) {
    rewriter.replaceOp(second, first.getInput());
    return applied(nullptr, "Cancelled " + names + ".",
                   "The second puts the axes back as they were.");
  }
  setConstant(rewriter, second.getPermMutable(), indexVector(axes),
              second.getPerm().getLoc());
  absorbProducer(rewriter, second.getInputMutable(), first.getInput());
  return applied(second, "Merged " + names + ".",
                 "One transpose gives the same order of axes.");
}

/// dense(reshape(x))  ->  dense(x)
Outcome fuseIntoNextDense(tfl::ReshapeOp reshape, Operation *reader,
                          RewriterBase &rewriter) {
  auto dense = dyn_cast<tfl::FullyConnectedOp>(reader);
  if (!dense || dense.getInput() != reshape.getOutput() ||
      dense.getKeepNumDims())
    return NoMatch();
  ArrayRef<int64_t> from = shapeOf(reshape.getInput());
  ArrayRef<int64_t> to = shapeOf(reshape.getOutput());
  if (from.empty() || to.empty() || from.back() != to.back())
    return NoMatch();
  if (!hasFixedShape(reshape.getInput()))
    return refuse(reshape, "its input's shape is not fixed");
  if (auto refusal = refuseIfRescales(reshape))
    return *refusal;
  absorbProducer(rewriter, dense.getInputMutable(), reshape.getInput());
  return applied(dense,
                 "Fused " + mention(reshape) + " into " + mention(dense) + ".",
                 "A dense layer flattens its input into rows by itself.");
}

/// The shape that a dense layer or a reduction gives if it keeps its input's
/// rank; empty if it is no such op, or does so already.
Shape shapeWithRankKept(Operation *op) {
  if (op->getNumOperands() == 0 || !hasFixedShape(op->getOperand(0)))
    return {};
  Shape shape = shapeOf(op->getOperand(0));
  auto rank = int64_t(shape.size());
  if (auto dense = dyn_cast<tfl::FullyConnectedOp>(op)) {
    ArrayRef<int64_t> weights = shapeOf(dense.getFilter());
    if (dense.getKeepNumDims() || !Layer::of(op) || rank == 0 ||
        weights.size() != 2 || weights[1] != shape.back())
      return {};
    shape.back() = weights[0];
    return shape;
  }
  if (!isa<tfl::MeanOp, tfl::SumOp, tfl::ReduceMaxOp, tfl::ReduceMinOp,
           tfl::ReduceProdOp>(op) ||
      op->getAttrOfType<BoolAttr>("keep_dims").getValue())
    return {};
  std::vector<int64_t> axes = readIntegers(op->getOperand(1));
  for (int64_t axis : axes) {
    if (axis < -rank || axis >= rank)
      return {};
    shape[(axis + rank) % rank] = 1;
  }
  return axes.empty() ? Shape() : shape;
}

/// reshape(op(x))  ->  op(x) {keeping the rank}
Outcome fuseIntoPrevious(tfl::ReshapeOp reshape, RewriterBase &rewriter) {
  Operation *op = reshape.getInput().getDefiningOp();
  Shape kept = op ? shapeWithRankKept(op) : Shape();
  if (kept.empty() || ArrayRef(kept) != shapeOf(reshape.getOutput()))
    return NoMatch();
  if (auto refusal = refuseIfShared(op, reshape))
    return *refusal;
  if (auto refusal = refuseIfRescales(reshape))
    return *refusal;
  std::string caption =
      "Fused " + mention(reshape) + " into " + mention(op) + ".";
  rewriter.modifyOpInPlace(op, [&] {
    op->setAttr(isa<tfl::FullyConnectedOp>(op) ? "keep_num_dims" : "keep_dims",
                rewriter.getBoolAttr(true));
  });
  absorbReader(rewriter, op, reshape);
  return applied(op, caption,
                 "It now keeps its input's rank, and so gives " +
                     shapeText(kept) + " by itself.");
}

/// op(reshape(layer(x)))  ->  reshape(op(layer(x))), where op can then fuse.
Outcome moveNextToLayer(Operation *op, RewriterBase &rewriter) {
  std::optional<ByConstant> arithmetic = ByConstant::of(op);
  if (!arithmetic && op->getNumOperands() != 1)
    return NoMatch();
  OpOperand &use =
      op->getOpOperand(arithmetic && arithmetic->constantIsFirst());
  auto reshape = use.get().getDefiningOp<tfl::ReshapeOp>();
  std::optional<Layer> layer =
      Layer::of(reshape ? reshape.getInput().getDefiningOp() : nullptr);
  if (!layer || activationOf(layer->op) != "NONE" ||
      reshape->getBlock() != op->getBlock())
    return NoMatch();

  std::optional<Tensor> constant;
  if (arithmetic) {
    // Its values must repeat with the layer's channels, over the last axes.
    constant = readConstant(arithmetic->constant->get());
    if (!constant || !arithmetic->keepsShape())
      return NoMatch();
    ArrayRef<int64_t> sizes =
        ArrayRef(constant->shape()).drop_while([](int64_t size) {
          return size == 1;
        });
    if (!sizes.empty() && (constant->size() != layer->channels() ||
                           sizes != shapeOf(use.get()).take_back(sizes.size())))
      return refuse(reshape, "after " + mention(reshape) +
                                 ", its constant does not line up with " +
                                 mention(layer->op) + "'s channels");
  }
  if (auto refusal = refuseIfShared(reshape, op))
    return *refusal;
  if (auto refusal = refuseIfShared(layer->op, reshape))
    return *refusal;
  Value result = op->getResult(0);
  if (!isF32(result) || !isF32(layer->result()) ||
      (constant && constant->dtype() != DType::F32))
    return refuse(op,
                  "it does not work in float32, so it cannot join " +
                      mention(layer->op) + " exactly",
                  false, "Fold it in the float model, before quantizing.");
  if (result.getType() != reshape.getType())
    return refuse(op, "it also changes the tensor's shape");

  if (constant && constant->rank() > 1)
    setConstant(rewriter, *arithmetic->constant,
                constant->reshaped({constant->size()}),
                arithmetic->constant->get().getLoc());
  rewriter.moveOpAfter(reshape, op);
  rewriter.replaceAllUsesWith(result, reshape.getOutput());
  rewriter.modifyOpInPlace(op, [&] {
    use.set(layer->result());
    result.setType(layer->result().getType());
  });
  rewriter.modifyOpInPlace(reshape,
                           [&] { reshape.getInputMutable().set(result); });
  return applied(op,
                 "Moved " + mention(op) + " before " + mention(reshape) + ".",
                 "Next to " + mention(layer->op) + ", it can be fused.");
}

} // namespace

Rewrite removeReshape() {
  return Rewrite{"remove-reshape", "Remove a Reshape that keeps the shape"}
      .on<tfl::ReshapeOp>(removeIfIdle);
}

Rewrite mergeReshapes() {
  return Rewrite{"merge-reshapes", "Merge two Reshapes in a row"}
      .on<tfl::ReshapeOp>(mergeWithPrevious);
}

Rewrite convertToReshape() {
  return Rewrite{"convert-to-reshape",
                 "Use a Reshape for ops that only touch axes of size 1"}
      .on<tfl::SqueezeOp, tfl::ExpandDimsOp, tfl::TransposeOp>(
          replaceWithReshape);
}

Rewrite mergeTransposes() {
  return Rewrite{"merge-transposes", "Merge or cancel two Transposes in a row"}
      .on<tfl::TransposeOp>(composeTransposes);
}

Rewrite fuseReshape() {
  return Rewrite{"fuse-reshape",
                 "Fuse a Reshape into a dense layer or a reduction"}
      .on<tfl::ReshapeOp>(fuseIntoPrevious)
      .on<tfl::ReshapeOp>([](tfl::ReshapeOp reshape, RewriterBase &rewriter) {
        return tryReaders(reshape.getOutput(), [&](Operation *reader) {
          return fuseIntoNextDense(reshape, reader, rewriter);
        });
      });
}

Rewrite moveBeforeReshape() {
  return Rewrite{"move-before-reshape",
                 "Move a fusable op up past a Reshape, next to its layer"}
      .on<tfl::AddOp, tfl::SubOp, tfl::MulOp, tfl::ReluOp, tfl::Relu6Op,
          tfl::Relu1Op>(moveNextToLayer);
}

} // namespace irscope
