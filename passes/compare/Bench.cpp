#include "passes/compare/Bench.h"

#include "model/tensor/Convert.h"
#include "passes/compare/Rounding.h"

using namespace mlir;

namespace irscope::comparison {
namespace {

/// A class number says too little about how near it came to changing.
Value scoresBehind(Value output) {
  Operation *op = output.getDefiningOp();
  return op && llvm::is_contained(
                   {"tfl.arg_max", "tfl.arg_min", "tf.ArgMax", "tf.ArgMin"},
                   op->getName().getStringRef())
             ? op->getOperand(0)
             : output;
}

bool holdsReals(const Tensor &tensor) {
  return isFloat(tensor.dtype()) || isInteger(tensor.dtype()) ||
         tensor.dtype() == DType::Bool;
}

Tensor storedLike(const Tensor &model, const Tensor &numbers) {
  Tensor shaped = numbers.reshaped(model.shape());
  return model.quantization()
             ? quantizeInFloat(shaped, model.dtype(), *model.quantization())
             : cast(shaped, model.dtype());
}

bool isNotable(const LocalError &local, const Quantization *grid) {
  // Integer kernels may round twice, and so end up a step away.
  constexpr double kMostSteps = 1.5;
  ErrorSum sum;
  sum.add(local.expected, local.actual);
  ErrorSum::Channel all = sum.whole();
  if (grid)
    return all.noise >
           double(all.count) * std::pow(kMostSteps * grid->scales[0], 2);
  if (all.noise == 0 || all.noise > all.signal * kFloatNoise)
    return all.noise > 0;
  ErrorSum byChannel(ChannelAxis::of(local.expected));
  byChannel.add(local.expected, local.actual);
  return byChannel.relativeNoise() > 100 * kFloatNoise;
}

} // namespace

Tensor LocalError::operator()(const Tensor &tensor) const {
  if (tensor.size() != actual.size())
    return tensor;
  Tensor given = realValues(tensor);
  Tensor sum = Tensor::allocate(DType::F32, tensor.shape());
  for (auto [to, value, was, is] :
       llvm::zip(sum.mutableValues<float>(), given.values<float>(),
                 expected.values<float>(), actual.values<float>()))
    to = was == is ? value : value == was ? is : value + (is - was);
  return storedLike(tensor, sum);
}

Bench::Bench(const Interpreter &interpreter, ArrayRef<Value> outputs)
    : m_interpreter(interpreter) {
  std::ranges::transform(outputs, std::back_inserter(m_outputs), scoresBehind);
}

Bench::Start Bench::start(ArrayRef<Tensor> inputs) const {
  Start start;
  start.trace = orThrow(
      m_interpreter.trace(inputs, [&](Value value, const Tensor &tensor) {
        if (llvm::is_contained(m_outputs, value))
          start.outputs[value] = numbersOf(tensor);
      }));
  return start;
}

void Bench::count(const Start &start) {
  for (auto [index, output] : llvm::enumerate(m_outputs)) {
    Tensor numbers = start.outputs.lookup(output);
    if (index == m_baseline.size())
      m_baseline.emplace_back(numbers ? ChannelAxis::of(numbers)
                                      : ChannelAxis());
    if (numbers)
      m_baseline[index].add(numbers, numbers);
  }
}

void Bench::tryFault(const Start &start, const Interpreter::Changes &fault,
                     Effect &effect) const {
  Tensors outputs;
  // A fault may lead to an index that is out of range, say.
  bool fails = llvm::errorToBool(m_interpreter.rerun(
      start.trace, fault, [&](Value value, const Tensor &tensor) {
        if (start.outputs.contains(value))
          outputs[value] = numbersOf(tensor);
      }));
  for (auto [index, output] : llvm::enumerate(m_outputs)) {
    if (index == effect.size())
      effect.emplace_back(m_baseline[index].axis());
    Tensor before = start.outputs.lookup(output),
           after =
               fails ? Tensor::zeros(DType::F32, {0}) : outputs.lookup(output);
    if (before && after)
      effect[index].add(before, after);
  }
}

double Bench::noiseOf(const Effect &effect) const {
  double sum = 0;
  for (auto [baseline, error] : llvm::zip(m_baseline, effect))
    sum += baseline.relativeNoise(error);
  return sum / double(m_outputs.size());
}

LocalErrors Bench::localErrors(const Start &start, const Tensors &actual,
                               Interpreter::Changes changes,
                               bool allowsRounding) const {
  LocalErrors errors;
  for (const auto &entry : actual)
    changes[entry.first] = [&](const Tensor &computed) {
      const auto &[value, given] = entry;
      if (given.size() != computed.size() || !holdsReals(given) ||
          !holdsReals(computed))
        return computed;
      LocalError local{realValues(computed), realValues(given)};
      const Quantization *grid =
          allowsRounding ? given.quantization() : nullptr;
      if (grid)
        local.expected = roundedTo(local.expected, *grid);
      if (isNotable(local, grid))
        errors[value] = local;
      return given.dtype() == computed.dtype() && !given.quantization() &&
                     !computed.quantization()
                 ? given.reshaped(computed.shape())
                 : storedLike(computed, local.actual);
    };
  // What was found before a failure still holds.
  llvm::consumeError(m_interpreter.rerun(start.trace, changes, {}));
  return errors;
}

} // namespace irscope::comparison
