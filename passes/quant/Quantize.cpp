#include "passes/quant/Quantize.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "passes/quant/Casts.h"
#include "passes/quant/KernelLimits.h"
#include "passes/quant/Kernels.h"
#include "passes/quant/Passes.h"
#include "passes/quant/Phases.h"
#include "passes/quant/Recipes.h"
#include "passes/quant/Scales.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace irscope {
namespace {

using Strings = std::vector<std::string>;

/// The scale of one of the activations that a float op reads or writes.
quant::QuantizedType scaleAround(Operation *op) {
  for (OpOperand *operand : floatOperands(op))
    if (scaleRead(operand->get()) && !constantAttr(originOf(operand->get())))
      return scaleRead(operand->get());
  for (Value result : floatResults(op))
    if (scaleWritten(result))
      return scaleWritten(result);
  return {};
}

std::optional<Outcome> refuseIfUnfit(Operation *op, quant::QuantizedType around,
                                     ArrayRef<Value> results,
                                     const Blocklists &blocked) {
  if (!hasIntegerKernel(op, around))
    return refuse(
        op,
        !hasRecipe(op) && (op->getNumRegions() || !isMemoryEffectFree(op))
            ? "irscope does not quantize " + titleOf(op) +
                  " ops, so it stays in float"
            : "TFLite has no " + storageText(around) + " kernel for " +
                  titleOf(op) + ", so it stays in float",
        true);
  if (blocked.has(op))
    return refuse(op, "it is on a blocklist, so it stays in float");
  for (OpOperand *operand : floatOperands(op))
    if (Value value = operand->get(); !scaleRead(value))
      return refuse(constantAttr(value) ? op : value.getDefiningOp(),
                    "there is no scale for " + mentionTensor(value));
  for (Value result : results)
    if (!scaleWritten(result) && !(result.use_empty() && sharesScale(op)))
      return refuse(op, "there is no scale for " + mentionTensor(result));
  if (std::optional<std::string> objection = kernelObjection(op))
    return refuse(op, *objection);
  return std::nullopt;
}

/// quantize(op(dequantize(x)))  ->  op(x)
Outcome quantizeOp(Operation *op, RewriterBase &rewriter,
                   const QuantizeOptions &options) {
  if (op->getNumOperands() == 0 || isCastOrRange(op) ||
      isa<tfl::NumericVerifyOp>(op) || isFloatTwin(op) || op->use_empty() ||
      op->getParentOfType<tfl::CustomTfOp>())
    return NoMatch();
  quant::QuantizedType around = scaleAround(op);
  if (!around)
    return NoMatch();
  SmallVector<Value> results;
  if (!isMarkedToWriteFloats(op))
    results = floatResults(op);
  if (auto refusal = refuseIfUnfit(op, around, results, options.blocked))
    return *refusal;

  Operation *twin = options.verifies && !results.empty()
                        ? createFloatTwin(rewriter, op)
                        : nullptr;
  // The converter leaves the float op too, since it may have effects.
  if (!twin && !results.empty() && isa<tfl::CustomTfOp>(op))
    createFloatTwin(rewriter, op);
  rewriter.modifyOpInPlace(op, [&] {
    for (OpOperand *operand : floatOperands(op))
      operand->set(integersRead(operand->get()));
    for (Value result : results)
      result.setType(
          result.use_empty()
              ? llvm::cast<TensorType>(result.getType()).cloneWith({}, around)
              : result.user_begin()->getResult(0).getType());
    if (isLstm(op))
      completeIntermediates(op);
  });
  for (Value result : results)
    if (!result.use_empty())
      rewriter.replaceOp(*result.user_begin(), result);
  if (twin)
    verifyAgainst(rewriter, op, twin, options);
  return applied(op,
                 "Made " + mention(op) + " compute in " + storageText(around) +
                     (twin ? ", and checked it against a float copy." : "."),
                 results.empty()
                     ? "It reads the integers themselves."
                     : "It reads integers, and writes them with " +
                           scaleText(scaleOf(results.front())) + ".");
}

/// quantize(dequantize(x))  ->  x, or a requantize of x
Outcome merge(tfl::QuantizeOp quantize, RewriterBase &rewriter,
              bool keepsSharedScales) {
  Value input = quantize.getInput();
  Value integers = integersRead(input);
  quant::QuantizedType scale = scaleOf(quantize.getOutput());
  if (!integers || !scale)
    return NoMatch();
  std::string name = mentionTensor(quantize);
  if (integers.getType() == quantize.getType()) {
    rewriter.replaceOp(quantize, integers);
    return applied(nullptr, "Removed a second Quantize of " + name + ".",
                   "It already has " + scaleText(scale) + ".");
  }

  auto isNeeded = [&](Operation *producer) {
    return keepsSharedScales && producer && sharesScale(producer);
  };
  Value source = integers;
  if (auto first = integers.getDefiningOp<tfl::QuantizeOp>();
      first && first->hasOneUse() && input.hasOneUse() &&
      isFloatTensor(first.getInput()) &&
      !isNeeded(first.getInput().getDefiningOp()))
    source = first.getInput();
  else if (integers == input ||
           !(constantAttr(integers) || canRequantize(scaleOf(integers), scale)))
    return NoMatch();
  std::string skipped = scaleText(scaleOf(integers));
  rewriter.modifyOpInPlace(quantize, [&] {
    quantize.getInputMutable().set(source);
    quantize->removeAttr(kPropagated);
  });
  return applied(
      quantize, "Took " + name + " straight to " + scaleText(scale) + ".",
      source == integers ? "One Quantize converts from " + skipped +
                               ", without floats between."
                         : "Nothing else reads it with " + skipped + ".");
}

std::vector<Phase> phasesFor(const PassOptions &given,
                             const std::vector<Phase> &hybridPhases) {
  const auto &mode = given.get<std::string>("qdq-conversion-mode");
  if (!llvm::is_contained({"", "None", "Static", "Dynamic", "Strict"}, mode))
    return {failWith(
        "qdq-conversion-mode must be None, Static, Dynamic or Strict")};
  QuantizeOptions options{
      .blocked = Blocklists(given),
      .isDynamic = given.get<bool>("enable-dynamic-range-quantization"),
      .roundsInFloat = given.get<bool>("legacy-quantize"),
      .verifies = given.get<bool>("numeric-verify"),
      .logsFailures = given.get<bool>("log-if-failed"),
      .tolerance = given.get<double>("error-tolerance")};

  std::vector<Phase> phases{
      hoistConstants(),
      {{centreWideScales()}},
      {{Rewrite{"quantize-op", "Make an op between casts compute in integers"}
            .onAnyOp([options](Operation *op, RewriterBase &rewriter) {
              return quantizeOp(op, rewriter, options);
            })}}};
  if (options.verifies && given.get<bool>("whole-model-verify"))
    phases.push_back(joinFloatTwins());
  // What is left to float ops is known only when all others have had their
  // turn.
  llvm::append_range(phases, hybridPhases);
  phases.push_back({{mergeCasts(/*keepsSharedScales=*/false)}});
  if (!options.isDynamic && mode != "Strict")
    phases.push_back({{keepConstantsFloat()}});
  phases.push_back(hoistConstants());
  phases.push_back({{widenBiases()}});
  phases.push_back({{quantizeConstants(options)}});
  return phases;
}

} // namespace

