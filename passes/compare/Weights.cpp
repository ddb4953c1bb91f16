#include "passes/compare/Weights.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Quantization.h"
#include "model/tensor/Convert.h"
#include "model/tensor/Strided.h"
#include "passes/compare/Rounding.h"
#include "passes/fusion/Layer.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/SetOperations.h"

using namespace mlir;

namespace irscope::comparison {
namespace {

using Constant = RoundedWeights::Constant;

/// Behind an operand: the quantized or float16 form of a constant, or null.
Value roundedForm(Value operand) {
  Value origin = uncast(operand);
  if (!constantAttr(origin) || isVariableTensor(origin.getDefiningOp()))
    return {};
  if (quantizationOf(origin) ||
      (origin != operand && getElementTypeOrSelf(origin).isF16()))
    return origin;
  for (; operand != origin; operand = operand.getDefiningOp()->getOperand(0))
    if (quantizationOf(operand))
      return operand;
  return {};
}

Tensor numbersBehind(Value operand) {
  std::optional<Tensor> data = constantData(uncast(operand));
  return data && (isFloat(data->dtype()) || data->quantization())
             ? realValues(*data)
             : Tensor();
}

/// A constant as an op reads it, after any casts or fake quantization.
Tensor constantRead(Value operand) {
  if (operand == uncast(operand) || !constantAttr(uncast(operand)))
    return constantData(operand).value_or(Tensor());
  Operation *cast = operand.getDefiningOp();
  auto operands = llvm::map_to_vector(cast->getOperands(), constantRead);
  if (!llvm::all_of(operands, [](const Tensor &data) { return bool(data); }))
    return {};
  auto results = llvm::expectedToOptional(evaluate(cast, operands));
  return results ? results->front() : operands.front();
}

/// For each op of the later state, its partner.
DenseMap<Operation *, Operation *> partnersOf(const Pairing &pairing) {
  DenseMap<Operation *, Operation *> partners;
  for (const TensorPair &pair : pairing.tensors)
    if (Operation *op = uncast(pair.earlier).getDefiningOp())
      partners[pair.later.getDefiningOp()] = op;
  return partners;
}

/// The constant of this shape that `partner` reads, at this place if it can.
Value counterpart(Operation *partner, unsigned operand, const Shape &shape) {
  unsigned count = partner ? partner->getNumOperands() : 0;
  for (unsigned i = 0; i < count; ++i) {
    Value read = partner->getOperand((operand + i) % count);
    if (Tensor data = numbersBehind(read); data && data.shape() == shape)
      return read;
  }
  return {};
}

enum class Likeness { Other, Near, Nearest };

/// Near allows for a rounding that makes up for earlier errors.
Likeness likenessOf(const Tensor &original, Value rounded) {
  constexpr double kMostSteps = 16, kMostMeanSquare = 4;
  Tensor stored = *constantData(rounded);
  const Quantization *grid = stored.quantization();
  Tensor made = grid ? quantize(original, stored.dtype(), *grid)
                     : cast(original, stored.dtype());
  if (std::ranges::equal(made.bytes(), stored.bytes()))
    return Likeness::Nearest;
  Tensor wanted = cast(made, DType::F32), found = cast(stored, DType::F32);
  if (!grid) {
    ErrorSum error;
    error.add(wanted, found);
    return error.sqnrDb() > 50 ? Likeness::Nearest : Likeness::Other;
  }
  double largest = 0, squares = 0;
  for (auto [a, b] : llvm::zip(wanted.values<float>(), found.values<float>())) {
    largest = std::max<double>(largest, std::abs(a - b));
    squares += double(a - b) * (a - b);
  }
  if (largest <= 1 && squares * 20 <= double(stored.size()) + 20)
    return Likeness::Nearest;
  return largest <= kMostSteps &&
                 squares <= kMostMeanSquare * double(stored.size())
             ? Likeness::Near
             : Likeness::Other;
}

/// Whether neither rounding, saturating nor correcting `original` explains it.
bool isAnotherBias(const Tensor &original, const Constant &bias) {
  constexpr double kCorrectedDb = 10, kMostSteps = 2;
  std::optional<Quantization> grid = quantizationOf(bias.value);
  if (!grid || likenessOf(original, bias.value) != Likeness::Other)
    return false;
  ErrorSum error;
  error.add(roundedTo(original, *grid), bias.rounded());
  return error.sqnrDb() < kCorrectedDb &&
         error.whole().noise >
             double(original.size()) *
                 std::pow(kMostSteps * *llvm::max_element(grid->scales), 2);
}

/// A bias goes with its weights, since it may be corrected or saturated.
Likeness findOriginals(RoundedWeights &weights, Operation *partner) {
  std::optional<Layer> layer = Layer::of(weights.reader);
  Likeness least = Likeness::Nearest;
  for (Constant &constant : weights.constants) {
    const Tensor &own = constant.numbers = numbersBehind(constant.value);
    if (own)
      constant.partner = counterpart(partner, constant.operand, own.shape());
    if (Tensor read =
            constant.partner ? constantRead(constant.partner) : Tensor())
      constant.original = realValues(read);
    if (constant.value != uncast(constant.value)) {
      if (!constant.original || constant.partner == uncast(constant.partner))
        constant.original = own;
      continue;
    }
    bool isBias = layer && constant.operand == layer->bias->getOperandNumber();
    if (constant.original && isBias &&
        isAnotherBias(constant.original, constant))
      constant.original = {};
    else if (constant.original && !isBias)
      least = std::min(least, likenessOf(constant.original, constant.value));
    else if (!isBias)
      least = Likeness::Other;
  }
  return least;
}

/// Scaling a channel keeps its signs, and another training does not.
std::optional<bool> haveLikeSigns(const Tensor &first, const Tensor &second) {
  constexpr int64_t kLeastEvidence = 12;
  int64_t alike = 0, compared = 0;
  for (auto [a, b] : llvm::zip(first.values<float>(), second.values<float>())) {
    compared += a * b != 0;
    alike += a * b > 0;
  }
  if (compared < kLeastEvidence)
    return std::nullopt;
  return alike * 5 >= compared * 4;
}

} // namespace

bool isRounded(ModuleOp module) {
  auto visit = [](Operation *op) {
    bool rounds = isQuantizingCast(op) || isFakeQuant(op) ||
                  llvm::any_of(op->getOperands(), [](Value value) {
                    return quantizationOf(value).has_value();
                  });
    return rounds ? WalkResult::interrupt() : WalkResult::advance();
  };
  return module.walk(visit).wasInterrupted();
}

bool computesInIntegers(ModuleOp module) {
  auto visit = [](Operation *op) {
    bool does =
        !isConstantOp(op) && llvm::any_of(op->getResults(), [](Value result) {
          return result == uncast(result) && quantizationOf(result);
        });
    return does ? WalkResult::interrupt() : WalkResult::advance();
  };
  return module.walk(visit).wasInterrupted();
}

Tensor Constant::rounded() const {
  return value == uncast(value) ? numbers
                                : roundedTo(numbers, *quantizationOf(value));
}

std::vector<RoundedWeights> roundedWeights(const Duet &duet,
                                           const Pairing &pairing) {
  std::vector<RoundedWeights> all;
  DenseSet<Value> taken;
  duet.later().state->module().walk([&](Operation *op) {
    if (op->getNumResults() == 0 ||
        uncast(op->getResult(0)) != op->getResult(0))
      return;
    RoundedWeights weights{op};
    for (OpOperand &operand : op->getOpOperands())
      if (Value value = roundedForm(operand.get());
          value && taken.insert(value).second)
        weights.constants.push_back({value, operand.getOperandNumber()});
    if (!weights.constants.empty())
      all.push_back(std::move(weights));
  });

  DenseMap<Operation *, Operation *> partners = partnersOf(pairing);
  std::vector<Likeness> likenesses;
  bool someDiffer = false;
  for (RoundedWeights &weights : all) {
    likenesses.push_back(
        findOriginals(weights, partners.lookup(weights.reader)));
    someDiffer |=
        likenesses.back() == Likeness::Other && weights.constants[0].original;
  }
  // What is only near may make up for a change to another layer.
  for (auto [weights, likeness] : llvm::zip(all, likenesses))
    for (Constant &constant : weights.constants)
      if (!constant.original ||
          likeness < (someDiffer ? Likeness::Nearest : Likeness::Near))
        constant.original = constant.numbers = {};
  return all;
}

bool checkKinship(const Duet &duet, const Pairing &pairing) {
  int related = 0, strange = 0;
  for (auto [op, partner] : partnersOf(pairing)) {
    std::optional<Layer> is = Layer::of(op), was = Layer::of(partner);
    if (!is || !was)
      continue;
    Tensor later = numbersBehind(is->weights->get()),
           earlier = numbersBehind(was->weights->get());
    if (later && earlier && later.shape() == earlier.shape())
      if (std::optional<bool> areAlike = haveLikeSigns(earlier, later))
        ++(*areAlike ? related : strange);
  }
  if (strange > related)
    duet.refuse("the weights of " + Twine(strange) + " of their " +
                Twine(strange + related) +
                " paired layers are unrelated, as after another training");
  return related > 0;
}

bool haveCommonConstant(const Duet &duet) {
  constexpr int64_t kLeastSize = 8;
  auto marksOf = [](const Side &side) {
    std::vector<Value> constants;
    side.state->module().walk([&](Operation *op) {
      if (isConstantOp(op))
        constants.push_back(op->getResult(0));
    });
    DenseSet<uint64_t> marks;
    for (Value constant : constants)
      if (Tensor data = numbersBehind(constant); data.size() >= kLeastSize) {
        uint64_t mark = 0;
        for (uint32_t bits : data.values<uint32_t>())
          mark += bits;
        marks.insert(mark);
      }
    marks.erase(0);
    return marks;
  };
  return llvm::set_intersects(marksOf(duet.earlier()), marksOf(duet.later()));
}

bool haveTurnedWeights(const Duet &duet) {
  // Fewer signs would often agree by chance.
  constexpr int64_t kLeastSize = 48;
  std::multimap<Shape, Tensor> turned;
  duet.earlier().state->module().walk([&](Operation *op) {
    Tensor data = isConstantOp(op) ? numbersBehind(op->getResult(0)) : Tensor();
    if (!data || data.size() < kLeastSize || data.shape().size() < 2)
      return;
    Shape axes = {int64_t(data.shape().size()) - 1};
    llvm::append_range(axes, llvm::seq(axes[0]));
    data = transpose(data, axes);
    turned.emplace(data.shape(), data);
  });
  auto visit = [&](Operation *op) {
    std::optional<Layer> layer = Layer::of(op);
    if (Tensor weights =
            layer ? numbersBehind(layer->weights->get()) : Tensor())
      for (const auto &[shape, data] :
           llvm::make_range(turned.equal_range(weights.shape())))
        if (haveLikeSigns(data, weights).value_or(false))
          return WalkResult::interrupt();
    return WalkResult::advance();
  };
  return duet.later().state->module().walk(visit).wasInterrupted();
}

ChannelAxis channelAxisOf(const RoundedWeights &weights,
                          const Constant &constant) {
  if (auto grid = quantizationOf(constant.value); grid && grid->axis >= 0)
    return {grid->axis};
  std::optional<Layer> layer = Layer::of(weights.reader);
  if (layer && constant.operand == layer->weights->getOperandNumber())
    return {layer->channelAxis};
  return {ChannelAxis::of(constant.original).axis};
}

} // namespace irscope::comparison
