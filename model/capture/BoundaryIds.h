#pragma once

#include "model/Hash.h"

/// The identities of what has no op of its own: a graph, and its two ends.
namespace irscope {

enum Boundary { Argument, Outside, Result, BlockStart };

inline uint64_t graphId(uint64_t owner, unsigned region) {
  return Hash().add(owner).add(region);
}
inline uint64_t boundaryId(uint64_t graph, Boundary boundary, size_t index) {
  return Hash().add(graph).add(boundary).add(index);
}

} // namespace irscope
