#include "ui/client/Engine.h"

#include "model/system/Mapped.h"

#include <csignal>
#include <cstring>

namespace irscope {

void markFailed(wire::TimelineT &timeline, unsigned step,
                const std::string &message) {
  timeline.steps.at(step)->status = wire::Status::Failed;
  auto diagnostic = std::make_unique<wire::DiagnosticT>();
  diagnostic->severity = wire::Severity::Error;
  diagnostic->message = message;
  diagnostic->step = step;
  timeline.diagnostics.push_back(std::move(diagnostic));
}

std::string Engine::Death::sentence(const std::string &activity) const {
  return cancelled
             ? "cancelled while " + activity
             : "the engine stopped while " + activity + " (" + cause + ")";
}

wire::Message Engine::exchange(const wire::Message &request,
                               const Report &report) {
  {
    std::lock_guard lock(m_mutex);
    if (m_shutDown)
      throw Error("the engine has been shut down");
    if (!m_process)
      m_process = EngineProcess::launch();
    m_busy = true;
  }
  const wire::Channel &channel = m_process->channel();
  std::optional<wire::Message> message;
  bool isSent = channel.send(request), isForeign = false;
  while (isSent && !isForeign && (message = channel.receive())) {
    if (auto hello = message->as<wire::HelloT>())
      isForeign = hello->version != wire::kProtocolVersion;
    else if (!message->is<wire::ProgressT>())
      break;
    else if (report)
      report(unpack<wire::ProgressT>(*message));
  }

  std::unique_lock lock(m_mutex);
  m_busy = false;
  bool cancelled = std::exchange(m_cancelled, false);
  if (!message || cancelled || isForeign) {
    std::unique_ptr<EngineProcess> ended = std::move(m_process);
    lock.unlock();
    m_isLoaded = false;
    if (isForeign)
      throw Error("irscope-engine belongs to another version of irscope");
    throw Death{ended->causeOfEnd(), cancelled};
  }
  if (auto failure = message->as<wire::FailureT>())
    throw Fault(std::move(*failure->diagnostic));
  return std::move(*message);
}

wire::TimelineT Engine::load(wire::LoadT request, const Report &report) {
  std::optional<std::pair<unsigned, std::string>> stoppedIn;
  // An engine that dies of a file that changes cannot say so itself.
  std::vector<std::shared_ptr<const void>> notes;
  for (const std::string &file : request.source->files)
    notes.push_back(noteMapped(file));
  for (bool mayRetry = true;;) {
    std::optional<wire::ProgressT> latest;
    try {
      auto timeline = unpack<wire::TimelineT>(
          exchange(wire::Message::of(request), [&](const auto &progress) {
            latest = progress;
            if (report)
              report(progress);
          }));
      request.runThrough = wire::lastTried(timeline);
      if (stoppedIn && stoppedIn->first < timeline.steps.size())
        markFailed(timeline, stoppedIn->first, stoppedIn->second);
      for (const auto &result : timeline.jobResults)
        request.jobResults.push_back(
            std::make_unique<wire::JobResultT>(*result));
      m_timeline = std::move(request);
      m_isLoaded = true;
      return timeline;
    } catch (const Death &death) {
      if (latest && latest->isBaseline)
        throw Error(death.sentence("running the other side of the comparison"));
      if (latest && latest->isRecorded && !death.cancelled &&
          !std::ranges::count(request.fatalSteps, latest->step)) {
        request.fatalSteps.push_back(latest->step);
      } else if (latest && latest->step >= request.source->files.size()) {
        stoppedIn = {
            latest->step,
            death.sentence((latest->isRecorded ? "reading " : "running ") +
                           latest->pass)};
        request.runThrough = latest->step - 1;
      } else if (latest) {
        std::string message = death.sentence("reading this file");
        if (std::string complaint = complaintOfOverwrite(latest->pass);
            !complaint.empty())
          message = complaint;
        else if (death.cause == strsignal(SIGXCPU))
          message += "; it is damaged, or nested over 500 deep";
        throw Fault({.severity = wire::Severity::Error,
                     .message = message,
                     .file = latest->pass});
      } else if (death.cancelled || !std::exchange(mayRetry, false)) {
        throw Error(death.sentence("starting"));
      }
    }
  }
}

void Engine::follow(wire::LoadT request) {
  m_timeline = std::move(request);
  m_isLoaded = false;
}

wire::Message Engine::ask(const wire::Message &request, const Report &report) {
  // The first death may have come earlier, while the process was idle.
  for (bool mayRetry = true;;) {
    try {
      if (m_timeline && !m_isLoaded)
        exchange(wire::Message::of(*m_timeline), {});
      m_isLoaded = true;
      return exchange(request, report);
    } catch (const Death &death) {
      if (death.cancelled || !std::exchange(mayRetry, false))
        throw Error(death.sentence("answering a request"));
    }
  }
}

void Engine::cancel() {
  std::lock_guard lock(m_mutex);
  if (m_busy) {
    m_cancelled = true;
    m_process->kill();
  }
}

void Engine::shutDown() {
  {
    std::lock_guard lock(m_mutex);
    m_shutDown = true;
  }
  cancel();
}

int Engine::pid() const {
  std::lock_guard lock(m_mutex);
  return m_process ? m_process->pid() : 0;
}

} // namespace irscope
