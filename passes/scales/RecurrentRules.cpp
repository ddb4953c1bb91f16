#include "passes/quant/Recipes.h"
#include "passes/scales/History.h"
#include "passes/scales/Inquiry.h"

namespace irscope::scales {
namespace {

using mlir::Operation;

Stage conclude(const Inquiry &inquiry, Operation *op) {
  return inquiry.conclude(
      "recurrent", isLstm(op) ? "By the LSTM's rules" : "By the SVDF's rules",
      op->getResult(0), "sets the scale");
}

bool explainState(const Inquiry &inquiry, Operation *op, bool isCell) {
  int exponent = 0;
  if (isCell && std::frexp(inquiry.scale(), &exponent) != 0.5)
    return false;
  auto before = passBefore(inquiry.timeline(), inquiry.site);
  std::optional<Range> range = before ? rangeAt(*before) : std::nullopt;
  inquiry.origin.isImplied = !range;
  Stage stage = conclude(inquiry, op);
  stage << inquiry.places.link(op)
        << (isCell ? " rescales its cell state by shifts alone, so the state's "
                     "range is widened to a power of two."
                   : " keeps its state in 16 bits.");
  if (range)
    stage.range("measured range", "", range->min, range->max);
  if (range && !isCell) {
    spreadRange(stage, inquiry, *range);
    return true;
  }
  double half = double(inquiry.grid.storageMax) + 1;
  stage.equation("scale",
                 isCell ? figure(inquiry.scale() * half) + " / " +
                              figure(half) + " = 2^" + figure(exponent - 1)
                        : "",
                 inquiry.scale());
  writeReach(stage, inquiry, range ? "range" : "implied range");
  return true;
}

bool explainProduct(const Inquiry &inquiry, Operation *op,
                    llvm::ArrayRef<OperandRule> recipe,
                    const OperandRule &bias) {
  std::vector<double> factors;
  std::vector<wire::PhraseT> names;
  for (const OperandRule &rule : recipe)
    if (llvm::is_contained(bias.factors, rule.operand)) {
      mlir::Value operand = op->getOperand(rule.operand);
      factors.push_back(scaleAt(inquiry, operand).value_or(0));
      names.push_back(inquiry.places.link(operand, "the " + rule.name));
    }
  if (!bias.intermediate.empty()) {
    auto grid = intermediateScale(op, bias.intermediate);
    factors.push_back(grid ? quantizationOf(grid)->scales[0] : 0);
    names.push_back({.text = "the output before its projection"});
  }
  if (bias.constantFactor != 1) {
    factors.push_back(bias.constantFactor);
    names.push_back({.text = "the normalized sums"});
  }
  if (!inquiry.isScale(std::accumulate(factors.begin(), factors.end(), 1.0,
                                       std::multiplies())))
    return false;

  Stage stage = conclude(inquiry, op);
  stage << "The " + bias.name + " is added to the products of ";
  std::string formula;
  for (auto [index, name, scale] : llvm::enumerate(names, factors)) {
    stage << (index ? " and " : "") << name;
    formula += (index ? " × " : "") + figure(scale);
    if (name.tensor.op())
      inquiry.origin.tensors.push_back(name.tensor);
  }
  stage << ", so it has the product of their scales.";
  stage.equation("scale", formula, inquiry.scale());
  return true;
}

} // namespace

bool explainRecurrent(const Inquiry &inquiry) {
  mlir::OpOperand *use = useAt(inquiry.site);
  if (!use)
    return false;
  Operation *op = use->getOwner();
  std::vector<OperandRule> recipe = recipeOf(op);
  auto rule =
      std::ranges::find(recipe, use->getOperandNumber(), &OperandRule::operand);
  if (rule == recipe.end())
    return false;
  if (rule->kind == OperandRule::Bias)
    return explainProduct(inquiry, op, recipe, *rule);
  bool isCell = rule->kind == OperandRule::CellState;
  return (isCell || rule->kind == OperandRule::State) &&
         explainState(inquiry, op, isCell);
}

} // namespace irscope::scales
