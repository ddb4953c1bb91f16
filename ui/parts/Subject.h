#pragma once

#include "ui/document/Frame.h"

namespace irscope::inspection {

/// The selected op in one frame. A removed op is seen as it was before.
class Subject {
public:
  /// Nothing when the frame does not hold that op.
  static std::optional<Subject> find(const FramePtr &frame, uint64_t id);

  const Frame &frame() const { return *m_frame; }
  /// Into the frame's snapshots, or -1.
  int before() const { return m_before; }
  int after() const { return m_after; }
  Change change() const;

  const wire::SnapshotT &snapshot() const;
  const wire::OpT &op() const;
  const wire::OpKindT &kind() const;
  /// The step at which the op is seen, and the one to compare that with.
  wire::StepId step() const;
  wire::StepId beforeStep() const { return m_frame->beforeStep; }

  /// The operands that are present, then the results.
  std::vector<wire::Port> tensors() const;
  const wire::ValueT &valueAt(wire::Port port) const;
  const wire::TypeT &typeAt(wire::Port port) const;
  /// "filter", "result".
  std::string roleOf(wire::Port port) const;
  /// A constant, perhaps behind a few ops such as dequantize.
  bool isWeight(wire::Port port) const;
  /// The largest weight that holds real numbers and is no scalar.
  std::optional<wire::Port> mainWeight() const;
  /// The first result, or what an op without results reads.
  std::optional<wire::Port> result() const;
  /// Whether its result can be worked out in integers, at this step.
  bool computesInIntegers() const;

private:
  FramePtr m_frame;
  int m_before = -1, m_after = -1;
};

/// The op's label, else its title.
std::string displayName(const wire::SnapshotT &snapshot, const wire::OpT &op);

} // namespace irscope::inspection
