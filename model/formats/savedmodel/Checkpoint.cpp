#include "model/formats/savedmodel/Checkpoint.h"

#include "model/formats/graphdef/Attributes.h"
#include "model/formats/graphdef/Messages.h"
#include "model/tensor/Tensor.h"

#include "llvm/Support/FormatVariadic.h"

namespace irscope::savedmodel {
namespace {

using namespace graphdef;

/// Checksums are compared for this much of a model, so that opening a huge one
/// does not read all of its weights.
constexpr size_t kMostCheckedBytes = 256 << 20;

} // namespace

Checkpoint::Checkpoint(std::string prefix) : m_prefix(std::move(prefix)) {
  std::string path = m_prefix + ".index";
  m_index = readTable(mapFile(path)->getBuffer()).value_or(Rows());
  if (!m_index.contains("") || !parseBinary(m_index[""], m_header))
    throw Error(path + " is damaged");
  if (m_header.endianness() != 0)
    throw Error(path + " is from a big-endian machine, which is not supported");
}

std::shared_ptr<llvm::MemoryBuffer> Checkpoint::shard(int number) {
  std::shared_ptr<llvm::MemoryBuffer> &file = m_shards[number];
  if (!file)
    file = mapFile(llvm::formatv("{0}.data-{1:D5}-of-{2:D5}", m_prefix, number,
                                 m_header.num_shards()));
  return file;
}

std::string Checkpoint::damageIn(const std::string &tensor) const {
  return m_prefix + ".index is damaged: '" + tensor + "'";
}

IndexEntry Checkpoint::entryAt(const std::string &key,
                               const std::string &tensor) const {
  auto row = m_index.find(key);
  if (row == m_index.end() && key == tensor)
    throw Error(m_prefix + ".index does not list '" + tensor +
                "', so it belongs to another model");
  IndexEntry entry;
  if (row == m_index.end() || !parseBinary(row->second, entry) ||
      entry.offset() < 0 || entry.size() < 0 || entry.shard_id() < 0 ||
      entry.shard_id() >= m_header.num_shards())
    throw Error(damageIn(tensor) + " has no place in the data files");
  return entry;
}

llvm::StringRef Checkpoint::bytesOf(const Piece &piece, size_t width,
                                    const std::string &tensor) {
  const IndexEntry &entry = piece.entry;
  const llvm::MemoryBuffer &file = *shard(entry.shard_id());
  std::string data = file.getBufferIdentifier().str();
  llvm::StringRef bytes = file.getBuffer().substr(entry.offset(), entry.size());
  if (bytes.size() < entry.size())
    throw Error(llvm::formatv(
        "{0} is cut short: it ends after {1} bytes, before the end of '{2}'",
        data, file.getBufferSize(), tensor));
  int64_t count = mlir::ShapedType::getNumElements(piece.box.sizes);
  if (bytes.size() % width || bytes.size() / width != count)
    throw Error(llvm::formatv("{0} holds {1} values for a tensor of {2}",
                              damageIn(tensor), bytes.size() / width, count));
  if (m_checkedBytes + bytes.size() <= kMostCheckedBytes) {
    m_checkedBytes += bytes.size();
    if (checksumOf(bytes) != entry.crc32c())
      throw Error(data + " is damaged: the checksum of '" + tensor +
                  "' is wrong");
  }
  return bytes;
}

mlir::ElementsAttr Checkpoint::join(llvm::ArrayRef<Piece> pieces,
                                    const Box &wanted, mlir::ShapedType type,
                                    const std::string &tensor) {
  auto width = int64_t(widthOf(type.getElementType()));
  if (pieces.size() == 1 && pieces[0].box == wanted)
    return numbersAttr(type, bytesOf(pieces[0], width, tensor),
                       shard(pieces[0].entry.shard_id()));

  // The files must hold the elements before any room is made for them.
  std::vector<llvm::StringRef> sources;
  int64_t missing = type.getNumElements();
  for (const Piece &piece : pieces) {
    sources.push_back(bytesOf(piece, width, tensor));
    missing -=
        mlir::ShapedType::getNumElements(overlapOf(piece.box, wanted).sizes);
  }
  if (missing != 0)
    throw Error(damageIn(tensor) + " has slices that overlap or leave a gap");
  auto room = std::make_shared<Tensor>(
      Tensor::allocate(DType::U8, {type.getNumElements(), width}));
  std::span<char> bytes = room->mutableValues<char>();
  std::vector<bool> isFilled(type.getNumElements());
  for (auto [piece, source] : llvm::zip(pieces, sources))
    forEachSharedRun(piece.box, wanted,
                     [&](int64_t from, int64_t to, int64_t count) {
                       llvm::copy(source.substr(from * width, count * width),
                                  &bytes[to * width]);
                       std::fill_n(isFilled.begin() + to, count, true);
                     });
  if (llvm::is_contained(isFilled, false))
    throw Error(damageIn(tensor) + " has slices that overlap or leave a gap");
  return numbersAttr(type, {bytes.data(), bytes.size()}, room);
}

mlir::ElementsAttr Checkpoint::read(mlir::Builder builder, const Saved &saved) {
  IndexEntry whole = entryAt(saved.key, saved.key);
  mlir::TensorType type;
  std::vector<Box> boxes;
  blame(damageIn(saved.key), [&] {
    type = tensorType(whole.shape(), elementType(builder, whole.dtype()));
    if (!type.hasStaticShape())
      throw Error("has no shape");
    for (const Slice &slice : whole.slices())
      boxes.push_back(boxOf(slice, type.getShape()));
  });
  if (!widthOf(type.getElementType()))
    return {};
  Box wanted;
  blame(m_prefix + ".index belongs to another model: '" + saved.key + "'",
        [&] { wanted = boxOf(parseSlice(saved.slice), type.getShape()); });

  std::vector<Piece> pieces;
  if (boxes.empty())
    pieces.push_back({whole, boxOf({}, type.getShape())});
  for (auto [slice, box] : llvm::zip(whole.slices(), boxes))
    if (!llvm::is_contained(overlapOf(box, wanted).sizes, 0))
      pieces.push_back({entryAt(keyOf(saved.key, slice), saved.key), box});
  return join(pieces, wanted, type.clone(wanted.sizes), saved.key);
}

} // namespace irscope::savedmodel
