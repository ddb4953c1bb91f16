#include "ui/parts/Advisor.h"

#include "ui/document/Marks.h"
#include "ui/parts/FindingText.h"

namespace irscope::inspection {
namespace {

/// Beyond this, a second copy of the model costs too much for a count on a tab.
constexpr unsigned kMostOpsUnasked = 5000;
/// In milliseconds. The first is longer, so as not to hold up the first
/// picture.
constexpr int kPause = 100, kFirstPause = 300;

} // namespace

Advisor &Advisor::of(Document &document) {
  auto *known = document.findChild<Advisor *>();
  return known ? *known : *new Advisor(document);
}

Advisor::Advisor(Document &document)
    : QObject(&document), m_document(document),
      m_engine(document.jobEngine(this)) {
  m_due.setSingleShot(true);
  auto pause = [this] {
    m_due.start(m_isWanted || m_snapshot ? kPause : kFirstPause);
  };
  connect(&m_due, &QTimer::timeout, this, &Advisor::ask);
  for (auto signal : {&Document::frameChanged, &Document::timelineChanged,
                      &Document::activityChanged})
    connect(&document, signal, this, pause);
  connect(&document, &Document::selectionChanged, this, [this] {
    if (m_document.selection().op)
      want();
  });
  connect(&document, &Document::opened, this, [this, pause] {
    if (m_isAwaited)
      m_engine.cancel();
    m_answer = {};
    m_snapshot = nullptr;
    m_isAwaited = m_goesToEnd = false;
    pause();
    Q_EMIT changed();
  });
  pause();
}

void Advisor::want() {
  if (!std::exchange(m_isWanted, true))
    m_due.start(0);
}

void Advisor::ask() {
  FramePtr frame = m_document.frame();
  if (!frame || !m_document.isSettled())
    return;
  if (std::exchange(m_goesToEnd, false)) {
    m_document.goTo(m_document.lastStep());
    return m_due.start(kPause);
  }
  if (!m_isWanted && m_document.timeline()->steps.size() == 1 &&
      frame->after->opCount > kMostOpsUnasked)
    return;
  if (frame->after == m_snapshot && m_document.timeline() == m_timeline)
    return;
  m_snapshot = frame->after;
  m_timeline = m_document.timeline();
  m_isAwaited = true;
  m_engine.ask<wire::ExplanationT>(
      explainRequest(*m_timeline, frame->step), this,
      [this](const Answer<wire::ExplanationT> &answer) {
        if (!std::exchange(m_isAwaited, false))
          return;
        m_answer = answer;
        Q_EMIT changed();
      });
  Q_EMIT changed();
}

void Advisor::highlight(const wire::FindingT &finding) {
  m_document.marks().setHighlight({.ops = finding.related,
                                   .cause = finding.cause,
                                   .tag = finding.causeRole});
}

void Advisor::accept(const wire::OfferT &offer) {
  m_goesToEnd = !offer.append.empty();
  m_document.editSource([offer](wire::SourceT &source) {
    for (const std::string &name : offer.enable) {
      std::erase(source.disabled, name);
      std::erase(source.skips, name);
    }
    if (!offer.append.empty())
      source.pipeline += (source.pipeline.empty() ? "" : ",") + offer.append;
  });
}

} // namespace irscope::inspection
