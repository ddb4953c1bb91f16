#include "passes/tune/Target.h"

#include "model/capture/Counting.h"
#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Entry.h"
#include "model/dialect/common/Names.h"
#include "passes/quant/Casts.h"
#include "passes/tune/Fix.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace irscope {
namespace {

/// The ways in which a name can fit a tensor, best first.
enum Fit : uint8_t { Exact, Output, Label, Part, CastName, Position, Count };

/// The tensors of one function that a name fits.
class Search {
public:
  Search(func::FuncOp function, StringRef name) : m_name(name) {
    for (Value argument : function.getArguments())
      consider(argument);
    unsigned position = 0;
    for (Operation &op : function.getOps()) {
      if (isCastOrRange(&op) || op.getNumResults() == 0)
        continue;
      if (isCounted(&op) && name == "#" + std::to_string(position++))
        m_found[Position].insert(op.getResult(0));
      for (Value result : op.getResults())
        consider(result);
    }
    for (OpOperand &output : function.front().back().getOpOperands())
      if (outputName(function, output.getOperandNumber()) == name)
        m_found[Output].insert(originOf(output.get()));
  }

  ArrayRef<Value> best() const {
    for (const auto &tensors : m_found)
      if (!tensors.empty())
        return tensors.getArrayRef();
    return {};
  }

private:
  void consider(Value value) {
    if (value.use_empty() || isAbsent(value))
      return;
    std::string own = tensorName(value);
    Operation *op = value.getDefiningOp();
    std::string label = op && op->getNumResults() == 1 ? labelOf(op) : own;
    bool isConstant = bool(constantAttr(value));
    if (own == m_name)
      m_found[Exact].insert(value);
    if (!isConstant && label == m_name)
      m_found[Label].insert(value);
    if (!isConstant && llvm::is_contained(llvm::split(own, ';'), m_name))
      m_found[Part].insert(value);
    // A cast is named after its tensor, and may not have been made yet.
    if (auto [stem, cast] = m_name.rsplit('/');
        stem == label && (!isConstant || cast.consume_back("Constant")) &&
        (cast == "Quantize" || cast == "Dequantize"))
      m_found[CastName].insert(value);
  }

  StringRef m_name;
  std::array<llvm::SetVector<Value>, Count> m_found;
};

/// One tensor, or the copies of one constant.
FailureOr<SmallVector<Value>> tensorsNamed(ModuleOp module,
                                           const PassOptions &options) {
  std::string name = nameInOption(options.get<std::string>("tensor"));
  if (name.empty())
    return emitError(module.getLoc()) << "a fix needs the option tensor=NAME";
  // With several signatures, only the one that was calibrated has ranges.
  auto functions = llvm::to_vector(module.getOps<func::FuncOp>());
  llvm::erase_if(functions, [](func::FuncOp each) { return each.empty(); });
  auto lacksRanges = [](func::FuncOp each) { return !carriesRanges(each); };
  if (options.values.contains("signature"))
    llvm::erase_if(functions,
                   [chosen = chosenFunction(
                        module, options.get<std::string>("signature"))](
                       func::FuncOp each) { return each != chosen; });
  else if (!llvm::all_of(functions, lacksRanges))
    llvm::erase_if(functions, lacksRanges);

  SmallVector<Value> tensors;
  for (func::FuncOp function : functions)
    llvm::append_range(tensors, Search(function, name).best());
  if (tensors.empty())
    return emitError(module.getLoc())
           << "cannot fix '" << name << "': no tensor has that name";
  // Folded weights often carry the name of their layer's result.
  if (!llvm::all_of(tensors, constantAttr))
    llvm::erase_if(tensors, constantAttr);
  if (llvm::any_of(llvm::drop_begin(tensors), [&](Value other) {
        return !constantAttr(other) ||
               constantAttr(other) != constantAttr(tensors[0]);
      }))
    return emitError(module.getLoc())
           << "cannot fix '" << name << "': " << tensors.size()
           << " tensors have that name; #N names the result of the float "
              "model's op N";
  return tensors;
}

} // namespace

PassSpec fixPass(std::string name, std::string summary,
                 std::vector<OptionSpec> options, std::vector<Rewrite> rewrites,
                 Repair repair) {
  options.insert(options.begin(), {"tensor", std::string(),
                                   "The tensor's name; %20 is a space"});
  auto run = [repair](const PassOptions &given, ModuleOp module,
                      Recorder &recorder) -> LogicalResult {
    FailureOr<SmallVector<Value>> tensors = tensorsNamed(module, given);
    if (failed(tensors))
      return failure();
    for (Value tensor : *tensors) {
      if (scaleOf(tensor))
        return cannot("fix", tensor,
                      "it is quantized already; start from the float model");
      if (!isFloatTensor(tensor))
        return cannot("fix", tensor, "it does not hold float32 numbers");
      if (failed(repair(tensor, given, recorder)))
        return failure();
    }
    return success();
  };
  return {std::move(name), std::move(summary), std::move(options),
          [rewrites, run](const PassOptions &given) {
            return std::vector<Phase>{{rewrites, std::bind_front(run, given)}};
          }};
}

LogicalResult cannot(StringRef verb, Value tensor, const Twine &reason) {
  return emitError(tensor.getLoc())
         << "cannot " << verb << " " << mentionTensor(tensor) << ": " << reason;
}

SmallVector<OpOperand *> realUses(Value tensor) {
  SmallVector<OpOperand *> uses;
  for (SmallVector<Value> pending = {tensor}; !pending.empty();)
    for (OpOperand &use : pending.pop_back_val().getUses())
      if (isCastOrRange(use.getOwner()))
        pending.push_back(use.getOwner()->getResult(0));
      else
        uses.push_back(&use);
  Block *block = tensor.getParentBlock();
  llvm::sort(uses, [&](OpOperand *a, OpOperand *b) {
    Operation *first = block->findAncestorOpInBlock(*a->getOwner());
    Operation *second = block->findAncestorOpInBlock(*b->getOwner());
    return first == second ? a->getOperandNumber() < b->getOperandNumber()
                           : first->isBeforeInBlock(second);
  });
  return uses;
}

Operation *siteOf(Value tensor) {
  if (isa<OpResult>(tensor) && !constantAttr(tensor))
    return tensor.getDefiningOp();
  SmallVector<OpOperand *> uses = realUses(tensor);
  return uses.empty() ? tensor.getParentBlock()->getParentOp()
                      : uses.front()->getOwner();
}

} // namespace irscope
