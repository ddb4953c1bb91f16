#pragma once

#include "model/formats/savedmodel/SavedModel.pb.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

/// A checkpoint may hold a tensor in slices, and a variable may be any slice of
/// a tensor. These throw Error, with a clause.
namespace irscope::savedmodel {

/// A block of a tensor's elements.
struct Box {
  std::vector<int64_t> starts, sizes;

  bool operator==(const Box &) const = default;
};

/// "8 4 0,2:-" gives rows 0 and 1. An empty text gives all of the tensor.
Slice parseSlice(llvm::StringRef text);
/// Where the slice lies in a tensor of this shape.
Box boxOf(const Slice &slice, llvm::ArrayRef<int64_t> shape);
/// What the index calls this slice of a tensor.
std::string keyOf(const std::string &tensor, const Slice &slice);

/// Empty along some axis when they do not meet.
Box overlapOf(const Box &first, const Box &second);

/// Calls `visit(from, to, count)` for each run of elements that two boxes
/// share, with its place in the first and in the second.
void forEachSharedRun(
    const Box &first, const Box &second,
    llvm::function_ref<void(int64_t, int64_t, int64_t)> visit);

} // namespace irscope::savedmodel
