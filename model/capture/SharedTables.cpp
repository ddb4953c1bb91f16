#include "model/capture/SharedTables.h"

#include "model/capture/Counting.h"
#include "model/dialect/tfgraph/CallStack.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace irscope {
namespace {

bool saysNothing(NamedAttribute attribute) {
  StringRef name = attribute.getName();
  auto text = dyn_cast<StringAttr>(attribute.getValue());
  return isBookkeeping(attribute) || name == "operandSegmentSizes" ||
         (name == "device" && text && text.empty());
}

} // namespace

template <class Item>
uint32_t SharedTables::intern(std::vector<std::unique_ptr<Item>> &table,
                              const Item &item) {
  auto [entry, isNew] = m_interned.try_emplace(&item, table.size());
  if (isNew)
    table.push_back(std::make_unique<Item>(item));
  return entry->second;
}

uint32_t SharedTables::type(const wire::TypeT &type) {
  return intern(m_snapshot.types, type);
}

uint32_t SharedTables::kind(const wire::OpKindT &kind) {
  return intern(m_snapshot.kinds, kind);
}

std::vector<uint32_t> SharedTables::attributes(DictionaryAttr attributes) {
  std::vector<uint32_t> rows;
  rows.reserve(attributes.size());
  for (NamedAttribute named : attributes) {
    if (saysNothing(named))
      continue;
    auto [entry, isNew] = m_attributes.try_emplace(
        {named.getName(), named.getValue()}, m_snapshot.attributes.size());
    if (isNew) {
      const auto &described = m_descriptions.attribute(named.getValue());
      m_snapshot.attributes.push_back(
          std::make_unique<wire::AttributeT>(wire::AttributeT{
              .name = named.getName().str(),
              .text = described.text.empty() ? "…" : described.text,
              .fingerprint = described.fingerprint}));
    }
    rows.push_back(entry->second);
  }
  return rows;
}

int SharedTables::callStack(Location location) {
  std::string lines = llvm::join(callStackOf(location), "\n");
  if (lines.empty())
    return -1;
  auto [entry, isNew] = m_callStacks.try_emplace(lines, m_callStacks.size());
  if (isNew)
    m_snapshot.callStacks.push_back(std::move(lines));
  return entry->second;
}

} // namespace irscope
