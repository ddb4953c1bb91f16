#include "app/cli/InspectScales.h"
#include "app/cli/Output.h"
#include "app/cli/Session.h"
#include "model/wire/Describe.h"
#include "model/wire/Tensors_generated.h"

namespace irscope {
namespace {

using wire::numberText;

/// Figures under their JSON names, in the order in which they are printed.
using Facts = std::vector<std::pair<QString, QJsonValue>>;

Facts valueFacts(const wire::TensorSummaryT &summary) {
  if (!summary.values)
    return {{"missing", toJson(summary.missing)}};
  const wire::StatisticsT &statistics = *summary.values->statistics;
  Facts facts{{"count", qint64(statistics.count)}};
  if (const wire::CoverageT *coverage = summary.coverage.get()) {
    facts.insert(facts.end(), {{"samples", qint64(coverage->used)},
                               {"samples_given", qint64(coverage->given)}});
    if (coverage->iterations > 1)
      facts.emplace_back("last_of_iterations", qint64(coverage->iterations));
  }
  if (statistics.count > statistics.nans + statistics.infinities)
    facts.insert(facts.end(), {{"min", statistics.min},
                               {"max", statistics.max},
                               {"mean", statistics.mean},
                               {"deviation", statistics.deviation}});
  facts.insert(facts.end(), {{"zeros", qint64(statistics.zeros)},
                             {"nans", qint64(statistics.nans)},
                             {"infinities", qint64(statistics.infinities)}});
  return facts;
}

Facts quantFacts(const wire::QuantReportT &report) {
  if (!report.grid)
    return {};
  const wire::GridT &grid = *report.grid;
  Facts facts{{"step", toJson(wire::stepText(grid.step))},
              {"storage", toJson(grid.storage)},
              {"scale_count", qint64(grid.scaleCount)},
              {"scales", arrayOf(grid.scales)},
              {"zero_points", arrayOf(grid.zeroPoints)}};
  if (grid.blockSize)
    facts.emplace_back("block_size", qint64(grid.blockSize));
  else if (grid.scaleCount > 1)
    facts.emplace_back("axis", grid.axis);
  if (const wire::QuantFiguresT *total = report.total.get()) {
    facts.insert(facts.end(), {{"lowest_stored", qint64(total->lowest)},
                               {"highest_stored", qint64(total->highest)},
                               {"saturated", qint64(total->saturated)}});
    if (total->levels)
      facts.emplace_back("levels_used", qint64(total->levels));
    if (report.hasTwin)
      facts.insert(facts.end(),
                   {{"float_step", toJson(wire::stepText(report.twinStep))},
                    {"clipped", qint64(total->clipped)},
                    {"rms_error", total->rmsError},
                    {"largest_error", total->largestError},
                    {"sqnr_db", total->sqnrDb}});
  }
  if (!report.missing.empty())
    facts.emplace_back("missing", toJson(report.missing));
  return facts;
}

QJsonObject objectOf(const Facts &facts) {
  QJsonObject object;
  for (const auto &[name, value] : facts)
    object[name] = value;
  return object;
}

std::string textOf(const QJsonValue &value) {
  if (value.isString())
    return value.toString().toStdString();
  if (value.isDouble())
    return value.toInteger() ? std::to_string(value.toInteger())
                             : numberText(value.toDouble(), 6);
  double min = INFINITY, max = -INFINITY;
  for (QJsonValueRef each : value.toArray()) {
    min = std::min(min, each.toDouble());
    max = std::max(max, each.toDouble());
  }
  return numberText(min, 6) + (min < max ? " … " + numberText(max, 6) : "");
}

void printFacts(const std::string &title, const Facts &facts) {
  if (facts.empty())
    return;
  std::vector<std::vector<std::string>> rows;
  for (const auto &[name, value] : facts)
    rows.push_back(
        {"", QString(name).replace('_', ' ').toStdString(), textOf(value)});
  printLine();
  printLine(title);
  printTable(rows);
}

template <class Reply, class Request>
Reply askToTheEnd(Session &session, Request request) {
  request.patience = 200;
  for (ProgressLine line;;) {
    auto reply = session.engine().call<Reply>(request);
    const wire::CoverageT *coverage = reply.coverage.get();
    if (!coverage || coverage->left == 0)
      return reply;
    line({.pass = "sample",
          .done = coverage->given - coverage->left,
          .total = coverage->given});
  }
}

} // namespace

void inspectTensor(const Invocation &invocation, Session &session) {
  SnapshotPtr snapshot = session.snapshot();
  std::optional<wire::Port> port = findTensor(*snapshot, invocation.tensor);
  if (!port)
    throw Error("there is no tensor named '" + invocation.tensor +
                "' at step " + wire::stepText(session.step()));
  if (!invocation.element.empty())
    return inspectElement(invocation, session, *port);
  auto origin = session.engine().call<wire::ScaleOriginT>(
      wire::GetScaleOriginT{.step = session.step(), .port = *port});
  auto summary = askToTheEnd<wire::TensorSummaryT>(
      session, wire::GetTensorSummaryT{.step = session.step(),
                                       .port = *port,
                                       .before = session.step(),
                                       .sample = invocation.sample});
  auto report = askToTheEnd<wire::QuantReportT>(
      session, wire::GetQuantReportT{.step = session.step(),
                                     .port = *port,
                                     .gridOnly = invocation.sample >= 0});

  int index = findValue(*snapshot, *port);
  const wire::TypeT &type = typeOf(*snapshot, index);
  std::string name = snapshot->values[index]->name;
  if (name.empty())
    name = invocation.tensor;
  if (!invocation.json) {
    printLine(name + ": " + typeText(type));
    printFacts("values", valueFacts(summary));
    printFacts("quantization", quantFacts(report));
    return printStages(origin.stages);
  }

  QJsonObject values = objectOf(valueFacts(summary));
  if (summary.values) {
    const wire::HistogramT &histogram = *summary.values->histogram;
    values["histogram"] = QJsonObject{{"low", histogram.low},
                                      {"width", histogram.width},
                                      {"counts", arrayOf(histogram.counts)}};
  }
  bool isRanked = type.form == wire::Form::Ranked;
  printJson({{"name", toJson(name)},
             {"step", toJson(wire::stepText(session.step()))},
             {"type", toJson(type.element)},
             {"shape", isRanked ? arrayOf(type.shape) : QJsonValue()},
             {"values", values},
             {"scale_origin", toJson(origin)},
             {"quantization",
              report.grid ? objectOf(quantFacts(report)) : QJsonValue()}});
}

} // namespace irscope
