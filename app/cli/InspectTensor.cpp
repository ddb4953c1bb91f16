#include "app/cli/InspectScales.h"
#include "app/cli/Output.h"
#include "app/cli/Session.h"
#include "model/wire/Describe.h"
#include "model/wire/SparseText.h"
#include "ui/document/Address.h"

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

void printPattern(const wire::SliceT &pattern) {
  printLine();
  printLine(pattern.rowSpan * pattern.columnSpan == 1
                ? "pattern"
                : "pattern, in cells of " + std::to_string(pattern.rowSpan) +
                      "×" + std::to_string(pattern.columnSpan));
  for (int row = 0; row < pattern.rows; ++row) {
    std::string line = "  ";
    for (int column = 0; column < pattern.columns; ++column)
      line += pattern.values[row * pattern.columns + column] == 0 ? '.' : '#';
    printLine(line);
  }
}

void printSparsity(const wire::SparsityT &sparsity) {
  if (sparsity.levels.empty())
    return;
  std::vector<std::vector<std::string>> rows{{"", "map", sparsity.map}};
  for (const auto &level : sparsity.levels)
    rows.push_back(
        {"", "level " + std::to_string(rows.size() - 1),
         level->expression + " : " + formatText(*level) +
             (level->size < 0 ? "" : ", size " + std::to_string(level->size))});
  rows.push_back(
      {"", "position width", wire::widthText(sparsity.positionBits)});
  rows.push_back(
      {"", "coordinate width", wire::widthText(sparsity.coordinateBits)});
  if (sparsity.missing.empty())
    rows.push_back({"", "nonzeros", std::to_string(sparsity.nonzeros)});
  else
    rows.push_back({"", "missing", sparsity.missing});
  for (const auto &array : sparsity.arrays)
    rows.push_back({"", arrayName(*array), entriesText(*array)});
  printLine();
  printLine("sparse storage");
  printTable(rows);
  if (sparsity.pattern)
    printPattern(*sparsity.pattern);
}

QJsonObject sparsityJson(const wire::SparsityT &sparsity) {
  QJsonObject json{{"map", toJson(sparsity.map)},
                   {"position_bits", int(sparsity.positionBits)},
                   {"coordinate_bits", int(sparsity.coordinateBits)}};
  QJsonArray levels;
  for (const auto &level : sparsity.levels) {
    QJsonArray properties;
    for (const std::string &property : level->properties)
      properties << toJson(property);
    QJsonObject each{
        {"expression", toJson(level->expression)},
        {"format", toJson(level->format)},
        {"properties", properties},
        {"size", level->size < 0 ? QJsonValue() : qint64(level->size)}};
    for (const auto &array : sparsity.arrays)
      if (array->level == levels.size())
        each[toJson(array->name)] = arrayOf(array->entries);
    levels << each;
  }
  json["levels"] = levels;
  if (!sparsity.missing.empty()) {
    json["missing"] = toJson(sparsity.missing);
  } else if (!sparsity.arrays.empty()) {
    json["nonzeros"] = qint64(sparsity.nonzeros);
    json["values"] = arrayOf(sparsity.arrays.back()->entries);
  }
  return json;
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
  if (auto found =
          findAddress(*snapshot, QString::fromStdString(invocation.tensor));
      found && !port)
    port = found->tensor.value_or(wire::Port(found->op, 0, true));
  if (!port || findValue(*snapshot, *port) < 0)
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
  wire::SparsityT sparsity;
  if (isSparse(type))
    sparsity = session.engine().call<wire::SparsityT>(
        wire::GetSparsityT{.step = session.step(),
                           .port = *port,
                           .rows = 32,
                           .entries = invocation.json ? INT64_MAX : 32});
  if (!invocation.json) {
    printLine(name + ": " + typeText(type));
    printSparsity(sparsity);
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
  QJsonObject json({{"name", toJson(name)},
                    {"step", toJson(wire::stepText(session.step()))},
                    {"type", toJson(type.element)},
                    {"shape", isRanked ? arrayOf(type.shape) : QJsonValue()},
                    {"values", values},
                    {"scale_origin", toJson(origin)},
                    {"quantization", report.grid ? objectOf(quantFacts(report))
                                                 : QJsonValue()}});
  if (isSparse(type))
    json["sparse"] = sparsityJson(sparsity);
  printJson(json);
}

} // namespace irscope
