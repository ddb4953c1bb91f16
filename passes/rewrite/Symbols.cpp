#include "passes/rewrite/Symbols.h"

using namespace mlir;

namespace irscope {
namespace {

StringAttr ownNameOf(Operation *op) {
  return op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
}

} // namespace

Symbols::Names Symbols::namesOf(Operation *op) {
  Names names;
  if (StringAttr own = ownNameOf(op))
    names.push_back(own);
  op->getAttrDictionary().walk(
      [&](SymbolRefAttr reference) { names.push_back(reference); });
  return names;
}

const Symbols::Table &Symbols::tableOf(Operation *owner) {
  auto [entry, isNew] = m_tables.try_emplace(owner);
  Table &table = entry->second;
  if (!isNew || owner->getNumRegions() == 0)
    return table;
  Region &body = owner->getRegion(0);
  for (Operation &op : body.getOps())
    if (StringAttr name = ownNameOf(&op)) {
      table.symbols.try_emplace(name, &op);
      m_names[&op] = namesOf(&op);
    }
  if (auto uses = SymbolTable::getSymbolUses(&body)) {
    table.hasAllUses = true;
    for (const SymbolTable::SymbolUse &use : *uses) {
      table.uses[use.getSymbolRef().getRootReference()].push_back(use);
      if (!m_names.contains(use.getUser()))
        m_names[use.getUser()] = namesOf(use.getUser());
    }
  }
  return table;
}

Operation *Symbols::find(Operation *from, FlatSymbolRefAttr name) {
  Operation *owner = SymbolTable::getNearestSymbolTable(from);
  return owner ? tableOf(owner).symbols.lookup(name.getAttr()) : nullptr;
}

std::optional<Symbols::Uses> Symbols::usesOf(Operation *symbol) {
  const Table &table = tableOf(symbol->getParentOp());
  if (!table.hasAllUses)
    return std::nullopt;
  auto found = table.uses.find(ownNameOf(symbol));
  return found == table.uses.end() ? Uses() : Uses(found->second);
}

void Symbols::noteEdited(Operation *op) {
  if (!m_tables.empty() && namesOf(op) != m_names.lookup(op))
    forget();
}

void Symbols::noteErased(Operation *op) {
  if (m_names.contains(op) || m_tables.contains(op))
    forget();
}

void Symbols::forget() {
  m_tables.clear();
  m_names.clear();
}

} // namespace irscope
