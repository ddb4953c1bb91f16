#include "app/cli/Output.h"
#include "app/cli/Session.h"
#include "model/cost/Cost.h"
#include "model/wire/Describe.h"
#include "ui/accuracy/Wording.h"
#include "ui/parts/Wording.h"
#include "ui/shell/CommandLine.h"

namespace irscope {
namespace {

using inspection::decibelText;

constexpr size_t kPrintedCauses = 5, kCausesWithFixes = 2;

/// JSON has no infinity: equal is null, and not a number at all is far below.
QJsonValue decibelJson(double decibels) {
  constexpr double kLowest = -999;
  return decibels == INFINITY ? QJsonValue()
         : decibels > kLowest ? decibels
                              : kLowest;
}

class Printer {
public:
  Printer(const Invocation &invocation, const wire::LossReportT &report,
          const wire::SnapshotT &later)
      : m_invocation(invocation), m_report(report), m_later(later) {}

  QJsonObject json() const {
    QJsonObject object{
        {"from", toJson(wire::stepText(m_report.from))},
        {"samples", qint64(m_report.samples)},
        {"ranking_samples", qint64(m_report.triedSamples)},
        {"sqnr_db", decibelJson(m_report.sqnrDb)},
        {"relative_db", decibelJson(m_report.relativeDb)},
        {"weight_bytes", QJsonObject{{"before", qint64(m_report.earlierBytes)},
                                     {"after", qint64(m_report.laterBytes)}}},
        {"out_of_range", listOf(m_report.outOfRange)},
        {"notes", listOf(m_report.notes)},
        {"outputs", listOf(m_report.outputs)},
        {"causes", listOf(m_report.causes)},
        {"tensors", listOf(m_report.tensors)},
        {"unpaired", listOf(m_report.unpaired)}};
    if (m_report.items)
      object["agreement"] = double(m_report.agreeing) / double(m_report.items);
    if (auto labelled = double(m_report.labelled); labelled > 0)
      object["accuracy"] =
          QJsonObject{{"before", double(m_report.earlierCorrect) / labelled},
                      {"after", double(m_report.laterCorrect) / labelled},
                      {"total", labelled}};
    return object;
  }

  void print() const {
    printLine(accuracy::subjectText(m_report).toStdString());
    for (const std::string &sentence : m_report.outOfRange)
      printLine(sentence);
    printHeadline();
    printCauses();
    if (!m_report.notes.empty())
      printLine();
    for (const std::string &note : m_report.notes)
      printLine(note);
    if (m_invocation.all)
      printTensors();
    printUnpaired();
  }

private:
  template <class Item>
  QJsonArray listOf(const std::vector<Item> &items) const {
    QJsonArray list;
    for (const Item &item : items)
      if constexpr (std::is_same_v<Item, std::string>)
        list.append(toJson(item));
      else
        list.append(jsonOf(*item));
    return list;
  }

  /// The op that computes it, or else the one that reads it; null for an input.
  const wire::OpT *opOf(const wire::TensorRefT &tensor) const {
    return tensor.op < 0 || m_later.ops[tensor.op]->position < 0
               ? nullptr
               : m_later.ops[tensor.op].get();
  }

  QJsonObject jsonOf(const wire::TensorRefT &tensor) const {
    QJsonObject object{{"tensor", toJson(tensor.name)},
                       {"producer", QJsonValue()}};
    if (const wire::OpT *op = opOf(tensor))
      object[tensor.port.isResult() ? "producer" : "reader"] =
          toJson(m_later, *op);
    return object;
  }

  QJsonObject jsonOf(const wire::TensorErrorT &error) const {
    QJsonObject object = jsonOf(*error.tensor);
    object["sqnr_db"] = decibelJson(error.sqnrDb);
    object["relative_db"] = decibelJson(error.relativeDb);
    if (error.worstChannel >= 0)
      object["worst_channel"] =
          QJsonObject{{"index", error.worstChannel},
                      {"sqnr_db", decibelJson(error.worstChannelDb)}};
    return object;
  }

  QJsonObject jsonOf(const wire::UnpairedTensorT &lone) const {
    return {{"tensor", toJson(lone.tensor->name)},
            {"state", lone.isLater ? "later" : "earlier"},
            {"reason", toJson(lone.reason)}};
  }

  QJsonObject jsonOf(const wire::SuggestedFixT &fix) const {
    return {{"label", toJson(fix.label)},
            {"fix", listOf(fix.entries)},
            {"command", commandFor(fix)}};
  }

  QJsonObject jsonOf(const wire::LossCauseT &cause) const {
    QJsonObject object = jsonOf(*cause.tensor);
    object["kind"] = toJson(cause.kind);
    object["message"] = toJson(cause.tensor->title + ": " + cause.message);
    object["group"] = listOf(cause.group);
    object["fixes"] = listOf(cause.fixes);
    object[cause.isTried ? "effect_db" : "own_db"] =
        decibelJson(cause.effectDb);
    if (cause.isTried)
      object["share"] = cause.share;
    return object;
  }

