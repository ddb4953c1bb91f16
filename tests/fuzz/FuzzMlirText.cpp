// MLIR text, in our dialects' syntax or in that of dialects which are not
// linked. Most mutations break the syntax, so few inputs reach the passes:
// FuzzOps is for those.

#include "tests/fuzz/Harness.h"
#include "tests/fuzz/Mutator.h"

namespace irscope::fuzz {

std::string mutate(std::string bytes, Dice &dice) {
  return mutateText(std::move(bytes), dice);
}

void testOne(std::string_view bytes) { useBytes(bytes, /*convertsOneIn=*/64); }

} // namespace irscope::fuzz
