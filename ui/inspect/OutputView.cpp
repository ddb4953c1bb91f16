#include "ui/inspect/OutputView.h"

#include "model/wire/Describe.h"
#include "ui/inspect/TensorChooser.h"
#include "ui/parts/Wording.h"
#include "ui/style/Controls.h"

namespace irscope::inspection {
namespace {

constexpr int kBoxesInRow = 4;

void setQuietly(QSpinBox *box, int64_t value, int64_t count) {
  QSignalBlocker quiet(box);
  // Either setter would spoil a number that is being typed.
  if (int last = std::clamp<int64_t>(count - 1, 0, INT_MAX);
      last != box->maximum())
    box->setMaximum(last);
  if (value != box->value())
    box->setValue(int(value));
}

} // namespace

OutputView::OutputView(Page &page)
    : m_sample(makeSpinBox("outputSample", m_controls)),
      m_opening(m_work->add(new AccountView(page.document(), "outputOpening"))),
      m_terms(m_work->add(new TermTable("termTable"))),
      m_rest(m_work->add(new AccountView(page.document(), "outputAccount"))),
      m_query(page) {
  setObjectName("outputView");
  QVBoxLayout *column = makeColumn(this);
  column->addWidget(m_choice);
  column->addWidget(m_work);
  m_grid->setContentsMargins({});
  m_grid->setSpacing(6);
  m_controls->hide();
  m_work->hide();
  m_sample->setAccessibleName("Sample");
  m_sample->setPrefix("sample ");
  connect(m_sample, &QSpinBox::valueChanged, this, &OutputView::readControls);
  m_query.fades({m_work});
}

void OutputView::setResult(wire::StepId step, wire::Port result) {
  if (result != m_request.port)
    m_request.element.clear();
  m_request.step = step;
  m_request.port = result;
  ask();
}

void OutputView::choose(wire::Port result, std::vector<int64_t> element,
                        unsigned sample) {
  m_request.port = result;
  m_request.element = std::move(element);
  m_request.sample = sample;
}

void OutputView::ask() {
  m_query.ask<wire::WorkedOutputT>(
      m_request, [this](const auto &answer) { showOutput(answer); });
}

void OutputView::readControls() {
  m_request.sample = m_sample->value();
  m_request.element.clear();
  for (const QSpinBox *coordinate : m_coordinates)
    m_request.element.push_back(coordinate->value());
  ask();
}

void OutputView::showControls(const wire::WorkedOutputT &output) {
  int rank = int(output.element.size());
  if (rank != int(m_coordinates.size()) || m_grid->count() == 0) {
    qDeleteAll(std::exchange(m_coordinates, {}));
    m_grid->removeWidget(m_sample);
    for (int axis = 0; axis < rank; ++axis) {
      auto *box = m_coordinates.emplace_back(
          makeSpinBox("outputAxis" + QString::number(axis), m_controls));
      box->setAccessibleName("axis " + QString::number(axis));
      box->setToolTip(box->accessibleName());
      m_grid->addWidget(box, axis / kBoxesInRow, axis % kBoxesInRow);
      connect(box, &QSpinBox::valueChanged, this, &OutputView::readControls);
    }
    m_grid->addWidget(m_sample, (rank + kBoxesInRow - 1) / kBoxesInRow, 0, 1,
                      std::clamp(rank, 1, kBoxesInRow));
  }
  for (int axis = 0; axis < rank; ++axis) {
    setQuietly(m_coordinates[axis], output.element[axis], output.shape[axis]);
    m_coordinates[axis]->setEnabled(output.shape[axis] > 1);
  }
  setQuietly(m_sample, output.sample, output.samples);
  m_sample->setVisible(output.samples > 1);
}

void OutputView::showOutput(const Answer<wire::WorkedOutputT> &answer) {
  const wire::WorkedOutputT *output = answer.value.get();
  bool isWorked = output && output->missing.empty();
  m_work->setVisible(isWorked);
  m_terms->setOutput(isWorked ? answer.value : nullptr);
  // Another sample may take the branch that this one does not.
  m_controls->setVisible(isWorked || (output && output->samples > 1));
  if (output)
    showControls(*output);
  if (!isWorked) {
    m_choice->setNote({});
    m_figures->set({});
    return m_status->say(output ? qt(output->missing) : answer.error);
  }

  m_request.element = output->element;
  m_request.sample = output->sample;
  m_choice->setNote("of the " + qt(wire::shapeText(output->shape)) + " result");
  m_status->say(
      output->step == m_request.step
          ? ""
          : "It computes in float here. These figures are from step " +
                qt(wire::stepText(output->step)) + ".");
  std::vector<Figures::Figure> figures{
      {"stored", numberText(double(output->stored)), theme().quantized},
      {"real value", numberText(output->real), theme().quantized},
      {"exact value", numberText(output->exact)}};
  if (output->hasTwin)
    figures.push_back({"float value", numberText(output->twin)});
  m_figures->set(std::move(figures));

  m_work->setNote(output->terms.empty()
                      ? ""
                      : counted(output->terms.size(), "product", "products"));
  AccountView::Stages stages = output->stages;
  size_t opening = output->terms.empty() ? 0 : 1;
  m_opening->set(stages.first(opening), 1);
  m_rest->set(stages.subspan(opening), int(opening) + 1);
}

} // namespace irscope::inspection
