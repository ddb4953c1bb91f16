#include "passes/quant/Prepare.h"

#include "passes/quant/Casts.h"
#include "passes/quant/Passes.h"

using namespace mlir;

namespace irscope {
namespace {

using Strings = std::vector<std::string>;

std::vector<Phase> phasesFor(const PassOptions &given) {
  auto bits = given.get<int64_t>("activation-number-of-bits");
  bool isSigned = given.get<bool>("quantize-signed");
  if (bits != 8 && (bits != 16 || !isSigned))
    return {failWith("activation-number-of-bits must be 8, or 16 with "
                     "quantize-signed=true")};
  const auto &mode = given.get<std::string>("qdq-conversion-mode");
  if (!llvm::is_contained({"", "None", "Static", "Strict"}, mode))
    return {failWith("qdq-conversion-mode must be None, Static or Strict")};

  PrepareOptions options{
      .activations = {.bits = unsigned(bits),
                      .isSigned = isSigned,
                      .floatSteps = given.get<bool>("legacy-float-scale")},
      .postTraining = given.get<bool>("post-training-quantize"),
      .perChannel = !given.get<bool>("disable-per-channel"),
      .castsAreFinal = mode == "Static" || mode == "Strict",
      .allowlist = given.get<Strings>("quantize-allowlist"),
      .inputRanges = given.get<Strings>("input-ranges"),
      .setsInputRanges =
          !given.get<bool>("disable-set-input-nodes-quantization-params")};
  return {widenHalfConstants(options), dropRedundantRanges(options),
          adoptCasts(options),         hoistConstants(/*asArith=*/true),
          scaleInputs(options),        scaleRecurrentLayers(options),
          scaleRanges(options),        copySharedConstants(options),
          propagateScales(options),    scaleIntermediates(options),
          scaleConstants(options)};
}

} // namespace

bool PrepareOptions::infersScales(Block &block) const {
  if (castsAreFinal)
    return false;
  if (postTraining)
    return carriesRanges(block);
  return activations.isSigned || !allowlist.empty() ||
         !block.getOps<tfl::DequantizeOp>().empty() || carriesRanges(block);
}

PassSpec prepareQuantize() {
  return {
      "tfl-prepare-quantize",
      "Choose a scale and a zero point for each tensor",
      {{"post-training-quantize", false, "The ranges come from calibration"},
       {"quantize-signed", false, "Use int8, not uint8"},
       {"activation-number-of-bits", int64_t(8), "8 or 16"},
       {"disable-per-channel", false, "Give each layer's weights one scale"},
       {"legacy-float-scale", false, "Round scales to float32"},
       {"quantize-allowlist", Strings(),
        "Functions whose float inputs get the input ranges"},
       {"input-ranges", Strings(),
        "min|max for each input; 0|255 in an allowlisted function"},
       {"disable-set-input-nodes-quantization-params", false,
        "Ignore the input ranges"},
       {"qdq-conversion-mode", std::string(),
        "Static or Strict: choose no scale that the model does not have"}},
      phasesFor};
}

} // namespace irscope
