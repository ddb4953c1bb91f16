#pragma once

#include "ui/inspect/HistogramPlot.h"
#include "ui/inspect/Overview.h"
#include "ui/parts/ChannelPlot.h"
#include "ui/parts/FindingView.h"
#include "ui/parts/Page.h"
#include "ui/parts/Subject.h"

namespace irscope::inspection {

/// The selected op before and after the step, or else the overview.
class OpPage : public Page {
public:
  /// `showTensorTab` is called once a weight has been selected.
  OpPage(Document &document, std::function<void()> showTensorTab,
         QWidget *parent);

protected:
  void refresh() override;

  bool isSettled() const override;

private:
  struct List {
    Section *section;
    LinkList *rows;

    List(const QString &name, const QString &title);
    void set(std::vector<Row> content) const;
  };

  /// A finding under a title, which is hidden when there is none.
  struct Advice {
    Section *section;
    FindingView *view;

    Advice(Document &document, const QString &name);
    void set(const wire::FindingT *finding, uint64_t op, const QString &title,
             const QString &note) const;
  };

  void showAdvice();
  void askValues(const Subject &subject);
  void showValues(const Answer<wire::TensorSummaryT> &answer);
  void askScales(const Subject &subject);

  std::function<void()> m_showTensorTab;
  Overview *m_overview;
  QWidget *m_details;
  Heading *m_heading = new Heading("opHeading");
  TextLine *m_fullName = new TextLine;
  Paragraph *m_about = new Paragraph("opSummary");
  FieldTable *m_fields = new FieldTable("opFields");

  Advice m_whyNot{document(), "whyNot"}, m_finding{document(), "opFinding"};

  Section *m_values = new Section("opValues", "");
  HistogramPlot *m_histogram = m_values->add(new HistogramPlot("opHistogram"));
  Figures *m_figures = m_values->add(new Figures("opFigures"));
  Paragraph *m_missing = m_values->add(new Paragraph("opMissing"));

  Section *m_scales = new Section("opScales", "");
  ChannelPlot *m_scalePlot = m_scales->add(new ChannelPlot("opScalePlot"));
  Paragraph *m_spread = m_scales->add(new Paragraph("opSpread"));

  CostSection *m_cost = new CostSection("opCost");
  List m_heir{"absorbedBy", "Absorbed by"};
  List m_references{"references", "Refers to"}, m_users{"users", "Used by"};
  List m_refusals{"refusals", "Not applied here"};
  List m_callStack{"callStack", "Python call stack"};
  List m_sources{"sources", "Made from"};
  Query m_valuesQuery{*this}, m_scalesQuery{*this};
};

} // namespace irscope::inspection
