#include "passes/inspect/ValueSource.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Entry.h"
#include "model/dialect/common/Quantization.h"
#include "model/dialect/tfgraph/SavedModelOps.h"
#include "model/tensor/Convert.h"

#include "mlir/IR/TypeUtilities.h"

namespace irscope::inspection {
namespace {

using mlir::func::FuncOp;

constexpr size_t kKeptTensors = 6;
/// Of each tensor's samples.
constexpr size_t kKeptBytes = 32 << 20, kKeptSamples = 4096;

template <class T> T orThrow(llvm::Expected<T> result, const char *opening) {
  if (!result)
    throw Error(opening + llvm::toString(result.takeError()));
  return std::move(*result);
}

Tensor weightData(mlir::Value value);

/// As an op sees it, where weightData() would keep the integers.
Tensor operandData(mlir::Value value) {
  if (isAbsent(value))
    return {};
  Tensor data = weightData(value);
  if (!dequantizedFrom(value))
    return data;
  return cast(realValues(data),
              dtypeOf(mlir::getElementTypeOrSelf(value)).value_or(DType::F32));
}

Tensor weightData(mlir::Value value) {
  mlir::Operation *op = value.getDefiningOp();
  if (isAbsent(value))
    throw Error("This optional operand was left out.");
  if (!op) {
    mlir::SymbolTableCollection symbols;
    if (auto saved = tensorOf(saved_model::boundValue(value, symbols)))
      return *saved;
    throw Error("The file has no numbers for this variable.");
  }
  if (isConstantOp(op)) {
    if (std::optional<Tensor> data = constantData(value))
      return *data;
    mlir::ElementsAttr attr = constantAttr(value);
    if (!attr)
      throw Error("This constant is not a tensor of numbers.");
    if (llvm::isa<mlir::DenseResourceElementsAttr>(attr) &&
        !resourceBytes(attr))
      throw Error("Its values were elided from the file.");
    throw Error(
        "Its values are too many to expand, or of a type that cannot be read.");
  }
  if (mlir::Value source = dequantizedFrom(value))
    return weightData(source);
  if (statsRange(op) || op->getName().getStringRef() == "sparse_tensor.convert")
    return operandData(op->getOperand(0));

  std::optional<Quantization> quantization = quantizationOf(value);
  std::optional<DType> storage = dtypeOf(mlir::getElementTypeOrSelf(value));
  if (mlir::Value source = quantizedFrom(value);
      source && quantization && storage)
    return quantize(realValues(weightData(source)), *storage, *quantization);

  std::vector<Tensor> operands;
  for (mlir::Value operand : op->getOperands())
    operands.push_back(operandData(operand));
  return orThrow(evaluate(op, operands), "It cannot be computed: ")
      .at(llvm::cast<mlir::OpResult>(value).getResultNumber());
}

/// Complex numbers become a last axis of two.
Tensor asReal(const Tensor &tensor) {
  if (tensor.dtype() != DType::C64 && tensor.dtype() != DType::C128)
    return tensor;
  Shape shape = tensor.shape();
  shape.push_back(2);
  return Tensor::view(tensor.dtype() == DType::C64 ? DType::F32 : DType::F64,
                      shape, tensor.bytes().data(),
                      std::make_shared<Tensor>(tensor));
}

/// The function to run for `value`: the chosen one if it leads there, and else
/// one that does and that nothing calls.
FuncOp functionFor(mlir::Value value, mlir::ModuleOp module, FuncOp chosen) {
  auto own = value.getParentRegion()->getParentOfType<FuncOp>();
  if (!own || own == chosen)
    return own;
  llvm::DenseMap<mlir::StringAttr, llvm::SmallVector<FuncOp>> callers;
  for (auto caller : module.getOps<FuncOp>())
    caller.walk([&](mlir::Operation *op) {
      op->getAttrDictionary().walk([&](mlir::SymbolRefAttr callee) {
        callers[callee.getRootReference()].push_back(caller);
      });
    });
  llvm::SetVector<mlir::Operation *> reached;
  reached.insert(own);
  FuncOp root;
  for (size_t next = 0; next < reached.size(); ++next) {
    auto function = llvm::cast<FuncOp>(reached[next]);
    const auto &above = callers[function.getSymNameAttr()];
    if (above.empty() && !root)
      root = function;
    reached.insert_range(above);
  }
  return reached.contains(chosen) ? chosen : root ? root : own;
}

} // namespace

size_t Values::samples() const {
  return isWeight() ? 1 : m_execution->samples().size();
}

Seen Values::compute(size_t sample) const {
  Seen seen;
  auto outputs =
      m_execution->run(sample, [&](mlir::Value each, const Tensor &tensor) {
        if (each == m_value) {
          seen.tensor = asReal(tensor);
          ++seen.iterations;
        }
      });
  // An op that fails after this tensor is computed does not matter.
  std::string failure = llvm::toString(outputs.takeError());
  if (!seen.tensor && !failure.empty())
    seen.failure = "It cannot be computed" +
                   (sample ? " for sample " + std::to_string(sample) : "") +
                   ": " + failure;
  return seen;
}

Seen Values::at(size_t sample) const {
  std::unique_lock lock(m_mutex);
  if (auto found = m_kept.find(isWeight() ? 0 : sample); found != m_kept.end())
    return found->second;
  lock.unlock();
  Seen seen = compute(sample);
  lock.lock();
  // The first samples stay, since every sweep starts with them.
  while (!m_kept.empty() &&
         (m_keptBytes > kKeptBytes || m_kept.size() > kKeptSamples)) {
    m_keptBytes -= m_kept.rbegin()->second.tensor.bytes().size();
    m_kept.erase(std::prev(m_kept.end()));
  }
  if (m_kept.emplace(sample, seen).second)
    m_keptBytes += seen.tensor.bytes().size();
  return seen;
}

Tensor Values::tensorAt(size_t sample) const {
  std::string number = std::to_string(sample);
  if (!isWeight() && sample >= samples())
    throw Error("The data has no sample " + number + ".");
  Seen seen = at(sample);
  if (!seen.tensor)
    throw Error(!seen.failure.empty()
                    ? seen.failure
                    : "Sample " + number +
                          " does not enter the branch or loop that holds it.");
  return seen.tensor;
}

std::shared_ptr<const Execution>
ValueSource::executionFor(const Site &site, const wire::SourceT &source) {
  if (!dtypeOf(mlir::getElementTypeOrSelf(site.value)))
    throw Error("It is not a tensor of numbers.");
  mlir::ModuleOp module = site.state->module();
  FuncOp chosen = chosenFunction(module, source.signature);
  FuncOp function = functionFor(site.value, module, chosen);
  if (!function)
    throw Error("Values are computed only inside a func.func.");
  if (source.data.empty() && function.getNumArguments() > 0)
    throw Error("Its values depend on the input. Choose data to see them.");
  for (const ValuesPtr &kept : m_kept)
    if (kept->m_execution && kept->m_execution->function() == function)
      return kept->m_execution;
  try {
    return std::make_shared<Execution>(function, source);
  } catch (const Error &error) {
    throw Error("The data cannot be used" +
                (function == chosen ? "" : " for " + function.getName().str()) +
                ": " + error.what());
  }
}

ValuesPtr ValueSource::valuesOf(const Site &site, const wire::SourceT &source) {
  mlir::Value value = site.value;
  if (mlir::Value integers = dequantizedFrom(value))
    value = integers;

  auto found = std::ranges::find_if(
      m_kept, [&](const ValuesPtr &kept) { return kept->m_value == value; });
  if (found != m_kept.end()) {
    std::rotate(m_kept.begin(), found, found + 1);
    return m_kept.front();
  }
  auto values = std::make_shared<Values>();
  values->m_state = site.state;
  values->m_value = value;
  mlir::Operation *op = value.getDefiningOp();
  bool isState = isVariableTensor(op) && !source.data.empty();
  if (isWeight(value) && !isState)
    values->m_kept[0] = {asReal(weightData(value)), 1};
  else
    values->m_execution = executionFor(site, source);
  m_kept.push_front(values);
  if (m_kept.size() > kKeptTensors)
    m_kept.pop_back();
  return values;
}

} // namespace irscope::inspection
