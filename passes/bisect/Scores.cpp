#include "passes/bisect/Scores.h"

#include "model/NameSwitch.h"
using namespace mlir;

namespace irscope::bisection {
namespace {

using namespace comparison;

enum class Curve { None, Softmax, Logistic, Tanh };

Curve curveOf(Operation *op) {
  return NameSwitch<Curve>(op ? op->getName().getStringRef() : "")
      .onAny({"tf.Softmax", "tfl.softmax"}, Curve::Softmax)
      .onAny({"tf.Sigmoid", "tfl.logistic"}, Curve::Logistic)
      .onAny({"tf.Tanh", "tfl.tanh"}, Curve::Tanh)
      .otherwise(Curve::None);
}

/// For each output, the op with a curve that gives its values, or null. Going
/// by values sees through calls, casts and reshapes.
std::vector<Operation *> curvesBehind(const Side &side,
                                      ArrayRef<Tensor> inputs) {
  constexpr double kSameDb = 30;
  llvm::MapVector<Operation *, Tensor> results;
  std::vector<Tensor> outputs =
      side.run(inputs, [&](Value value, const Tensor &tensor) {
        if (curveOf(value.getDefiningOp()) != Curve::None)
          results[value.getDefiningOp()] = tensor;
      });
  std::vector<Operation *> ops(outputs.size());
  for (auto [output, found] : llvm::zip(outputs, ops))
    for (const auto &[op, result] : results) {
      if (result.size() != output.size())
        continue;
      ErrorSum error;
      error.add(numbersOf(output), numbersOf(result));
      if (error.sqnrDb() > kSameDb)
        found = op;
    }
  return ops;
}

} // namespace

std::vector<TensorPair> scoresOf(const Duet &duet) {
  Duet::Inputs inputs = duet.inputsAt(0);
  std::vector<Operation *> earlier =
                               curvesBehind(duet.earlier(), inputs.earlier),
                           later = curvesBehind(duet.later(), inputs.later);
  std::vector<TensorPair> pairs;
  for (auto [is, partner] : llvm::zip(later, duet.outputPartners()))
    if (is && partner >= 0 && curveOf(earlier[partner]) == curveOf(is))
      pairs.push_back({earlier[partner]->getOperand(0), is->getOperand(0)});
  return pairs;
}

Tensor significantPart(Value scores, const Tensor &values) {
  // A mask's huge value may be replaced by another.
  constexpr float kLowest = -1e4;
  Tensor numbers = numbersOf(values);
  auto softmax = llvm::find_if(scores.getUsers(), [](Operation *op) {
    return curveOf(op) == Curve::Softmax;
  });
  Tensor part =
      Tensor::copyOf(DType::F32, numbers.shape(), numbers.bytes().data());
  std::span<float> all = part.mutableValues<float>();
  if (softmax != scores.user_end() && part.rank() > 0) {
    auto beta = softmax->getAttrOfType<FloatAttr>("beta");
    auto factor = float(beta ? beta.getValueAsDouble() : 1);
    for (size_t first = 0; first < all.size(); first += part.shape().back()) {
      std::span row = all.subspan(first, part.shape().back());
      float top = std::ranges::max(row);
      for (float &score : row)
        score = (score - top) * factor;
    }
  }
  for (float &score : all)
    score = std::clamp(score, kLowest, -kLowest);
  return part;
}

} // namespace irscope::bisection
