#include "passes/scales/Arithmetic.h"

#include "model/dialect/tfl/TflOps.h"
#include "model/interp/LayerOps.h"
#include "model/kernels/Rescaling.h"
#include "model/wire/Terms.h"
#include "passes/fusion/Layer.h"
#include "passes/scales/Account.h"
#include "passes/scales/Products.h"

#include "llvm/Support/FormatVariadic.h"

namespace irscope::scales {
namespace {

using kernels::Affine;
using kernels::Multiplier;

/// Enough to work a 31-bit fraction out again.
constexpr int kMultiplierDigits = 10;

std::string power(int exponent) { return "2^" + figure(exponent); }

/// Takes `value` to the result's scale, as Multiplier does.
int32_t rescale(Stages &stages, const std::string &purpose,
                const std::string &formula, double real, int64_t value,
                bool isWide) {
  Multiplier multiplier = Multiplier::of(real);
  Stage stage(stages, "Rescale");
  stage << purpose + " Without floats, the multiplier is a 31-bit fraction "
                     "times a power of two.";
  stage.equation("multiplier", formula, real, kMultiplierDigits);
  stage.equation("shift", "", multiplier.exponent);
  stage.equation("fraction",
                 "round(multiplier × " + power(31 - multiplier.exponent) + ")",
                 multiplier.fraction);
  if (isWide) {
    stage << " A 64-bit sum leaves room for only 15 of those bits, and is "
             "rounded once, halves upwards.";
    int32_t narrow = Multiplier{multiplier.fraction, 15}.timesWide(1);
    stage.equation("short fraction",
                   "round(" + figure(multiplier.fraction) + " / 2^16)", narrow);
    stage.equation("rescaled",
                   "round(" + figure(double(value)) + " × " + figure(narrow) +
                       " / " + power(std::max(15 - multiplier.exponent, 0)) +
                       ")",
                   multiplier.timesWide(value));
    return multiplier.timesWide(value);
  }
  int left = multiplier.leftShift(), right = multiplier.rightShift();
  std::string product = "round(" + figure(double(value)) +
                        (left ? " × " + power(left) : "") + " × " +
                        figure(multiplier.fraction) + " / 2^31)";
  int32_t result = multiplier(int32_t(value));
  if (right) {
    stage << " Both divisions round: halves go up in the first, and away from "
             "zero in the second.";
    int32_t high = Multiplier{multiplier.fraction, 0}(int32_t(value));
    stage.equation("high half", product, high);
    product = "round(" + figure(high) + " / " + power(right) + ")";
  } else {
    stage << " Halves round upwards.";
  }
  stage.equation("rescaled", product, result);
  return result;
}

void store(const interp::Call &call, int32_t steps, double exact,
           wire::WorkedOutputT &output) {
  kernels::Clamp activation = call.activation();
  Affine to(call.result(), activation);
  int64_t unclamped = int64_t(steps) + to.zeroPoint;
  output.stored = to.stored(steps);
  output.real = double(to.scale) * double(output.stored - to.zeroPoint);
  output.exact = activation(exact);

  Stage stage(output.stages, "Store");
  stage << "The result's zero point is added, and the sum is clamped to ";
  stage << (activation == kernels::Clamp()
                ? "what its type holds."
                : "what its type and the fused " +
                      call.text("fused_activation_function") +
                      " allow: the activation is only this clamp.");
  Affine type(call.result());
  auto limit = [&](const std::string &pick, int32_t ofType, float real) {
    if (std::isinf(real))
      return std::string();
    return pick + "(" + figure(ofType) + ", " + figure(to.zeroPoint) +
           (real == 0
                ? ")"
                : " + round(" + figure(real) + " / " + figure(to.scale) + "))");
  };
  if (unclamped != output.stored)
    stage << " Here it takes effect.";
  stage.equation("unclamped", figure(steps) + " + " + factor(to.zeroPoint),
                 double(unclamped));
  stage.equation("lowest", limit("max", type.low, activation.low), to.low);
  stage.equation("highest", limit("min", type.high, activation.high), to.high);
  stage.equation("stored", "", double(output.stored));
  stage.equation("real value",
                 figure(to.scale) + " × (" + figure(double(output.stored)) +
                     " − " + factor(to.zeroPoint) + ")",
                 output.real);
}

int64_t sumProducts(const interp::Call &call, wire::WorkedOutputT &output) {
  Products products = productsOf(call, output.shape, output.element);
  output.terms = std::move(products.terms);
  output.inputShape = call[0].shape();
  output.inputZeroPoint = Affine(call[0]).zeroPoint;
  output.weightZeroPoint = int32_t(call[1].quantization()->zeroPoints[0]);
  int64_t sum = 0;
  for (const wire::Term &term : output.terms)
    sum += wire::productOf(output, term);

  Stage stage(output.stages, "Multiply and add");
  stage << products.description + " Each stored input x" +
               (output.inputZeroPoint ? ", less its zero point " +
                                            figure(output.inputZeroPoint) + ","
                                      : "") +
               " is multiplied by its stored weight w" +
               (output.weightZeroPoint
                    ? ", less " + figure(output.weightZeroPoint) + "."
                    : ".");
  return sum;
}

void workOutLayer(const interp::Call &call, int channelAxis,
                  wire::WorkedOutputT &output) {
  kernels::Layer layer =
      interp::layerOf(call, call[0], call[1], call.optional(2));
  if (layer.result.dtype == DType::I32)
    throw Error("This op stores its 32-bit sums without rescaling them.");
  int64_t channel = output.element.back();
  int64_t sum = sumProducts(call, output);
  int64_t bias = layer.bias ? storedAt(layer.bias, channel) : 0;
  bool isWide = !kernels::sumsIn32Bits(layer);
  auto whole = int64_t(uint64_t(sum) + bias);
  int64_t accumulator = isWide ? whole : int32_t(whole);

  Stage stage(output.stages, "Accumulate");
  stage << std::string("The products are summed in ") + (isWide ? "64" : "32") +
               " bits." +
               (layer.bias ? " The bias is stored on their scale, so it is "
                             "added as it is."
                           : " There is no bias.");
  if (accumulator != whole)
    stage << " The total, " + figure(double(whole)) +
                 ", does not fit and wraps around.";
  stage.equation("sum", "", double(sum));
  if (layer.bias)
    stage.equation("bias", "", double(bias));
  stage.equation("accumulator",
                 layer.bias ? figure(double(sum)) + " + " + factor(double(bias))
                            : "",
                 double(accumulator));

  double input = Affine(layer.input).scale;
  double weight = kernels::channelScales(layer.weights, channelAxis)[channel];
  double real = kernels::realMultipliers(
      layer, channelAxis,
      llvm::isa<tfl::FullyConnectedOp>(call.op())
          ? kernels::kDenseProduct
          : kernels::convolutionProduct(layer))[channel];
  double result = Affine(layer.result).scale;
  std::string purpose = "The accumulator counts steps of the input's scale × "
                        "the weights', and the result steps of its own.";
  if (real != input * weight / result)
    purpose += " This kernel rounds that product to float32.";
  int32_t steps = rescale(output.stages, purpose,
                          figure(input, 9) + " × " + figure(weight, 9) + " / " +
                              figure(result, 9),
                          real, accumulator, isWide);

  // The kernel never reads the bias's own scale, which a file can get wrong.
  const Quantization *grid = layer.bias ? layer.bias.quantization() : nullptr;
  double biasScale =
      grid ? grid->scales[channel % grid->scales.size()] : input * weight;
  store(call, steps, input * weight * double(sum) + biasScale * double(bias),
        output);
}

void workOutSum(const interp::Call &call, wire::WorkedOutputT &output) {
  const std::array<std::string, 2> names{"a", "b"};
  int sign = llvm::isa<tfl::SubOp>(call.op()) ? -1 : 1;
  std::array<int32_t, 2> steps{}, aligned{};
  Stage read(output.stages, "Read the operands");
  read << "Each stored integer loses its zero point.";
  for (int i : {0, 1}) {
    auto stored =
        int32_t(storedAt(call[i], placeOf(call[i].shape(), output.element)));
    int32_t zeroPoint = Affine(call[i]).zeroPoint;
    steps[i] = stored - zeroPoint;
    read.equation(names[i], figure(stored) + " − " + factor(zeroPoint),
                  steps[i]);
  }
  double exact = double(Affine(call[0]).scale) * steps[0] +
                 sign * double(Affine(call[1]).scale) * steps[1];

  Stage align(output.stages, "Bring them to one scale");
  auto combine = [&] {
    int32_t total = aligned[0] + sign * aligned[1];
    align.equation("accumulator",
                   figure(aligned[0]) + (sign < 0 ? " − " : " + ") +
                       factor(aligned[1]),
                   total);
    return total;
  };
  if (auto shifts =
          call.flag("pot_scale_int16")
              ? kernels::alignmentShifts(call[0], call[1], call.result())
              : std::nullopt) {
    align << "All three scales are powers of two, so a shift takes the finer "
             "operand to the result's scale. Halves round away from zero.";
    for (int i : {0, 1}) {
      aligned[i] = kernels::roundingShift(steps[i], (*shifts)[i]);
      align.equation(names[i] + " aligned",
                     "round(" + figure(steps[i]) + " / " + power((*shifts)[i]) +
                         ")",
                     aligned[i]);
    }
    return store(call, combine(), exact, output);
  }

  kernels::CommonScale common(call[0], call[1]);
  align << llvm::formatv("Steps of different sizes cannot be added. Both are "
                         "shifted up {0} bits, to keep their precision, and "
                         "taken to twice the larger scale by a fixed-point "
                         "multiplier, which rounds as in the next stage.",
                         common.bits)
               .str();
  align.equation("common scale", "2 × " + figure(common.scale / 2, 9),
                 common.scale, 9);
  for (int i : {0, 1}) {
    Affine operand(call[i]);
    double real = common.multiplierFrom(operand);
    Multiplier multiplier = Multiplier::of(real);
    aligned[i] = multiplier(steps[i] * (1 << common.bits));
    align.equation(names[i] + " multiplier",
                   figure(operand.scale, 9) + " / " + figure(common.scale, 9),
                   real, kMultiplierDigits);
    align.equation(names[i] + " aligned",
                   figure(steps[i]) + " × " + power(common.bits) + " × " +
                       figure(multiplier.fraction) + " / " +
                       power(31 - multiplier.exponent) + ", rounded",
                   aligned[i]);
  }
  Affine to(call.result());
  int32_t total = combine();
  store(call,
        rescale(output.stages,
                "The accumulator goes from the common scale to the result's, "
                "which undoes the shift too.",
                figure(common.scale, 9) + " / (" + power(common.bits) + " × " +
                    figure(to.scale, 9) + ")",
                common.multiplierTo(to), total, false),
        exact, output);
}

} // namespace

bool canWorkOut(mlir::Operation *op) {
  return op && wire::canWorkOut(op->getName().getStringRef());
}

void workOut(mlir::Operation *op, llvm::ArrayRef<Tensor> operands,
             wire::WorkedOutputT &output) {
  interp::Site site(op);
  auto pointers = llvm::to_vector(llvm::make_pointer_range(operands));
  interp::Call call(site, pointers);
  if (std::optional<Layer> layer = Layer::of(op))
    workOutLayer(call, layer->channelAxis, output);
  else
    workOutSum(call, output);
}

} // namespace irscope::scales
