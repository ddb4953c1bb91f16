#include "passes/scales/ScaleGroups.h"

#include "model/dialect/common/Constants.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Kernels.h"
#include "passes/quant/Recipes.h"
#include "passes/quant/Scales.h"

using namespace mlir;

namespace irscope {
namespace {

bool takesScale(Value value) { return isFloatTensor(value) || scaleOf(value); }

SmallVector<Value> scaled(ValueRange values) {
  return SmallVector<Value>(llvm::make_filter_range(values, takesScale));
}

/// Disjoint sets of tensors, none of which holds two different scales.
class Sets {
public:
  struct Set {
    unsigned parent;
    quant::QuantizedType scale;
    /// A kernel, or the result of an op with several inputs, sets its scale.
    bool isDecided = false;
  };

  void add(Value value) {
    if (!takesScale(value))
      return;
    m_indices[value] = m_sets.size();
    m_sets.push_back({unsigned(m_sets.size()), scaleOf(value)});
    m_values.push_back(value);
  }
  ArrayRef<Value> values() const { return m_values; }

  Set &of(Value value) {
    unsigned index = m_indices.at(value);
    while (m_sets[index].parent != index) {
      m_sets[index].parent = m_sets[m_sets[index].parent].parent;
      index = m_sets[index].parent;
    }
    return m_sets[index];
  }

  bool join(Value a, Value b) {
    Set &kept = of(a), &other = of(b);
    if (kept.scale && other.scale && !isSameScale(kept.scale, other.scale))
      return false;
    kept.scale = kept.scale ? kept.scale : other.scale;
    kept.isDecided |= other.isDecided;
    other.parent = kept.parent;
    return true;
  }

private:
  std::vector<Set> m_sets;
  std::vector<Value> m_values;
  DenseMap<Value, unsigned> m_indices;
};

/// An input whose scale is decided already is requantized for the op.
void joinSeveralInputs(Operation *op, Value result, Sets &sets) {
  for (Value input : scaled(op->getOperands()))
    if (!sets.of(input).isDecided ||
        (sets.of(input).scale && sets.of(result).scale))
      sets.join(result, input);
  sets.of(result).isDecided = true;
}

} // namespace

ScaleGroups::ScaleGroups(func::FuncOp function) {
  Sets sets;
  std::vector<Operation *> casts, ties, fixed, lstms;
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (Value argument : block.getArguments())
          sets.add(argument);
    for (Value result : op->getResults())
      sets.add(result);
    if (scaled(op->getResults()).empty() || scaled(op->getOperands()).empty())
      return;
    if (isCastOrRange(op))
      casts.push_back(op);
    else if (sharesScale(op))
      ties.push_back(op);
    else if (hasFixedScale(op))
      fixed.push_back(op);
    else if (isLstm(op))
      lstms.push_back(op);
  });

  for (Operation *op : casts)
    if (takesScale(op->getOperand(0)))
      sets.join(op->getOperand(0), op->getResult(0));
  for (Operation *op : lstms)
    if (Value state = op->getOperand(lstm::kOutputState); takesScale(state))
      sets.join(op->getResult(0), state);
  for (Operation *op : fixed)
    sets.of(op->getResult(0)).isDecided = true;
  // The quantizer's order: down through lone inputs, then up from the end.
  auto firstResult = [](Operation *op) { return scaled(op->getResults())[0]; };
  for (Operation *op : ties) {
    for (Value result : scaled(op->getResults()))
      sets.join(firstResult(op), result);
    if (SmallVector<Value> inputs = scaled(op->getOperands());
        inputs.size() == 1)
      sets.join(inputs[0], firstResult(op));
  }
  for (Operation *op : llvm::reverse(ties))
    if (scaled(op->getOperands()).size() > 1)
      joinSeveralInputs(op, firstResult(op), sets);

  DenseMap<unsigned, unsigned> groupOfSet;
  for (Value value : sets.values()) {
    const Sets::Set &set = sets.of(value);
    auto [entry, isNew] = groupOfSet.try_emplace(set.parent, m_groups.size());
    if (isNew)
      m_groups.push_back({.scale = set.scale, .isConstant = true});
    ScaleGroup &group = m_groups[entry->second];
    group.tensors.push_back(value);
    group.isConstant &= bool(constantAttr(originOf(value)));
    m_groupOf[value] = entry->second;
  }
  for (Operation *op : ties)
    m_groups[m_groupOf.at(firstResult(op))].ties.push_back(op);
  for (Operation *op : llvm::reverse(fixed))
    m_groups[m_groupOf.at(op->getResult(0))].fixedBy = op;
}

const ScaleGroup *ScaleGroups::of(Value value) const {
  auto found = m_groupOf.find(value);
  return found == m_groupOf.end() ? nullptr : &m_groups[found->second];
}

} // namespace irscope
