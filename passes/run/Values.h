#pragma once

#include "model/tensor/Tensor.h"
#include "model/wire/Run_generated.h"

namespace irscope {

wire::SampleValuesT firstValues(const Tensor &tensor, size_t most);

/// The class that an output gives each of `items` items: the place of its
/// highest score, or its lone integer. None when it is no such output.
std::vector<int64_t> classesOf(const Tensor &output, size_t items);
/// The same for a sample that has this many labels. Throws when the output
/// scores one item, and there are more.
std::vector<int64_t> labelledClassesOf(const Tensor &output, size_t labels);

} // namespace irscope
