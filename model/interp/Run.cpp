#include "model/interp/Run.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/tf/TfTypes.h"
#include "model/dialect/tfgraph/SavedModelOps.h"
#include "model/formats/Limits.h"
#include "model/kernels/Checks.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace irscope::interp {
namespace {

using kernels::require;

/// Work is counted in values written. Reading one is cheaper, since weights
/// stream through a product.
constexpr double kMostWork = 1e10;
constexpr double kWorkPerOp = 1000;
constexpr double kWorkPerRead = 1.0 / 16;
constexpr double kWorkPerProduct = 1.0 / 32;
/// After this many calls, a run counts values as it does in a loop.
constexpr int64_t kFreeCalls = 1000;
constexpr const char *kMostWorkInWords =
    "the work of 10 million small ops or 10 billion values";

/// Values that only pass through a call or a region take no work.
bool computes(const Step &step) {
  Operation *op = step.site.op;
  return !step.invariant && !isa<func::CallOp>(op) &&
         (op->getNumRegions() == 0 || op->getRegion(0).empty());
}

/// About how many products each value of the op's result sums.
double productsPerValue(Operation *op, ArrayRef<const Tensor *> operands,
                        const Tensor &result) {
  std::string name = op->getName().stripDialect().lower();
  auto isKind = [&](auto... words) {
    return (StringRef(name).contains(words) || ...);
  };
  if (operands.size() < 2 || result.shape().empty() || result.size() == 0)
    return 0;
  double weights = 0;
  if (isKind("matmul", "einsum"))
    weights = double(elementCount(ArrayRef(operands[1]->shape()).take_back(2)));
  else if (isKind("conv", "fully_connected"))
    weights = double(operands[1]->size());
  else if (isKind("lstm", "rnn", "svdf"))
    for (const Tensor *operand : operands.drop_front())
      weights += double(operand->size());
  return weights / double(result.shape().back());
}

bool isSameData(const Tensor &first, const Tensor &second) {
  return first.bytes().data() == second.bytes().data() &&
         first.shape() == second.shape();
}

/// Adds a handle for each of a SavedModel's variables, with its saved value.
void bindVariables(func::FuncOp entry, Run::Tensors &arguments, Run &run) {
  SymbolTableCollection symbols;
  for (BlockArgument argument : entry.getArguments())
    if (FlatSymbolRefAttr symbol = saved_model::boundSymbol(argument)) {
      std::string_view name = symbol.getValue();
      run.variables[name] = tensorOf(saved_model::boundValue(argument, symbols))
                                .value_or(Tensor());
      arguments.insert(arguments.begin() + argument.getArgNumber(),
                       Tensor::copyOf(DType::String, {}, &name));
    }
}

} // namespace

Run::Tensors Run::call(const Function &function, Tensors arguments) {
  // In a loop, it is the loop that gets the blame.
  require(m_work <= (m_loops ? 2 : 1) * kMostWork, "a run is limited to ",
          kMostWorkInWords);
  ++m_calls;
  if (m_depth == 0)
    bindVariables(function.op, arguments, *this);
  Frame frame{function, Tensors(function.slots.size())};
  llvm::SaveAndRestore current(m_frame, &frame);
  if (m_changes)
    changeConstants();
  return enter(func::FuncOp(function.op).getBody(), std::move(arguments));
}

Interpreter::Trace Run::trace(const Tensors &inputs) {
  Interpreter::Trace trace{inputs, Tensors(m_program.entry().slots.size())};
  llvm::SaveAndRestore recording(m_recording, &trace.slots);
  call(m_program.entry(), inputs);
  return trace;
}

void Run::rerun(const Interpreter::Trace &trace,
                const Interpreter::Changes &changes) {
  m_recorded = &trace.slots;
  m_changes = &changes;
  m_aroundChanges = m_program.opsAround(changes);
  call(m_program.entry(), trace.inputs);
}

void Run::changeConstants() {
  const Function &function = m_frame->function;
  m_frame->isChanged.resize(function.slots.size());
  auto change = [&](size_t index, const auto &changed) {
    if (const Slot &slot = function.slots[index];
        slot.invariant && slot.constant) {
      m_frame->constants[index] = changed(slot.constant);
      m_frame->isChanged[index] = true;
    }
  };
  // A model may have thousands of small functions, or one that is very large.
  if (function.slots.size() < m_changes->size()) {
    for (auto [index, slot] : llvm::enumerate(function.slots))
      if (auto found = m_changes->find(slot.variable);
          found != m_changes->end())
        change(index, found->second);
    return;
  }
  for (const auto &[value, changed] : *m_changes)
    if (auto found = function.slotOf.find(value);
        found != function.slotOf.end())
      change(found->second, changed);
}

bool Run::readsChange(const Step &step) const {
  return m_changes && llvm::any_of(step.operands, [&](size_t slot) {
           return bool(m_frame->isChanged[slot]);
         });
}

/// Whether a call, branch or loop gives what it gave for the same operands.
bool Run::isUntouched(const Step &step) const {
  return !m_program.hasState() && !m_aroundChanges.contains(step.site.op) &&
         llvm::none_of(step.captured, [&](size_t slot) {
           return bool(m_frame->isChanged[slot]);
         });
}

/// Takes a step's results from the trace, if nothing that it reads has changed.
bool Run::reuse(const Step &step) {
  if (!m_recorded || !isInEntry() || readsChange(step) ||
      (step.binding.needsRun && !isUntouched(step)))
    return false;
  for (OpResult result : step.site.op->getResults()) {
    size_t slot = step.firstResult + result.getResultNumber();
    if (m_changes->contains(result))
      define(result, slot, (*m_recorded)[slot]);
    else
      m_frame->values[slot] = (*m_recorded)[slot];
  }
  return true;
}

