#include "passes/tfquant/Passes.h"

#include "passes/fold/Fold.h"
#include "passes/lower/Rewrites.h"
#include "passes/quant/Phases.h"
#include "passes/tfquant/Phases.h"

#include "llvm/ADT/StringExtras.h"

namespace irscope {
namespace {

using namespace tfquant;
using Phases = std::vector<Phase>;

/// An option that takes one of a few words. The first is its default.
struct Choice {
  std::string name;
  std::vector<std::string> words;

  OptionSpec spec() const {
    return {name, words.front(), "One of " + llvm::join(words, ", ")};
  }
  /// The number of words when the option has none of them.
  size_t indexIn(const PassOptions &options) const {
    return llvm::find(words, options.get<std::string>(name)) - words.begin();
  }
};

/// The words are in the order of their enum.
Choice opSets() { return {"target-opset", {"TF", "XLA", "UNIFORM_QUANTIZED"}}; }
Choice debuggers() {
  return {"debugger_type",
          {"unspecified", "whole_model", "int_per_layer", "float_per_layer"}};
}
Choice methods() {
  return {"quantization-method", {"ptq", "qat", "drq", "weight_only"}};
}

OpSet opSetIn(const PassOptions &options) {
  return OpSet(opSets().indexIn(options));
}
bool isMethod(const PassOptions &options, llvm::StringRef method) {
  return options.get<std::string>("quantization-method") == method;
}

OptionSpec perChannelOption() {
  return {"enable-per-channel-quantization", false,
          "Give a convolution's weights a scale for each output channel"};
}
bool isPerChannel(const PassOptions &options) {
  return options.get<bool>("enable-per-channel-quantization");
}

/// Adds the choices to the pass's options, and fails on any other word.
PassSpec withChoices(PassSpec pass, const std::vector<Choice> &choices) {
  for (const Choice &choice : choices)
    pass.options.push_back(choice.spec());
  pass.phases = [choices, phases = pass.phases](const PassOptions &options) {
    for (const Choice &choice : choices)
      if (choice.indexIn(options) == choice.words.size())
        return Phases{failWith(choice.name + " must be one of " +
                               llvm::join(choice.words, ", "))};
    return phases(options);
  };
  return pass;
}

PassSpec convertFakeQuant() {
  return {"quant-convert-fake-quant-to-qdq",
          "Turn the ranges that training found into scales",
          {},
          [](const PassOptions &) {
            return Phases{
                {{roundTrainedWeights(), fakeQuantToCasts(), foldConstants()}}};
          }};
}

PassSpec prepareLifting() {
  return {"quant-prepare-lifting",
          "Fold batch normalization and other arithmetic into the layers",
          {},
          [](const PassOptions &) {
            return Phases{{{lower::removeIdentity(), foldConstants(),
                            lower::fixReshapeTarget(), lower::findDilatedConv(),
                            lower::expandBatchNorm(), foldScaleIntoLayer(),
                            foldShiftIntoBias()}},
                          restoreConstants()};
          }};
}

PassSpec lift() {
  return withChoices(
      {"quant-lift-quantizable-spots-as-functions",
       "Move each layer, with its bias and activation, into a function",
       {{"require-layers", false, "Fail when the model has no such layer"}},
       [](const PassOptions &options) {
         return Phases{
             hoistConstants(),
             liftLayers({.opSet = opSetIn(options),
                         .needsLayers = options.get<bool>("require-layers")})};
       }},
      {opSets()});
}

PassSpec liftForWeights() {
  return withChoices(
      {"quant-lift-quantizable-spots-as-functions-drq",
       "Move each layer with constant weights into a function",
       {{"min-num-elements-for-weights", int64_t(0),
         "Leave layers with fewer weights in float"}},
       [](const PassOptions &options) {
         return Phases{hoistConstants(),
                       liftLayers({.opSet = opSetIn(options),
                                   .weightsAlone = true,
                                   .dynamicRange = isMethod(options, "drq"),
                                   .leastWeights = options.get<int64_t>(
                                       "min-num-elements-for-weights")})};
       }},
      {opSets(), {"quantization-method", {"drq", "weight_only"}}});
}

PassSpec addDumpTensors() {
  return withChoices({"quant-add-dump-tensor-op",
                      "Add a probe after each lifted layer",
                      {},
                      [](const PassOptions &options) {
                        return Phases{
                            addDumps(Debugger(debuggers().indexIn(options)))};
                      }},
                     {debuggers()});
}

PassSpec removeDumpTensors() {
  return {"quant-remove-dump-tensor-op",
          "Remove the probes, which a finished model does not need",
          {},
          [](const PassOptions &) { return Phases{removeDumps()}; }};
}

Phases scalePhases(bool postTraining, bool perChannel) {
  return {hoistConstants(), settleRanges(postTraining), castRanges(),
          spreadScales(), scaleConstants(perChannel)};
}

PassSpec prepareQuantize() {
  return {"quant-prepare-quantize",
          "Give each tensor a scale, as a qcast and a dcast after it",
          {{"post-training-quantize", false,
            "The ranges were measured, so some may give way to others"},
           perChannelOption()},
          [](const PassOptions &options) {
            Phases phases =
                scalePhases(options.get<bool>("post-training-quantize"),
                            isPerChannel(options));
            phases.push_back(lower::lowerConstants(/*lite=*/false));
            return phases;
          }};
}

PassSpec quantize() {
  return withChoices(
      {"quant-quantize",
       "Make calls, and ops that only move values, take integers",
       {},
       [](const PassOptions &options) {
         return Phases{quantizeCalls(),
                       quantizeSameScaleOps(opSetIn(options)),
                       {{retypeElidedWeights(), removeUnusedCasts()}}};
       }},
      {opSets()});
}

PassSpec insertFunctions() {
  return withChoices(
      {"quant-insert-quantized-functions",
       "Add the functions that quantize and dequantize",
       {},
       [](const PassOptions &) { return Phases{insertCastFunctions()}; }},
      {opSets(), methods()});
}

Phases compositePhases(const PassOptions &options) {
  OpSet opSet = opSetIn(options);
  if (opSet == OpSet::UniformQuantized)
    return {failWith("irscope writes no functions of uniform quantized ops; "
                     "use target-opset=TF or XLA")};
  if (isMethod(options, "drq"))
    return {failWith("irscope writes no functions for dynamic-range "
                     "quantization; use weight_only, or --pipeline dynamic")};
  if (isMethod(options, "weight_only"))
    return {writeWeightOnlyFunctions(isPerChannel(options))};
  Phases phases;
  if (options.get<bool>("choose-scales")) {
    phases = scalePhases(isMethod(options, "ptq"), isPerChannel(options));
    llvm::append_values(phases, quantizeCalls(), quantizeSameScaleOps(opSet),
                        Phase{{removeUnusedCasts()}});
  }
  llvm::append_values(phases, writeIntegerFunctions(opSet), restoreConstants());
  return phases;
}

PassSpec quantizeFunctions() {
  return withChoices(
      {"quant-quantize-composite-functions",
       "Replace each layer's function with one that computes in integers",
       {perChannelOption(),
        {"choose-scales", true,
         "First do the work of quant-prepare-quantize and quant-quantize"}},
       compositePhases},
      {opSets(), methods()});
}

PassSpec optimize() {
  return {"quant-optimize",
          "Simplify the arithmetic of inlined quantized functions",
          {},
          [](const PassOptions &) {
            return Phases{{{skipNarrowingCast(), mergeOffsets()}}};
          }};
}

} // namespace

std::vector<PassSpec> tfQuantizerPasses() {
  return {convertFakeQuant(), prepareLifting(),   lift(),
          liftForWeights(),   addDumpTensors(),   prepareQuantize(),
          quantize(),         insertFunctions(),  quantizeFunctions(),
          optimize(),         removeDumpTensors()};
}

} // namespace irscope
