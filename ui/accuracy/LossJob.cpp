#include "ui/accuracy/LossJob.h"

#include <cmath>

namespace irscope::accuracy {
namespace {

constexpr uint32_t kMillisecondsPerReport = 250;

} // namespace

LossJob::LossJob(Document &document)
    : m_document(document), m_engine(document.jobEngine(this)) {}

void LossJob::clear() {
  m_timeline.reset();
  m_report.reset();
  m_failure.clear();
  m_passes.clear();
  m_course.clear();
  m_isFinding = m_isPlotting = m_isCancelled = false;
}

void LossJob::run(wire::StepId from, wire::StepId step) {
  if (m_timeline != m_document.timeline() || from != m_request.from) {
    clear();
    m_timeline = m_document.timeline();
    for (unsigned pass = from.pass() + 1; pass < m_timeline->steps.size();
         ++pass)
      if (const wire::StepT &each = *m_timeline->steps[pass];
          each.status == wire::Status::Done && each.changed)
        m_passes.push_back(pass);
    if (m_passes.size() < 2)
      m_passes.clear();
  } else if (step != m_request.step) {
    m_report.reset();
    m_failure.clear();
    m_isFinding = m_isCancelled = false;
  }
  m_request = {
      .from = from, .step = step, .milliseconds = kMillisecondsPerReport};
  m_isPaused = false;
  goOn();
}

void LossJob::cancel() {
  m_isFinding = m_isPlotting = false;
  m_isCancelled = true;
  m_engine.cancel();
  Q_EMIT changed();
}

void LossJob::restart() {
  m_isCancelled = false;
  goOn();
}

void LossJob::goOn() {
  if (!m_isPaused && !m_isCancelled && !m_isFinding && m_failure.isEmpty()) {
    if (!m_report || !m_report->isDone)
      find();
    else if (!m_isPlotting && m_course.size() < m_passes.size())
      plot();
  }
  Q_EMIT changed();
}

void LossJob::find() {
  m_isFinding = true;
  m_engine.ask<wire::LossReportT>(m_request, this, [this](const auto &answer) {
    if (!std::exchange(m_isFinding, false))
      return;
    m_report = answer.value;
    m_failure = answer.error;
    goOn();
  });
}

void LossJob::plot() {
  m_isPlotting = true;
  unsigned pass = m_passes[m_course.size()];
  m_engine.ask<wire::OutputErrorT>(
      wire::CompareOutputsT{.from = m_request.from, .step = {pass, 0}}, this,
      [this, pass](const auto &answer) {
        if (!std::exchange(m_isPlotting, false))
          return;
        m_course.push_back(
            {pass, QString::fromStdString(m_timeline->steps[pass]->pass),
             answer.value ? answer.value->sqnrDb : NAN,
             answer.value ? answer.value->relativeDb : NAN});
        goOn();
      });
}

} // namespace irscope::accuracy
