#include "model/capture/Structure.h"

#include "model/dialect/common/Foreign.h"

#include "mlir/IR/RegionKindInterface.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace irscope {
namespace {

/// Nothing has verified a view-only state, and an op's interfaces trust it.
bool answersInterfaces(Operation *op) {
  if (!op->isRegistered() || !op->getDiscardableAttr(kSpelling))
    return op->isRegistered();
  ScopedDiagnosticHandler quiet(op->getContext(), [](Diagnostic &) {});
  return succeeded(op->getName().verifyInvariants(op));
}

} // namespace

std::string regionName(Region &region) {
  Operation *op = region.getParentOp();
  unsigned index = region.getRegionNumber(), count = op->getNumRegions();
  std::string mnemonic = op->getName().stripDialect().lower();
  if (auto cases = op->getAttrOfType<DenseI64ArrayAttr>("cases");
      cases && cases.size() + 1 == count)
    return index ? "case " + std::to_string(cases[index - 1]) : "default";
  if (count == 1)
    return "body";
  if (count == 2 && (mnemonic == "if" || mnemonic == "ifregion"))
    return index ? "else" : "then";
  if (op->getName().getStringRef() == "scf.while")
    return index ? "after" : "before";
  if (count == 2 && mnemonic.starts_with("while"))
    return index ? "body" : "condition";
  return (mnemonic.starts_with("case") ? "case " : "region ") +
         std::to_string(index);
}

bool isUnordered(Region &region) {
  return region.getParentOp()->isRegistered() && mayBeGraphRegion(region);
}

std::string exitLabel(OpOperand &use) {
  std::string label = use.getOwner()->getName().stripDialect().str();
  if (use.getOwner()->getNumOperands() > 1)
    label += " " + std::to_string(use.getOperandNumber());
  return label;
}

std::string successorLabel(Operation *branch, unsigned successor) {
  unsigned count = branch->getNumSuccessors();
  StringRef mnemonic = branch->getName().stripDialect();
  if (count == 1)
    return "";
  if (auto cases = branch->getAttrOfType<DenseIntElementsAttr>("case_values");
      cases && cases.size() + 1 == count)
    return successor ? llvm::toString(cases.getValues<APInt>()[successor - 1],
                                      10, !cases.getElementType().isInteger(1))
                     : "default";
  if (count == 2 && mnemonic.contains_insensitive("cond"))
    return successor ? "false" : "true";
  if (count == 2 && mnemonic == "invoke")
    return successor ? "unwind" : "normal";
  return std::to_string(successor);
}

std::vector<Value> passedTo(Operation *branch, unsigned successor) {
  std::vector<Value> values;
  if (auto known = dyn_cast<BranchOpInterface>(branch);
      known && answersInterfaces(branch)) {
    SuccessorOperands operands = known.getSuccessorOperands(successor);
    for (unsigned i = 0; i < operands.size(); ++i)
      values.push_back(operands[i]);
  }
  return values;
}

wire::Effect effectOf(Operation *op, wire::Effect inside) {
  using enum wire::Effect;
  if (symbolNameOf(op) || op->getNumSuccessors())
    return Pure;
  // Of an unknown op, only one without results must be there for its effect.
  if (!answersInterfaces(op))
    return op->getNumResults() ? Pure : Writes;
  bool isRecursive = op->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
  wire::Effect effect = isRecursive ? inside : Pure;
  auto known = dyn_cast<MemoryEffectOpInterface>(op);
  if (!known)
    return isRecursive ? effect : Writes;
  SmallVector<MemoryEffects::EffectInstance> effects;
  known.getEffects(effects);
  for (const MemoryEffects::EffectInstance &each : effects)
    if (!isa<MemoryEffects::Allocate>(each.getEffect()))
      effect = std::max(
          effect, isa<MemoryEffects::Read>(each.getEffect()) ? Reads : Writes);
  return effect;
}

Operation *SymbolFinder::findIn(Operation *table, StringAttr name) {
  if (table->isRegistered() && !table->hasTrait<OpTrait::SymbolTable>())
    return nullptr;
  auto [entry, isNew] = m_tables.try_emplace(table);
  if (isNew)
    for (Region &region : table->getRegions())
      for (Operation &op : region.getOps())
        if (StringAttr own = symbolNameOf(&op))
          entry->second.try_emplace(own, &op);
  return entry->second.lookup(name);
}

Operation *SymbolFinder::find(Operation *from, SymbolRefAttr symbol) {
  Operation *found = nullptr;
  for (Operation *table = from->getParentOp(); table && !found;
       table = table->getParentOp())
    found = findIn(table, symbol.getRootReference());
  for (FlatSymbolRefAttr nested : symbol.getNestedReferences())
    if (found)
      found = findIn(found, nested.getAttr());
  return found;
}

} // namespace irscope
