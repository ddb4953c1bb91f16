#include "model/formats/savedmodel/Table.h"

#include "llvm/ADT/bit.h"

#include <isa-l/crc.h>
#include <leveldb/env.h>
#include <leveldb/options.h>
#include <leveldb/table.h>

#include <memory>

namespace irscope::savedmodel {
namespace {

/// A key may repeat most of the key before it at no cost.
constexpr size_t kMostExpansion = 256;

struct MappedTable final : leveldb::RandomAccessFile {
  explicit MappedTable(llvm::StringRef bytes) : bytes(bytes) {}

  leveldb::Status Read(uint64_t offset, size_t size, leveldb::Slice *result,
                       char * /*scratch*/) const override {
    // A size below that of a block's trailer is one that has wrapped around.
    if (size < 5 || offset > bytes.size() || size > bytes.size() - offset)
      return leveldb::Status::Corruption("a block lies outside the file");
    *result = {bytes.data() + offset, size};
    return {};
  }

  llvm::StringRef bytes;
};

} // namespace

std::optional<Rows> readTable(llvm::StringRef bytes) try {
  MappedTable file(bytes);
  leveldb::Options options;
  options.paranoid_checks = true;
  leveldb::Table *opened = nullptr;
  if (!leveldb::Table::Open(options, &file, bytes.size(), &opened).ok())
    return std::nullopt;
  std::unique_ptr<leveldb::Table> table(opened);
  leveldb::ReadOptions careful;
  careful.verify_checksums = true;
  std::unique_ptr<leveldb::Iterator> row(table->NewIterator(careful));
  Rows rows;
  size_t size = 0;
  for (row->SeekToFirst(); row->Valid(); row->Next()) {
    size += 1 + row->key().size() + row->value().size();
    if (size > kMostExpansion * bytes.size())
      return std::nullopt;
    rows[row->key().ToString()] = row->value().ToString();
  }
  if (!row->status().ok())
    return std::nullopt;
  return rows;
} catch (const std::bad_alloc &) {
  // LevelDB makes room for a block before it checks the block's size.
  return std::nullopt;
}

uint32_t checksumOf(llvm::StringRef bytes) {
  uint32_t crc = ~crc32_iscsi(const_cast<uint8_t *>(bytes.bytes_begin()),
                              int(bytes.size()), ~0U);
  return llvm::rotr(crc, 15) + 0xa282ead8;
}

} // namespace irscope::savedmodel
