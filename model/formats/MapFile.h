#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace irscope {

/// The bytes of a regular file. An error is the bare cause.
llvm::Expected<std::shared_ptr<llvm::MemoryBuffer>>
mapInput(llvm::StringRef path);

} // namespace irscope
