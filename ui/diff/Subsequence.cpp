#include "ui/diff/Subsequence.h"

#include <git2.h>

#include <span>
#include <string>
#include <unordered_set>

namespace irscope {
namespace {

/// The search is quadratic at worst, so it gets no more than this at a time.
constexpr size_t kLongestPiece = 1000;

/// The indices in [start, end) of elements that also occur in `other`.
std::vector<int> sharedWith(const std::vector<size_t> &own, size_t start,
                            size_t end, const std::vector<size_t> &other) {
  std::unordered_set<size_t> present(other.begin(), other.end());
  std::vector<int> shared;
  for (size_t i = start; i < end; ++i)
    if (present.contains(own[i]))
      shared.push_back(i);
  return shared;
}

std::span<const int> pieceOf(std::span<const int> all, size_t piece,
                             size_t pieces) {
  size_t start = all.size() * piece / pieces;
  return all.subspan(start, all.size() * (piece + 1) / pieces - start);
}

std::string asLines(const std::vector<size_t> &elements,
                    std::span<const int> indices) {
  std::string lines;
  for (int index : indices)
    lines.append(std::to_string(elements[index])).push_back('\n');
  return lines;
}

/// The lines that two texts share: their numbers in each, from 0.
using SharedLines = std::vector<std::pair<int, int>>;

/// Empty for equal texts, of which git has nothing to say.
SharedLines sharedLines(const std::string &before, const std::string &after) {
  [[maybe_unused]] static const int started = git_libgit2_init();
  git_diff_options options = GIT_DIFF_OPTIONS_INIT;
  options.flags = GIT_DIFF_MINIMAL;
  options.context_lines = kLongestPiece;
  auto note = [](const git_diff_delta *, const git_diff_hunk *,
                 const git_diff_line *line, void *shared) {
    if (line->origin == GIT_DIFF_LINE_CONTEXT)
      static_cast<SharedLines *>(shared)->emplace_back(line->old_lineno - 1,
                                                       line->new_lineno - 1);
    return 0;
  };
  SharedLines shared;
  git_diff_buffers(before.data(), before.size(), nullptr, after.data(),
                   after.size(), nullptr, &options, nullptr, nullptr, nullptr,
                   note, &shared);
  return shared;
}

} // namespace

std::vector<int> commonSubsequence(const std::vector<size_t> &before,
                                   const std::vector<size_t> &after) {
  std::vector<int> partners(before.size(), -1);
  size_t start = 0, beforeEnd = before.size(), afterEnd = after.size();
  auto isDone = [&] { return start == beforeEnd || start == afterEnd; };
  for (; !isDone() && before[start] == after[start]; ++start)
    partners[start] = start;
  while (!isDone() && before[beforeEnd - 1] == after[afterEnd - 1])
    partners[--beforeEnd] = --afterEnd;
  if (isDone())
    return partners;

  std::vector<int> left = sharedWith(before, start, beforeEnd, after);
  std::vector<int> right = sharedWith(after, start, afterEnd, before);
  size_t pieces = std::max(left.size(), right.size()) / kLongestPiece + 1;
  for (size_t piece = 0; piece < pieces; ++piece) {
    auto from = pieceOf(left, piece, pieces),
         to = pieceOf(right, piece, pieces);
    std::string old = asLines(before, from), now = asLines(after, to);
    if (old == now)
      for (size_t i = 0; i < from.size(); ++i)
        partners[from[i]] = to[i];
    else
      for (auto [i, j] : sharedLines(old, now))
        partners[from[i]] = to[j];
  }
  return partners;
}

} // namespace irscope
