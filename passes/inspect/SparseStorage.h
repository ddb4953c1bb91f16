#pragma once

#include <cstdint>
#include <vector>

/// The arrays of MLIR's sparse tensors, made and read by the rules of each
/// level's format. All of it throws Error.
namespace irscope::inspection {

/// Elements, each with a coordinate in every dimension or in every level.
struct SparseEntries {
  size_t rank = 0;
  std::vector<int64_t> coordinates;
  std::vector<double> values;

  const int64_t *at(size_t entry) const {
    return coordinates.data() + entry * rank;
  }
};

struct SparseStorage {
  struct Level {
    enum Format { Dense, Compressed, Loose, Singleton, Structured } format;
    int64_t size = 0;
    bool isUnique = true;
    /// Of a structured level: how many of each block's elements are stored.
    int64_t kept = 0;
    std::vector<int64_t> positions, coordinates;

    bool hasPositions() const {
      return format == Compressed || format == Loose;
    }
  };

  std::vector<Level> levels;
  std::vector<double> values;

  /// Fills the arrays with entries in any order.
  void pack(const SparseEntries &entries);
  /// All that is stored, with the zeros that dense levels hold.
  SparseEntries unpack() const;
};

} // namespace irscope::inspection
