#include "model/formats/tflite/Appended.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/tfl/CoreOps.h"
#include "model/formats/tflite/Archive.h"
#include "model/formats/tflite/CustomOptions.h"
#include "model/formats/tflite/Original.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using llvm::createStringError;

namespace irscope::tflite {
namespace {

constexpr StringLiteral kUnusedBuffers = "irscope.unused_buffers";
constexpr StringLiteral kBufferMark = "irscope: appended at ";
/// Up to so many zeros at the end of a file only align it.
constexpr size_t kLongestPadding = 64;
/// Bounds the zeros that an edited offset can ask for.
constexpr uint64_t kLongestGap = uint64_t(1) << 32;

/// The start and end of each part of the file that the model refers to.
std::vector<std::pair<uint64_t, uint64_t>> usedRanges(const Source &source) {
  std::vector<std::pair<uint64_t, uint64_t>> used{{0, source.scan().end}};
  uint64_t limit = source.file().size();
  auto use = [&](uint64_t offset, uint64_t size) {
    if (offset > 1 && offset <= limit && size <= limit - offset)
      used.emplace_back(offset, offset + size);
  };
  if (source.scan().end + 1 >= limit)
    return used;
  if (const auto *buffers = source.model().buffers())
    for (const schema::Buffer *buffer : *buffers)
      use(buffer->offset(), buffer->size());
  for (const schema::SubGraph *graph : *source.model().subgraphs())
    if (const auto *operators = graph->operators())
      for (const schema::Operator *op : *operators)
        use(op->large_custom_options_offset(), op->large_custom_options_size());
  llvm::sort(used);
  return used;
}

std::vector<Appended> unusedParts(const Source &source) {
  StringRef file = source.file();
  std::vector<Appended> parts;
  auto add = [&](uint64_t start, uint64_t end) {
    StringRef bytes = file.slice(start, end);
    if (bytes.find_first_not_of('\0') != StringRef::npos ||
        (end == file.size() && bytes.size() > kLongestPadding))
      parts.push_back({start, bytes});
  };
  uint64_t reached = 0;
  for (auto [start, end] : usedRanges(source)) {
    add(reached, start);
    reached = std::max(reached, end);
  }
  uint64_t archive = reached + findArchive(file.substr(reached)).value_or(0);
  add(reached, archive);
  add(archive, file.size());
  return parts;
}

std::vector<Appended> partsInBuffers(const schema::Model &model) {
  std::vector<Appended> parts;
  for (size_t index = sizeOf(model.buffers()); index-- > 0;) {
    Appended part{
        0, llvm::toStringRef(numbersOf(model.buffers()->Get(index)->data()))};
    if (!part.bytes.consume_front(kBufferMark) ||
        part.bytes.consumeInteger(10, part.offset) ||
        !part.bytes.consume_front("\n"))
      break;
    parts.push_back(part);
  }
  std::ranges::reverse(parts);
  return parts;
}

/// A custom op with an option that is named as an offset, and lies in `part`.
Operation *opPointingInto(const Appended &part, ModuleOp module) {
  Operation *found = nullptr;
  module.walk([&](tfl::CustomOp op) {
    if (auto options =
            decodeOptions(op.getContext(), op.getCustomOption().getValue()))
      for (NamedAttribute option : options)
        if (auto number = dyn_cast<IntegerAttr>(option.getValue());
            number &&
            option.getName().strref().contains_insensitive("offset") &&
            number.getValue().getLimitedValue() - part.offset <
                part.bytes.size())
          found = op;
  });
  return found;
}

} // namespace

std::string Appended::asBuffer() const {
  return (kBufferMark + Twine(offset) + "\n" + bytes).str();
}

void keepAppended(Source &source, ModuleOp module) {
  std::vector<Appended> parts = partsInBuffers(source.model());
  llvm::append_range(parts, unusedParts(source));
  Builder builder(module);
  SmallVector<Attribute> kept;
  for (const Appended &part : parts)
    kept.push_back(builder.getArrayAttr({builder.getI64IntegerAttr(part.offset),
                                         source.rawElements(part.bytes)}));
  if (!kept.empty())
    module->setAttr(original::kAppended, builder.getArrayAttr(kept));
}

llvm::Expected<std::vector<Appended>> keptAppended(ModuleOp module) {
  std::vector<Appended> parts;
  for (Attribute kept : elementsOf(module->getAttr(original::kAppended))) {
    ArrayRef<Attribute> pair = elementsOf(kept);
    auto offset = pair.size() == 2 ? dyn_cast<IntegerAttr>(pair[0]) : nullptr;
    auto bytes = offset ? resourceBytes(pair[1]) : std::nullopt;
    if (!bytes)
      return createStringError("the bytes appended to it were elided");
    parts.push_back(
        {offset.getValue().getLimitedValue(), {bytes->data(), bytes->size()}});
  }
  return parts;
}

void keepUnusedBuffers(Source &source, ModuleOp module) {
  const schema::Model &model = source.model();
  llvm::DenseSet<int64_t> used(llvm::from_range,
                               numbersOf(model.metadata_buffer()));
  for (size_t i = 0; i < sizeOf(model.metadata()); ++i)
    used.insert(model.metadata()->Get(i)->buffer());
  for (const schema::SubGraph *graph : *model.subgraphs())
    for (size_t i = 0; i < sizeOf(graph->tensors()); ++i)
      used.insert(graph->tensors()->Get(i)->buffer());
  SmallVector<Attribute> kept;
  size_t count = sizeOf(model.buffers()) - partsInBuffers(model).size();
  for (size_t index = 1; index < count; ++index)
    if (!used.contains(index))
      if (auto bytes = llvm::expectedToOptional(source.buffer(index));
          bytes && !bytes->empty())
        kept.push_back(source.rawElements(*bytes));
  if (!kept.empty())
    module->setAttr(kUnusedBuffers, ArrayAttr::get(module.getContext(), kept));
}

std::vector<StringRef> keptUnusedBuffers(ModuleOp module) {
  std::vector<StringRef> buffers;
  for (Attribute kept : elementsOf(module->getAttr(kUnusedBuffers)))
    if (std::optional<ArrayRef<char>> bytes = resourceBytes(kept))
      buffers.emplace_back(bytes->data(), bytes->size());
  return buffers;
}

llvm::Error writeAppended(ArrayRef<Appended> parts, ModuleOp module,
                          bool isUnchanged, uint64_t position,
                          llvm::raw_ostream &out) {
  for (Appended part : parts) {
    // Offsets into a part count from the start of the file, so it keeps its
    // place if it can. A zip that cannot is still read, as after `cat`.
    Operation *pointing = opPointingInto(part, module);
    while (pointing && part.offset < position &&
           part.bytes.consume_front({"\0", 1}))
      ++part.offset;
    uint64_t gap = part.offset - position;
    if ((isUnchanged || pointing) && gap < kLongestGap) {
      out.write_zeros(gap) << part.bytes;
      position += gap;
    } else if (pointing) {
      return createStringError(mention(pointing) +
                               " refers to the bytes at offset " +
                               Twine(part.offset) + ", which would move");
    } else if (isUnchanged && part.offset < position) {
      out << part.bytes;
    } else {
      out << movedArchive(part.bytes, position);
    }
    position += part.bytes.size();
  }
  return llvm::Error::success();
}

} // namespace irscope::tflite
