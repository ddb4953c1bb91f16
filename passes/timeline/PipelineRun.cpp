#include "passes/timeline/PipelineRun.h"

#include "model/dialect/common/Entry.h"
#include "model/interp/Samples.h"
#include "passes/catalog/Plugins.h"

namespace irscope {
namespace {

/// How many ops the states that one replay keeps may have between them.
constexpr uint32_t kMostOpsKept = 60'000;
/// How many ops may be captured to measure the rewrites of one pass.
constexpr size_t kMostOpsMeasured = 12'000;

} // namespace

const Checkpoint &PipelineRun::at(unsigned step) const {
  return step < inputCount() ? inputs->steps[step]
                             : m_passes[step - inputCount()];
}

unsigned PipelineRun::lastDone() const {
  unsigned last = stepCount() - 1;
  while (last > 0 && at(last).step.status != wire::Status::Done)
    --last;
  return last;
}

const StatePtr &PipelineRun::before(unsigned step) const {
  return step == inputCount() ? inputs->last : at(step - 1).state;
}

std::string PipelineRun::origin() const {
  const std::string &dumped = inputs->origin;
  if (plan.passes.empty())
    return !dumped.empty()    ? dumped
           : inputCount() > 1 ? "Files, matched by name and structure"
                              : "The file as it is; no passes are run";
  size_t ours = llvm::count_if(
      plan.passes, [](const PlannedPass &pass) { return pass.spec; });
  size_t plugged = llvm::count_if(plan.passes, [](const PlannedPass &pass) {
    return isPluginPass(pass.step.pass);
  });
  std::string run =
      tool                            ? tool->name() + "’s passes"
      : plugged == plan.passes.size() ? "A plugin’s passes, run by irscope"
      : plugged                       ? "A plugin’s passes and built-in ones"
      : plan.usesPreset ? "irscope’s passes, in the converter’s order"
      : ours == 0       ? "MLIR’s own passes, run by irscope"
      : ours == plan.passes.size() ? "irscope’s passes"
                                   : "irscope’s passes and MLIR’s own";
  return dumped.empty() ? run : dumped + "; then " + run;
}

Runner PipelineRun::runnerFor(unsigned step) {
  return {*inputs,
          jobs,
          plan.passes[step - inputCount()],
          step,
          before(step),
          tool ? &*tool : nullptr,
          at(step - 1).printed};
}

void PipelineRun::runThrough(unsigned last, const Report &report,
                             const PipelineRun *twin) {
  size_t valid = 0;
  while (valid < std::min(m_passes.size(), plan.passes.size()) &&
         inputCount() + valid <= last && m_passes[valid].state &&
         m_passes[valid].recipe == recipeOf(plan.passes[valid]))
    ++valid;
  m_passes.resize(valid);
  std::erase_if(m_replays, [&](const auto &replay) {
    return replay.first.pass() >= stepCount();
  });
  Spare spare;
  while (m_passes.size() < plan.passes.size() && stepCount() <= last &&
         before(stepCount())) {
    unsigned step = stepCount();
    if (twin && twin->inputs == inputs && step <= twin->lastDone() &&
        twin->before(step) == before(step) &&
        twin->at(step).recipe == recipeOf(plan.passes[m_passes.size()])) {
      m_passes.push_back(twin->at(step));
      spare = {};
    } else {
      m_passes.push_back(runnerFor(step).run(spare, report));
    }
  }
}

void PipelineRun::checkData(const wire::SourceT &source) {
  const std::string &data = source.data;
  ImageOptions images = imageOptionsOf(source);
  if (uint64_t now = stampOf(data, images);
      std::exchange(m_dataStamp, now) == now)
    return;
  m_samples = 0;
  m_dataFault.clear();
  if (data.empty())
    return;
  StatePtr input = llvm::expectedToOptional(inputs->state(0, Detail::Outline))
                       .value_or(nullptr);
  mlir::func::FuncOp entry =
      input ? chosenFunction(input->module(), source.signature) : nullptr;
  if (!entry)
    m_dataFault = "there is no function to run the data through";
  else if (llvm::Expected<Samples> loaded = Samples::load(data, entry, images))
    m_samples = loaded->size();
  else
    m_dataFault = llvm::toString(loaded.takeError());
}

wire::TimelineT PipelineRun::describe() const {
  wire::TimelineT timeline;
  timeline.origin = origin();
  timeline.offeredPipeline = inputs->offeredPipeline;
  timeline.format = inputs->format;
  timeline.stamp = inputs->stamp;
  timeline.chunks = inputs->chunks;
  timeline.samples = m_samples;
  bool isDataFaultTold = m_dataFault.empty();
  for (unsigned step = 0; step < stepCount(); ++step) {
    const Checkpoint &checkpoint = at(step);
    timeline.steps.push_back(std::make_unique<wire::StepT>(checkpoint.step));
    for (const wire::DiagnosticT &diagnostic : checkpoint.diagnostics) {
      isDataFaultTold |=
          llvm::StringRef(diagnostic.message).contains(m_dataFault);
      timeline.diagnostics.push_back(
          std::make_unique<wire::DiagnosticT>(diagnostic));
    }
    if (checkpoint.job)
      timeline.jobResults.push_back(
          std::make_unique<wire::JobResultT>(*checkpoint.job));
  }
  if (!isDataFaultTold)
    timeline.diagnostics.push_back(
        std::make_unique<wire::DiagnosticT>(wire::DiagnosticT{
            .severity = wire::Severity::Error, .message = m_dataFault}));
  for (auto [index, pass] : llvm::enumerate(plan.passes)) {
    const PipelinePart *part = pass.written.part.get();
    if (!part || part->isFirst)
      timeline.pipeline +=
          (index ? "," : "") + (part ? part->pipeline : pass.written).text();
    if (index >= m_passes.size())
      timeline.steps.push_back(std::make_unique<wire::StepT>(pass.step));
  }
  return timeline;
}

llvm::Expected<StatePtr> PipelineRun::state(wire::StepId step, Detail detail) {
  if (step.pass() < inputCount())
    return inputs->state(step.pass(), detail);
  const Checkpoint &checkpoint = at(step.pass());
  if (step.rewrite() == 0 || step.rewrite() == checkpoint.step.rewrites.size())
    return checkpoint.state;
  if (StatePtr state = kept(step))
    return state;

  // One replay serves the next few steps of a walk, or both sides of a jump.
  uint32_t pass = step.pass(), first = step.rewrite(), last = first;
  uint32_t more =
      std::clamp(kMostOpsKept / (checkpoint.step.ops + 1), 2u, 8u) - 1;
  if (kept({pass, first - 1}))
    last = std::min<size_t>(last + more, checkpoint.step.rewrites.size() - 1);
  else
    first -= std::min(kept({pass, last + 1}) ? more : 1, first - 1);
  if (llvm::Error error = runnerFor(pass).replay(
          checkpoint.step, llvm::to_vector(llvm::seq_inclusive(first, last)),
          [&](uint32_t done, Draft draft) {
            m_replays.emplace_back(
                wire::StepId(pass, done),
                std::make_shared<State>(std::move(draft), inputs->viewpoint));
          }))
    return error;
  while (m_replays.size() > more + 3)
    m_replays.pop_front();
  return kept(step);
}

StatePtr PipelineRun::kept(wire::StepId step) const {
  for (const auto &[replayed, state] : m_replays)
    if (replayed == step)
      return state;
  return nullptr;
}

llvm::Expected<wire::CourseT> PipelineRun::course(unsigned pass) {
  const Checkpoint &checkpoint = at(pass);
  wire::CourseT course;
  size_t rewrites = checkpoint.step.rewrites.size();
  size_t stride = rewrites * checkpoint.step.ops / kMostOpsMeasured + 1;
  std::vector<uint32_t> measured;
  for (size_t rewrite = stride; rewrite < rewrites; rewrite += stride)
    measured.push_back(rewrite);
  // A few points would say no more than the line between the pass's two ends.
  if (constexpr size_t kFewest = 8;
      rewrites > 1 && (stride == 1 || rewrites / stride >= kFewest))
    if (llvm::Error error = runnerFor(pass).replay(
            checkpoint.step, measured, [&](uint32_t done, const Draft &draft) {
              course.measures.push_back(
                  measureOf(inputs->viewpoint.capture(draft), done));
            }))
      return error;
  if (checkpoint.measure) {
    course.measures.push_back(*checkpoint.measure);
    return course;
  }
  llvm::Expected<StatePtr> end = state({pass, 0}, Detail::Outline);
  if (!end)
    return end.takeError();
  course.measures.push_back(measureOf((*end)->capture(), 0));
  return course;
}

} // namespace irscope
