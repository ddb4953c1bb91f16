#pragma once

#include "tests/fuzz/Dice.h"

#include <string>

namespace irscope::fuzz {

/// A target that links this defines it, in place of libFuzzer's mutations.
std::string mutate(std::string bytes, Dice &dice);

/// One of libFuzzer's own mutations.
std::string mutateBytes(std::string bytes);

/// Changes a number, or drops, repeats or replaces a word or a few lines. What
/// is put in comes from the same text.
std::string mutateText(std::string text, Dice &dice);

} // namespace irscope::fuzz