Rewrite mergeCasts(bool keepsSharedScales) {
  return Rewrite{"merge-casts", "Merge a Quantize with the casts before it"}
      .on<tfl::QuantizeOp>([=](tfl::QuantizeOp op, RewriterBase &rewriter) {
        return merge(op, rewriter, keepsSharedScales);
      });
}

Blocklists::Blocklists(const PassOptions &options)
    : kinds(options.get<Strings>("ops-blocklist")),
      names(options.get<Strings>("locs-blocklist")) {}

bool Blocklists::has(Operation *op) const {
  if (llvm::is_contained(kinds, op->getName().getStringRef()))
    return true;
  if (names.empty())
    return false;
  auto isListed = [&](StringRef name) {
    return llvm::is_contained(names, name) ||
           llvm::any_of(llvm::split(name, ';'), [&](StringRef part) {
             return llvm::is_contained(names, part);
           });
  };
  return llvm::any_of(op->getResults(), [&](Value result) {
    return isListed(tensorName(result));
  });
}

PassSpec quantizeOps(
    std::function<std::vector<Phase>(const PassOptions &)> hybridPhases) {
  return {"tfl-quantize",
          "Make ops compute in integers, and round their weights",
          {{"ops-blocklist", Strings(),
            "Kinds of op to keep in float, such as tfl.add"},
           {"locs-blocklist", Strings(), "Names of ops to keep in float"},
           {"numeric-verify", false,
            "Check each integer op against a float copy when the model runs"},
           {"whole-model-verify", false,
            "Feed the float copies from each other, and return their results"},
           {"error-tolerance", 5.0, "The error that a check allows, in steps"},
           {"log-if-failed", false, "Make a check that fails stop the model"},
           {"legacy-quantize", false, "Round constants in single precision"},
           {"qdq-conversion-mode", std::string(),
            "Static or Strict: follow the model's own casts, and make no "
            "hybrid op"},
           {"enable-dynamic-range-quantization", false,
            "Let float ops read integer weights"},
           {"enable-weight-only-quantization", false,
            "Dequantize those weights first"},
           {"enable-float16-quantization", false, "The weights are float16"},
           {"enable-custom-op-weight-only", std::string(),
            "NAME=true or NAME=false for each custom op with integer weights"}},
          [hybridPhases](const PassOptions &options) {
            return phasesFor(options, hybridPhases ? hybridPhases(options)
                                                   : std::vector<Phase>());
          }};
}

} // namespace irscope
