#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace irscope {

/// The passes that a lit test's first RUN line with any gives to an opt tool,
/// as a pipeline; else empty. The lines are only read, and nothing is run.
std::string pipelineOfRunLines(llvm::ArrayRef<llvm::StringRef> lines);

} // namespace irscope
