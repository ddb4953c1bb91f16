#include "passes/catalog/Presets.h"

#include "llvm/ADT/STLExtras.h"

using llvm::StringRef;

namespace irscope {
namespace {

PresetOption granularity(std::string perTensor, std::string perChannel = "") {
  return {"per-tensor",
          "Weight scales",
          "A scale for each channel keeps more of the weights; some hardware "
          "takes only one for each tensor",
          {{"false", "Per channel", std::move(perChannel)},
           {"true", "Per tensor", std::move(perTensor)}}};
}

PresetOption io(llvm::ArrayRef<StringRef> integers) {
  PresetOption option{kIoOption,
                      "Inputs and outputs",
                      "With integers, the caller quantizes the inputs and "
                      "dequantizes the outputs",
                      {{"float", "float32", ""}}};
  for (StringRef type : integers)
    option.values.push_back(
        {type, type,
         ("tfl-modify-io-nodes{test-io-types=" + type + "," + type + "}")
             .str()});
  return option;
}

PresetOption calibration(const std::string &more = "") {
  return {
      "calibration",
      "Calibration",
      "A narrower range clips rare values, and gives the others finer steps",
      {{"min-max", "Min/max", ""},
       {"percentile", "Percentile",
        "narrow-ranges{method=percentile" + more + "}"},
       {"least-error", "Least error",
        "narrow-ranges{method=least-error" + more + "}"}}};
}

PresetOption weightOnly() {
  return {"weight-only",
          "Arithmetic",
          "Integer kernels quantize each activation as they run; otherwise the "
          "weights are only stored as integers",
          {{"false", "Integer", ""},
           {"true", "Float", "enable-weight-only-quantization=true"}}};
}

/// From a TensorFlow model of any form to functions with constant weights.
constexpr char kFreeze[] =
    "tf-executor-graph-pruning,tf-functionalize-control-flow,"
    "tf-executor-to-functional-conversion,"
    "tf-saved-model-optimize-global-tensors,"
    "tf-saved-model-freeze-global-tensors,tf-shape-inference,";
/// From those to one function, with plain tensors and channels last.
constexpr char kFlatten[] =
    "tf-inline-calls,tfl-legalize-tf-while,tf-shape-inference,"
    "tfl-lower-static-tensor-list,cse,tf-layout-optimization,";

std::string chooseScales(const std::string &storage) {
  return "tfl-prepare-quantize{post-training-quantize=true " + storage + "},";
}

std::string applyScales(const std::string &options = "") {
  return "tfl-quantize{check-hybrid-kernels=true " + options +
         "},tfl-post-quantize{emit-quant-adaptor-ops=true},"
         "tfl-optimize-op-order,tfl-optimize,";
}

/// The converter's post-training quantization of weights and activations.
std::string calibrated(const std::string &storage) {
  return "float,calibrate,<calibration>," + chooseScales(storage) +
         applyScales() + "<io>,tfl-post-quantize-remove-qdq";
}

/// Its quantization of weights alone. As there, a model that was trained with
/// fake quantization keeps its scales, and computes in integers where it has
/// them.
std::string weightsAlone(const std::string &prepare,
                         const std::string &quantize) {
  return "float,forget-range," + chooseScales("quantize-signed=true") +
         "tfl-prepare-quantize-dynamic-range{" + prepare + "}," +
         applyScales("enable-dynamic-range-quantization=true " + quantize) +
         "tfl-optimize-batch-matmul,tfl-post-quantize-remove-qdq,"
         "tfl-split-merged-operands";
}

} // namespace

llvm::ArrayRef<Preset> presets() {
  static const Preset table[] = {
      {"float",
       "Lower to TFLite ops, fold constants and fuse",
       std::string(kFreeze) +
           "tfl-prepare-composite-funcs-tf{keep-results=true}," + kFlatten +
           "tfl-prepare-tf{unfold_batchmatmul=false},tf-shape-inference,"
           "tfl-legalize-tf,"
           "tfl-push-transpose-through-ewise,tfl-optimize-broadcast-like,"
           "tfl-optimize,tfl-optimize-batch-matmul,"
           "tfl-push-transpose-through-ewise,tfl-optimize-broadcast-like,"
           "tfl-optimize,tfl-optimize-batch-matmul,tfl-canonicalize,"
           "symbol-dce,cse,tfl-split-merged-operands",
       {},
       /*quantizes=*/false},
      {"int8",
       "Fuse, then calibrate on data and quantize to 8 bits",
       calibrated("quantize-signed=true <per-tensor>"),
       {granularity("disable-per-channel=true"), io({"int8", "uint8"}),
        calibration()}},
      {"int16x8",
       "Like int8, with 16-bit activations for accuracy",
       calibrated(
           "quantize-signed=true activation-number-of-bits=16 <per-tensor>"),
       {granularity("disable-per-channel=true"), io({"int16"}),
        calibration(" bits=16")}},
      {"uint8",
       "Like int8, with unsigned tensors for older runtimes",
       calibrated("quantize-signed=false"),
       {io({"uint8"}), calibration()}},
      {"dynamic",
       "Fuse, then store weights in 8 bits; needs no data",
       weightsAlone("<per-tensor>", "<weight-only>"),
       {granularity("enable-dynamic-range-per-channel-quantization=false"),
        weightOnly()}},
      {"fp16", "Fuse, then store weights as float16; needs no data",
       weightsAlone(
           "enable-float16-quantization=true keep-extreme-constants=true",
           "enable-float16-quantization=true")},
      {"int8-tuned",
       "int8 with irscope's own repairs for accuracy",
       "float,tune-baseline{<per-tensor>},tune-graph,"
       "tune-channels{<per-tensor>},calibrate,tune-ranges," +
           chooseScales("quantize-signed=true <per-tensor>") + "tune-weights," +
           applyScales() + "tune-report,<io>,tfl-post-quantize-remove-qdq",
       {granularity("disable-per-channel=true"), io({"int8", "uint8"})}},
      {"tf-int8",
       "TensorFlow's own quantizer: layers become functions of integers",
       std::string(kFreeze) + kFlatten +
           "quant-convert-fake-quant-to-qdq,quant-prepare-lifting,tf-shape-"
           "inference,symbol-dce,"
           "quant-lift-quantizable-spots-as-functions{require-layers=true},"
           "quant-add-dump-tensor-op{debugger_type=whole_model},calibrate,<"
           "calibration>,"
           "quant-prepare-quantize{post-training-quantize=true "
           "enable-per-channel-quantization=<per-tensor>},"
           "quant-quantize{target-opset=XLA},quant-quantize-composite-"
           "functions{choose-scales=false},"
           "quant-remove-dump-tensor-op",
       {granularity("false", "true"), calibration()}}};
  return table;
}

const Preset *findPreset(StringRef name) {
  const Preset *found = llvm::find_if(
      presets(), [&](const Preset &each) { return each.name == name; });
  return found == presets().end() ? nullptr : found;
}

} // namespace irscope
