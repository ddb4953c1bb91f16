#include "ui/inspect/TensorPage.h"

#include "model/wire/Describe.h"
#include "model/wire/Requests_generated.h"
#include "model/wire/Terms.h"
#include "ui/parts/Wording.h"
#include "ui/style/Controls.h"

#include <QFileDialog>
#include <QRegularExpression>

namespace irscope::inspection {
namespace {

std::vector<Figures::Figure> figuresOf(const wire::StatisticsT &statistics) {
  auto faults = [](const QString &caption, int64_t count) {
    return Figures::Figure{caption, grouped(count),
                           count ? theme().removed : theme().text};
  };
  auto finite = [&](double value) {
    bool any = statistics.count > statistics.nans + statistics.infinities;
    return any ? numberText(value) : "none";
  };
  return {{"min", finite(statistics.min)},
          {"max", finite(statistics.max)},
          {"mean", finite(statistics.mean)},
          {"deviation", finite(statistics.deviation)},
          {"values", grouped(statistics.count)},
          {"zeros", shareText(statistics.zeros, statistics.count)},
          faults("NaN", statistics.nans),
          faults("infinite", statistics.infinities)};
}

} // namespace

TensorPage::TensorPage(Document &document, const WorkOut &workOut)
    : Page(document, "tensorPage"),
      m_chooser(new TensorChooser(document, "tensor")),
      m_workOut(m_slice->add(makeButton("workOutCell", ""))),
      m_save(m_slice->add(makeButton("saveTensor", "Save tensor as .npy…"))),
      m_saved(m_slice->add(new Paragraph("tensorSaved"))) {
  append(m_chooser);
  for (Section *section :
       std::vector<Section *>{m_sparse, m_values, m_change, m_slice}) {
    append(section);
    section->hide();
  }
  m_form->hide();
  m_sample->hide();
  m_sample->onChoice(this, [this] { refresh(); });
  connect(&document, &Document::sourceChanged, this,
          [this] { m_sample->reset(); });
  m_summaryQuery.fades({m_values, m_change, m_slice});
  m_form->onChoice(this, [this] { refresh(); });
  connect(m_save, &QPushButton::clicked, this, &TensorPage::chooseFile);
  m_slice->onElement = [this] { offerWorkOut(); };
  connect(m_workOut, &QPushButton::clicked, this, [this, workOut] {
    if (auto element = m_slice->element())
      workOut(m_toSave.port, *element, m_shownSample);
  });
}

void TensorPage::refresh() {
  auto choice = m_chooser->follow();
  m_slice->dropQueries();
  m_isSliceAsked = false;
  m_saved->say({});
  m_values->setHidden(!choice);
  if (choice && wire::isSparse(choice->subject.typeAt(choice->port)))
    m_sparse->ask(choice->subject.step(), choice->port);
  else
    m_sparse->drop();
  if (!choice) {
    m_change->hide();
    m_slice->hide();
    return m_summaryQuery.drop();
  }

  const auto &[subject, port] = *choice;
  m_canWorkOut = port.isResult() && subject.computesInIntegers();
  wire::GetTensorSummaryT request;
  m_toSave.step = request.step = subject.step();
  m_toSave.port = request.port = port;
  m_toSave.stored = request.stored = m_form->current() == 1;
  m_toSave.sample = request.sample = m_sample->sample();
  request.before = subject.beforeStep();
  m_toSave.path = displayName(subject.snapshot(), subject.op()) + "_" +
                  subject.roleOf(port);
  m_summaryQuery.ask<wire::TensorSummaryT>(
      request,
      [this, request](const auto &answer) { showSummary(request, answer); });
}

void TensorPage::showSummary(const wire::GetTensorSummaryT &request,
                             const Answer<wire::TensorSummaryT> &answer) {
  const wire::TensorSummaryT *summary = answer.value.get();
  bool hasValues = summary && summary->values;
  bool hasElements = hasValues && summary->values->statistics->count > 0;
  const wire::CoverageT *coverage = summary ? summary->coverage.get() : nullptr;
  m_missing->say(summary ? qt(summary->missing) + iterationText(coverage)
                         : answer.error);
  // It stays when the chosen sample has no values, so that another can be
  // tried.
  m_sample->setVisible(coverage ? coverage->given > 1
                                : !hasValues && request.sample >= 0);
  if (coverage)
    m_sample->setCount(coverage->given);
  m_form->setVisible(summary && summary->isQuantized);
  m_histogram->setVisible(hasElements);
  m_slice->setVisible(hasElements);
  m_change->setVisible(hasValues && summary->before);
  if (!hasValues) {
    m_values->setNote(samplesText(coverage));
    m_figures->set({});
    return;
  }

  m_histogram->set(*summary, request.stored && summary->isQuantized);
  m_values->setNote(joined({samplesText(coverage), m_histogram->scaleText()}));
  m_figures->set(figuresOf(*summary->values->statistics));
  if (summary->before)
    showChange(request, *summary);

  if (std::exchange(m_isSliceAsked, true))
    return;
  wire::GetSliceT tensor;
  m_shownSample = tensor.sample = coverage ? coverage->first : 0;
  tensor.step = request.step;
  tensor.port = request.port;
  tensor.stored = request.stored;
  m_slice->setTensor(tensor, summary->values->shape, coverage);
}

void TensorPage::showChange(const wire::GetTensorSummaryT &request,
                            const wire::TensorSummaryT &summary) {
  FramePtr frame = document().frame();
  m_change->setTitle(frame->comparison == Comparison::StepBefore
                         ? "Since step " + qt(wire::stepText(request.before))
                         : "Against “" + qt(frame->beforeTitle) + "”");
  const wire::DifferenceT *difference = summary.difference.get();
  QString shapeBefore = qt(wire::shapeText(summary.before->shape));
  QString words;
  std::vector<Figures::Figure> figures;
  if (difference && difference->changed == 0) {
    words = "No value changed.";
  } else if (!valuesChanged(summary)) {
    words = "The same values, rearranged" +
            (difference ? "." : " from " + shapeBefore + ".");
  } else if (!difference) {
    words = "It was " + shapeBefore + ", with range " +
            rangeText(*summary.before->statistics) +
            ", so its values cannot be compared one by one.";
  } else {
    figures = {{"changed", shareText(difference->changed,
                                     summary.values->statistics->count)},
               {"by at most", numberText(difference->largest, 3)},
               {"RMS", numberText(difference->rms, 3)},
               {"SQNR", decibelText(difference->sqnrDb)}};
  }
  m_changeFigures->set(std::move(figures));
  m_changeText->say(words);
}

void TensorPage::offerWorkOut() {
  auto element = m_slice->element();
  m_workOut->setVisible(m_canWorkOut);
  m_workOut->setEnabled(element.has_value());
  m_workOut->setText(element
                         ? "Work out [" + qt(wire::coordinatesText(*element)) +
                               "] in integers"
                         : "Click a cell to work it out in integers");
}

void TensorPage::chooseFile() {
  static const QRegularExpression unsafe("[^\\w-]+");
  auto *dialog =
      new QFileDialog(this, "Save tensor", {}, "NumPy array (*.npy)");
  dialog->setObjectName("saveTensorDialog");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDefaultSuffix("npy");
  dialog->selectFile(qt(m_toSave.path).replace(unsafe, "_").left(100) + ".npy");
  connect(dialog, &QFileDialog::fileSelected, this,
          [this, request = m_toSave](const QString &path) mutable {
            request.path = path.toStdString();
            m_saved->say("Saving…");
            m_saveQuery.ask<wire::DoneT>(
                request, [this, path](const auto &answer) {
                  m_saved->say(answer.value
                                   ? "Saved " + QFileInfo(path).fileName() + "."
                                   : answer.error);
                });
          });
  dialog->open();
}

} // namespace irscope::inspection
