#include "passes/scales/WorkedOutput.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Quantization.h"
#include "model/kernels/Element.h"
#include "model/wire/Baseline.h"
#include "model/wire/Describe.h"
#include "model/wire/Terms.h"
#include "passes/inspect/Guarded.h"
#include "passes/quant/Casts.h"
#include "passes/scales/Account.h"
#include "passes/scales/Arithmetic.h"
#include "passes/scales/Products.h"

namespace irscope::scales {
namespace {

using namespace inspection;

bool computesInIntegers(mlir::Value result) {
  mlir::Operation *op = result.getDefiningOp();
  return canWorkOut(op) && quantizationOf(result) &&
         quantizationOf(op->getOperand(0));
}

/// Whether its integers are no longer those that the op behind it wrote.
bool isRequantized(mlir::Value value) {
  mlir::quant::QuantizedType written = scaleOf(originOf(value));
  return written && scaleRead(value) && scaleRead(value) != written;
}

/// The result of the op behind a tensor, at the step asked for or else the
/// last, if it computes in integers there.
std::optional<Site> integerResult(Timeline &timeline, const Site &site) {
  if (isRequantized(site.value))
    return std::nullopt;
  std::optional<Site> found = site;
  if (!computesInIntegers(originOf(site.value)))
    found = counterpart(timeline, anchored(site),
                        wire::passInRunOf(site.step, timeline.lastPass()));
  if (!found || !computesInIntegers(originOf(found->value)))
    return std::nullopt;
  return found->at(originOf(found->value));
}

std::string whyNot(mlir::Value value) {
  mlir::Operation *op = originOf(value).getDefiningOp();
  if (!canWorkOut(op))
    return "Only the result of a quantized convolution, depthwise "
           "convolution, dense layer, Add or Sub can be worked out.";
  if (isRequantized(value))
    return "A Quantize has given these values another scale. Choose " +
           mentionTensor(value) + ", which they come from.";
  if (scaleOf(op->getOperand(1)))
    return "This op reads and writes floats. Only its weights are stored as "
           "integers.";
  return "This op computes in float, here and at the last step. The int8 "
         "pipeline makes it compute in integers.";
}

/// A clamped result would hide what the arithmetic did.
Shape tellingElement(const Tensor &result) {
  Shape middle = result.shape();
  for (int64_t &size : middle)
    size /= 2;
  if (!middle.empty())
    middle.back() = 0;
  kernels::Affine grid(result);
  int64_t start = placeOf(result.shape(), middle);
  for (int64_t i = 0; i < result.size(); ++i) {
    int64_t place = (start + i) % result.size();
    if (int64_t stored = storedAt(result, place);
        stored != grid.low && stored != grid.high && stored != grid.zeroPoint)
      return wire::coordinatesOf(result.shape(), place);
  }
  return middle;
}

Shape chosenElement(const Tensor &result,
                    const wire::GetWorkedOutputT &request) {
  const Shape &shape = result.shape();
  Shape element = request.element;
  if (element.empty() || (request.nearest && element.size() != shape.size()))
    return tellingElement(result);
  for (auto [at, size] : llvm::zip(element, shape))
    at = std::clamp<int64_t>(at, 0, size - 1);
  if (element.size() != shape.size() ||
      (element != request.element && !request.nearest))
    throw Error("a " + wire::shapeText(shape) + " result has no element " +
                wire::coordinatesText(request.element));
  return element;
}

/// An earlier form of the op may lack the bias or the activation.
bool computesTheSame(mlir::Operation *op, mlir::Operation *twin) {
  constexpr llvm::StringLiteral kActivation = "fused_activation_function";
  return twin && twin->getName() == op->getName() &&
         twin->getAttr(kActivation) == op->getAttr(kActivation);
}

void findTwin(Inspector &inspector, const Site &site,
              wire::WorkedOutputT &output) try {
  std::optional<Site> twin = floatTwin(inspector.timeline(), site);
  if (!twin || !computesTheSame(site.value.getDefiningOp(),
                                originOf(twin->value).getDefiningOp()))
    return;
  Tensor floats = inspector.valuesOf(*twin)->tensorAt(output.sample);
  if (floats.shape() != output.shape || floats.dtype() != DType::F32)
    return;
  output.hasTwin = true;
  output.twin = floats.values<float>()[placeOf(output.shape, output.element)];
  output.twinStep = twin->step;
} catch (const Error &) {
  // The data need not fit the float model; the exact value stands in.
  output.hasTwin = false;
}

void compareWithFloat(const Tensor &result, wire::WorkedOutputT &output) {
  double scale = kernels::Affine(result).scale;
  Stage stage(output.stages, "Against float");
  stage << "The exact value is this op in real arithmetic on its dequantized "
           "operands, so it shows what this op's own rounding and clamping "
           "lose. ";
  if (output.hasTwin)
    stage << "The float value is the float model's, at "
          << stepLink(output.twinStep)
          << ", so it also shows what the weights and earlier ops lose. ";
  else
    stage << "No step holds this op in float. ";
  stage << "Errors are in steps of the result's scale.";
  auto compare = [&](const char *name, const char *error, double reference) {
    stage.equation(name, "", reference);
    stage.equation(error,
                   "(" + figure(output.real) + " − " + factor(reference) +
                       ") / " + figure(scale),
                   (output.real - reference) / scale, 3);
  };
  compare("exact value", "own error", output.exact);
  if (output.hasTwin)
    compare("float value", "whole error", output.twin);
}

/// Throws a sentence. Sets the sample, and how many there are.
std::vector<Tensor> operandsOf(Inspector &inspector, const Site &site,
                               bool nearest, wire::WorkedOutputT &output) {
  if (inspector.timeline().source().data.empty() && !isWeight(site.value))
    throw Error("The arithmetic needs an input. Choose data, or pass --data "
                "with an .npz file, a folder of images or 'random'.");
  std::vector<Tensor> operands;
  for (mlir::Value operand : site.value.getDefiningOp()->getOperands()) {
    if (isAbsent(operand)) {
      operands.emplace_back();
      continue;
    }
    ValuesPtr values = inspector.valuesOf(site.at(operand));
    if (!values->isWeight()) {
      output.samples = values->samples();
      if (nearest && output.sample >= output.samples)
        output.sample = 0;
    }
    operands.push_back(values->tensorAt(output.sample));
  }
  return operands;
}

wire::WorkedOutputT nothing(std::string why) {
  wire::WorkedOutputT output;
  output.missing = std::move(why);
  return output;
}

wire::WorkedOutputT answer(Inspector &inspector,
                           const wire::GetWorkedOutputT &request) {
  Site asked = siteOf(inspector.timeline(), request.step, request.port);
  std::optional<Site> site = integerResult(inspector.timeline(), asked);
  if (!site)
    return nothing(whyNot(asked.value));
  mlir::Operation *op = site->value.getDefiningOp();
  wire::WorkedOutputT output;
  output.step = site->step;
  output.sample = request.sample;
  std::vector<Tensor> operands;
  try {
    operands = operandsOf(inspector, *site, request.nearest, output);
  } catch (const Error &error) {
    output.missing = error.what();
    return output;
  }
  llvm::Expected<std::vector<Tensor>> results = evaluate(op, operands);
  if (!results)
    return nothing("It cannot be computed: " +
                   llvm::toString(results.takeError()));
  const Tensor &result = results->front();
  if (result.size() == 0)
    return nothing("The result has no elements.");

  output.shape = result.shape();
  output.element = chosenElement(result, request);
  workOut(op, operands, output);
  int64_t stored = storedAt(result, placeOf(output.shape, output.element));
  if (stored != output.stored)
    return nothing("The interpreter stores " + figure(double(stored)) +
                   " here, by arithmetic that cannot be shown.");
  findTwin(inspector, *site, output);
  compareWithFloat(result, output);
  return output;
}

} // namespace

llvm::Expected<wire::WorkedOutputT>
workedOutput(Inspector &inspector, const wire::GetWorkedOutputT &request) {
  return guarded([&] { return answer(inspector, request); });
}

} // namespace irscope::scales
