#include "ui/inspect/OpPage.h"

#include "ui/document/Marks.h"
#include "ui/inspect/OpRows.h"
#include "ui/inspect/SymbolRows.h"
#include "ui/parts/FindingText.h"
#include "ui/parts/Wording.h"
#include "ui/style/Controls.h"
#include "ui/style/OpSummary.h"

namespace irscope::inspection {

OpPage::List::List(const QString &name, const QString &title)
    : section(new Section(name + "Section", title)),
      rows(section->add(new LinkList(name))) {
  section->letBleed();
}

void OpPage::List::set(std::vector<Row> content) const {
  section->setHidden(content.empty());
  rows->set(std::move(content));
}

OpPage::Advice::Advice(Document &document, const QString &name)
    : section(new Section(name + "Section", "")),
      view(section->add(new FindingView(document, name))) {
  section->letBleed();
}

void OpPage::Advice::set(const wire::FindingT *finding, uint64_t op,
                         const QString &title, const QString &note) const {
  section->setHidden(!finding);
  if (!finding)
    return;
  section->setTitle(title);
  section->setNote(note);
  view->set(*finding, op);
}

OpPage::OpPage(Document &document, std::function<void()> showTensorTab,
               QWidget *parent)
    : Page(document, "opPage"), m_showTensorTab(std::move(showTensorTab)),
      m_overview(new Overview(document)), m_details(new QWidget(widget())) {
  // While it is empty, since a change of parent styles all of it again.
  setParent(parent);
  m_details->hide();
  QHBoxLayout *fields =
      makeRow(nullptr, {kMargin - kBleed, 0, kMargin - kBleed, 10});
  m_fields->setAccessibleName("Attributes and operands");
  fields->addWidget(m_fields);
  QVBoxLayout *column = makeColumn(m_details);
  column->addWidget(m_heading);
  QVBoxLayout *about = makeColumn(nullptr, {kMargin, 0, kMargin, 6});
  m_fullName->setObjectName("opFullName");
  about->addWidget(m_fullName);
  about->addWidget(m_about);
  column->addLayout(about);
  for (Section *section : {m_whyNot.section, m_finding.section}) {
    column->addWidget(section);
    section->hide();
  }
  column->addLayout(fields);
  for (Section *section : std::vector<Section *>{
           m_references.section, m_users.section, m_heir.section,
           m_refusals.section, m_values, m_cost, m_scales, m_callStack.section,
           m_sources.section}) {
    column->addWidget(section);
    section->hide();
  }
  append(m_overview);
  append(m_details);
  m_valuesQuery.fades({m_values});
  m_scalesQuery.fades({m_scales});
  connect(&document, &Document::graphChanged, this, &OpPage::refreshSoon);
  connect(&Advisor::of(document), &Advisor::changed, this, &OpPage::showAdvice);
}

bool OpPage::isSettled() const {
  return Page::isSettled() &&
         (!document().selection().op || Advisor::of(document()).isSettled());
}

void OpPage::refresh() {
  auto subject = Subject::find(document().frame(), document().selection().op);
  m_overview->setHidden(bool(subject));
  m_details->setHidden(!subject);
  if (!subject) {
    m_valuesQuery.drop();
    m_scalesQuery.drop();
    m_overview->refresh();
    return;
  }

  m_heading->set(qt(displayName(subject->snapshot(), subject->op())),
                 signatureOf(*subject), subject->change());
  // A label alone does not say which of many repeated blocks this is in.
  QString name = qt(subject->op().name);
  m_fullName->setSpans({{name, theme().faintText, uiFont(12)}});
  m_fullName->setHidden(name.isEmpty() || name.contains(';') ||
                        subject->op().name == subject->op().label);
  m_about->say(opSummary(subject->kind().name));
  m_fields->setFields(subject->frame(),
                      fieldRows(*subject, [this](wire::Port port) {
                        document().select({port.op(), port});
                        m_showTensorTab();
                      }));
  showAdvice();
  m_references.set(referenceRows(*subject, document()));
  m_users.set(userRows(*subject, document()));
  m_heir.set(heirRows(*subject, document()));
  m_refusals.set(refusalRows(*subject, document()));
  m_callStack.set(callStackRows(*subject));
  m_sources.set(sourceRows(*subject, document()));
  m_cost->showOp(*subject);
  askScales(*subject);
  askValues(*subject);
}

void OpPage::showAdvice() {
  Advisor &advisor = Advisor::of(document());
  uint64_t op = document().selection().op;
  const wire::FindingT *answer = nullptr, *finding = nullptr;
  if (const auto &explanation = advisor.explanation(); explanation && op) {
    answer = whyNot(*explanation, op);
    if (auto all = findingsAt(*explanation, op); !all.empty())
      finding = all.front();
  }
  if (finding && answer && answer->harm == wire::Harm::Harmless &&
      finding->harm != wire::Harm::Harmless)
    answer = nullptr;
  m_whyNot.set(answer, op, "Why not?", answer ? qt(answer->rewrite) : "");
  m_finding.set(finding, op, finding ? qt(headingOf(*finding)) : "",
                finding ? qt(severityOf(*finding)) : "");
  if (isVisible() && (answer || finding) &&
      document().marks().highlight() == Highlight())
    advisor.highlight(answer ? *answer : *finding);
}

void OpPage::askValues(const Subject &subject) {
  // Without data, a weight is all that has values.
  std::optional<wire::Port> port = subject.result();
  if (document().source().data.empty() && !(port && subject.isWeight(*port)))
    port = subject.mainWeight();
  m_values->setHidden(!port);
  if (!port)
    return m_valuesQuery.drop();

  m_values->setTitle((port == subject.result()
                          ? "Output"
                          : capitalized(qt(subject.roleOf(*port)))) +
                     " values");
  wire::GetTensorSummaryT request;
  request.step = subject.step();
  request.before = subject.beforeStep();
  request.port = *port;
  m_valuesQuery.ask<wire::TensorSummaryT>(
      request, [this](const auto &answer) { showValues(answer); });
}

void OpPage::showValues(const Answer<wire::TensorSummaryT> &answer) {
  bool hasValues = answer.value && answer.value->values;
  m_missing->say(answer.value ? qt(answer.value->missing) : answer.error);
  m_histogram->setVisible(hasValues);
  if (!hasValues) {
    m_values->setNote(answer.value ? samplesText(answer.value->coverage.get())
                                   : "");
    m_figures->set({});
    return;
  }

  const wire::TensorSummaryT &summary = *answer.value;
  const wire::StatisticsT &statistics = *summary.values->statistics;
  m_histogram->set(summary, false);
  m_values->setNote(
      joined({summary.coverage ? samplesText(summary.coverage.get())
                               : counted(statistics.count, "value", "values"),
              m_histogram->scaleText()}));

  std::vector<Figures::Figure> figures;
  QString range = rangeText(statistics);
  if (summary.before && rangeText(*summary.before->statistics) != range)
    figures = {{"range before", rangeText(*summary.before->statistics)},
               {"range after", range}};
  else
    figures = {{"range", range}, {"mean", numberText(statistics.mean, 3)}};
  if (const wire::GridT *grid = summary.grid.get();
      grid && grid->scaleCount == 1) {
    figures.push_back({qt(grid->storage) + " scale",
                       numberText(grid->scales[0], 3), theme().quantized});
    figures.push_back(
        {"zero point", numberText(grid->zeroPoints[0]), theme().quantized});
  } else {
    figures.push_back({"zeros", shareText(statistics.zeros, statistics.count)});
  }
  if (int64_t odd = statistics.nans + statistics.infinities)
    figures.push_back({"not finite", grouped(odd), theme().removed});
  m_figures->set(std::move(figures));
  m_missing->say(iterationText(summary.coverage.get()));
}

void OpPage::askScales(const Subject &subject) {
  std::optional<wire::Port> weight = subject.mainWeight();
  if (!weight) {
    m_scales->hide();
    return m_scalesQuery.drop();
  }
  wire::GetQuantReportT request;
  request.step = subject.step();
  request.port = *weight;
  request.gridOnly = true;
  QString role = capitalized(qt(subject.roleOf(*weight)));
  m_scalesQuery.ask<wire::QuantReportT>(
      request, [this, role, step = request.step](const auto &answer) {
        const wire::GridT *grid =
            answer.value ? answer.value->grid.get() : nullptr;
        m_scales->setVisible(grid && grid->scaleCount > 1);
        if (m_scales->isHidden())
          return;
        QString noun = grid->blockSize ? "block" : "channel";
        m_scalePlot->set({.values = grid->scales, .noun = noun});
        m_scales->setTitle(role + " scale of each " + noun);
        m_scales->setNote(joined({grid->step == step ? "" : "once quantized",
                                  m_scalePlot->factorText()}));
        m_spread->say(spreadText(grid->scales, noun));
      });
}

} // namespace irscope::inspection
