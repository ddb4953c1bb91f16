#include "passes/inspect/SparseStorage.h"

#include "model/Error.h"

#include <algorithm>
#include <numeric>
#include <span>

namespace irscope::inspection {
namespace {

using Level = SparseStorage::Level;

/// Of the steps through dense levels, which need no entry to pay for them.
constexpr int64_t kMostDenseSteps = 1 << 24;

void spend(int64_t &steps, int64_t more) {
  if (more > kMostDenseSteps - steps)
    throw Error("Its dense levels are too large to work out here.");
  steps += more;
}

struct Packer {
  SparseStorage &storage;
  const SparseEntries &entries;
  int64_t steps = 0;

  /// `run` has the entries that agree in all earlier levels, in order.
  void pack(size_t depth, std::span<const size_t> run) {
    if (depth == storage.levels.size())
      return storage.values.push_back(run.empty() ? 0 : entries.values[run[0]]);
    Level &level = storage.levels[depth];
    auto take = [&](int64_t coordinate) {
      size_t count = 0;
      while (count < run.size() &&
             entries.at(run[count])[depth] == coordinate &&
             (level.isUnique || count == 0))
        ++count;
      pack(depth + 1, run.first(count));
      run = run.subspan(count);
    };
    if (level.format == Level::Dense) {
      spend(steps, level.size);
      for (int64_t coordinate = 0; coordinate < level.size; ++coordinate)
        take(coordinate);
      return;
    }
    size_t start = level.coordinates.size();
    while (!run.empty())
      take(level.coordinates.emplace_back(entries.at(run[0])[depth]));
    size_t count = level.coordinates.size() - start;
    if (level.hasPositions())
      level.positions.insert(level.positions.end(),
                             level.format == Level::Loose ? 2 : 1,
                             level.coordinates.size());
    else if (count != (level.format == Level::Structured ? level.kept : 1))
      throw Error("Its nonzeros do not fit the format of level " +
                  std::to_string(depth) + ".");
  }
};

struct Unpacker {
  const SparseStorage &storage;
  SparseEntries entries;
  std::vector<int64_t> here;
  int64_t steps = 0;

  template <class T> static T at(const std::vector<T> &array, int64_t index) {
    if (index < 0 || index >= array.size())
      throw Error("Its positions lead outside its arrays.");
    return array[index];
  }

  static std::pair<int64_t, int64_t> childrenOf(const Level &level,
                                                int64_t parent) {
    switch (level.format) {
    case Level::Dense:
      return {parent * level.size, (parent + 1) * level.size};
    case Level::Compressed:
      return {at(level.positions, parent), at(level.positions, parent + 1)};
    case Level::Loose:
      return {at(level.positions, 2 * parent),
              at(level.positions, 2 * parent + 1)};
    case Level::Structured:
      return {parent * level.kept, (parent + 1) * level.kept};
    default:
      return {parent, parent + 1};
    }
  }

  void unpack(size_t depth, int64_t parent) {
    if (depth == storage.levels.size()) {
      if (entries.values.size() == storage.values.size() && parent >= 0)
        throw Error("Its positions lead to more values than it has.");
      entries.values.push_back(at(storage.values, parent));
      entries.coordinates.insert(entries.coordinates.end(), here.begin(),
                                 here.end());
      return;
    }
    const Level &level = storage.levels[depth];
    if (level.format == Level::Dense)
      spend(steps, level.size);
    auto [first, end] = childrenOf(level, parent);
    for (int64_t child = first; child < end; ++child) {
      here[depth] = level.format == Level::Dense ? child - first
                                                 : at(level.coordinates, child);
      if (here[depth] < 0 || here[depth] >= level.size)
        throw Error("A coordinate lies outside its level.");
      unpack(depth + 1, child);
    }
  }
};

} // namespace

void SparseStorage::pack(const SparseEntries &entries) {
  std::vector<size_t> order(entries.values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](size_t a, size_t b) {
    auto sign = std::lexicographical_compare_three_way(
        entries.at(a), entries.at(a + 1), entries.at(b), entries.at(b + 1));
    return sign == 0 ? a < b : sign < 0;
  });
  for (Level &level : levels)
    if (level.hasPositions())
      level.positions = {0};
  Packer{*this, entries}.pack(0, order);
}

SparseEntries SparseStorage::unpack() const {
  Unpacker unpacker{
      *this, {levels.size()}, std::vector<int64_t>(levels.size())};
  unpacker.unpack(0, 0);
  return std::move(unpacker.entries);
}

} // namespace irscope::inspection
