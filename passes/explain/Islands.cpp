#include "model/capture/Counting.h"
#include "model/capture/Families.h"
#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "passes/explain/Finding.h"
#include "passes/quant/Casts.h"
#include "passes/quant/KernelLimits.h"
#include "passes/quant/Kernels.h"
#include "passes/quant/Scales.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace irscope::explanation {
namespace {

/// Float ops that hand their results to each other, and the casts around them.
struct Island {
  std::vector<Operation *> ops;
  llvm::SetVector<Operation *> entries, exits;
};

bool computes(Operation *op) {
  return isCounted(op) && !isa<tfl::QuantizeOp, tfl::DequantizeOp>(op);
}

bool isFloatSignal(Value value) {
  return isa<FloatType, ComplexType>(getElementTypeOrSelf(value)) &&
         !constantAttr(originOf(value));
}

/// The tensor that `value` only notes a range for; else itself.
Value beforeRange(Value value) {
  Operation *op = value.getDefiningOp();
  return op && statsRange(op) ? op->getOperand(0) : value;
}

std::vector<Island> islandsOf(func::FuncOp function) {
  std::vector<Operation *> ops;
  DenseMap<Operation *, unsigned> places;
  llvm::IntEqClasses classes;
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!computes(op) || (llvm::none_of(op->getOperands(), isFloatSignal) &&
                          llvm::none_of(op->getResults(), isFloatSignal)))
      return;
    auto place = unsigned(ops.size());
    places[op] = place;
    ops.push_back(op);
    classes.grow(place + 1);
    for (Value operand : op->getOperands())
      if (auto earlier = places.find(beforeRange(operand).getDefiningOp());
          earlier != places.end() && isFloatSignal(operand))
        classes.join(earlier->second, place);
  });
  classes.compress();
  std::vector<Island> islands(classes.getNumClasses());
  for (auto [place, op] : llvm::enumerate(ops)) {
    Island &island = islands[classes[place]];
    island.ops.push_back(op);
    for (Value operand : llvm::map_range(op->getOperands(), beforeRange))
      if (isFloatSignal(operand) && scaleRead(operand))
        island.entries.insert(operand.getDefiningOp());
  }
  function.walk([&](tfl::QuantizeOp quantize) {
    if (auto place =
            places.find(beforeRange(quantize.getInput()).getDefiningOp());
        place != places.end() && isFloatSignal(quantize.getInput()))
      islands[classes[place->second]].exits.insert(quantize);
  });
  return islands;
}

/// `isFinished`: the function has integer ops, so its float ones were left so
/// and are not just waiting to be quantized.
std::optional<Finding> explain(const Island &island, bool isFinished) {
  quant::QuantizedType scale = island.entries.empty()
                                   ? scaleOf(island.exits[0]->getResult(0))
                                   : scaleOf(island.entries[0]->getOperand(0));
  if (!scale)
    return std::nullopt;
  auto lacking = llvm::filter_to_vector(
      island.ops, [&](Operation *op) { return !hasIntegerKernel(op, scale); });
  if (lacking.empty() && !isFinished)
    return std::nullopt;

  Operation *op = lacking.empty() ? island.ops.front() : lacking.front();
  bool isInner = !island.entries.empty() && !island.exits.empty();
  Finding finding{.kind = Kind::FloatIsland,
                  .harm = Harm::Cost,
                  .op = op,
                  .weight = double(island.ops.size()),
                  .likeness = titleOf(op)};
  std::string reason;
  if (lacking.empty()) {
    std::optional<std::string> objection =
        hasScalesAround(op) ? kernelObjection(op) : std::nullopt;
    reason = objection.value_or("TFLite has an integer kernel for it, but it "
                                "was left out when the model was quantized");
    if (!objection) {
      finding.endsWith =
          (island.exits.empty() ? island.entries : island.exits)[0];
      finding.fix = "Quantize it too.";
      finding.remedy = Remedy::KeepsFunction;
    }
  } else {
    std::vector<std::string> titles;
    for (Operation *each : lacking)
      if (!llvm::is_contained(titles, titleOf(each)))
        titles.push_back(titleOf(each));
    reason = "the converter does not quantize " + llvm::join(titles, " or ") +
             " to " + storageText(scale);
    if (familyOf(op) == wire::Family::Activation && isInner) {
      finding.fix = "Use an activation that it quantizes, such as ReLU, "
                    "LeakyReLU, tanh or GELU.";
      finding.remedy = Remedy::NeedsRetraining;
    } else if (isInner) {
      finding.fix = "Write it with ops that the converter quantizes.";
    } else {
      finding.fix = "Do this part in the application, outside the model.";
      finding.remedy = Remedy::KeepsFunction;
    }
  }
  finding.message = llvm::formatv(
      "{0}{1} in float, {2}: {3}. Hardware that has only integers cannot run "
      "that.",
      mention(op),
      island.ops.size() == 1
          ? " runs"
          : " and " + counted(island.ops.size() - 1, "more op") + " run",
      isInner                  ? "between a Dequantize and a Quantize"
      : island.entries.empty() ? "before the first Quantize"
                               : "after the last Dequantize",
      reason);
  for (Operation *member :
       llvm::concat<Operation *const>(island.entries.getArrayRef(), island.ops,
                                      island.exits.getArrayRef()))
    if (member != op)
      finding.related.push_back(member);
  return finding;
}

} // namespace

void findFloatIslands(func::FuncOp function, Findings &found) {
  bool isFinished = false;
  function.walk([&](Operation *op) {
    isFinished |=
        computes(op) && llvm::any_of(op->getOperands(), [](Value each) {
          return scaleOf(each) && !constantAttr(originOf(each));
        });
  });
  for (const Island &island : islandsOf(function))
    if (!island.entries.empty() || !island.exits.empty())
      if (std::optional<Finding> finding = explain(island, isFinished))
        found.push_back(std::move(*finding));
}

} // namespace irscope::explanation
