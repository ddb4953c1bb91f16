#pragma once

#include "model/formats/tolerant/Wiring.h"

namespace irscope::tolerant {

/// Gives each op that was written its own text, as kSpelling describes.
void keepSpellings(llvm::ArrayRef<Statement> statements, const Tokens &tokens,
                   const Parsed &parsed);

} // namespace irscope::tolerant
