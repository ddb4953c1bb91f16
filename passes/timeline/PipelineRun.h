#pragma once

#include "model/wire/Course_generated.h"
#include "passes/timeline/Runner.h"

#include <deque>

namespace irscope {

/// One pipeline's checkpoints on one set of inputs.
class PipelineRun {
public:
  explicit PipelineRun(std::shared_ptr<Inputs> inputs)
      : inputs(std::move(inputs)) {}

  /// Reruns from the first pass whose plan has changed. What `twin` has run on
  /// the same state is taken from it.
  void runThrough(unsigned last, const Report &report,
                  const PipelineRun *twin = nullptr);
  void checkData(const wire::SourceT &source);
  wire::TimelineT describe() const;

  /// Of the inputs, and the passes that have been tried on them.
  size_t stepCount() const { return inputCount() + m_passes.size(); }
  const Checkpoint &at(unsigned step) const;
  unsigned lastDone() const;
  /// These two take steps that have a state.
  llvm::Expected<StatePtr> state(wire::StepId step, Detail detail);
  llvm::Expected<wire::CourseT> course(unsigned pass);

  /// Owns the context, so it comes before all that holds IR.
  const std::shared_ptr<Inputs> inputs;
  Plan plan;
  /// Runs the plan in our place, if there is one.
  std::optional<Tool> tool;
  Jobs jobs;

private:
  size_t inputCount() const { return inputs->steps.size(); }
  /// What the pass at `step` starts from; null when that is not there.
  const StatePtr &before(unsigned step) const;
  std::string origin() const;
  Runner runnerFor(unsigned step);
  /// A state that a replay has left, or null.
  StatePtr kept(wire::StepId step) const;

  std::vector<Checkpoint> m_passes;
  std::deque<std::pair<wire::StepId, StatePtr>> m_replays;

  uint64_t m_dataStamp = 0;
  unsigned m_samples = 0;
  std::string m_dataFault;
};

} // namespace irscope
