#include "ui/inspect/QuantPage.h"

#include "model/wire/Describe.h"
#include "ui/parts/Wording.h"

namespace irscope::inspection {
namespace {

enum View { ScaleView, OneOutput };

template <class T> QString spanText(const std::vector<T> &values) {
  auto [min, max] = std::ranges::minmax(values);
  return min == max ? numberText(min) : rangeText(min, max, 3);
}

} // namespace

QuantPage::QuantPage(Document &document)
    : Page(document, "quantPage"),
      m_chooser(new TensorChooser(document, "quant")) {
  append(m_chooser);
  m_chooser->add(m_view);
  for (QWidget *part : std::vector<QWidget *>{m_output, m_grid, m_origin, m_fit,
                                              m_parameters, m_errors, m_list}) {
    append(part);
    part->hide();
  }
  m_query.fades({m_grid, m_fit, m_parameters, m_errors, m_list});
  m_view->onChoice(this, [this] { refresh(); });
  connect(m_table, &QTableView::clicked, this,
          [this](const QModelIndex &index) { chooseChannel(index.row()); });
  m_parameter->onChoice(this, [this] { showParameters(); });
  for (ChannelPlot *plot : {m_parameterPlot, m_errorPlot})
    connect(plot, &ChannelPlot::clicked, this, &QuantPage::chooseChannel);
}

void QuantPage::refresh() {
  bool showsOutput = m_view->current() == OneOutput;
  auto choice = m_chooser->follow(/*resultOnly=*/showsOutput);
  if (auto wanted = std::exchange(m_wanted, {}); wanted && choice) {
    m_request.port = choice->port;
    m_request.channel = wanted->channel;
    m_output->choose(choice->port, wanted->element, wanted->sample);
  }
  m_view->setHidden(!choice);
  m_output->setVisible(choice && showsOutput);
  if (choice && showsOutput)
    m_output->setResult(choice->subject.step(), choice->port);
  else
    m_output->drop();
  if (!choice || showsOutput) {
    m_query.drop();
    m_origin->drop();
    showReport({});
    m_grid->hide();
    return;
  }
  m_grid->show();
  if (choice->port != m_request.port)
    m_request.channel = -1;
  m_request.step = choice->subject.step();
  m_request.port = choice->port;
  ask();
}

void QuantPage::hideEvent(QHideEvent *event) {
  Page::hideEvent(event);
  m_origin->drop();
}

void QuantPage::workOut(wire::Port result, std::vector<int64_t> element,
                        unsigned sample) {
  m_wanted.reset();
  m_view->setCurrent(OneOutput);
  m_output->choose(result, std::move(element), sample);
  refreshSoon();
}

QuantChoice QuantPage::choice() const {
  if (m_view->current() == OneOutput)
    return {m_output->request().element, m_output->request().sample};
  return {.channel = int(m_request.channel)};
}

void QuantPage::choose(QuantChoice choice) {
  m_view->setCurrent(choice.element.empty() ? ScaleView : OneOutput);
  m_wanted = std::move(choice);
  refreshSoon();
}

void QuantPage::ask() {
  m_origin->ask({.step = m_request.step,
                 .port = m_request.port,
                 .channel = m_request.channel});
  m_query.ask<wire::QuantReportT>(
      m_request, [this](const auto &answer) { showReport(answer); });
}

void QuantPage::chooseChannel(int channel) {
  m_request.channel = channel == m_request.channel ? -1 : channel;
  ask();
}

QString QuantPage::noun() const {
  return m_report->grid->blockSize ? "block" : "channel";
}

void QuantPage::showReport(const Answer<wire::QuantReportT> &answer) {
  m_report = answer.value && answer.value->grid ? answer.value : nullptr;
  m_table->setReport(m_report);
  m_fit->setVisible(m_report && m_report->total);
  m_parameters->setVisible(m_report && m_report->grid->scaleCount > 1);
  m_errors->setVisible(m_report && m_report->channels.size() > 1 &&
                       (m_report->hasTwin || m_report->channels[0]->levels));
  m_list->setVisible(m_table->model()->rowCount() > 1);
  if (!m_report) {
    m_grid->setNote({});
    m_gridFigures->set({});
    m_status->say(answer.value ? "This tensor is not quantized, here or at the "
                                 "last step."
                               : answer.error);
    return;
  }

  if (m_request.channel >= m_table->model()->rowCount())
    m_request.channel = -1;
  showGrid();
  if (m_report->total)
    showFit();
  showParameters();
  showErrors();

  showTable();
}

void QuantPage::showGrid() {
  const wire::GridT &grid = *m_report->grid;
  bool later = grid.step != m_request.step;
  QString granularity = grid.scaleCount == 1 ? "per tensor"
                        : grid.blockSize
                            ? "blocks of " + grouped(grid.blockSize)
                            : "per channel, axis " + QString::number(grid.axis);
  m_grid->setTitle(later ? "Once quantized" : "Quantization");
  m_grid->setNote(granularity);

  double min = INFINITY, max = -INFINITY;
  for (size_t channel = 0; channel < grid.scales.size(); ++channel) {
    Levels levels = Levels::of(grid, channel);
    min = std::min(min, levels.real(levels.lowest));
    max = std::max(max, levels.real(levels.highest));
  }
  const QColor &ink = theme().quantized;
  m_gridFigures->set({{"storage", qt(grid.storage), ink},
                      {"scale", spanText(grid.scales), ink},
                      {"zero point", spanText(grid.zeroPoints), ink},
                      {"real range", rangeText(min, max, 3), ink}});

  QString status;
  if (later)
    status =
        "It is not quantized yet. These figures are from step " +
        qt(wire::stepText(grid.step)) +
        (m_report->changesFirst ? ", and its values change before then." : ".");
  bool cut = grid.scaleCount > int64_t(grid.scales.size());
  m_status->say(joined({status,
                        cut ? "Of its " + grouped(grid.scaleCount) +
                                  " scales, the first " +
                                  grouped(grid.scales.size()) + " are shown."
                            : "",
                        m_report->total ? "" : qt(m_report->missing)},
                       " "));
}

void QuantPage::showFit() {
  const wire::QuantReportT &report = *m_report;
  const wire::GridT &grid = *report.grid;
  int channel = m_request.channel;
  Levels levels = Levels::of(grid, channel);
  if (channel < 0 && grid.scaleCount > 1)
    levels.name = "widest " + noun() + "’s grid";
  m_histogram->set({.values = *report.histogram, .levels = levels});
  m_fit->setTitle(QString(report.hasTwin ? "Float" : "Dequantized") +
                  (channel < 0
                       ? " values"
                       : " " + noun() + " " + QString::number(channel)));
  m_fit->setNote(
      joined({samplesText(report.coverage.get()), m_histogram->scaleText()}));

  const wire::QuantFiguresT &fit =
      channel < 0 ? *report.total : *report.channels[channel];
  std::vector<Figures::Figure> figures;
  if (fit.levels)
    figures.push_back(
        {"levels used", grouped(fit.levels) + " of " +
                            grouped(grid.storageMax - grid.storageMin + 1)});
  if (!fit.levels || !report.hasTwin)
    figures.push_back({"stored range", rangeText(fit.lowest, fit.highest)});
  if (!report.hasTwin) {
    figures.push_back({"at the limits", shareText(fit.saturated, fit.count)});
    m_fitText->say(qt(report.missing));
  } else {
    figures.push_back({"clipped", shareText(fit.clipped, fit.count)});
    figures.push_back({"largest error", numberText(fit.largestError, 3)});
    figures.push_back({"SQNR", decibelText(fit.sqnrDb)});
    bool inherits = report.coverage && fit.roundingSqnrDb > fit.sqnrDb + 0.1;
    m_fitText->say(
        "Against the float values at step " +
        qt(wire::stepText(report.twinStep)) + "." +
        (inherits ? " On this grid alone they would be " +
                        decibelText(fit.roundingSqnrDb) +
                        "; the rest is lost in the weights and earlier ops."
                  : ""));
  }
  m_fitFigures->set(std::move(figures));
}

void QuantPage::showParameters() {
  const wire::GridT &grid = *m_report->grid;
  enum { Scale, ZeroPoint, Range };
  int shown = m_parameter->current();
  ChannelPlot::Content content{.noun = noun()};
  for (size_t channel = 0; channel < grid.scales.size(); ++channel) {
    Levels levels = Levels::of(grid, channel);
    content.values.push_back(std::array{levels.scale, double(levels.zeroPoint),
                                        levels.real(levels.highest)}[shown]);
    if (shown == Range)
      content.starts.push_back(levels.real(levels.lowest));
  }
  m_parameterPlot->set(std::move(content));
  m_parameterPlot->choose(m_request.channel);
  m_parameters->setTitle("Grid of each " + noun());
  m_parameters->setNote(m_parameterPlot->factorText());
  m_spread->say(spreadText(grid.scales, noun()));
}

void QuantPage::showErrors() {
  bool hasTwin = m_report->hasTwin;
  ChannelPlot::Content content{.unit = hasTwin ? "%" : " levels",
                               .noun = noun(),
                               .labelsTallest = hasTwin};
  for (const auto &channel : m_report->channels)
    content.values.push_back(hasTwin ? 100 * std::pow(10, -channel->sqnrDb / 20)
                                     : channel->levels);
  m_errorPlot->set(std::move(content));
  m_errorPlot->choose(m_request.channel);
  m_errors->setTitle((hasTwin ? "Error of each " : "Levels used by each ") +
                     noun());
  m_errors->setNote(hasTwin ? "% of its RMS value" : "");
}

void QuantPage::showTable() {
  int rows = m_table->model()->rowCount();
  m_list->setTitle(capitalized(noun()) + "s");
  m_list->setNote(
      joined({grouped(rows),
              m_report->channels.empty() || m_report->channelAxis < 0
                  ? ""
                  : "along axis " + QString::number(m_report->channelAxis)},
             " "));
  if (m_request.channel >= 0)
    m_table->selectRow(m_request.channel);
}

} // namespace irscope::inspection
