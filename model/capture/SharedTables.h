#pragma once

#include "model/capture/Descriptions.h"

#include "llvm/ADT/StringMap.h"

namespace irscope {

/// Fills the tables of a snapshot whose rows many ops share, and gives each
/// item's row.
class SharedTables {
public:
  SharedTables(wire::SnapshotT &snapshot, Descriptions &descriptions)
      : m_snapshot(snapshot), m_descriptions(descriptions) {}

  /// These two go by the item's address, which must last.
  uint32_t type(const wire::TypeT &type);
  uint32_t kind(const wire::OpKindT &kind);
  /// Without those that say nothing.
  std::vector<uint32_t> attributes(mlir::DictionaryAttr attributes);
  /// -1 when it has none.
  int callStack(mlir::Location location);

private:
  template <class Item>
  uint32_t intern(std::vector<std::unique_ptr<Item>> &table, const Item &item);

  wire::SnapshotT &m_snapshot;
  Descriptions &m_descriptions;
  llvm::DenseMap<const void *, uint32_t> m_interned;
  llvm::DenseMap<std::pair<mlir::Attribute, mlir::Attribute>, uint32_t>
      m_attributes;
  llvm::StringMap<int> m_callStacks;
};

} // namespace irscope
