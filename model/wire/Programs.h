#pragma once

#include "model/wire/Snapshot_generated.h"

namespace irscope::wire {

/// The function that starts a program: `chosen`, or else main, or else entry.
/// Empty for a model, which has inputs or TensorFlow's ops.
std::string entryOfProgram(const SnapshotT &snapshot,
                           const std::string &chosen);

} // namespace irscope::wire