const Site &Run::siteFor(const Step &step) {
  if (!m_changes)
    return step.site;
  for (auto [slot, invariant] : llvm::zip(step.operands, step.site.invariant))
    if (invariant && m_frame->isChanged[slot]) {
      Site &site = m_freshSites.try_emplace(&step, step.site.op).first->second;
      site.results = step.site.results;
      site.invariant = step.site.invariant;
      return site;
    }
  return step.site;
}

Run::Tensors Run::enter(Region &region, Tensors arguments) {
  llvm::SaveAndRestore depth(m_depth, m_depth + 1);
  require(m_depth <= kDeepestNesting, "calls and regions nest more than ",
          kDeepestNesting, " deep");
  auto found = m_frame->function.bodies.find(&region);
  require(found != m_frame->function.bodies.end(),
          "the code that it runs is not one block");
  const Body &body = found->second;
  require(arguments.size() == body.arguments.size(), "it passes ",
          arguments.size(), " values where ", body.arguments.size(),
          " are taken");
  for (auto [index, element, tensor] :
       llvm::enumerate(body.arguments, arguments)) {
    require(element && tensor.dtype() == element->dtype, "it passes ", tensor,
            " as argument ", index, ", which has another type");
    define(body.block->getArgument(index), body.firstArgument + index,
           std::exchange(tensor, {}).withQuantization(element->quantization));
  }
  for (const Step &step : body.steps)
    perform(step);
  Tensors outputs;
  for (auto [index, slot] : llvm::enumerate(body.outputs))
    require(bool(outputs.emplace_back(valueIn(slot))),
            "there is no data for output ", index);
  return outputs;
}

void Run::repeat(llvm::function_ref<bool()> iteration) {
  llvm::SaveAndRestore loops(m_loops, m_loops + 1);
  for (int64_t done = 1; iteration(); ++done) {
    m_work += kWorkPerOp;
    require(m_work <= kMostWork, "it has not ended after ", done,
            " iterations, and a run is limited to ", kMostWorkInWords);
  }
}

Run::Tensors Run::resume(const Tensors &inputs, Interpreter::Memory &memory) {
  m_keepsAllStates = true;
  m_states = std::move(memory);
  Tensors outputs = call(m_program.entry(), inputs);
  memory = std::move(m_states);
  return outputs;
}

void Run::update(Value variable, const Tensor &contents) {
  bool isVariable = isVariableTensor(variable.getDefiningOp());
  if (isVariable || (m_keepsAllStates && constantAttr(variable)))
    m_states[variable.getAsOpaquePointer()] = contents;
  // Calibration needs the range of a state that starts as a plain constant too.
  if (m_observer && (isVariable || constantAttr(variable)))
    m_observer(variable, contents);
}

Memo *Run::memoInLoop(const Site &site, const Tensors &sources) {
  if (m_loops == 0)
    return nullptr;
  LoopMemo &kept = m_loopMemos[&site];
  if (!kept.memo || !std::ranges::equal(kept.sources, sources, isSameData))
    kept = {sources, std::make_unique<Memo>()};
  return kept.memo.get();
}

const Tensor &Run::valueIn(size_t slot) const {
  if (const Tensor &computed = m_frame->values[slot])
    return computed;
  if (m_changes && m_frame->constants.contains(slot))
    return m_frame->constants.at(slot);
  const Slot &planned = m_frame->function.slots[slot];
  auto state = m_states.find(planned.variable.getAsOpaquePointer());
  return state == m_states.end() ? planned.constant : state->second;
}

void Run::define(Value value, size_t slot, Tensor tensor) {
  if (m_changes) {
    auto change = m_changes->find(value);
    if (change != m_changes->end())
      tensor = change->second(tensor);
    if (isInEntry() ? !isSameData(tensor, (*m_recorded)[slot])
                    : change != m_changes->end())
      m_frame->isChanged[slot] = true;
  }
  if (m_recording && isInEntry())
    (*m_recording)[slot] = tensor;
  m_frame->values[slot] = std::move(tensor);
  if (m_observer && !tf::isHandle(value))
    m_observer(value, m_frame->values[slot]);
}

void Run::perform(const Step &step) {
  if (reuse(step))
    return;
  bool isChanged = readsChange(step);
  SmallVector<const Tensor *> operands;
  double values = 0;
  for (size_t slot : step.operands)
    values +=
        kWorkPerRead * double(operands.emplace_back(&valueIn(slot))->size());
  auto compute = [&] {
    return execute(step.binding.kernel, Call(siteFor(step), operands, this));
  };
  Tensors results;
  try {
    results =
        step.invariant && !isChanged ? *step.results.get(compute) : compute();
  } catch (const OpError &) {
    throw;
  } catch (const std::exception &cause) {
    throw OpError(cannotRun(step.site.op, cause));
  }
  bool isCounted = (m_loops > 0 || m_calls > kFreeCalls) && computes(step);
  if (isCounted && values > kWorkPerOp && !results.empty())
    values += kWorkPerProduct * double(results[0].size()) *
              productsPerValue(step.site.op, operands, results[0]);
  for (auto [index, result] : llvm::enumerate(results)) {
    values += double(result.size());
    if (isChanged)
      m_frame->isChanged[step.firstResult + index] = true;
    define(step.site.op->getResult(index), step.firstResult + index,
           std::move(result));
  }
  for (size_t slot : step.lastUses)
    m_frame->values[slot] = {};
  m_work += kWorkPerOp + (isCounted ? values : 0);
}

} // namespace irscope::interp
