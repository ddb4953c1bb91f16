#include "passes/bisect/Divergence.h"

#include "model/wire/Describe.h"
#include "passes/bisect/Rounding.h"
#include "passes/bisect/Scores.h"
#include "passes/compare/Diagnosis.h"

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

/// The tensors that `op` and the functions that it calls compute theirs from.
void addSources(mlir::Operation *op, llvm::SetVector<mlir::Value> &into) {
  op->walk([&](mlir::Operation *inner) {
    into.insert_range(inner->getOperands());
    inner->getAttrDictionary().walk([&](mlir::SymbolRefAttr name) {
      auto callee =
          mlir::SymbolTable::lookupNearestSymbolFrom<mlir::func::FuncOp>(inner,
                                                                         name);
      if (callee && !callee.isExternal())
        into.insert_range(
            callee.getBody().back().getTerminator()->getOperands());
    });
  });
}

/// A tensor that a correct rewrite gave another meaning differs too, but its
/// readers do not. So the one to blame has a differing path to an output.
std::optional<Miscomputed> firstToDiffer(const Duet &duet,
                                         const Measurement &outputs) {
  Measurement measured(duet, pairTensors(duet).tensors);
  measured.advance(outputs.samplesDone());
  const std::vector<ErrorSum> &errors = measured.sums().tensors;
  double floor =
      std::max(kReorderingNoise, std::min(worstNoise(outputs), 1.0) * 1e-4);
  llvm::DenseMap<mlir::Value, size_t> pairOf;
  for (auto [index, pair] : llvm::enumerate(measured.pairs()))
    pairOf[pair.later] = index;
  llvm::SetVector<mlir::Value> reached;
  for (size_t output = 0; output < duet.outputPartners().size(); ++output)
    reached.insert(duet.later().output(output));
  for (const TensorPair &scores : outputs.pairs())
    reached.insert(scores.later);
  size_t first = SIZE_MAX;
  for (size_t next = 0; next < reached.size(); ++next) {
    mlir::Value value = reached[next];
    if (auto pair = pairOf.find(value); pair != pairOf.end()) {
      if (errors[pair->second].relativeNoise() <= floor)
        continue;
      first = std::min(first, pair->second);
    }
    if (mlir::Operation *producer = value.getDefiningOp())
      addSources(producer, reached);
  }
  if (first == SIZE_MAX)
    return std::nullopt;
  return Miscomputed{measured.pairs()[first], errors[first]};
}

} // namespace

void findDivergence(const Duet &duet, size_t samples, bool quantizes,
                    wire::CulpritT &culprit) {
  Measurement outputs(duet, scoresOf(duet));
  outputs.advance(samples);
  std::optional<Miscomputed> found =
      quantizes ? findMiscomputed(duet, outputs) : std::nullopt;
  if (!found)
    found = firstToDiffer(duet, outputs);
  if (!found) {
    culprit.message = "The outputs differ, and no earlier tensor that both "
                      "states have does.";
    return;
  }
  mlir::Value earlier = uncast(found->tensor.earlier),
              later = uncast(found->tensor.later);
  if (!later.getDefiningOp())
    later = found->tensor.later;
  Described was(duet.earlier(), earlier), is(duet.later(), later);
  culprit.tensor = is.port;
  culprit.message = sentenceOf(was, is, found->error);
  if (was.maker == is.maker)
    culprit.message +=
        contrastOps(earlier.getDefiningOp(), later.getDefiningOp());
  if (quantizes)
    culprit.message +=
        " The step also quantizes, but rounding does not explain that.";
  else if (outputs.relativeNoise() <= kReorderingNoise)
    culprit.message += " On these samples it shows in the scores before the "
                       "last activation, but hardly in the outputs.";
}

} // namespace irscope::bisection
