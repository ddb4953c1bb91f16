#include "model/interp/Run.h"
#include "model/kernels/Checks.h"
#include "model/kernels/Quantize.h"
#include "model/kernels/Slice.h"
#include "model/tensor/Strided.h"
#include "model/tensor/Visit.h"

/// Calls, loops, branches and resources.
namespace irscope::interp {
namespace {

using namespace kernels;
using Tensors = Run::Tensors;

bool holds(const Tensors &condition) {
  require(condition.size() == 1, "its condition gives ", condition.size(),
          " results");
  require(condition[0].dtype() == DType::Bool && condition[0].size() == 1,
          "its condition must be one bool, but is ", condition[0]);
  return condition[0].values<uint8_t>()[0] != 0;
}

/// Runs the op's region or, if it has none, the function that it names.
Tensors branch(const Call &call, unsigned region, const char *attribute,
               Tensors arguments) {
  if (region < call.op()->getNumRegions())
    return call.run().enter(call.op()->getRegion(region), std::move(arguments));
  return call.run().call(call.text(attribute), std::move(arguments));
}

/// TensorFlow's ops name their functions differently.
const char *either(const Call &call, const char *tf, const char *lite) {
  return call.op()->hasAttr(tf) ? tf : lite;
}

Results whileOp(const Call &call) {
  const char *cond = either(call, "cond", "cond_subgraph_index");
  const char *body = either(call, "body", "body_subgraph_index");
  Tensors values = call.operands();
  call.run().repeat([&] {
    if (!holds(branch(call, 0, cond, values)))
      return false;
    values = branch(call, 1, body, std::move(values));
    return true;
  });
  return values;
}

Results ifOp(const Call &call) {
  bool taken = holds({call[0]});
  Tensors arguments = call.operands();
  arguments.erase(arguments.begin());
  if (taken)
    return branch(call, 0, either(call, "then_branch", "then_subgraph_index"),
                  arguments);
  if (call.op()->getNumRegions() == 2 && call.op()->getRegion(1).empty())
    return {};
  return branch(call, 1, either(call, "else_branch", "else_subgraph_index"),
                arguments);
}

/// The last branch also takes any index that is out of range.
Results caseOp(const Call &call) {
  auto branches = call.op()->getAttrOfType<mlir::ArrayAttr>("branches");
  require(branches && !branches.empty(), "it has no branches");
  require(call[0].dtype() == DType::I32 && call[0].size() == 1,
          "its index must be one int32, but is ", call[0]);
  auto branch = llvm::dyn_cast<mlir::FlatSymbolRefAttr>(branches[std::min(
      size_t(call[0].values<int32_t>()[0]), branches.size() - 1)]);
  require(bool(branch), "its branch is not a function");
  Tensors arguments = call.operands();
  arguments.erase(arguments.begin());
  return call.run().call(branch.getValue().str(), std::move(arguments));
}

Results callOp(const Call &call) {
  return call.run().call(call.text(either(call, "f", "callee")),
                         call.operands());
}

/// While TensorFlow's quantizer is at work, a call of a float function may take
/// and give quantized values.
Results partitionedCall(const Call &call) {
  if (!call.op()->hasAttr("_tfl_quant_trait"))
    return callOp(call);
  Tensors values = call.operands();
  for (Tensor &value : values)
    if (value.quantization())
      value = dequantize(value);
  values = call.run().call(call.text("f"), std::move(values));
  for (auto [index, value] : llvm::enumerate(values))
    if (call.result(index).quantization)
      value = quantizeTo(value, call.result(index));
  return values;
}

/// The inspectors show its operand. The path that it names is never written.
Results dumpTensor(const Call &) { return {}; }

Results composite(const Call &call) {
  return call.run().call(call.text("decomposition_subgraph_index"),
                         call.operands());
}

Results callOnce(const Call &call) {
  std::string function = call.text("session_init_function");
  if (call.run().initializers.insert(function).second)
    call.run().call(function, {});
  return {};
}

Tensor handleNamed(std::string_view name) {
  return withOwnText(Tensor::copyOf(DType::String, {}, &name));
}

llvm::StringRef resourceOf(const Call &call) {
  require(call[0].dtype() == DType::String && call[0].size() == 1,
          "its first operand is not a resource");
  return call[0].values<std::string_view>()[0];
}

Results varHandle(const Call &call) {
  std::string container = call.text("container");
  return handleNamed(container + (container.empty() ? "" : ":") +
                     call.text("shared_name"));
}

Results assignVariable(const Call &call) {
  call.run().variables[resourceOf(call)] = call[1];
  return {};
}

Results readVariable(const Call &call) {
  Tensor value = call.run().variables.lookup(resourceOf(call));
  require(bool(value), "the variable '", std::string_view(resourceOf(call)),
          "' has not been assigned");
  return value;
}

Results gatherFromVariable(const Call &call) {
  int64_t batch = call.integer("batch_dims", 0);
  return gather(readVariable(call).front(), call[1], batch, batch);
}

Results hashTable(const Call &call) {
  return handleNamed(std::to_string(call.integer("table_id")));
}

llvm::StringRef keyAt(const Tensor &keys, int64_t index) {
  if (keys.dtype() == DType::String)
    return keys.values<std::string_view>()[index];
  size_t width = byteWidth(keys.dtype());
  return {keys.values<char>().data() + index * width, width};
}

/// Only a table's first import counts, and only a key's first value.
Results importTable(const Call &call) {
  const Tensor &keys = call[1], &values = call[2];
  require(keys.size() == values.size(), "it has ", keys.size(), " keys and ",
          values.size(), " values");
  HashTable &table = call.run().tables[resourceOf(call)];
  if (table.values)
    return {};
  table.values = values.reshaped({values.size()});
  for (int64_t index = 0; index < keys.size(); ++index)
    table.positions.try_emplace(keyAt(keys, index), index);
  return {};
}

Results findInTable(const Call &call) {
  const HashTable &table = call.run().tables[resourceOf(call)];
  const Tensor &keys = call[1], &fallback = call[2];
  require(bool(table.values), "its table has not been filled");
  require(fallback.size() > 0, "it has no default value");
  requireSameType(table.values, fallback);
  Tensor found = Tensor::allocate(fallback.dtype(), keys.shape());
  for (int64_t index = 0; index < keys.size(); ++index) {
    auto entry = table.positions.find(keyAt(keys, index));
    if (entry == table.positions.end())
      copyRun(fallback, 0, found, index, 1);
    else
      copyRun(table.values, entry->second, found, index, 1);
  }
  return found;
}

Results tableSize(const Call &call) {
  return tensorFrom<int64_t>(
      {call.run().tables[resourceOf(call)].positions.size()});
}

constexpr Binding kBindings[] = {
    {"tfl.while builtin.WHILE tf.While", whileOp},
    {"tfl.if builtin.IF tf.If", ifOp},
    {"tf.Case", caseOp},
    {"func.call tf.LegacyCall tf.StatefulPartitionedCall", callOp},
    {"tf.PartitionedCall", partitionedCall},
    {"tf.DumpTensor", dumpTensor},
    {"builtin.STABLEHLO_COMPOSITE", composite},
    {"tfl.call_once", callOnce},

    {"tfl.var_handle", varHandle},
    {"tfl.assign_variable tf.AssignVariableOp", assignVariable},
    {"tfl.read_variable tf.ReadVariableOp", readVariable},
    {"tf.ResourceGather", gatherFromVariable},

    {"tfl.hashtable", hashTable},
    {"tfl.hashtable_import", importTable},
    {"tfl.hashtable_find", findInTable},
    {"tfl.hashtable_size", tableSize},
};

} // namespace

llvm::ArrayRef<Binding> controlBindings() { return kBindings; }

} // namespace irscope::interp
