#pragma once

#include "model/wire/Course_generated.h"
#include "model/wire/Requests_generated.h"
#include "passes/timeline/State.h"

#include "llvm/Support/Error.h"

namespace irscope {

class PipelineRun;
enum class Detail : bool;

/// The states of one program, from files or a dump, and the passes run on them.
class Timeline {
public:
  using Report = std::function<void(const wire::ProgressT &)>;

  Timeline();
  ~Timeline();

  /// Fails only when a file or the pipeline cannot be read. A pass that fails
  /// is marked so, and the steps before it stay.
  llvm::Expected<wire::TimelineT> load(const wire::LoadT &request,
                                       const Report &report);

  const wire::SourceT &source() const;
  /// The last step that has a state.
  unsigned lastPass() const;
  /// What a pass up to lastPass() did. In a dump, it may have no state.
  const wire::StepT &step(unsigned pass) const;
  /// A state inside a pass is replayed from the checkpoint before it. The
  /// baseline gives its state at the same moment, or else its last. One that is
  /// view-only is refused.
  llvm::Expected<std::shared_ptr<const State>> state(wire::StepId step);
  /// The same to draw or list: a dump's weights may have no data.
  llvm::Expected<std::shared_ptr<const State>> outline(wire::StepId step);
  llvm::Expected<wire::CourseT> course(unsigned pass);

private:
  llvm::Expected<StatePtr> state(wire::StepId step, Detail detail);
  llvm::Error loadBaseline(const wire::LoadT &request, const Report &report,
                           wire::TimelineT &into);

  std::unique_ptr<PipelineRun> m_run, m_baseline;
  wire::SourceT m_source;
};

} // namespace irscope
