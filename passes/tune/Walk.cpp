#include "passes/tune/Walk.h"

#include "model/dialect/common/Constants.h"
#include "model/interp/Interpreter.h"
#include "model/kernels/Parallel.h"
#include "passes/quant/Casts.h"

using namespace mlir;

namespace irscope {

Walk::Walk(func::FuncOp function, ArrayRef<std::vector<Tensor>> inputs,
           bool ignoresCasts)
    : m_next(&function.front().front()), m_ignoresCasts(ignoresCasts) {
  for (BlockArgument argument : function.getArguments()) {
    Batch batch;
    for (const std::vector<Tensor> &sample : inputs)
      if (sample.size() == function.getNumArguments())
        batch.push_back(sample[argument.getArgNumber()]);
    keep(argument, std::move(batch));
  }
}

void Walk::advanceTo(Operation *op) {
  for (; m_next != op; m_next = m_next->getNextNode()) {
    if (!isConstantOp(m_next))
      run(m_next);
    m_substitutes.clear();
    for (Value operand : m_next->getOperands())
      release(operand);
  }
}

Walk::Batch Walk::batchOf(Value value) const {
  if (auto found = m_kept.find(value); found != m_kept.end())
    return found->second.batch;
  if (isAbsent(value))
    return {Tensor()};
  std::optional<Tensor> constant = constantData(value);
  return constant ? Batch{*constant} : Batch();
}

void Walk::substitute(unsigned operand, Tensor data) {
  m_substitutes[operand] = std::move(data);
}

void Walk::run(Operation *op) {
  if (op->getNumResults() == 0)
    return;
  if (m_ignoresCasts && isCastOrRange(op))
    return keep(op->getResult(0), batchOf(op->getOperand(0)));
  if (!canEvaluate(op))
    return;
  std::vector<Batch> operands;
  size_t count = 1;
  for (auto [index, operand] : llvm::enumerate(op->getOperands())) {
    Tensor substitute = m_substitutes.lookup(index);
    operands.push_back(substitute ? Batch{substitute} : batchOf(operand));
    if (operands.back().empty())
      return;
    count = std::max(count, operands.back().size());
  }

  std::vector<Batch> results(op->getNumResults(), Batch(count));
  std::atomic<bool> hasFailed = false;
  parallelFor(count, [&](size_t sample) {
    std::vector<Tensor> own;
    for (const Batch &batch : operands)
      own.push_back(batch[sample % batch.size()]);
    auto computed = llvm::expectedToOptional(evaluate(op, own));
    if (!computed)
      hasFailed = true;
    else
      for (auto [batch, tensor] : llvm::zip(results, *computed))
        batch[sample] = tensor;
  });
  if (!hasFailed)
    for (auto [result, batch] : llvm::zip(op->getResults(), results))
      keep(result, std::move(batch));
}

void Walk::keep(Value value, Batch batch) {
  if (value.use_empty())
    return;
  size_t bytes = 0;
  if (!constantAttr(originOf(value)))
    for (const Tensor &tensor : batch)
      bytes += tensor.bytes().size();
  m_bytes += bytes;
  // A cast that is ignored shares the memory of its operand.
  if (!m_ignoresCasts || value == originOf(value))
    m_mostBytes = std::max(m_mostBytes, m_bytes);
  m_kept[value] = {std::move(batch), value.getNumUses(), bytes};
}

void Walk::release(Value value) {
  auto found = m_kept.find(value);
  if (found == m_kept.end() || --found->second.readsLeft > 0)
    return;
  m_bytes -= found->second.bytes;
  m_kept.erase(found);
}

} // namespace irscope
