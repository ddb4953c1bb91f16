#include "model/dialect/common/Constants.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Phases.h"
#include "passes/quant/Quantize.h"
#include "passes/rewrite/Recorder.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace irscope {
namespace {

constexpr StringLiteral kJoinTwins = "join-float-twins";

Outcome join(Block &block, RewriterBase &rewriter) {
  if (block.getOps<tfl::NumericVerifyOp>().empty())
    return NoMatch();
  // From a tensor of the integer model to the float model's.
  IRMapping exact;
  auto exactValue = [&](Value value) {
    Value twin = exact.lookupOrNull(originOf(value));
    return twin && twin.getType() == value.getType() ? twin : value;
  };
  for (Operation *op : opsWhere(block, [](Operation *op) {
         return !isCastOrRange(op) && !isConstantOp(op);
       })) {
    if (auto verify = dyn_cast<tfl::NumericVerifyOp>(op)) {
      exact.map(verify.getInput(), verify.getRef());
      continue;
    }
    SmallVector<Value> operands(llvm::map_range(op->getOperands(), exactValue));
    Operation *twin = op;
    if (!llvm::equal(operands, op->getOperands())) {
      // An op that stays in float is needed in both models.
      if (!isFloatTwin(op) && !op->hasTrait<OpTrait::IsTerminator>()) {
        if (!isMemoryEffectFree(op))
          continue;
        rewriter.setInsertionPoint(op);
        twin = rewriter.clone(*op);
      }
      rewriter.modifyOpInPlace(twin, [&] { twin->setOperands(operands); });
    }
    exact.map(op->getResults(), twin->getResults());
  }
  return applied(nullptr, "Joined the float copies into a model of their own.",
                 "Each check now sees the error of all the ops before it.");
}

} // namespace

Operation *createFloatTwin(RewriterBase &rewriter, Operation *op) {
  rewriter.setInsertionPoint(op);
  Operation *twin = rewriter.clone(*op);
  for (OpOperand *operand : floatOperands(twin))
    if (Value origin = originOf(operand->get());
        constantAttr(origin) && isFloatTensor(origin))
      operand->set(origin);
  return twin;
}

bool isFloatTwin(Operation *op) {
  return llvm::any_of(op->getUses(), [](OpOperand &use) {
    return isa<tfl::NumericVerifyOp>(use.getOwner()) &&
           use.getOperandNumber() == 1;
  });
}

void verifyAgainst(RewriterBase &rewriter, Operation *op, Operation *twin,
                   const QuantizeOptions &options) {
  for (auto [integers, real] : llvm::zip(op->getResults(), twin->getResults()))
    if (isFloatTensor(real)) {
      rewriter.setInsertionPointAfter(op);
      tfl::NumericVerifyOp::create(
          rewriter, op->getLoc(), real.getType(), integers, real,
          rewriter.getF32FloatAttr(float(options.tolerance)),
          rewriter.getBoolAttr(options.logsFailures));
    }
}

Phase joinFloatTwins() {
  return forEachBlock(
      {{kJoinTwins.str(), "Feed the checks' float copies from each other"}},
      [](Block &block, Recorder &recorder) {
        recorder.step(
            kJoinTwins, block.getParentOp(),
            [&](RewriterBase &rewriter) { return join(block, rewriter); });
      });
}

} // namespace irscope
