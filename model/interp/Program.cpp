#include "model/interp/Program.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/tfgraph/ExecutorOps.h"
#include "model/kernels/Checks.h"
#include "model/kernels/Generate.h"
#include "model/tensor/Convert.h"
#include "model/tensor/Visit.h"

#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace irscope::interp {
namespace {

/// TFLite starts an i8 variable at its zero point, and any other at 0.
Tensor initialState(Value variable) try {
  auto type = dyn_cast<RankedTensorType>(variable.getType());
  std::optional<kernels::Element> element = elementOf(variable);
  if (!type || !element)
    return {};
  Tensor zero = Tensor::zeros(element->dtype, {});
  if (element->dtype == DType::I8 && element->quantization)
    zero = cast(tensorFrom<int32_t>({kernels::Affine(*element).zeroPoint}),
                DType::I8);
  return kernels::fill(type.getShape(), zero)
      .withQuantization(element->quantization);
} catch (const Error &) {
  // The op that reads it reports that there is no data.
  return {};
}

Results passRealValues(const Call &call) { return realValues(call[0]); }

/// TensorFlow's graphs and islands run as the ops that they hold.
Block *outsideWrappers(Block *block) {
  while (executor::isWrapper(block->getParentOp()))
    block = block->getParentOp()->getBlock();
  return block;
}

class Planner {
public:
  Planner(Function &function, const Interpreter::Originals *originals)
      : m_function(function), m_originals(originals) {
    plan(function.op.getBody());
    for (auto [slot, step] : llvm::enumerate(m_lastUsers))
      if (step)
        step->lastUses.push_back(slot);
  }

private:
  size_t define(Value value, Slot slot, Step *lastUser = nullptr) {
    m_function.slots.push_back(std::move(slot));
    m_lastUsers.push_back(lastUser);
    return m_function.slotOf[value] = m_function.slots.size() - 1;
  }

  /// A value that a region reads lasts until the region's op is done. A block's
  /// results outlast its steps.
  size_t read(Value value) {
    value = executor::unwrapped(value);
    auto found = m_function.slotOf.find(value);
    size_t slot =
        found == m_function.slotOf.end() ? define(value, {}) : found->second;
    m_lastUsers[slot] =
        m_current.lookup(outsideWrappers(value.getParentBlock()));
    return slot;
  }

  void planConstant(Value value) {
    if (value.use_empty())
      return;
    Slot slot = isVariableTensor(value.getDefiningOp())
                    ? Slot{.constant = initialState(value), .variable = value}
                    : Slot{true, constantData(value).value_or(Tensor()), value};
    if (m_originals && m_originals->contains(value))
      slot.constant = m_originals->at(value);
    else if (m_originals && slot.constant.quantization())
      slot.constant = realValues(slot.constant);
    define(value, std::move(slot));
  }

  static void planInFloat(Step &step) {
    for (auto &element : step.site.results)
      unquantize(element);
    if (isQuantizingCast(step.site.op))
      step.binding = {passRealValues};
  }

  void planStep(Step &step) {
    Operation *op = step.site.op;
    if (m_originals)
      planInFloat(step);
    m_current[outsideWrappers(op->getBlock())] = &step;
    for (auto [index, value] : llvm::enumerate(op->getOperands()))
      step.site.invariant[index] =
          m_function.slots[step.operands.emplace_back(read(value))].invariant;
    if (step.binding.needsRun)
      for (Region &region : op->getRegions())
        plan(region);
    m_current.erase(outsideWrappers(op->getBlock()));

    step.invariant = !step.binding.needsRun &&
                     !llvm::is_contained(step.site.invariant, false);
    step.firstResult = m_function.slots.size();
    for (Value value : op->getResults())
      define(value, {.invariant = step.invariant}, &step);
  }

  void plan(Region &region) {
    if (!region.hasOneBlock())
      return;
    Body &body = m_function.bodies[&region];
    body.block = &region.front();
    body.firstArgument = m_function.slots.size();
    for (Value argument : region.getArguments()) {
      define(argument, {});
      body.arguments.push_back(runTimeElementOf(argument));
      if (m_originals)
        unquantize(body.arguments.back());
    }
    planOps(region.front(), body);
  }

