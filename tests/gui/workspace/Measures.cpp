#include "tests/gui/workspace/Measures.h"

#include "model/cost/Cost.h"
#include "model/wire/Compare_generated.h"
#include "model/wire/Describe.h"
#include "model/wire/Scales_generated.h"
#include "model/wire/Tensors_generated.h"
#include "ui/document/Address.h"
#include "ui/workspace/Notebook.h"

#include <QRegularExpression>

#include <cmath>
#include <numeric>

namespace irscope::test {
namespace {

using Numbers = std::vector<double>;

/// The step on show, and one tensor in it.
struct Probe {
  User &user;
  /// Empty for the selection.
  QString address;
  QString argument;

  const wire::SnapshotT &snapshot() const {
    return *user.document.frame()->after;
  }
  wire::StepId step() const { return user.document.step(); }
  wire::Port port() const {
    auto found = address.isEmpty() ? user.document.selection()
                                   : findAddress(snapshot(), address);
    User::require(found && found->op, "there is no tensor " + address);
    return found->tensor.value_or(wire::Port(found->op, 0, true));
  }
  const wire::TypeT &type() const {
    return typeOf(snapshot(), findValue(snapshot(), port()));
  }

  template <class Reply, class Request> Reply ask(Request request) const {
    std::optional<Answer<Reply>> answer;
    QObject context;
    user.document.backgroundEngine().template ask<Reply>(
        std::move(request), &context,
        [&](const Answer<Reply> &given) { answer = given; });
    User::waitFor([&] { return answer.has_value(); }, "the engine's answer");
    User::require(answer->value != nullptr, answer->error);
    return *answer->value;
  }
  wire::TensorSummaryT summary() const {
    auto reply = ask<wire::TensorSummaryT>(
        wire::GetTensorSummaryT{.step = step(), .port = port()});
    User::require(reply.values != nullptr, "it has no values");
    return reply;
  }
  wire::QuantReportT quant() const {
    auto reply = ask<wire::QuantReportT>(
        wire::GetQuantReportT{.step = step(), .port = port()});
    User::require(reply.grid && reply.total, "it is not quantized");
    return reply;
  }
  wire::WorkedOutputT worked() const {
    QuantChoice choice = Notebook::of(user.document).lookOnShow().quant;
    return ask<wire::WorkedOutputT>(
        wire::GetWorkedOutputT{.step = step(),
                               .port = port(),
                               .sample = choice.sample,
                               .element = choice.element});
  }
  wire::LossReportT loss() const {
    auto reply = ask<wire::LossReportT>(
        wire::FindLossT{.step = step(), .milliseconds = 60'000});
    User::require(reply.isDone, "the comparison did not end");
    return reply;
  }
  wire::SparseArrayT sparseArray() const {
    auto sparsity = ask<wire::SparsityT>(
        wire::GetSparsityT{.step = step(), .port = port()});
    for (const auto &array : sparsity.arrays)
      if (array->name == argument.toStdString())
        return *array;
    throw std::runtime_error("there is no such array");
  }
};

Numbers one(auto number) { return {double(number)}; }

double percentError(const wire::QuantFiguresT &figures) {
  return 100 * std::pow(10, -figures.sqnrDb / 20);
}

Numbers channelErrors(const Probe &probe) {
  Numbers errors;
  for (const auto &channel : probe.quant().channels)
    errors.push_back(percentError(*channel));
  return errors;
}

/// The largest magnitudes in the widest channel and in the next.
Numbers channelPeaks(const Probe &probe) {
  wire::QuantReportT report = probe.quant();
  Numbers peaks;
  for (const auto &channel : report.channels)
    peaks.push_back(
        double(std::max(channel->highest, -channel->lowest)) *
        report.grid->scales.at(peaks.size() % report.grid->scales.size()));
  std::ranges::sort(peaks, std::greater());
  return {peaks.at(0), peaks.at(1)};
}

Numbers equation(const Probe &probe) {
  for (const auto &stage : probe.worked().stages)
    for (const auto &each : stage->equations)
      if (each->name == probe.argument.toStdString())
        return each->numbers;
  return {};
}

Numbers macShare(const Probe &probe) {
  Costs costs = costsOf(probe.snapshot());
  const Cost &own = costs.ops.at(findOp(probe.snapshot(), probe.port().op()));
  return {100 * double(own.macs) / double(costs.total.macs)};
}

/// Presses Run.
Numbers printed(const Probe &probe) {
  probe.user.click("runProgram");
  User::waitFor(
      [&] { return probe.user.line("programStatus").startsWith("Finished"); },
      "the program to end");
  static const QRegularExpression kNumber(R"(-?\d[\d.]*)");
  Numbers numbers;
  for (const QRegularExpressionMatch &match : kNumber.globalMatch(
           probe.user.find("programOutput")->property("plainText").toString()))
    numbers.push_back(match.captured().toDouble());
  return numbers;
}

const QHash<QString, Numbers (*)(const Probe &)> kMeasures{
    {"ops", [](const Probe &p) { return one(p.snapshot().opCount); }},
    {"ops-before",
     [](const Probe &p) {
       return one(p.user.document.frame()->before->opCount);
     }},
    {"ops-at-first",
     [](const Probe &p) {
       return one(p.user.document.timeline()->steps[0]->ops);
     }},
    {"ops-on-show",
     [](const Probe &p) {
       int graph = findGraph(p.snapshot(), p.user.document.graph());
       return one(p.snapshot().graphs.at(graph)->opCount);
     }},
    {"ops-of-kind",
     [](const Probe &p) {
       return one(p.user.countOps(p.argument.toStdString()));
     }},
    {"ops-in-integers",
     [](const Probe &p) {
       return one(std::ranges::count_if(p.snapshot().ops, [&](const auto &op) {
         auto isInteger = [&](uint32_t value) {
           return typeOf(p.snapshot(), value).channels > 0;
         };
         return std::ranges::any_of(op->operands, isInteger) &&
                std::ranges::any_of(op->results, isInteger);
       }));
     }},
    {"sources",
     [](const Probe &p) {
       int op = findOp(p.snapshot(), p.port().op());
       return one(p.snapshot().ops.at(op)->sources.size());
     }},
    {"mac-share", macShare},
    {"shape",
     [](const Probe &p) {
       return Numbers(p.type().shape.begin(), p.type().shape.end());
     }},
    {"elements",
     [](const Probe &p) {
       return one(std::reduce(p.type().shape.begin(), p.type().shape.end(),
                              int64_t(1), std::multiplies()));
     }},
    {"range",
     [](const Probe &p) {
       wire::StatisticsT all = *p.summary().values->statistics;
       return Numbers{all.min, all.max};
     }},
    {"zeros",
     [](const Probe &p) {
       wire::StatisticsT all = *p.summary().values->statistics;
       return one(100 * double(all.zeros) / double(all.count));
     }},
    {"values",
     [](const Probe &p) {
       return p
           .ask<wire::SliceT>(
               wire::GetSliceT{.step = p.step(),
                               .port = p.port(),
                               .columnAxis = int(p.type().shape.size()) - 1})
           .values;
     }},
    {"scales", [](const Probe &p) { return one(p.type().channels); }},
    {"scale", [](const Probe &p) { return one(p.type().scaleMax); }},
    {"zero-point", [](const Probe &p) { return one(p.type().zeroPoint); }},
    {"real-of",
     [](const Probe &p) {
       return one(p.type().scaleMax *
                  (p.argument.toDouble() - double(p.type().zeroPoint)));
     }},
    {"levels", [](const Probe &p) { return one(p.quant().total->levels); }},
    {"sqnr", [](const Probe &p) { return one(p.quant().total->sqnrDb); }},
    {"error",
     [](const Probe &p) { return one(percentError(*p.quant().total)); }},
    {"channel-errors", channelErrors},
    {"worst-channel-error",
     [](const Probe &p) { return one(std::ranges::max(channelErrors(p))); }},
    {"channel-peaks", channelPeaks},
    {"element",
     [](const Probe &p) {
       std::vector element = p.worked().element;
       return Numbers(element.begin(), element.end());
     }},
    {"products", [](const Probe &p) { return one(p.worked().terms.size()); }},
    {"equation", equation},
    {"accuracy",
     [](const Probe &p) {
       wire::LossReportT report = p.loss();
       double all = double(report.labelled) / 100;
       return Numbers{double(report.earlierCorrect) / all,
                      double(report.laterCorrect) / all};
     }},
    {"printed", printed},
    {"array", [](const Probe &p) { return p.sparseArray().entries; }},
};

} // namespace

std::vector<double> measure(User &user, QStringList words) {
  QString name = words.takeFirst();
  User::require(kMeasures.contains(name), "there is no measure " + name);
  Probe probe{user};
  std::vector<size_t> picks;
  for (const QString &word : words)
    if (word.startsWith('@'))
      probe.address = word.mid(1);
    else if (word.startsWith('['))
      picks.push_back(word.mid(1).chopped(1).toUInt());
    else
      probe.argument = (probe.argument + ' ' + word).trimmed();
  Numbers all = kMeasures[name](probe), picked;
  for (size_t index : picks)
    picked.push_back(all.at(index));
  return picks.empty() ? all : picked;
}

} // namespace irscope::test
