#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/quantfork/QuantforkOps.h"
#include "model/dialect/tf/TfOps.h"
#include "model/interp/Interpreter.h"
#include "passes/fold/ConstantValues.h"
#include "passes/lower/FakeQuant.h"
#include "passes/quant/Scales.h"
#include "passes/weights/Passes.h"

using namespace mlir;

namespace irscope {
namespace {

bool isRecorded(Operation *fake) {
  return llvm::any_of(fake->getUsers(),
                      llvm::IsaPred<quantfork::QuantizeCastOp>);
}

Outcome readRangeDirectly(Operation *fake, RewriterBase &rewriter) {
  for (Value end : fake->getOperands().drop_front())
    if (auto identity = end.getDefiningOp<tf::IdentityOp>();
        identity && identity->getOperand(0).getType() == end.getType()) {
      std::string caption = "Removed " + mention(identity) + ".";
      rewriter.replaceOp(identity, identity->getOperand(0));
      return applied(fake, caption,
                     "It stood between " + mention(fake) + " and its range.");
    }
  return NoMatch();
}

/// fake(x)  ->  dcast(qcast(fake(x)))
Outcome recordRange(Operation *fake, RewriterBase &rewriter) {
  if (isRecorded(fake))
    return NoMatch();
  if (!fake->hasOneUse())
    return refuse(fake, "its result is read more than once");
  llvm::Expected<Type> grid = lower::fakeGridOf(fake, /*exactBits=*/false);
  if (!grid)
    return refuse(fake, toString(grid.takeError()));
  quant::QuantizedType scale =
      withOtherSign(llvm::cast<quant::QuantizedType>(*grid));
  Value result = fake->getResult(0);
  auto type = llvm::cast<TensorType>(result.getType());
  rewriter.setInsertionPointAfter(fake);
  auto integers = quantfork::QuantizeCastOp::create(
      rewriter, fake->getLoc(), type.cloneWith({}, scale), result);
  Value real = quantfork::DequantizeCastOp::create(rewriter, fake->getLoc(),
                                                   type, integers);
  rewriter.replaceAllUsesExcept(result, real, integers);
  return applied(fake,
                 "Put casts with " + scaleText(scale) + " after " +
                     mention(fake) + ".",
                 "They keep the range that training found.");
}

Outcome foldWeights(Operation *fake, RewriterBase &rewriter) {
  if (!isRecorded(fake))
    return NoMatch();
  std::vector<Tensor> operands;
  for (Value operand : fake->getOperands()) {
    while (auto identity = operand.getDefiningOp<tf::IdentityOp>())
      operand = identity->getOperand(0);
    std::optional<Tensor> data = readConstant(operand);
    if (!data)
      return NoMatch();
    operands.push_back(*data);
  }
  llvm::Expected<std::vector<Tensor>> rounded = evaluate(fake, operands);
  if (!rounded)
    return refuse(fake, toString(rounded.takeError()));
  std::string caption = "Folded " + mention(fake) + " into its weights.";
  rewriter.replaceOpWithNewOp<tf::ConstOp>(
      fake, fake->getResult(0).getType(),
      attrOf(fake->getContext(), rounded->front()));
  return applied(nullptr, caption, "The casts after it keep their range.");
}

template <class Function> Rewrite onFakes(Rewrite rewrite, Function apply) {
  return std::move(rewrite)
      .on<tf::FakeQuantWithMinMaxVarsOp,
          tf::FakeQuantWithMinMaxVarsPerChannelOp>(apply);
}

} // namespace

PassSpec tfToQuant() {
  return {
      "tf-to-quant",
      "Record the ranges of fake quantization in signed casts",
      {},
      [](const PassOptions &) {
        return std::vector<Phase>{
            {{onFakes({"read-range-directly",
                       "Remove an Identity before a fake-quant op's range"},
                      readRangeDirectly),
              onFakes({"cast-after-fake-quant",
                       "Put a qcast and a dcast after fake quantization"},
                      recordRange),
              onFakes({"fold-cast-fake-quant",
                       "Round constant weights once casts hold their range"},
                      foldWeights)}}};
      }};
}

} // namespace irscope