  void planOps(Block &block, Body &body) {
    for (Operation &op : block) {
      if (executor::isWrapper(&op))
        planOps(op.getRegion(0).front(), body);
      else if (isConstantOp(&op))
        planConstant(op.getResult(0));
      else if (!op.hasTrait<OpTrait::IsTerminator>())
        planStep(body.steps.emplace_back(&op));
      else if (&block == body.block)
        for (Value value : op.getOperands())
          body.outputs.push_back(read(value));
    }
  }

  Function &m_function;
  const Interpreter::Originals *m_originals;
  std::vector<Step *> m_lastUsers;
  /// The step being planned in each of the enclosing blocks.
  DenseMap<Block *, Step *> m_current;
};

} // namespace

void unquantize(std::optional<kernels::Element> &element) {
  if (element && element->quantization)
    element = kernels::Element{DType::F32};
}

Program::Program(func::FuncOp entry, const Interpreter::Originals *originals) {
  llvm::StringMap<func::FuncOp> unplanned;
  if (Block *siblings = entry->getBlock())
    for (auto function : siblings->getOps<func::FuncOp>())
      unplanned[function.getSymName()] = function;
  auto add = [&](func::FuncOp function) {
    m_byName[function.getSymName()] = &m_functions.emplace_back(function);
    unplanned.erase(function.getSymName());
  };
  auto addCallees = [&](Operation *op) {
    if (!bindingOf(op).needsRun)
      return;
    // tfl.call_once names its function by a string.
    for (NamedAttribute attr : op->getAttrDictionary())
      attr.getValue().walk([&](StringAttr name) {
        if (func::FuncOp callee = unplanned.lookup(name))
          add(callee);
      });
  };
  add(entry);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way.
  for (size_t next = 0; next < m_functions.size(); ++next) {
    Planner planner(m_functions[next], originals);
    m_functions[next].op.walk(addCallees);
  }
  for (Function &function : m_functions)
    link(function);
}

void Program::link(Function &function) {
  for (const Slot &slot : function.slots)
    m_hasState |= slot.variable && !slot.invariant;
  for (auto &[region, body] : function.bodies)
    for (Step &step : body.steps) {
      if (!step.binding.needsRun)
        continue;
      Operation *op = step.site.op;
      bool runsOthers =
          !llvm::all_of(op->getRegions(), std::mem_fn(&Region::empty));
      op->getAttrDictionary().walk([&](FlatSymbolRefAttr name) {
        if (const Function *callee = m_byName.lookup(name.getValue())) {
          m_calls[func::FuncOp(callee->op).getOperation()].push_back(op);
          runsOthers = true;
        }
      });
      m_hasState |= !runsOthers;
      if (&function == &entry() && isa<func::FuncOp>(region->getParentOp()))
        visitUsedValuesDefinedAbove(op->getRegions(), [&](OpOperand *use) {
          auto slot = function.slotOf.find(executor::unwrapped(use->get()));
          if (slot != function.slotOf.end())
            step.captured.push_back(slot->second);
        });
    }
}

DenseSet<Operation *>
Program::opsAround(const Interpreter::Changes &changes) const {
  DenseSet<Operation *> around;
  std::vector<Operation *> left;
  for (const auto &change : changes)
    left.push_back(Value(change.first).getParentBlock()->getParentOp());
  while (!left.empty()) {
    Operation *op = left.back();
    left.pop_back();
    if (!op || !around.insert(op).second)
      continue;
    left.push_back(op->getParentOp());
    llvm::append_range(left, m_calls.lookup(op));
  }
  return around;
}

const Function &Program::named(StringRef name) const {
  const Function *function = m_byName.lookup(name);
  kernels::require(function, "there is no function @", std::string_view(name));
  return *function;
}

} // namespace irscope::interp
