#include "passes/timeline/Timeline.h"

#include "model/dialect/common/Foreign.h"
#include "model/wire/Baseline.h"
#include "model/wire/Describe.h"
#include "model/wire/Steps.h"
#include "passes/timeline/PipelineRun.h"
#include "passes/timeline/Skips.h"

namespace irscope {
namespace {

/// A pipeline, and the program that runs it if irscope does not.
struct Job {
  Plan plan;
  std::optional<Tool> tool;
};

llvm::Expected<Job> jobOf(const wire::SourceT &source) {
  Job job;
  if (llvm::Error error = checkSkips(source))
    return error;
  if (!source.optTool.empty())
    if (llvm::Error error = Tool::find(source.optTool).moveInto(job.tool))
      return error;
  if (llvm::Error error =
          (job.tool ? job.tool->plan(source) : planPipeline(source))
              .moveInto(job.plan))
    return error;
  return job;
}

/// A plan counts one step for each file, and a dump has more.
wire::SourceT withoutRecordedSteps(wire::SourceT source, unsigned count) {
  std::erase_if(source.options,
                [&](const auto &option) { return option->step <= count; });
  for (auto &option : source.options)
    option->step -= count;
  std::erase_if(source.tracedSteps,
                [&](uint32_t step) { return step <= count; });
  for (uint32_t &step : source.tracedSteps)
    if (step != wire::kEveryStep)
      step -= count;
  return source;
}

llvm::Error prepare(PipelineRun &run, Job job, const wire::SourceT &source,
                    const wire::LoadT &request, const Report &report) {
  if (llvm::Error error =
          run.inputs->readThrough(request, !job.plan.passes.empty(), report))
    return error;
  if (unsigned recorded = run.inputs->steps.size() - source.files.size())
    if (llvm::Error error =
            jobOf(withoutRecordedSteps(source, recorded)).moveInto(job))
      return error;
  run.plan = std::move(job.plan);
  run.tool = std::move(job.tool);
  assignSkips(source, *run.inputs, run.plan);
  run.jobs.defer = request.deferJobs;
  for (const auto &result : request.jobResults)
    run.jobs.results[result->key] = result->numbers;
  return llvm::Error::success();
}

llvm::Error noSuchStep(wire::StepId step) {
  return llvm::createStringError("there is no step " + wire::stepText(step));
}

} // namespace

Timeline::Timeline() = default;
Timeline::~Timeline() = default;

llvm::Expected<wire::TimelineT> Timeline::load(const wire::LoadT &request,
                                               const Report &report) {
  const wire::SourceT &source = *request.source;
  llvm::Expected<Job> job = jobOf(source);
  if (!job)
    return job.takeError();
  bool isCompared = request.baseline && request.baseline->files != source.files;
  if (!m_run || !m_run->inputs->isCurrent(source, isCompared)) {
    auto inputs = Inputs::read(source, report, isCompared);
    if (!inputs)
      return inputs.takeError();
    // A dump in which nothing can be read must not replace what is open.
    if (llvm::Error error = (*inputs)->readThrough(request, false, report))
      return error;
    m_baseline.reset();
    m_run = std::make_unique<PipelineRun>(std::move(*inputs));
  }
  m_source = source;
  if (llvm::Error error =
          prepare(*m_run, std::move(*job), source, request, report))
    return error;
  if (request.checkData)
    m_run->checkData(source);
  m_run->runThrough(request.runThrough, report);

  wire::TimelineT timeline = m_run->describe();
  warnOfIdleSkips(source, timeline);
  if (!request.baseline)
    m_baseline.reset();
  else if (llvm::Error error = loadBaseline(request, report, timeline))
    return error;
  return timeline;
}

llvm::Error Timeline::loadBaseline(const wire::LoadT &request,
                                   const Report &report,
                                   wire::TimelineT &into) {
  const wire::SourceT &source = *request.baseline;
  llvm::Expected<Job> job = jobOf(source);
  if (!job)
    return job.takeError();
  auto reportAside = [&](wire::ProgressT progress) {
    progress.isBaseline = true;
    report(progress);
  };
  bool hasOwnFiles = source.files != m_source.files;
  if (!m_baseline || !m_baseline->inputs->isCurrent(source, hasOwnFiles)) {
    std::shared_ptr<Inputs> inputs = m_run->inputs;
    if (hasOwnFiles)
      if (llvm::Error error =
              Inputs::read(source, reportAside, true, m_run->inputs.get())
                  .moveInto(inputs))
        return error;
    m_baseline = std::make_unique<PipelineRun>(inputs);
  }
  m_baseline->jobs.results.insert(m_run->jobs.results.begin(),
                                  m_run->jobs.results.end());
  if (llvm::Error error =
          prepare(*m_baseline, std::move(*job), source, request, reportAside))
    return error;
  m_baseline->runThrough(m_run->lastDone(), reportAside, m_run.get());

  into.baselineDone = m_baseline->lastDone();
  into.baselineNext = m_baseline->at(m_baseline->stepCount() - 1).step.status;
  for (unsigned step = 0; step < m_baseline->stepCount(); ++step)
    if (const auto &job = m_baseline->at(step).job)
      into.jobResults.push_back(std::make_unique<wire::JobResultT>(*job));
  return llvm::Error::success();
}

const wire::SourceT &Timeline::source() const { return m_source; }

unsigned Timeline::lastPass() const { return m_run ? m_run->lastDone() : 0; }

const wire::StepT &Timeline::step(unsigned pass) const {
  return m_run->at(pass).step;
}

llvm::Expected<StatePtr> Timeline::state(wire::StepId step) {
  return state(step, Detail::Weights);
}

llvm::Expected<StatePtr> Timeline::outline(wire::StepId step) {
  return state(step, Detail::Outline);
}

llvm::Expected<StatePtr> Timeline::state(wire::StepId wanted, Detail detail) {
  wire::StepId step = wire::mainOf(wanted);
  unsigned pass = step.pass();
  if (!m_run || pass > lastPass() ||
      step.rewrite() > m_run->at(pass).step.rewrites.size() ||
      (wire::isBaseline(wanted) && !m_baseline))
    return noSuchStep(wanted);
  // The step before it stands in as the base of a diff, but is never run.
  if (detail == Detail::Weights &&
      m_run->at(pass).step.status != wire::Status::Done)
    return llvm::createStringError("step " + wire::stepText(step) +
                                   " has no state");
  if (detail == Detail::Weights && m_run->at(pass).step.viewOnly)
    return llvm::createStringError(kViewOnlyRefusal);
  if (!wire::isBaseline(wanted))
    return m_run->state(step, detail);

  if (unsigned last = m_baseline->lastDone(); pass > last)
    return m_baseline->state({last, 0}, detail);
  if (!step.rewrite())
    return m_baseline->state(step, detail);
  uint32_t rewrite = wire::sameRewrite(m_run->at(pass).step, step.rewrite(),
                                       m_baseline->at(pass).step);
  return m_baseline->state({rewrite ? pass : pass - 1, rewrite}, detail);
}

llvm::Expected<wire::CourseT> Timeline::course(unsigned pass) {
  if (!m_run || pass > lastPass())
    return noSuchStep({pass, 0});
  return m_run->course(pass);
}

} // namespace irscope
