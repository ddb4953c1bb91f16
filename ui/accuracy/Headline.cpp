#include "ui/accuracy/Headline.h"

#include "model/cost/Cost.h"
#include "ui/accuracy/Wording.h"
#include "ui/parts/Wording.h"

namespace irscope::accuracy {
namespace {

using namespace inspection;
using Report = wire::LossReportT;

/// From here on, an error is what int8 usually has.
constexpr double kFineDb = 40, kPoorDb = 20;

/// Null when no output has channels that differ.
const wire::TensorErrorT *worstOutput(const Report &report) {
  const wire::TensorErrorT *worst = nullptr;
  for (const auto &output : report.outputs)
    if (output->worstChannel >= 0 &&
        (!worst || output->worstChannelDb < worst->worstChannelDb))
      worst = output.get();
  return worst;
}

QColor inkFor(double decibels) {
  return decibels < kPoorDb ? theme().removed : theme().text;
}

/// "9.6 → 31.1 dB": a unit that both have is said once.
QString changeText(QString was, const QString &is) {
  QString unit = is.mid(is.lastIndexOf(' '));
  if (unit.startsWith(' ') && was.endsWith(unit))
    was.chop(unit.size());
  return was + " → " + is;
}

} // namespace

std::vector<Figures::Figure> headlineOf(const Report &report,
                                        const Report *before) {
  auto shown = [&](const auto &textOf) {
    return before ? changeText(textOf(*before), textOf(report))
                  : textOf(report);
  };
  std::vector<Figures::Figure> figures{
      {"SQNR", shown([](const Report &of) { return decibelText(of.sqnrDb); }),
       inkFor(report.sqnrDb)}};
  if (const wire::TensorErrorT *worst = worstOutput(report))
    figures.push_back(
        {before ? "Worst channel"
                : "Worst channel, " + QString::number(worst->worstChannel),
         shown([](const Report &of) {
           const wire::TensorErrorT *output = worstOutput(of);
           return decibelText(output ? output->worstChannelDb : of.sqnrDb);
         }),
         inkFor(report.relativeDb)});
  if (report.labelled)
    figures.push_back({"Top-1 accuracy", before ? shown([](const Report &of) {
                         return percentText(of.laterCorrect, of.labelled);
                       })
                                                : accuracyText(report)});
  else if (report.items)
    figures.push_back({"Top-1 agreement", shown([](const Report &of) {
                         return percentText(of.agreeing, of.items);
                       })});
  figures.push_back(
      {"Weights", changeText(qt(bytesText(before ? before->laterBytes
                                                 : report.earlierBytes)),
                             qt(bytesText(report.laterBytes)))});
  return figures;
}

std::shared_ptr<Heat> heatOf(const Report &report, wire::StepId step) {
  auto heat = std::make_shared<Heat>(
      Heat{step, "Signal to noise",
           QString::number(kFineDb).toStdString() + " dB", "0 dB"});
  for (const auto &error : report.tensors) {
    Heat::Figure figure{std::clamp(1 - error->relativeDb / kFineDb, 0.0, 1.0),
                        decibelText(error->relativeDb).toStdString()};
    auto [entry, isNew] =
        heat->figures.try_emplace(error->tensor->port.op(), figure);
    if (entry->second.degree < figure.degree)
      entry->second = figure;
  }
  return heat;
}

} // namespace irscope::accuracy
