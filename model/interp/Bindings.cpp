#include "model/interp/Bindings.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/kernels/Checks.h"
#include "model/tensor/Strided.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace irscope::interp {

using kernels::require;

Bound kernelNamed(StringRef name) {
  static const llvm::StringMap<Bound> byName = [] {
    llvm::StringMap<Bound> all;
    auto add = [&](ArrayRef<Binding> table, bool needsRun) {
      for (const Binding &binding : table)
        for (StringRef listed : llvm::split(binding.names, ' '))
          all[listed] = {binding.kernel, needsRun};
    };
    for (auto table :
         {arrayBindings(), layerBindings(), mathBindings(), searchBindings()})
      add(table, false);
    for (auto table : {controlBindings(), recurrentBindings()})
      add(table, true);
    return all;
  }();
  return byName.lookup(name);
}

Bound bindingOf(Operation *op) {
  if (Kernel kernel = integerLayerKernel(op))
    return {kernel};
  StringRef name = op->getName().getStringRef();
  if (name != "tfl.builtin" && name != "tfl.custom")
    return kernelNamed(name);
  StringRef kind = name.split('.').second;
  auto code = op->getAttrOfType<StringAttr>((kind + "_code").str());
  return code ? kernelNamed((kind + "." + code.strref()).str()) : Bound();
}

/// A constant that is too large to spell out has no data either.
static void failForLackOf(Value operand, size_t index) {
  if (auto splat =
          dyn_cast_if_present<SplatElementsAttr>(constantAttr(operand)))
    if (std::optional<DType> dtype = dtypeOf(splat.getElementType()))
      requireMemory(double(splat.size()) * double(byteWidth(*dtype)),
                    "its operand " + std::to_string(index));
  kernels::fail({"there is no data for its operand ", index});
}

std::vector<Tensor> execute(Kernel kernel, const Call &call) {
  Operation *op = call.op();
  if (!kernel)
    kernels::fail({"irscope has no kernel for ", titleOf(op)});
  for (auto [index, operand] : llvm::enumerate(op->getOperands()))
    if (!call.has(index) && !isAbsent(operand))
      failForLackOf(operand, index);
  std::vector<Tensor> results = kernel(call);
  require(results.size() == call.resultCount(), "it must have ", results.size(),
          " results");
  for (auto [index, result] : llvm::enumerate(results)) {
    const kernels::Element &declared = call.result(index);
    require(result && result.dtype() == declared.dtype,
            "it has no kernel from ", result.dtype(), " to ", declared.dtype);
    if (result.dtype() == DType::String)
      result = withOwnText(result);
    if (result.quantization() != declared.quantization.get())
      result = result.withQuantization(declared.quantization);
  }
  return results;
}

std::string cannotRun(Operation *op, const std::exception &cause) {
  return ("cannot run " + mention(op) + " (" + op->getName().getStringRef() +
          "): " + cause.what())
      .str();
}

} // namespace irscope::interp
