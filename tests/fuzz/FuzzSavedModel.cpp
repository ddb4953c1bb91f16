// A SavedModel's files, as a bundle. Mutations mend the checksums, behind which
// the checkpoint's reader would else never be reached.

#include "model/formats/savedmodel/SavedModel.pb.h"
#include "model/formats/savedmodel/Table.h"
#include "tests/fuzz/Bundle.h"
#include "tests/fuzz/Harness.h"
#include "tests/fuzz/Lower.h"
#include "tests/fuzz/MutateMessage.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/xxhash.h"

#include <leveldb/env.h>
#include <leveldb/table_builder.h>

using namespace irscope::savedmodel;

namespace irscope::fuzz {
namespace {

const std::string kGraph = "saved_model.pb";
const std::string kIndex = "variables/variables.index";

struct StringFile final : leveldb::WritableFile {
  leveldb::Status Append(const leveldb::Slice &data) override {
    bytes += data.ToString();
    return {};
  }
  leveldb::Status Close() override { return {}; }
  leveldb::Status Flush() override { return {}; }
  leveldb::Status Sync() override { return {}; }

  std::string bytes;
};

std::string tableOf(const Rows &rows, Dice &dice) {
  StringFile file;
  leveldb::Options options;
  if (!dice.oneIn(4))
    options.compression = leveldb::kNoCompression;
  leveldb::TableBuilder builder(options, &file);
  for (const auto &[key, value] : rows)
    builder.Add(key, value);
  builder.Finish();
  return file.bytes;
}

/// Changes a byte of the block of rows, which ends where the footer's first
/// number says that the next block begins.
void damageBlock(std::string &table, Dice &dice) {
  constexpr size_t kFooter = 48, kChecksum = 4;
  size_t end = llvm::decodeULEB128(
      reinterpret_cast<const uint8_t *>(&table[table.size() - kFooter]));
  if (end <= kChecksum || end > table.size())
    return;
  llvm::StringRef block(table.data(), end - kChecksum);
  table[dice.below(block.size())] = char(dice.number());
  llvm::support::endian::write32le(&table[block.size()], checksumOf(block));
}

void mutateIndex(Bundle &files, Dice &dice) {
  std::optional<Rows> rows = readTable(files[kIndex]);
  if (!rows || rows->empty() || dice.oneIn(10)) {
    files[kIndex] = mutateBytes(files[kIndex]);
    return;
  }
  if (dice.oneIn(4))
    return damageBlock(files[kIndex], dice);
  auto &[key, value] = *std::next(rows->begin(), dice.below(rows->size()));
  IndexEntry entry;
  if (key.empty() || !entry.ParseFromString(value)) {
    value = mutateBytes(value);
  } else {
    mutateMessage(entry, dice);
    std::string shard =
        llvm::formatv("variables/variables.data-{0:D5}", entry.shard_id());
    if (auto data = files.lower_bound(shard); data != files.end())
      entry.set_crc32c(checksumOf(
          llvm::StringRef(data->second).substr(entry.offset(), entry.size())));
    value = entry.SerializeAsString();
  }
  files[kIndex] = tableOf(*rows, dice);
}

void mutateModel(std::string &bytes, Dice &dice) {
  Model model;
  if (!model.ParseFromString(bytes) || model.meta_graphs().empty()) {
    bytes = mutateText(bytes, dice);
    return;
  }
  model.DiscardUnknownFields();
  if (dice.oneIn(3))
    mutateMessage(model, dice);
  else
    mutateGraph(*model.mutable_meta_graphs(0)->mutable_graph_def(), dice);
  bytes = model.SerializeAsString();
}

} // namespace

std::string mutate(std::string bytes, Dice &dice) {
  Bundle files = unbundle(bytes);
  if (files.empty())
    return bytes;
  if (dice.oneIn(20)) {
    std::string &any =
        std::next(files.begin(), dice.below(files.size()))->second;
    any = mutateBytes(any);
  } else if (dice.oneIn(3)) {
    mutateIndex(files, dice);
  } else {
    mutateModel(files[kGraph], dice);
  }
  return bundle(files);
}

void testOne(std::string_view bytes) {
  Bundle files = unbundle(bytes);
  wire::SourceT source;
  source.files = {scratchFolderOf(files)};
  source.signature = files["signature.txt"];
  Dice dice(llvm::xxh3_64bits(bytes));
  if (dice.oneIn(32))
    return useSource(source, dice.below(100));
  useAndLower(
      readModel(source.files[0], context(), {.signature = source.signature}),
      dice.below(3));
}

} // namespace irscope::fuzz
