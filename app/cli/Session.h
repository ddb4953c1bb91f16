#pragma once

#include "app/cli/Invocation.h"
#include "ui/document/FrameSource.h"

namespace irscope {

/// A subcommand's engine, loaded as far as the steps that it names.
class Session {
public:
  /// Unfolds a workspace. Throws when one of those steps has no state.
  explicit Session(Invocation &invocation);

  Engine &engine() { return m_engine; }
  const wire::TimelineT &timeline() const { return *m_frames.timeline(); }
  /// --step, else the last.
  wire::StepId step() const { return m_step; }

  SnapshotPtr snapshot() { return m_frames.snapshot(m_engine, m_step); }
  FramePtr frame(wire::StepId from) {
    return m_frames.frame(m_engine, m_step, from);
  }
  void printWarnings() const;

private:
  void require(wire::StepId step) const;

  Engine m_engine;
  FrameSource m_frames;
  wire::StepId m_step;
};

} // namespace irscope
