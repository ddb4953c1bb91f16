#include "app/cli/Session.h"

#include "app/cli/OpenWorkspace.h"
#include "app/cli/Output.h"
#include "model/wire/Describe.h"

namespace irscope {

Session::Session(Invocation &invocation) {
  unfoldWorkspace(invocation, m_engine);
  wire::LoadT request;
  request.source = std::make_unique<wire::SourceT>(invocation.source);
  if (invocation.step)
    request.runThrough =
        std::max(invocation.step->pass(),
                 invocation.from.value_or(wire::StepId()).pass());
  m_frames.load(m_engine, request, ProgressLine());
  // A dump may end in a crash, which is then what it has to tell.
  const auto &steps = timeline().steps;
  m_step = invocation.step.value_or(wire::StepId(
      steps.back()->isRecorded ? wire::lastDone(timeline()) : steps.size() - 1,
      0));
  require(m_step);
  for (const auto &option : invocation.source.options)
    if (option->step >= steps.size() || steps[option->step]->options.empty())
      throw Error("cannot set " + option->name + ": step " +
                  std::to_string(option->step) + " is no pass with options");
  if (invocation.from)
    require(*invocation.from);
}

void Session::printWarnings() const {
  for (const auto &diagnostic : timeline().diagnostics) {
    const wire::StepT &step = *timeline().steps.at(diagnostic->step);
    printError((diagnostic->severity == wire::Severity::Note ? "note: "
                                                             : "warning: ") +
               (step.status == wire::Status::Failed &&
                        diagnostic->severity == wire::Severity::Error
                    ? "step " + std::to_string(diagnostic->step) + ", " +
                          step.pass + ", failed: "
                    : "") +
               wire::diagnosticText(*diagnostic));
  }
}

void Session::require(wire::StepId step) const {
  const auto &steps = timeline().steps;
  std::string missing = "there is no step " + wire::stepText(step);
  if (step.pass() >= steps.size())
    throw Error(missing + ": the last is " + std::to_string(steps.size() - 1));
  if (steps[step.pass()]->status != wire::Status::Done) {
    unsigned failed = std::min(step.pass(), wire::lastTried(timeline()) + 1);
    std::string message = "step " + std::to_string(failed) + ", " +
                          steps[failed]->pass +
                          (steps[failed]->status == wire::Status::Missing
                               ? ", has no state: its result was not printed"
                               : ", failed");
    for (const auto &diagnostic : timeline().diagnostics)
      if (diagnostic->step == failed &&
          diagnostic->severity == wire::Severity::Error)
        throw Error(message + ": " + wire::diagnosticText(*diagnostic));
    throw Error(message);
  }
  if (size_t count = steps[step.pass()]->rewrites.size();
      step.rewrite() > count)
    throw Error(missing + ": " + steps[step.pass()]->pass + " made " +
                std::to_string(count) + " rewrites");
}

} // namespace irscope
