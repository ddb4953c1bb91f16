#pragma once

#include "model/data/Preprocess.h"

#include <string_view>

namespace irscope {

/// `options` with the mean and the scale that a model's TFLITE_METADATA gives
/// its first input, if it gives any. Throws when the metadata is damaged.
ImageOptions withNormalizationOf(std::string_view buffer, ImageOptions options);

} // namespace irscope
