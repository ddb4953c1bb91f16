#include "model/NameSwitch.h"
#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/tf/Window.h"
#include "passes/lower/Draft.h"
#include "passes/lower/Rewrites.h"
#include "passes/lower/States.h"

using namespace mlir;

namespace irscope::lower {
namespace {

/// An op that a converter hint made, which lists the operands that it has.
Outcome lowerHinted(Operation *op, RewriterBase &rewriter) {
  bool isLstm = op->getName().getStringRef().ends_with("Lstm");
  SmallVector<int64_t> places = tf::integerList(op, "_tflite_input_indices");
  int64_t count = isLstm ? 24 : 5;
  // It may also hold stand-ins in the places that it does not list.
  int64_t given = op->getNumOperands();
  bool spaced = given != places.size();
  if (!hasTensors(op, given, isLstm ? 3 : 2) || given < places.size() ||
      llvm::any_of(
          places,
          [&](int64_t at) {
            return at < 0 || at >= count || (spaced && at >= given);
          }))
    return refuse(op, "it does not say which of TFLite's operands it has");
  for (Value state : op->getResults().drop_back())
    if (!state.use_empty())
      return refuse(op,
                    "its last state is read, which TFLite's keeps to itself");

  Draft draft(op);
  SmallVector<Value> operands(count,
                              places.size() < count ? draft.absent() : Value());
  for (auto [index, place] : llvm::enumerate(places))
    operands[place] = op->getOperand(spaced ? place : index);
  if (llvm::is_contained(operands, Value()))
    return refuse(op, "it gives one of TFLite's operands twice");
  SmallVector<NamedAttribute> attributes = {
      draft.text("fused_activation_function", "TANH"),
      draft.flag("time_major", true)};
  if (isLstm)
    for (StringRef clip : {"cell_clip", "proj_clip"})
      attributes.emplace_back(clip, rewriter.getF32FloatAttr(0));
  SmallVector<Value> results(op->getNumResults());
  results.back() =
      draft
          .main(isLstm ? "tfl.unidirectional_sequence_lstm"
                       : "tfl.unidirectional_sequence_rnn",
                operands, attributes, op->getResults().back().getType())
          ->getResult(0);
  draft.setResults(results);
  return draft.commitLowering(rewriter);
}

/// The first state to use a tensor keeps it, unless an op just reads it.
bool mustYield(OpOperand &state) {
  Operation *op = state.getOwner();
  return llvm::any_of(state.get().getUses(), [&](OpOperand &other) {
    Operation *rival = other.getOwner();
    if (!isState(other) || rival->getBlock() != op->getBlock())
      return true;
    return rival == op ? other.getOperandNumber() < state.getOperandNumber()
                       : rival->isBeforeInBlock(op);
  });
}

/// A copy of a constant, or of one that is dequantized; else null.
Value copyOf(Value value, RewriterBase &rewriter) {
  Operation *op = value.getDefiningOp();
  if (constantAttr(value))
    return rewriter.clone(*op)->getResult(0);
  if (!op || op->getName().getStringRef() != "tfl.dequantize")
    return {};
  Value stored = copyOf(op->getOperand(0), rewriter);
  if (!stored)
    return {};
  Operation *copy = rewriter.clone(*op);
  copy->setOperand(0, stored);
  return copy->getResult(0);
}

Outcome separate(Operation *op, RewriterBase &rewriter) {
  bool copied = false;
  for (OpOperand &use : op->getOpOperands()) {
    if (!isState(use) || !mustYield(use))
      continue;
    // So that the parts of a state that is dequantized stay together.
    Operation *maker = use.get().getDefiningOp();
    rewriter.setInsertionPoint(maker && !isConstantOp(maker) ? maker : op);
    if (Value copy = copyOf(use.get(), rewriter)) {
      if (maker && !isConstantOp(maker))
        rewriter.moveOpBefore(copy.getDefiningOp(), op);
      rewriter.modifyOpInPlace(op, [&] { use.set(copy); });
      copied = true;
    }
  }
  if (!copied)
    return NoMatch();
  return applied(op, "Gave " + mention(op) + " state tensors of its own.",
                 "It writes to them, so equal ones cannot be shared.");
}

} // namespace

bool isState(OpOperand &use) {
  using Span = std::pair<unsigned, unsigned>;
  auto [first, end] =
      NameSwitch<Span>(use.getOwner()->getName().getStringRef())
          .onAny({"tfl.lstm", "tfl.unidirectional_sequence_lstm"}, Span(18, 20))
          .onAny({"tfl.svdf", "tfl.unidirectional_sequence_rnn"}, Span(4, 5))
          .on("tfl.bidirectional_sequence_lstm", Span(35, 39))
          .otherwise(Span(0, 0));
  return first <= use.getOperandNumber() && use.getOperandNumber() < end;
}

Rewrite lowerRecurrent() {
  return {"lower-recurrent",
          "Replace a recurrent layer that a converter hint marks with TFLite's",
          {{"tf.UnidirectionalSequenceLstm", lowerHinted},
           {"tf.UnidirectionalSequenceRnn", lowerHinted}}};
}

Rewrite separateState() {
  return Rewrite{"separate-state",
                 "Copy a constant that a recurrent layer shares as its state"}
      .onAnyOp(separate);
}

} // namespace irscope::lower
