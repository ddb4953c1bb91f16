#include "ui/timeline/PipelineHint.h"

#include "ui/document/Document.h"
#include "ui/style/Controls.h"
#include "ui/style/TextLine.h"

#include <QLabel>
#include <QRegularExpression>

namespace irscope {
namespace {

constexpr int kLongestShown = 300;

/// A pipeline has few spaces, so it may also break after its punctuation.
QString breakable(QString pipeline) {
  if (pipeline.size() > kLongestShown)
    pipeline = pipeline.left(kLongestShown) + "…";
  return pipeline.replace(QRegularExpression("([,({=])"), "\\1\u200b");
}

} // namespace

PipelineHint::PipelineHint(Document &document, QWidget *parent)
    : QWidget(parent), m_document(document), m_text(new QLabel),
      m_pipeline(new QLabel),
      m_run(makeButton("runOffered", "Run this pipeline", "primary")),
      m_choose(makeButton("choosePipeline", "Choose a pipeline…", "primary")) {
  QFrame *card = makeFrame("card");
  QVBoxLayout *inside = makeColumn(card, {14, 12, 14, 14}, 12);
  for (QLabel *label : {m_text, m_pipeline}) {
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    inside->addWidget(label);
  }
  for (QPushButton *button : {m_run, m_choose}) {
    button->setFixedHeight(32);
    inside->addWidget(button);
  }
  setLook(m_text, "muted");
  m_pipeline->setFont(uiFont(12));
  m_pipeline->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  QVBoxLayout *outside = makeColumn(this, {16, 10, 16, 0});
  outside->addWidget(card);
  outside->addStretch(1);

  connect(m_choose, &QPushButton::clicked, this, &PipelineHint::pipelineWanted);
  connect(m_run, &QPushButton::clicked, this, [&document] {
    document.editSource([&](wire::SourceT &source) {
      source.pipeline = document.timeline()->offeredPipeline;
    });
  });
  connect(&document, &Document::timelineChanged, this, &PipelineHint::refresh);
  refresh();
}

void PipelineHint::refresh() {
  auto offered = QString::fromStdString(m_document.timeline()->offeredPipeline);
  bool needsTool = m_document.timeline()->steps[0]->viewOnly &&
                   m_document.source().optTool.empty();
  m_text->setText(needsTool ? "This file has ops of dialects that irscope does "
                              "not link, so it is view-only. To run passes on "
                              "it, use “Run passes with your own opt tool…”."
                  : offered.isEmpty()
                      ? "No passes have run. Choose a pipeline to watch this "
                        "model being converted, one rewrite at a time."
                      : "This file names a pipeline, which has not been run.");
  m_pipeline->setText(breakable(offered));
  m_pipeline->setToolTip(plainTip(offered));
  m_pipeline->setHidden(offered.isEmpty());
  m_run->setHidden(offered.isEmpty() || needsTool);
  m_choose->setHidden(needsTool);
}

} // namespace irscope
