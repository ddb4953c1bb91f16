#pragma once

#include "ui/document/QuantChoice.h"
#include "ui/inspect/ChannelTable.h"
#include "ui/inspect/HistogramPlot.h"
#include "ui/inspect/OriginSection.h"
#include "ui/inspect/OutputView.h"
#include "ui/inspect/TensorChooser.h"
#include "ui/parts/ChannelPlot.h"
#include "ui/parts/Page.h"

namespace irscope::inspection {

/// How the selected tensor is quantized, why, and what that costs; or how one
/// output of the selected op is computed.
class QuantPage : public Page {
public:
  explicit QuantPage(Document &document);

  /// Turns to this element of the selected op's result.
  void workOut(wire::Port result, std::vector<int64_t> element,
               unsigned sample);
  QuantChoice choice() const;
  /// For the tensor that is selected when it is next shown.
  void choose(QuantChoice choice);

protected:
  void refresh() override;
  void hideEvent(QHideEvent *event) override;

private:
  void ask();
  void showReport(const Answer<wire::QuantReportT> &answer);
  void showGrid();
  void showFit();
  void showParameters();
  void showErrors();
  void showTable();
  /// Choosing a channel again goes back to the whole tensor.
  void chooseChannel(int channel);
  QString noun() const;

  TensorChooser *m_chooser;
  Segments *m_view = new Segments("quantView", {"Scale", "One output"});
  OutputView *m_output = new OutputView(*this);

  Section *m_grid = new Section("quantGrid", "Quantization");
  Figures *m_gridFigures = m_grid->add(new Figures("gridFigures"));
  Paragraph *m_status = m_grid->add(new Paragraph("quantStatus"));

  OriginSection *m_origin = new OriginSection(*this);

  Section *m_fit = new Section("quantFit", "");
  HistogramPlot *m_histogram = m_fit->add(new HistogramPlot("quantHistogram"));
  Figures *m_fitFigures = m_fit->add(new Figures("fitFigures"));
  Paragraph *m_fitText = m_fit->add(new Paragraph("fitText"));

  Section *m_parameters = new Section("quantParameters", "");
  Segments *m_parameter = m_parameters->add(
      new Segments("plot", {"Scale", "Zero point", "Real range"}));
  ChannelPlot *m_parameterPlot =
      m_parameters->add(new ChannelPlot("parameterPlot"));
  Paragraph *m_spread = m_parameters->add(new Paragraph("quantSpread"));

  Section *m_errors = new Section("quantErrors", "");
  ChannelPlot *m_errorPlot = m_errors->add(new ChannelPlot("errorPlot"));

  Section *m_list = new Section("quantChannels", "Channels");
  ChannelTable *m_table = m_list->add(new ChannelTable("quantTable"));

  std::optional<QuantChoice> m_wanted;
  wire::GetQuantReportT m_request;
  std::shared_ptr<const wire::QuantReportT> m_report;
  Query m_query{*this};
};

} // namespace irscope::inspection
