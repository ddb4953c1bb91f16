#include "ui/program/ProgramPanel.h"

#include "model/wire/Programs.h"
#include "ui/document/Document.h"
#include "ui/document/Variants.h"
#include "ui/program/OutputPane.h"
#include "ui/style/Controls.h"
#include "ui/style/TextLine.h"

#include <QAction>

namespace irscope {

ProgramPanel::ProgramPanel(Document &document, QWidget *parent)
    : QWidget(parent), m_document(document),
      m_button(makeButton("runProgram", "Run")),
      m_close(makeIconButton("closeOutput", "close", "Close the output")),
      m_status(new TextLine), m_output(new OutputPane) {
  m_action = addAction("", Qt::CTRL | Qt::Key_R, this, [this] {
    if (m_run)
      stop("Stopped.", theme().changedText);
    else
      start();
  });
  m_action->setAutoRepeat(false);
  m_status->setObjectName("programStatus");
  m_button->setFixedSize(60, 26);
  m_output->setMaximumHeight(170);

  QHBoxLayout *bar = makeRow(nullptr, {12, 5, 8, 5}, 10);
  bar->addWidget(m_button);
  bar->addWidget(m_status, 1);
  bar->addWidget(m_close);
  QHBoxLayout *indented = makeRow(nullptr, {10, 0, 0, 0});
  indented->addWidget(m_output);
  QVBoxLayout *column = makeColumn(this);
  column->addWidget(makeRule());
  column->addLayout(bar);
  column->addLayout(indented);

  connect(m_button, &QPushButton::clicked, m_action, &QAction::trigger);
  connect(m_close, &QPushButton::clicked, this, &ProgramPanel::putAway);
  connect(&document, &Document::opened, this, &ProgramPanel::putAway);
  connect(&document, &Document::frameChanged, this, &ProgramPanel::refresh);
  putAway();
}

void ProgramPanel::refresh() {
  FramePtr frame = m_document.frame();
  m_entry =
      frame ? wire::entryOfProgram(*frame->after, m_document.source().signature)
            : "";
  m_action->setText(m_run ? "Stop the program" : "Run the program");
  m_action->setEnabled(m_run || !m_entry.empty());
  m_button->setText(m_run ? "Stop" : "Run");
  m_button->setToolTip(m_action->text() + " (Ctrl+R)");
  m_button->setEnabled(m_action->isEnabled());
  if (m_output->isHidden())
    m_status->setSpans(
        {{"Compile this step, and call @" + QString::fromStdString(m_entry) +
              " on this machine.",
          theme().mutedText, uiFont(12)}});
  // Without a parent, showing it would make it a window.
  bool isWanted = !m_entry.empty() || !m_output->isHidden();
  if (!isWanted || parentWidget())
    setVisible(isWanted);
}

void ProgramPanel::start() {
  m_ranEntry = QString::fromStdString(m_entry);
  m_ranAt = QString::fromStdString(
      stepTitle(*m_document.timeline(), m_document.step()));
  m_output->restart();
  m_output->show();
  m_close->show();
  m_run = new ProgramRun(m_document, m_entry, this);
  connect(m_run, &ProgramRun::printed, m_output, &OutputPane::add);
  connect(m_run, &ProgramRun::ended, this, &ProgramPanel::showEnd);
  showStatus("Running…", theme().text);
  refresh();
}

void ProgramPanel::showEnd(const Answer<wire::ProgramReportT> &answer) {
  if (!answer.value) {
    m_output->addRemark(answer.error);
    return stop("It could not be run.", theme().removed);
  }
  for (const std::string &result : answer.value->results)
    m_output->addRemark("@" + m_ranEntry + " returned " +
                        QString::fromStdString(result));
  if (const std::string &failure = answer.value->failure; !failure.empty())
    return stop("The program " + QString::fromStdString(failure) + ".",
                theme().removed);
  stop(m_output->document()->isEmpty() ? "Finished, and printed nothing."
                                       : "Finished.",
       theme().added);
}

void ProgramPanel::showStatus(const QString &status, const QColor &color) {
  m_status->setSpans(
      {{status, color, uiFont(12, QFont::DemiBold)},
       {"   " + m_ranAt +
            (m_output->isFull() ? "; only the last lines are kept" : ""),
        theme().mutedText, uiFont(12)}});
}

void ProgramPanel::stop(const QString &status, const QColor &color) {
  // Later, since it may be the caller.
  if (ProgramRun *run = std::exchange(m_run, nullptr)) {
    run->blockSignals(true);
    run->deleteLater();
  }
  showStatus(status, color);
  refresh();
}

void ProgramPanel::putAway() {
  m_output->hide();
  m_close->hide();
  stop();
}

} // namespace irscope
