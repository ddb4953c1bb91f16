#pragma once

#include "model/formats/dump/Dump.h"

namespace irscope::dump {

/// Adds the prints that the "IR Dump" headers in `file` introduce, and what it
/// says after the last of them.
llvm::Error readLog(const Member &file, Dump &into);

} // namespace irscope::dump
