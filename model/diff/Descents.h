#pragma once

#include "model/diff/Likeness.h"

namespace irscope {

/// Where the earlier ops that found no partner went.
std::vector<Matching::Descent> descentsOf(const MatchSide &earlier,
                                          const MatchSide &later);

} // namespace irscope
