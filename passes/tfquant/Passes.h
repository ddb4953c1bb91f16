#pragma once

#include "passes/rewrite/PassSpec.h"

namespace irscope {

std::vector<PassSpec> tfQuantizerPasses();

} // namespace irscope
