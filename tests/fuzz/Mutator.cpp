#include "tests/fuzz/Mutator.h"

#include <algorithm>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.

// Weak, since a build without libFuzzer only replays.
extern "C" [[gnu::weak]] size_t LLVMFuzzerMutate(char *data, size_t size,
                                                 size_t room);

extern "C" size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t room,
                                          unsigned seed) {
  irscope::fuzz::Dice dice(seed);
  std::string bytes = irscope::fuzz::mutate({data, size}, dice);
  return bytes.empty() || bytes.size() > room ? size : bytes.copy(data, room);
}

// NOLINTEND(readability-identifier-naming)

namespace irscope::fuzz {
namespace {

using Pieces = std::vector<std::string_view>;

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }

/// Runs of digits, and of what makes a name; any other letter is alone.
Pieces wordsOf(std::string_view text) {
  auto isOfName = [](unsigned char letter) {
    return std::isalnum(letter) || letter == '_' || letter == '.';
  };
  Pieces words;
  for (size_t start = 0, end = 1; start < text.size(); start = end++) {
    bool isNumber = isDigit(text[start]);
    bool isName = !isNumber && text[start] != 'x' &&
                  (isOfName(text[start]) ||
                   std::string_view("%^@!#").find(text[start]) != text.npos);
    while (end < text.size() &&
           (isName ? isOfName(text[end]) : isNumber && isDigit(text[end])))
      ++end;
    if (text[start] != ' ')
      words.push_back(text.substr(start, end - start));
  }
  return words;
}

Pieces linesOf(std::string_view text) {
  Pieces lines;
  for (size_t start = 0; start < text.size(); start += lines.back().size())
    lines.push_back(text.substr(
        start, std::min(text.find('\n', start), text.size()) - start + 1));
  return lines;
}

/// One piece, or a few that follow each other.
std::string_view someOf(const Pieces &pieces, Dice &dice) {
  size_t first = dice.below(pieces.size());
  size_t last =
      std::min(first + (dice.oneIn(3) ? dice.below(8) : 0), pieces.size() - 1);
  return {pieces[first].begin(), pieces[last].end()};
}

} // namespace

std::string mutateBytes(std::string bytes) {
  size_t size = bytes.size();
  bytes.resize(size + 64);
  bytes.resize(LLVMFuzzerMutate(bytes.data(), size, bytes.size()));
  return bytes;
}

std::string mutateText(std::string text, Dice &dice) {
  Pieces pieces = dice.oneIn(3) ? linesOf(text) : wordsOf(text);
  if (pieces.empty() || dice.oneIn(8))
    return mutateBytes(std::move(text));
  std::string_view old = someOf(pieces, dice);
  std::string fresh(someOf(pieces, dice));
  switch (dice.below(6)) {
  case 0:
    fresh.clear();
    break;
  case 1:
    fresh += old;
    break;
  case 2:
    break;
  case 3:
    std::erase_if(pieces, [](auto piece) { return !isDigit(piece[0]); });
    old = pieces.empty() ? old : dice.pick(pieces);
    fresh = std::to_string(dice.number());
    break;
  default:
    // A value for a value, a type for a type: the text still parses.
    old = dice.pick(pieces);
    std::erase_if(pieces, [&](auto piece) { return piece[0] != old[0]; });
    fresh = dice.pick(pieces);
  }
  return text.replace(old.data() - text.data(), old.size(), fresh);
}

} // namespace irscope::fuzz
