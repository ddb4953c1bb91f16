#pragma once

#include "model/interp/Call.h"
#include "model/wire/Scales_generated.h"

namespace irscope::scales {

/// The stored integer at this row-major place.
int64_t storedAt(const Tensor &tensor, int64_t place);
/// The place of these coordinates, in a tensor that may be broadcast to them.
int64_t placeOf(const Shape &shape, const Shape &coordinates);

/// What a layer multiplies for one element of its result.
struct Products {
  std::vector<wire::Term> terms;
  /// Which inputs and weights they are, as sentences.
  std::string description;
};

/// A tap in the padding reads the input's zero point.
Products productsOf(const interp::Call &call, const Shape &resultShape,
                    const Shape &element);

} // namespace irscope::scales
