#pragma once

#include "passes/rewrite/PassRun.h"
#include "passes/timeline/Inputs.h"
#include "passes/timeline/Tool.h"

namespace irscope {

/// The results of long jobs, by their keys.
struct Jobs {
  std::map<uint64_t, std::vector<float>> results;
  /// Leave a job whose result is unknown to another process.
  bool defer = false;
};

/// What a pass that changes nothing leaves for the next.
struct Spare {
  /// A clone of the state before, or empty.
  Draft draft;
  std::optional<Survey> survey;
};

/// Runs one pass of a timeline on the state before it.
class Runner {
public:
  /// With a `tool`, the pass is one of its, and `printed` is null or the state
  /// before as it printed that.
  Runner(Inputs &inputs, Jobs &jobs, const PlannedPass &pass, unsigned step,
         StatePtr before, const Tool *tool, Printed printed)
      : m_inputs(inputs), m_jobs(jobs), m_pass(pass), m_step(step),
        m_before(std::move(before)), m_tool(tool),
        m_printed(std::move(printed)) {}

  Checkpoint run(Spare &spare, const Report &report);
  /// Gives `visit` the state after each of `rewrites`, which are in order.
  /// `recorded` is what run() gave.
  using Visit = llvm::function_ref<void(uint32_t rewrite, Draft)>;
  llvm::Error replay(const wire::StepT &recorded,
                     llvm::ArrayRef<uint32_t> rewrites, Visit visit);

private:
  mlir::LogicalResult runOurs(Draft &draft, Checkpoint &into,
                              RunSettings settings, const Report &report);
  mlir::LogicalResult runUpstream(Draft &draft, Checkpoint &into);
  mlir::LogicalResult runInTool(Draft &draft, Checkpoint &into);

  bool isTraced() const { return m_pass.step.tracing == wire::Tracing::On; }

  Inputs &m_inputs;
  Jobs &m_jobs;
  const PlannedPass &m_pass;
  unsigned m_step;
  StatePtr m_before;
  const Tool *m_tool;
  Printed m_printed;
};

/// Equal for two passes that give the same result on the same state.
uint64_t recipeOf(const PlannedPass &pass);

} // namespace irscope
