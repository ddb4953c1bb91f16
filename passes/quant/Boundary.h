#pragma once

#include "passes/rewrite/PassSpec.h"

namespace irscope {

/// Makes the public functions take or give integers where they had a Quantize
/// or a Dequantize. Each type is one such as "int8"; "float32" to leave that
/// side alone; or empty for whatever the model computes in.
/// With `entriesOnly`, that is only main and those with a tf.entry_function.
Phase integerBoundary(std::string inputType, std::string outputType,
                      bool entriesOnly = false);

} // namespace irscope
