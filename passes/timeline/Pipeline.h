#pragma once

#include "model/wire/Timeline_generated.h"
#include "passes/rewrite/PassSpec.h"
#include "passes/timeline/PipelineText.h"

#include "llvm/Support/Error.h"

namespace irscope {

/// One pass of a pipeline, ready to run.
struct PlannedPass {
  PassText written;
  /// Null for one of upstream's passes.
  const PassSpec *spec = nullptr;
  std::vector<Phase> phases;
  /// Its name, summary, switches and options.
  wire::StepT step;
  /// Of the samples that it reads, if any.
  uint64_t dataStamp = 0;
  /// What its long job depends on: `written` without the option "method", which
  /// only chooses among the job's results.
  std::string jobText;
  /// As in RunSettings.
  std::map<uint64_t, std::string> skips;
};

struct Plan {
  std::vector<PlannedPass> passes;
  bool usesPreset = false;
};

/// Whether a preset makes the model's inputs and outputs integers.
bool hasIntegerIo(const wire::SourceT &source);

/// Expands presets, and applies the source's options, data and switches.
llvm::Expected<Plan> planPipeline(const wire::SourceT &source);

} // namespace irscope
