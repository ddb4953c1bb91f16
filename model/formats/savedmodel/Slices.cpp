#include "model/formats/savedmodel/Slices.h"

#include "model/Error.h"

#include "llvm/ADT/StringExtras.h"

namespace irscope::savedmodel {
namespace {

/// A number from -1 up, in the code that sorts as numbers do: n bytes, of which
/// the first n bits are set and the next is clear.
std::string sortable(int64_t number) {
  if (number < 0)
    return "\x7f";
  int size = 1;
  while (size < 8 && number >> (7 * size - 1))
    ++size;
  uint64_t bits = number | llvm::maskTrailingOnes<uint64_t>(size) << 7 * size;
  std::string bytes;
  while (size--)
    bytes += char(bits >> 8 * size);
  return bytes;
}

int64_t placeIn(const Box &box, llvm::ArrayRef<int64_t> element) {
  int64_t place = 0;
  for (auto [start, size, index] : llvm::zip(box.starts, box.sizes, element))
    place = place * size + (index - start);
  return place;
}

} // namespace

Slice parseSlice(llvm::StringRef text) {
  Slice slice;
  if (text.empty())
    return slice;
  for (llvm::StringRef axis : llvm::split(text.rsplit(' ').second, ':')) {
    Slice::Extent &extent = *slice.add_extent();
    if (axis == "-")
      continue;
    int64_t start = 0, length = 0;
    if (!llvm::to_integer(axis.split(',').first, start, 10) ||
        !llvm::to_integer(axis.split(',').second, length, 10))
      throw Error("has no slice '" + text.str() + "'");
    extent.set_start(start);
    extent.set_length(length);
  }
  return slice;
}

Box boxOf(const Slice &slice, llvm::ArrayRef<int64_t> shape) {
  Box box{std::vector<int64_t>(shape.size()), shape};
  if (!slice.extent().empty() && slice.extent_size() != shape.size())
    throw Error("has a slice of another rank");
  for (auto [extent, start, size] :
       llvm::zip(slice.extent(), box.starts, box.sizes)) {
    if (!extent.has_length())
      continue;
    if (extent.start() < 0 || extent.length() < 0 ||
        extent.length() > size - extent.start())
      throw Error("has a slice that lies outside it");
    start = extent.start();
    size = extent.length();
  }
  return box;
}

/// It holds the tensor's name and rank, and each axis's start and length.
std::string keyOf(const std::string &tensor, const Slice &slice) {
  std::string key = '\0' + tensor + std::string("\0\1\1", 3);
  key += char(slice.extent_size());
  for (const Slice::Extent &extent : slice.extent())
    key += sortable(extent.start()) +
           sortable(extent.has_length() ? extent.length() : -1);
  return key;
}

Box overlapOf(const Box &first, const Box &second) {
  Box both = first;
  for (auto [start, size, otherStart, otherSize] :
       llvm::zip(both.starts, both.sizes, second.starts, second.sizes)) {
    int64_t end = std::min(start + size, otherStart + otherSize);
    start = std::max(start, otherStart);
    size = std::max<int64_t>(end - start, 0);
  }
  return both;
}

void forEachSharedRun(
    const Box &first, const Box &second,
    llvm::function_ref<void(int64_t, int64_t, int64_t)> visit) {
  Box both = overlapOf(first, second);
  if (llvm::is_contained(both.sizes, 0))
    return;
  std::vector<int64_t> element = both.starts;
  for (int64_t axis = 0; axis >= 0;) {
    visit(placeIn(first, element), placeIn(second, element),
          element.empty() ? 1 : both.sizes.back());
    for (axis = std::ssize(element) - 2;
         axis >= 0 && ++element[axis] == both.starts[axis] + both.sizes[axis];
         --axis)
      element[axis] = both.starts[axis];
  }
}

} // namespace irscope::savedmodel
