#include "passes/compare/Fixable.h"

#include "model/dialect/common/Quantization.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Kernels.h"
#include "passes/quant/Prepare.h"
#include "passes/tune/Channels.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace irscope::comparison {

Fixable::Fixable(func::FuncOp function, StringRef preset)
    : m_groups(function), m_isUnsigned(preset.starts_with("uint8")),
      m_isWide(preset.starts_with("int16")) {
  if (preset.empty())
    return;
  // Channels are scaled before calibration, whose notes would be in the way.
  IRMapping copies;
  OwningOpRef<func::FuncOp> copy = function.clone(copies);
  copy->walk([](Operation *op) {
    if (!statsRange(op))
      return;
    op->replaceAllUsesWith(op->getOperands());
    op->erase();
  });
  DenseSet<Value> scalable;
  for (const ChannelGroup &group : channelGroups(*copy))
    if (llvm::is_contained(group.pins, nullptr))
      for (const ChannelGroup::Member &member : group.members)
        scalable.insert(member.tensor);
  for (auto [original, copied] : copies.getValueMap())
    if (scalable.contains(copied))
      m_scalable.insert(original);
}

bool Fixable::hasWideKernels(const ScaleGroup &group) const {
  MLIRContext *context = group.tensors.front().getContext();
  auto scaleWith = [&](unsigned bits) {
    return activationScale(context, {.bits = bits}, {Range{-1, 1}});
  };
  // An op that stays in float does not mind.
  auto isFine = [narrow = scaleWith(8), wide = scaleWith(16)](Operation *op) {
    return !op || isCastOrRange(op) || !hasIntegerKernel(op, narrow) ||
           hasIntegerKernel(op, wide);
  };
  return llvm::all_of(group.tensors, [&](Value tensor) {
    return isFine(tensor.getDefiningOp()) &&
           llvm::all_of(tensor.getUsers(), isFine);
  });
}

bool Fixable::allows(StringRef kind, Value tensor) const {
  const ScaleGroup *group = m_groups.of(tensor);
  if (kind == "per-channel")
    return !m_isUnsigned;
  if (kind == "int16")
    return !m_isUnsigned && !m_isWide && (!group || hasWideKernels(*group));
  if (kind == "clip")
    return !group || (!group->fixedBy && !group->scale);
  // Of a graph that is not converted yet, nothing is known.
  Operation *op = tensor.getDefiningOp();
  return kind != "equalize" || m_scalable.contains(tensor) ||
         (op && op->getName().getDialectNamespace() == "tf");
}

} // namespace irscope::comparison
