#include "ui/workspace/Guide.h"

#include "model/wire/Describe.h"
#include "ui/document/Address.h"
#include "ui/document/Document.h"
#include "ui/document/Edits.h"
#include "ui/document/ViewNames.h"

namespace irscope {

Guide::Guide(Document &document) : m_document(document) {
  m_timer.setInterval(2);
  connect(&m_timer, &QTimer::timeout, this, &Guide::advance);
}

Place Guide::here() const {
  const wire::TimelineT &timeline = *m_document.timeline();
  const Frame &frame = *m_document.frame();
  Place place{.setup = {m_document.source(), timeline},
              .step = nameOf(timeline, m_document.step()),
              .view = kViewNames[int(m_document.viewMode())],
              .select = addressOf(frame, m_document.selection()).toStdString(),
              .graph = unsigned(std::max(
                  wire::findGraph(*frame.after, m_document.graph()), 0))};
  const Comparison &comparison = m_document.comparison();
  if (comparison.kind == Comparison::Pinned)
    place.from = nameOf(timeline, comparison.pinned);
  if (comparison.kind == Comparison::Toggled)
    place.compare = comparison.toggled;
  return place;
}

bool Guide::isAt(const Place &place) const {
  auto timeline = m_document.timeline();
  return timeline && findStep(*timeline, place.step) == m_document.step() &&
         place.setup.isBarOptions(m_document.source());
}

void Guide::goTo(Place place) {
  m_place = std::move(place);
  m_stage = Stage::Source;
  m_timer.start();
  advance();
}

void Guide::advance() try {
  // Opening other files need not wait for work on these.
  bool opens =
      m_stage == Stage::Source &&
      (!m_document.timeline() || withAbsolutePaths(m_document.source()).files !=
                                     m_place.setup.source.files);
  if (opens) {
    m_stage = Stage::Options;
    return m_document.open(m_place.setup.source);
  }
  while (isUnderWay() && m_document.isSettled()) {
    switch (std::exchange(m_stage, Stage(int(m_stage) + 1))) {
    case Stage::Source:
      setSource();
      break;
    case Stage::Options:
      if (!m_document.timeline() ||
          !m_place.setup.isBarOptions(m_document.source())) {
        m_timer.stop();
        return Q_EMIT gaveUp();
      }
      if (wire::SourceT whole = m_place.setup.resolved(*m_document.timeline());
          !isSameSource(whole, withAbsolutePaths(m_document.source())))
        m_document.editSource([&](wire::SourceT &source) {
          source.options = std::move(whole.options);
        });
      break;
    case Stage::Step:
      setStep();
      break;
    default:
      m_timer.stop();
      setView();
      return Q_EMIT arrived(m_place);
    }
  }
} catch (const Error &error) {
  complain(error.what());
}

void Guide::setSource() {
  if (m_place.setup.isBarOptions(m_document.source()))
    return;
  m_document.editSource([this](wire::SourceT &source) {
    // However they are spelt, they are the same files.
    std::vector<std::string> files = std::move(source.files);
    source = m_place.setup.source;
    source.files = std::move(files);
  });
}

std::optional<wire::StepId> Guide::find(const StepName &name) {
  const wire::TimelineT &timeline = *m_document.timeline();
  if (auto step = findStep(timeline, name))
    return step;
  complain("the saved step, " + name.text() + ", is not in this timeline");
  if (auto pass = findPass(timeline, name))
    return wire::StepId(*pass, 0);
  return std::nullopt;
}

void Guide::setStep() {
  m_document.goTo(find(m_place.step).value_or(wire::StepId()));
  Comparison comparison;
  if (auto from = m_place.from ? find(*m_place.from) : std::nullopt)
    comparison = {Comparison::Pinned, *from};
  else if (!m_place.compare.empty())
    comparison = {.kind = Comparison::Toggled, .toggled = m_place.compare};
  if (comparison != m_document.comparison())
    m_document.compare(comparison);
  m_document.setViewMode(m_place.view.empty()
                             ? ViewMode::Overlay
                             : ViewMode(indexOf(m_place.view, kViewNames)));
}

void Guide::setView() {
  const auto &graphs = m_document.frame()->after->graphs;
  // A rewrite has already led to the graph that it changed.
  if (m_place.graph < graphs.size() &&
      (m_place.graph || !m_place.select.empty() ||
       m_place.step.rewrite.empty()))
    m_document.showGraph(graphs[m_place.graph]->id);
  if (m_place.select.empty())
    m_document.select({});
  else if (!m_document.selectNamed(QString::fromStdString(m_place.select)))
    complain("no op or tensor is called '" + m_place.select + "'");
}

void Guide::complain(const std::string &message) {
  Q_EMIT m_document.failed(
      {.severity = wire::Severity::Error, .message = message});
}

} // namespace irscope
