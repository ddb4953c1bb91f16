#pragma once

#include "model/wire/Snapshot_generated.h"

namespace irscope {

/// A sum of two such counts cannot overflow.
inline constexpr double kMostCounted = 1e18;

/// With dynamic sizes taken as 1. Counts are doubles until they are reported,
/// since a file may give any shape.
double elementsOf(const wire::TypeT &type);

/// Of convolutions, matrix products and recurrent layers; 0 for other ops.
double macsOf(const wire::SnapshotT &snapshot, const wire::OpT &op);

} // namespace irscope
