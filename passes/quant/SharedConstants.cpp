#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "passes/fusion/Edits.h"
#include "passes/quant/Biases.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Kernels.h"
#include "passes/quant/Prepare.h"
#include "passes/quant/Recipes.h"
#include "passes/rewrite/Recorder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace irscope {
namespace {

constexpr StringLiteral kHoistConstants = "hoist-constants";
constexpr StringLiteral kCopyConstant = "copy-shared-constant";

/// Whether an op with memory effects reads it, and so may write to it.
bool mayBeState(Value value) {
  return llvm::any_of(value.getUses(), [](OpOperand &use) {
    Operation *reader = use.getOwner();
    if (isCastOrRange(reader))
      return mayBeState(reader->getResult(0));
    return hasRecipe(reader) ? isState(use)
                             : isa<TensorType>(use.get().getType()) &&
                                   !isMemoryEffectFree(reader);
  });
}

Outcome hoist(Block &block, RewriterBase &rewriter, bool asArith,
              bool mergesStates) {
  DenseMap<std::tuple<OperationName, Attribute, Type>, Operation *> first;
  bool changed = false, isAtTop = true;
  for (Operation *op : opsWhere(block, [](Operation *) { return true; })) {
    isAtTop &= op->hasTrait<OpTrait::ConstantLike>();
    // A constant with a name stays apart, so that it can still be found.
    if (!op->hasTrait<OpTrait::ConstantLike>() || isVariableTensor(op) ||
        !tensorName(op->getResult(0)).empty())
      continue;
    if (auto lite = dyn_cast<tfl::ConstOp>(op);
        lite && asArith && op->getDiscardableAttrs().empty() &&
        arith::ConstantOp::isBuildableWith(lite.getValue(), lite.getType())) {
      rewriter.setInsertionPoint(op);
      op = rewriter.replaceOpWithNewOp<arith::ConstantOp>(
          op, llvm::cast<TypedAttr>(lite.getValue()));
      changed = true;
    }
    Value value = op->getResult(0);
    Operation *equal =
        !mergesStates && mayBeState(value)
            ? op
            : first
                  .try_emplace(
                      {op->getName(), op->getAttrDictionary(), value.getType()},
                      op)
                  .first->second;
    changed |= equal != op || !isAtTop;
    if (equal != op)
      rewriter.replaceOp(op, equal);
    else if (!isAtTop)
      rewriter.moveOpBefore(op, &block, block.begin());
  }
  if (!changed)
    return NoMatch();
  return applied(nullptr, "Moved the nameless constants to the top.",
                 "Equal ones became one.");
}

Outcome copyFor(OpOperand &use, RewriterBase &rewriter) {
  Operation *constant = use.get().getDefiningOp(), *reader = use.getOwner();
  bool ofBias = isBias(use);
  rewriter.setInsertionPoint(constant);
  Value copy = rewriter.clone(*constant)->getResult(0);
  rewriter.modifyOpInPlace(reader, [&] { use.set(copy); });
  return applied(reader,
                 "Gave " + mention(reader) + " its own copy of a shared " +
                     (ofBias ? "bias." : "constant."),
                 "Its scale comes from the op's other tensors, so it can "
                 "differ from reader to reader.");
}

} // namespace

Phase hoistConstants(bool asArith, bool mergesStates) {
  return forEachFunction(
      {{kHoistConstants.str(), "Move nameless constants to the top"}},
      [=](func::FuncOp function, Recorder &recorder) {
        recorder.step(kHoistConstants, function, [&](RewriterBase &rewriter) {
          return hoist(function.front(), rewriter, asArith, mergesStates);
        });
      });
}

Phase copySharedConstants(const PrepareOptions &options) {
  return forEachBlock(
      {{kCopyConstant.str(), "Copy a constant whose readers set its scale"}},
      [options](Block &block, Recorder &recorder) {
        if (!options.infersScales(block) && !carriesRanges(block))
          return;
        std::vector<Operation *> ops =
            opsWhere(block, [](Operation *op) { return hasIntegerKernel(op); });
        // The first reader keeps the original.
        for (Operation *op : llvm::reverse(ops))
          for (OpOperand &use : llvm::reverse(op->getOpOperands()))
            if (isFloatTensor(use.get()) && constantAttr(use.get()) &&
                !use.get().hasOneUse() && (sharesScale(op) || isBias(use)))
              recorder.step(kCopyConstant, op, [&](RewriterBase &rewriter) {
                return copyFor(use, rewriter);
              });
      });
}

} // namespace irscope
