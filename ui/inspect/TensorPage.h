#pragma once

#include "ui/inspect/HistogramPlot.h"
#include "ui/inspect/SampleChooser.h"
#include "ui/inspect/SliceView.h"
#include "ui/inspect/SparseSection.h"
#include "ui/inspect/TensorChooser.h"

#include <QPushButton>

namespace irscope::inspection {

/// The values of the selected tensor.
class TensorPage : public Page {
public:
  using WorkOut = std::function<void(
      wire::Port result, std::vector<int64_t> element, unsigned sample)>;

  TensorPage(Document &document, const WorkOut &workOut);

protected:
  void refresh() override;

private:
  void showSummary(const wire::GetTensorSummaryT &request,
                   const Answer<wire::TensorSummaryT> &answer);
  void showChange(const wire::GetTensorSummaryT &request,
                  const wire::TensorSummaryT &summary);
  void offerWorkOut();
  void chooseFile();

  TensorChooser *m_chooser;
  SparseSection *m_sparse = new SparseSection(*this);
  Section *m_values = new Section("tensorValues", "Values");
  SampleChooser *m_sample = m_values->add(new SampleChooser);
  Segments *m_form =
      m_values->add(new Segments("tensorForm", {"Dequantized", "Stored"}));
  HistogramPlot *m_histogram =
      m_values->add(new HistogramPlot("tensorHistogram"));
  Figures *m_figures = m_values->add(new Figures("tensorFigures"));
  Paragraph *m_missing = m_values->add(new Paragraph("tensorMissing"));

  Section *m_change = new Section("tensorChange", "");
  Figures *m_changeFigures = m_change->add(new Figures("changeFigures"));
  Paragraph *m_changeText = m_change->add(new Paragraph("changeText"));

  SliceView *m_slice = new SliceView(*this);
  QPushButton *m_workOut, *m_save;
  Paragraph *m_saved;

  /// What Save would write; its path is the name to suggest.
  wire::SaveTensorT m_toSave;
  /// The slice is asked for once, however often the summary is refined.
  bool m_isSliceAsked = false;
  /// Whether the tensor is the result of an op that can be worked out.
  bool m_canWorkOut = false;
  unsigned m_shownSample = 0;
  Query m_summaryQuery{*this}, m_saveQuery{*this};
};

} // namespace irscope::inspection