  QString commandFor(const wire::SuggestedFixT &fix) const {
    wire::SourceT source = m_invocation.source;
    accuracy::addFix(source, m_report, fix);
    return commandLineOf(source).replace(0, qsizetype(strlen("irscope")),
                                         "irscope compare");
  }

  std::string placeOf(const wire::TensorRefT &tensor) const {
    const wire::OpT *op = opOf(tensor);
    return op ? "#" + std::to_string(op->position) + " " +
                    wire::kindOf(m_later, *op).title
              : "";
  }

  static std::string worstText(const wire::TensorErrorT &error) {
    return accuracy::worstChannelText(error).toStdString();
  }

  void printHeadline() const {
    std::vector<std::vector<std::string>> rows;
    if (m_report.outputs.size() > 1)
      rows.push_back({"SQNR", decibelText(m_report.sqnrDb).toStdString()});
    for (const auto &output : m_report.outputs)
      rows.push_back(
          {m_report.outputs.size() > 1 ? "  " + output->tensor->title : "SQNR",
           decibelText(output->sqnrDb).toStdString() +
               (output->worstChannel < 0
                    ? ""
                    : "; worst is " + worstText(*output))});
    if (m_report.labelled)
      rows.push_back(
          {"top-1 accuracy", accuracy::accuracyText(m_report).toStdString()});
    if (m_report.items)
      rows.push_back({"top-1 agreement",
                      accuracy::percentText(m_report.agreeing, m_report.items)
                          .toStdString()});
    rows.push_back({"weights", bytesText(m_report.earlierBytes) + " → " +
                                   bytesText(m_report.laterBytes)});
    printTable(rows);
  }

  void printCauses() const {
    if (m_report.causes.empty())
      return;
    printLine();
    printLine("Causes, by what each alone leaves of the output (" +
              accuracy::samplesText(m_report.triedSamples).toStdString() +
              "):");
    size_t rank = 0;
    for (const auto &cause : m_report.causes) {
      if (++rank > kPrintedCauses && !m_invocation.all)
        break;
      std::string place = placeOf(*cause->tensor);
      printLine(std::to_string(rank) + ". " + cause->tensor->title +
                (place.empty() ? "" : " (" + place + ")") + ": " +
                accuracy::effectText(*cause).toStdString());
      printLine("   " + cause->message);
      // Later ones matter only where they are near the first.
      if (m_invocation.all || rank == 1 ||
          (rank <= kCausesWithFixes &&
           cause->share * 4 > m_report.causes[0]->share))
        for (const auto &fix : cause->fixes)
          printLine("   " + fix->label + ": " + commandFor(*fix).toStdString());
    }
  }

  void printTensors() const {
    std::vector<std::vector<std::string>> rows{
        {"op", "tensor", "SQNR", "worst"}};
    for (const auto &error : m_report.tensors)
      rows.push_back({placeOf(*error->tensor), error->tensor->title,
                      decibelText(error->sqnrDb).toStdString(),
                      worstText(*error)});
    printLine();
    printTable(rows);
  }

  /// Every fusion leaves earlier tensors behind, so those are only counted.
  void printUnpaired() const {
    constexpr size_t kMostPrinted = 8;
    std::vector<std::vector<std::string>> rows;
    for (const auto &lone : m_report.unpaired)
      if (m_invocation.all || (lone->isLater && rows.size() < kMostPrinted))
        rows.push_back(
            {"", lone->isLater ? m_report.laterTitle : m_report.earlierTitle,
             lone->tensor->title, lone->reason});
    if (m_report.unpaired.empty())
      return;
    printLine();
    printLine("Tensors that were not compared: " +
              std::to_string(m_report.unpaired.size()) +
              (rows.size() < m_report.unpaired.size() ? "; --all lists them all"
                                                      : ""));
    printTable(rows);
  }

  const Invocation &m_invocation;
  const wire::LossReportT &m_report;
  const wire::SnapshotT &m_later;
};

} // namespace

int compare(const Invocation &invocation, Session &session) {
  if (!invocation.from && !invocation.step &&
      session.timeline().steps.size() == 1)
    throw Error("there is only one state: give a second file, or a --pipeline "
                "such as int8");
  auto report = session.engine().call<wire::LossReportT>(
      wire::FindLossT{.from = invocation.from.value_or(wire::StepId()),
                      .step = session.step(),
                      .samples = invocation.samples},
      ProgressLine());
  SnapshotPtr later = session.snapshot();
  Printer printer(invocation, report, *later);
  if (invocation.json)
    printJson(printer.json());
  else
    printer.print();
  return 0;
}

} // namespace irscope
