#pragma once

#include "model/wire/Snapshot_generated.h"

#include <span>
#include <string>

/// Look-ups in a snapshot, and its wording, for the window and command line.
namespace irscope::wire {

inline const OpKindT &kindOf(const SnapshotT &snapshot, const OpT &op) {
  return *snapshot.kinds[op.kind];
}
inline const TypeT &typeOf(const SnapshotT &snapshot, uint32_t value) {
  return *snapshot.types[snapshot.values[value]->type];
}
inline bool isBoundary(const OpKindT &kind) {
  return kind.family == Family::Input || kind.family == Family::Output;
}

/// Whether an op of this name is TensorFlow's or TFLite's. Those are shown by
/// their titles and tensor names, and all others as the IR text has them.
bool isModelOp(std::string_view name);
/// For each graph, the op in which it is drawn, or -1: the op whose region it
/// is, or the While or If that alone names this function.
std::vector<int> findHolders(const SnapshotT &snapshot);
/// The graph in which to show an op: the one with the id `preferred` if it
/// holds the op at any depth, and else the op's function.
const GraphT &graphShowing(const SnapshotT &snapshot, const OpT &op,
                           uint64_t preferred = 0);
/// A value as it is known where it is made, around the regions that read it;
/// but not beyond the graph `within`.
uint32_t originOf(const SnapshotT &snapshot, uint32_t value, int within = -1);
/// Whether it has one of MLIR's sparse encodings.
bool isSparse(const TypeT &type);

/// These search, and give an index or -1.
int findOp(const SnapshotT &snapshot, uint64_t id);
int findGraph(const SnapshotT &snapshot, uint64_t id);
int findValue(const SnapshotT &snapshot, Port port);
/// The tensor with this name, else with it as a label or as one of the names
/// that a fusion joined with ';'.
std::optional<Port> findTensor(const SnapshotT &snapshot,
                               std::string_view name);

/// "filter", else "operand 1".
std::string operandName(const OpKindT &kind, size_t index);
/// "?×32×32×16", "scalar".
std::string shapeText(std::span<const int64_t> shape);
/// As above; "*" when unranked, and empty when not shaped.
std::string shapeText(const TypeT &type);
/// "memref", "vector" or "sparse"; empty for a plain tensor and all else.
std::string containerText(const TypeT &type);
/// "f32 ?×32×32×16", "memref f32 8".
std::string typeText(const TypeT &type);
/// "scale 0.0316, zero point -128", "32 scales 0.0013…0.0034", or empty.
std::string quantText(const TypeT &type);
/// Rounded to significant digits, whatever the locale.
std::string numberText(double number, int digits = 4);
/// "3" or "3.12".
std::string stepText(StepId step);

} // namespace irscope::wire
