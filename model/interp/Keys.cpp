#include "model/interp/Keys.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Kept.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/common/Quantization.h"
#include "model/dialect/tfgraph/ExecutorOps.h"

#include "llvm/ADT/StringExtras.h"

#include <numeric>

using namespace mlir;

namespace irscope {
namespace {

bool isTensor(Value value) {
  Operation *op = value.getDefiningOp();
  return !isAbsent(value) && !(op && statsRange(op));
}

std::vector<int64_t> indicesOf(func::FuncOp function, ArrayRef<Value> values) {
  auto order =
      function->getAttrOfType<DenseIntElementsAttr>(kept::kTensorOrder);
  bool isCurrent = order && order.size() == values.size();
  std::vector<int64_t> indices;
  for (auto [place, value] : llvm::enumerate(values)) {
    if (isCurrent)
      indices.push_back(order.getValues<APInt>()[place].getSExtValue());
    isCurrent = isCurrent && (indices.back() >= 0 || !isTensor(value));
  }
  if (!isCurrent) {
    indices.resize(values.size());
    std::iota(indices.begin(), indices.end(), 0);
  }
  return indices;
}

/// The file's tensors that no value stands for have names too.
void countKept(Attribute records, llvm::StringMap<int> &uses) {
  if (auto list = dyn_cast_or_null<ArrayAttr>(records))
    for (Attribute each : list)
      if (auto record = dyn_cast<DictionaryAttr>(each))
        if (auto name = record.getAs<StringAttr>("name"))
          ++uses[name];
}

} // namespace

DenseMap<Value, std::string> arrayKeys(func::FuncOp function) {
  SmallVector<Value> values(function.getArguments());
  llvm::StringMap<int> uses;
  countKept(function->getAttr(kept::kUnusedTensors), uses);
  for (Operation *op : executor::opsWithin(function.front())) {
    llvm::append_range(values, op->getResults());
    countKept(op->getAttr(kept::kIntermediates), uses);
  }

  DenseMap<Value, std::string> keys;
  for (Value value : llvm::make_filter_range(values, isTensor))
    ++uses[keys[value] = tensorName(value)];
  for (auto [value, index] : llvm::zip(values, indicesOf(function, values)))
    if (auto key = keys.find(value);
        key != keys.end() && (key->second.empty() || uses[key->second] > 1))
      key->second += "#" + llvm::itostr(index);
  return keys;
}

} // namespace irscope
