#include "model/interp/Interpreter.h"

#include "model/interp/Input.h"
#include "model/interp/Run.h"
#include "model/kernels/Checks.h"

using namespace mlir;

namespace irscope {

using namespace interp;

bool canEvaluate(Operation *op) {
  Bound binding = bindingOf(op);
  return binding.kernel && !binding.needsRun;
}

llvm::Expected<std::vector<Tensor>> evaluate(Operation *op,
                                             ArrayRef<Tensor> operands) try {
  kernels::require(operands.size() == op->getNumOperands(), "it takes ",
                   op->getNumOperands(), " operands");
  SmallVector<const Tensor *> pointers(llvm::make_pointer_range(operands));
  Site site(op);
  return execute(bindingOf(op).kernel, Call(site, pointers));
} catch (const std::exception &cause) {
  return llvm::createStringError(cannotRun(op, cause));
}

bool isQuantizingCast(Operation *op) {
  return op && op->getNumOperands() == 1 && op->getNumResults() == 1 &&
         llvm::is_contained({"tfl.quantize", "tfl.dequantize", "quant.qcast",
                             "quant.dcast", "quantfork.qcast",
                             "quantfork.dcast"},
                            op->getName().getStringRef());
}

struct Interpreter::Prepared {
  Program program;
  std::vector<Input> inputs;
};

Interpreter::Interpreter(func::FuncOp function)
    : m_prepared(new Prepared{Program(function), function.isExternal()
                                                     ? std::vector<Input>()
                                                     : inputsOf(function)}) {}

Interpreter::Interpreter(func::FuncOp function, const Originals &originals)
    : m_prepared(
          new Prepared{Program(function, &originals), inputsOf(function)}) {
  for (Input &input : m_prepared->inputs)
    unquantize(input.element);
}

Interpreter::~Interpreter() = default;

llvm::Error Interpreter::check(ArrayRef<Tensor> inputs) const {
  const auto &[program, wanted] = *m_prepared;
  func::FuncOp function = program.entry().op;
  if (!function.getBody().hasOneBlock())
    return llvm::createStringError("cannot run @" + function.getSymName() +
                                   ": its body is not one block");
  if (inputs.size() != wanted.size())
    return llvm::createStringError("@" + function.getSymName() + " takes " +
                                   Twine(wanted.size()) + " inputs, but got " +
                                   Twine(inputs.size()));
  for (auto [input, tensor] : llvm::zip(wanted, inputs))
    if (!tensor || !input.element || tensor.dtype() != input.element->dtype ||
        !input.accepts(tensor.shape()))
      return llvm::createStringError(input.wish() + ", but got " +
                                     kernels::Words(tensor).text());
  return llvm::Error::success();
}

llvm::Expected<std::vector<Tensor>> Interpreter::run(ArrayRef<Tensor> inputs,
                                                     Observer observer) const
    try {
  if (llvm::Error error = check(inputs))
    return error;
  const Program &program = m_prepared->program;
  return Run(program, observer).call(program.entry(), inputs);
} catch (const Error &error) {
  return llvm::createStringError(error.what());
}

llvm::Expected<std::vector<Tensor>> Interpreter::resume(ArrayRef<Tensor> inputs,
                                                        Memory &memory,
                                                        Observer observer) const
    try {
  if (llvm::Error error = check(inputs))
    return error;
  return Run(m_prepared->program, observer).resume(inputs, memory);
} catch (const Error &error) {
  return llvm::createStringError(error.what());
}

llvm::Expected<Interpreter::Trace> Interpreter::trace(ArrayRef<Tensor> inputs,
                                                      Observer observer) const
    try {
  if (llvm::Error error = check(inputs))
    return error;
  return Run(m_prepared->program, observer).trace(inputs);
} catch (const Error &error) {
  return llvm::createStringError(error.what());
}

llvm::Error Interpreter::rerun(const Trace &trace, const Changes &changes,
                               Observer observer) const try {
  Run(m_prepared->program, observer).rerun(trace, changes);
  return llvm::Error::success();
} catch (const Error &error) {
  return llvm::createStringError(error.what());
}

} // namespace irscope
