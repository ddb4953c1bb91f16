#include "passes/tune/Needs.h"

#include "model/dialect/tfl/TflOps.h"
#include "passes/fusion/Edits.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Kernels.h"
#include "passes/tune/Target.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace irscope {
namespace {

constexpr Range kAll{-INFINITY, INFINITY};
// Past these, a function is within about half a step of its limit.
constexpr double kSigmoidReach = 6.3;
constexpr double kTanhReach = 3.2;
constexpr double kGeluReach = 3.3;
constexpr double kSwishReach = 7;

bool onlyMovesValues(Operation *op) {
  return sharesScale(op) &&
         !isa<tfl::AveragePool2DOp, tfl::ResizeBilinearOp, tfl::TopKV2Op>(op);
}

Value otherOperand(OpOperand &use) {
  return use.getOwner()->getOperand(1 - use.getOperandNumber());
}

/// What `use`'s op needs of that operand.
Range boundsOf(OpOperand &use) {
  using namespace tfl;
  return llvm::TypeSwitch<Operation *, Range>(use.getOwner())
      .Case([](ReluOp) { return Range{0, INFINITY}; })
      .Case([](Relu6Op) { return Range{0, 6}; })
      .Case([](Relu0To1Op) { return Range{0, 1}; })
      .Case([](Relu1Op) { return Range{-1, 1}; })
      .Case([](HardSwishOp) { return Range{-3, INFINITY}; })
      .Case([](GeluOp) { return Range{-kGeluReach, INFINITY}; })
      .Case([](LogisticOp) { return Range{-kSigmoidReach, kSigmoidReach}; })
      .Case([](TanhOp) { return Range{-kTanhReach, kTanhReach}; })
      .Case([&](MulOp) {
        auto gate = originOf(otherOperand(use)).getDefiningOp<LogisticOp>();
        return gate && originOf(gate->getOperand(0)) == originOf(use.get())
                   ? Range{-kSwishReach, INFINITY}
                   : kAll;
      })
      .Case([&](AddOp add) {
        // Below this, not even the other's greatest brings the sum above 0.
        std::optional<Range> other =
            statsRange(otherOperand(use).getDefiningOp());
        return other && llvm::is_contained({"RELU", "RELU6"}, activationOf(add))
                   ? Range{std::min(-other->max, 0.0), INFINITY}
                   : kAll;
      })
      .Default(kAll);
}

} // namespace

Needs::Needs(Value tensor, const ScaleGroups &groups) {
  bool onlySoftmaxes = true;
  for (OpOperand *use : realUses(tensor)) {
    if (onlyMovesValues(use->getOwner()) &&
        groups.of(use->getOwner()->getResult(0)) == groups.of(tensor))
      continue;
    Range own = boundsOf(*use);
    m_bounds = {std::min(m_bounds.min, own.min),
                std::max(m_bounds.max, own.max)};
    auto softmax = dyn_cast<tfl::SoftmaxOp>(use->getOwner());
    double beta = softmax ? softmax.getBeta().convertToDouble() : 0;
    onlySoftmaxes &= beta > 0;
    m_softmaxDepth = onlySoftmaxes ? std::max(m_softmaxDepth, 1 / beta) : 0;
  }
}

std::vector<float> Needs::neededValues(const Tensor &data) const {
  std::vector<float> values(data.size());
  llvm::transform(
      data.values<float>(), values.begin(),
      [low = float(m_bounds.min), high = float(m_bounds.max)](float value) {
        return std::min(std::max(value, low), high);
      });
  if (m_softmaxDepth == 0 || data.rank() == 0)
    return values;
  // Raised to this depth, all of a row together gain one of the 256 steps.
  size_t length = data.shape().back();
  double depth = m_softmaxDepth * std::log(256 * double(length));
  for (size_t start = 0; start < values.size(); start += length) {
    std::span row = std::span(values).subspan(start, length);
    auto floor = float(std::min(std::ranges::max(row) - depth, 0.0));
    for (float &value : row)
      value = std::max(value, floor);
  }
  return values;
}

} // namespace irscope
