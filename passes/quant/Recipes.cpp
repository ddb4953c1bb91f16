#include "passes/quant/Recipes.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/tfl/LayerOps.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace irscope {
namespace {

// Where an LSTM's groups of operands begin. Each goes by gate.
constexpr unsigned kInputWeights = 1, kRecurrentWeights = 5, kPeepholes = 9,
                   kBiases = 12, kProjection = 16, kProjectionBias = 17,
                   kNorms = 20;
constexpr StringLiteral kGates[] = {"input", "forget", "cell", "output"};
constexpr StringLiteral kGateSums[] = {
    "input_to_input_intermediate", "input_to_forget_intermediate",
    "input_to_cell_intermediate", "input_to_output_intermediate"};

bool has(Operation *op, unsigned operand) {
  return !isAbsent(op->getOperand(operand));
}

/// The cell gate has none.
std::optional<unsigned> peepholeOf(unsigned gate) {
  if (kGates[gate] == "cell")
    return std::nullopt;
  return kPeepholes + std::min(gate, 2u);
}

std::vector<OperandRule> lstmRecipe(Operation *op) {
  using enum OperandRule::Kind;
  std::vector<OperandRule> rules{
      {0, Input, 8, "input"},
      {kProjection, Weights, 8, "projection weights"},
      {kProjectionBias,
       Bias,
       32,
       "projection bias",
       {kProjection},
       lstm::kHidden},
      {lstm::kOutputState, OutputState, 8, "output state"},
      {lstm::kCellState, CellState, 16, "cell state"}};
  for (unsigned gate = 0; gate < std::size(kGates); ++gate) {
    std::string its = kGates[gate].str() + " gate's ";
    rules.push_back({kInputWeights + gate, Weights, 8, its + "input weights"});
    rules.push_back(
        {kRecurrentWeights + gate, Weights, 8, its + "recurrent weights"});
    if (std::optional<unsigned> peephole = peepholeOf(gate))
      rules.push_back({*peephole, Weights, 16, its + "peephole weights"});
    rules.push_back({kNorms + gate, Weights, 16, its + "norm weights"});
    OperandRule bias{
        kBiases + gate, Bias, 32, its + "bias", {0, kInputWeights + gate}};
    // Normalized sums have ten bits after the point.
    if (has(op, kNorms + gate)) {
      bias.factors = {kNorms + gate};
      bias.constantFactor = 0x1p-10;
    }
    rules.push_back(bias);
  }
  std::ranges::sort(rules, {}, &OperandRule::operand);
  return rules;
}

std::vector<OperandRule> svdfRecipe() {
  using enum OperandRule::Kind;
  return {{0, Input, 8, "input"},
          {1, Weights, 8, "feature weights"},
          {2, ShortWeights, 16, "time weights"},
          {3, Bias, 32, "bias", {2, 4}},
          {4, State, 16, "state"}};
}

} // namespace

bool isLstm(Operation *op) {
  return isa_and_nonnull<tfl::LSTMOp, tfl::UnidirectionalSequenceLSTMOp>(op);
}

bool hasRecipe(Operation *op) {
  return isLstm(op) || isa_and_nonnull<tfl::SVDFOp>(op);
}

std::vector<OperandRule> recipeOf(Operation *op) {
  if (!hasRecipe(op))
    return {};
  std::vector<OperandRule> rules = isLstm(op) ? lstmRecipe(op) : svdfRecipe();
  std::erase_if(
      rules, [op](const OperandRule &rule) { return !has(op, rule.operand); });
  return rules;
}

bool isState(OpOperand &use) {
  using enum OperandRule::Kind;
  return llvm::any_of(recipeOf(use.getOwner()), [&](const OperandRule &rule) {
    return rule.operand == use.getOperandNumber() &&
           llvm::is_contained({OutputState, State, CellState}, rule.kind);
  });
}

SmallVector<StringRef> neededIntermediates(Operation *op) {
  SmallVector<StringRef> names;
  for (auto [gate, name] : llvm::enumerate(kGateSums))
    if (has(op, kNorms + gate))
      names.push_back(name);
  if (has(op, kProjection))
    names.push_back(lstm::kHidden);
  return names;
}

SmallVector<std::pair<unsigned, unsigned>> productsIn(Operation *op,
                                                      StringRef name) {
  unsigned gate = llvm::find(kGateSums, name) - kGateSums;
  if (gate == std::size(kGateSums))
    return {};
  SmallVector<std::pair<unsigned, unsigned>> products{
      {kInputWeights + gate, 0},
      {kRecurrentWeights + gate, lstm::kOutputState}};
  if (std::optional<unsigned> peephole = peepholeOf(gate);
      peephole && has(op, *peephole))
    products.emplace_back(*peephole, lstm::kCellState);
  return products;
}

quant::QuantizedType intermediateScale(Operation *op, StringRef name) {
  auto type = op->getAttrOfType<TypeAttr>(name);
  return type ? dyn_cast<quant::UniformQuantizedType>(
                    getElementTypeOrSelf(type.getValue()))
              : nullptr;
}

void setIntermediate(Operation *op, StringRef name, Type element) {
  auto old = op->getAttrOfType<TypeAttr>(name);
  auto shaped = old ? dyn_cast<TensorType>(old.getValue()) : nullptr;
  op->setAttr(name,
              TypeAttr::get(shaped ? shaped.cloneWith({}, element)
                                   : RankedTensorType::get({0}, element)));
}

void completeIntermediates(Operation *op) {
  for (StringRef name : kGateSums)
    if (!op->hasAttr(name))
      setIntermediate(op, name, Float32Type::get(op->getContext()));
  // Without a projection, the kernel's result is this tensor as it is.
  if (!has(op, kProjection))
    setIntermediate(op, lstm::kHidden, getElementTypeOrSelf(op->getResult(0)));
}

} // namespace irscope
