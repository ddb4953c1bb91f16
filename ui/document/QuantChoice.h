#pragma once

#include <cstdint>
#include <vector>

namespace irscope {

/// What the Quant tab shows of the selected tensor.
struct QuantChoice {
  /// With one, it is worked out in integers; else the scale is shown.
  std::vector<int64_t> element;
  unsigned sample = 0;
  /// -1 for the whole tensor.
  int channel = -1;
};

} // namespace irscope
