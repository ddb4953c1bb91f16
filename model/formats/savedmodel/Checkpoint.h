#pragma once

#include "model/formats/savedmodel/Slices.h"
#include "model/formats/savedmodel/Table.h"

#include "mlir/IR/Builders.h"
#include "llvm/Support/MemoryBuffer.h"

namespace irscope::savedmodel {

/// Where a variable's value is kept.
struct Saved {
  std::string key;
  /// "8 4 0,2:-" for rows 0 and 1 of an 8×4 tensor; empty for all of it.
  std::string slice;
};

/// The files PREFIX.index and PREFIX.data-*. Its Errors name the file at fault.
class Checkpoint {
public:
  explicit Checkpoint(std::string prefix);

  /// Large tensors stay in the mapped file. Null unless it holds numbers.
  mlir::ElementsAttr read(mlir::Builder builder, const Saved &saved);

private:
  /// A tensor, or a slice of one, as it is stored.
  struct Piece {
    IndexEntry entry;
    Box box;
  };

  std::shared_ptr<llvm::MemoryBuffer> shard(int number);
  /// The start of a message.
  std::string damageIn(const std::string &tensor) const;
  IndexEntry entryAt(const std::string &key, const std::string &tensor) const;
  llvm::StringRef bytesOf(const Piece &piece, size_t width,
                          const std::string &tensor);
  mlir::ElementsAttr join(llvm::ArrayRef<Piece> pieces, const Box &wanted,
                          mlir::ShapedType type, const std::string &tensor);

  std::string m_prefix;
  Rows m_index;
  IndexHeader m_header;
  std::map<int, std::shared_ptr<llvm::MemoryBuffer>> m_shards;
  size_t m_checkedBytes = 0;
};

} // namespace irscope::savedmodel
