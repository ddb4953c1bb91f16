#include "passes/bisect/Divergence.h"

#include "model/dialect/common/Constants.h"
#include "model/wire/Describe.h"
#include "passes/bisect/Rounding.h"

namespace irscope::bisection {
namespace {

using namespace comparison;

/// A tensor as a state's snapshot has it.
struct Described {
  wire::Port port;
  std::string name;
  /// "FullyConnected with a fused Relu"
  std::string maker;
  std::string activation;

  Described(const Side &side, mlir::Value tensor) {
    const Capture &capture = side.state->capture();
    const wire::SnapshotT &snapshot = capture.snapshot;
    size_t index = llvm::find(capture.values, tensor) - capture.values.begin();
    if (index == capture.values.size() || snapshot.values[index]->producer < 0)
      return;
    const wire::ValueT &value = *snapshot.values[index];
    const wire::OpT &op = *snapshot.ops[value.producer];
    port = {op.id, value.port, true};
    name = op.label.empty() ? "op #" + std::to_string(op.position) : op.label;
    activation = op.activation;
    maker = wire::kindOf(snapshot, op).title +
            (activation.empty() ? "" : " with a fused " + activation);
  }
};

std::string decibelText(const ErrorSum &error) {
  double sqnr = error.sqnrDb();
  return std::isfinite(sqnr) ? llvm::formatv("SQNR {0:f1} dB", sqnr).str()
                             : "in shape, or by values that are not finite";
}

std::string sentenceOf(const Described &was, const Described &is,
                       const ErrorSum &error) {
  std::string text = "The first tensor that differs is the result of " +
                     is.name + " (" + decibelText(error) + ").";
  if (was.maker != is.maker && !was.maker.empty())
    text += " It came from " + was.maker + ", and now comes from " + is.maker +
            (was.activation.empty() || !is.activation.empty()
                 ? "."
                 : ": the " + was.activation + " is lost.");
  return text;
}

/// An op that replaced another has no partner by identity, but its readers
/// show which tensor it stands for. In the order of the later function.
std::vector<TensorPair> pairsOf(const Duet &duet) {
  std::vector<TensorPair> known = pairTensors(duet).tensors, all;
  llvm::DenseMap<mlir::Value, TensorPair> byLater;
  for (const TensorPair &pair : known)
    byLater[pair.later] = pair;
  auto isConstantValue = [](mlir::Value value) {
    return value.getDefiningOp() && isConstantOp(value.getDefiningOp());
  };
  auto infer = [&](mlir::Value was, mlir::Value is) {
    if (was.getType() == is.getType() && !isConstantValue(was) &&
        !isConstantValue(is))
      byLater.try_emplace(is, TensorPair{was, is});
  };
  for (const TensorPair &pair : known)
    if (mlir::Operation *was = pair.earlier.getDefiningOp(),
        *is = pair.later.getDefiningOp();
        was && is && was->getName() == is->getName())
      for (auto [earlier, later] :
           llvm::zip(was->getOperands(), is->getOperands()))
        infer(earlier, later);
  for (auto [output, partner] : llvm::enumerate(duet.outputPartners()))
    if (partner >= 0)
      infer(duet.earlier().output(partner), duet.later().output(output));
  duet.later().state->module().walk([&](mlir::Operation *op) {
    for (mlir::Value result : op->getResults())
      if (auto found = byLater.find(result); found != byLater.end())
        all.push_back(found->second);
  });
  return all;
}

} // namespace

void findDivergence(const Duet &duet, size_t samples, wire::CulpritT &culprit) {
  Measurement measured(duet, pairsOf(duet));
  measured.advance(samples);
  const std::vector<ErrorSum> &errors = measured.sums().tensors;
  // A tensor that a correct rewrite gave another meaning differs too, but its
  // readers do not. So the one to blame has a differing path to an output.
  double floor =
      std::max(kFloatNoise, std::min(measured.relativeNoise(), 1.0) * 1e-4);
  llvm::DenseMap<mlir::Value, size_t> pairOf;
  for (auto [index, pair] : llvm::enumerate(measured.pairs()))
    pairOf[pair.later] = index;
  llvm::SetVector<mlir::Value> reached;
  for (size_t output = 0; output < duet.outputPartners().size(); ++output)
    reached.insert(duet.later().output(output));
  size_t first = SIZE_MAX;
  for (size_t next = 0; next < reached.size(); ++next) {
    mlir::Value value = reached[next];
    if (auto pair = pairOf.find(value); pair != pairOf.end()) {
      if (errors[pair->second].relativeNoise() <= floor)
        continue;
      first = std::min(first, pair->second);
    }
    if (mlir::Operation *producer = value.getDefiningOp())
      producer->walk([&](mlir::Operation *op) {
        reached.insert(op->operand_begin(), op->operand_end());
      });
  }
  if (first == SIZE_MAX) {
    culprit.message = "The outputs differ, and no earlier tensor that both "
                      "states have does.";
    return;
  }
  const TensorPair &pair = measured.pairs()[first];
  Described was(duet.earlier(), pair.earlier), is(duet.later(), pair.later);
  culprit.tensor = is.port;
  culprit.message = sentenceOf(was, is, errors[first]);
}

} // namespace irscope::bisection
