#include "ui/shell/CaptionBar.h"

#include "ui/document/Document.h"
#include "ui/shell/DiagnosticText.h"
#include "ui/style/Controls.h"
#include "ui/style/Icons.h"
#include "ui/timeline/Caption.h"

#include <QProgressBar>

namespace irscope {

constexpr int kPatienceMilliseconds = 150, kLargeType = 18;

CaptionBar::CaptionBar(Document &document, QWidget *parent)
    : QWidget(parent), m_document(document), m_position(new TextLine),
      m_caption(new TextLine),
      m_diagnostics(makeButton("showDiagnostics", "Diagnostics", "flat")) {
  setFixedHeight(43);
  m_position->setObjectName("position");
  m_caption->setObjectName("caption");
  m_caption->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  m_diagnostics->setCheckable(true);
  QHBoxLayout *row = makeRow(this, {18, 0, 12, 0}, 12);
  row->addWidget(m_position);
  row->addWidget(m_caption, 1);
  row->addWidget(m_diagnostics);

  m_patience.setSingleShot(true);
  m_patience.setInterval(kPatienceMilliseconds);
  connect(&m_patience, &QTimer::timeout, this, [this] {
    if (!m_progress)
      buildProgress();
    m_progress->show();
    showActivity();
  });
  connect(&document, &Document::frameChanged, this, &CaptionBar::showCaption);
  connect(&document, &Document::selectionChanged, this,
          &CaptionBar::showCaption);
  connect(&document, &Document::timelineChanged, this,
          &CaptionBar::showTimeline);
  for (auto signal : {&Document::activityChanged, &Document::sourceChanged,
                      &Document::stepChanged, &Document::frameChanged})
    connect(&document, signal, this, &CaptionBar::showActivity,
            Qt::QueuedConnection);
  showCaption();
  showTimeline();
  showActivity();
}

void CaptionBar::setIndent(int pixels) {
  m_position->setFixedWidth(std::max(pixels - 14, 160));
}

void CaptionBar::setLarge(bool large) {
  m_isLarge = large;
  showCaption();
  showTimeline();
}

void CaptionBar::showCaption() {
  FramePtr frame = m_document.frame();
  if (!frame)
    return;
  const wire::TimelineT &timeline = *m_document.timeline();
  Spans position{{positionText(timeline, frame->step), theme().mutedText}};
  Spans caption = captionOf(timeline, *frame, m_document.selection().op);
  for (Spans *spans : {&position, &caption})
    for (Span &span : *spans)
      if (m_isLarge)
        span.font.setPixelSize(kLargeType);
  m_position->setSpans(position);
  m_caption->setSpans(caption);
}

void CaptionBar::showTimeline() {
  auto timeline = m_document.timeline();
  m_diagnostics->setHidden(!timeline || m_isLarge);
  if (!timeline)
    return;
  const auto &all = timeline->diagnostics;
  auto worst = wire::Severity::Note;
  for (const auto &diagnostic : all)
    worst = std::max(worst, diagnostic->severity);
  m_diagnostics->setText(all.empty()
                             ? "Diagnostics"
                             : " Diagnostics (" + grouped(all.size()) + ")");
  Entry look = entryFor({.severity = worst});
  m_diagnostics->setIcon(all.empty() ? QIcon()
                                     : themedIcon(look.icon, look.color));
}

void CaptionBar::buildProgress() {
  m_progress = new QWidget;
  m_activity = new TextLine;
  m_activity->setMaximumWidth(260);
  m_bar = new QProgressBar;
  m_bar->setTextVisible(false);
  m_bar->setFixedSize(110, 6);
  QPushButton *cancel = makeButton("cancel", "Cancel");
  connect(cancel, &QPushButton::clicked, &m_document, &Document::cancel);
  QHBoxLayout *row = makeRow(m_progress, {}, 10);
  row->addWidget(m_activity);
  row->addWidget(m_bar);
  row->addWidget(cancel);
  static_cast<QHBoxLayout *>(layout())->insertWidget(2, m_progress);
}

void CaptionBar::showActivity() {
  const Activity &activity = m_document.activity();
  // An engine that hangs may never have said what it is doing.
  if (activity.text.isEmpty() && m_document.isSettled()) {
    m_patience.stop();
    if (m_progress)
      m_progress->hide();
  } else if (m_progress && !m_progress->isHidden()) {
    m_activity->setSpans({{activity.text.isEmpty() ? "Working" : activity.text,
                           theme().mutedText}});
    m_bar->setRange(0, activity.total);
    m_bar->setValue(activity.done);
  } else if (!m_patience.isActive()) {
    m_patience.start();
  }
}

} // namespace irscope
