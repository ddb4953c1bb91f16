#pragma once

#include "ui/inspect/AccountView.h"
#include "ui/inspect/TermTable.h"
#include "ui/parts/Page.h"

#include <QSpinBox>

namespace irscope::inspection {

/// One element of a quantized op's result, worked out in integers.
class OutputView : public QWidget {
public:
  explicit OutputView(Page &page);

  /// The element stays for as long as the op does.
  void setResult(wire::StepId step, wire::Port result);
  /// For the next setResult() of this op.
  void choose(wire::Port result, std::vector<int64_t> element, unsigned sample);
  const wire::GetWorkedOutputT &request() const { return m_request; }
  void drop() { m_query.drop(); }

private:
  void ask();
  void readControls();
  void showControls(const wire::WorkedOutputT &output);
  void showOutput(const Answer<wire::WorkedOutputT> &answer);

  Section *m_choice = new Section("outputChoice", "Element");
  QWidget *m_controls = m_choice->add(new QWidget);
  QGridLayout *m_grid = new QGridLayout(m_controls);
  QSpinBox *m_sample;
  std::vector<QSpinBox *> m_coordinates;
  Figures *m_figures = m_choice->add(new Figures("outputFigures"));
  Paragraph *m_status = m_choice->add(new Paragraph("outputStatus"));

  Section *m_work = new Section("outputWork", "In integers");
  AccountView *m_opening;
  TermTable *m_terms;
  AccountView *m_rest;

  wire::GetWorkedOutputT m_request{.nearest = true};
  Query m_query;
};

} // namespace irscope::inspection
