#pragma once

#include "model/formats/Read.h"

namespace irscope::fuzz {

/// Uses what was read, runs passes on it, and uses their result. It records no
/// timeline, and so is several times as fast as useSource(). Most `choice`s
/// mean the float pipeline; the others switch its shape inference off, as a
/// user may.
void useAndLower(ReadResult read, size_t choice);

} // namespace irscope::fuzz
