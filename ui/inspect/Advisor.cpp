#include "ui/inspect/Advisor.h"

#include "ui/document/Marks.h"
#include "ui/inspect/FindingText.h"

namespace irscope::inspection {

Advisor &Advisor::of(Document &document) {
  auto *known = document.findChild<Advisor *>();
  return known ? *known : *new Advisor(document);
}

Advisor::Advisor(Document &document)
    : QObject(&document), m_document(document),
      m_engine(document.jobEngine(this)) {
  constexpr int kPause = 100;
  m_due.setSingleShot(true);
  m_due.setInterval(kPause);
  connect(&m_due, &QTimer::timeout, this, &Advisor::ask);
  for (auto signal : {&Document::frameChanged, &Document::timelineChanged,
                      &Document::activityChanged})
    connect(&document, signal, &m_due, qOverload<>(&QTimer::start));
  connect(&document, &Document::opened, this, [this] {
    if (m_isAwaited)
      m_engine.cancel();
    m_answer = {};
    m_snapshot = nullptr;
    m_isAwaited = m_goesToEnd = false;
    m_due.start();
    Q_EMIT changed();
  });
  m_due.start();
}

void Advisor::ask() {
  FramePtr frame = m_document.frame();
  if (!frame || !m_document.isSettled())
    return;
  if (std::exchange(m_goesToEnd, false)) {
    m_document.goTo(m_document.lastStep());
    return m_due.start();
  }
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
