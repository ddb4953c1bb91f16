#pragma once

#include "model/tensor/Tensor.h"

#include "llvm/Support/Error.h"

namespace irscope::inspection {

/// What `work` returns, or the Error that it throws.
template <class Work>
auto guarded(Work work) -> llvm::Expected<decltype(work())> {
  try {
    return work();
  } catch (const Error &error) {
    return llvm::createStringError(llvm::Twine(error.what()));
  }
}

} // namespace irscope::inspection
