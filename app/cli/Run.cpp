#include "app/cli/Output.h"
#include "app/cli/RunProgram.h"
#include "model/wire/Describe.h"
#include "model/wire/Programs.h"
#include "model/wire/Run_generated.h"

#include <filesystem>
#include <fstream>

namespace irscope {
namespace {

constexpr uint32_t kPrintedSamples = 8, kPrintedValues = 12;

QJsonValue valueJson(const std::string &type, const std::string &stored) {
  QString text = toJson(stored);
  if (type == "bool")
    return text == "true";
  if (type == "string" || type[0] == 'c')
    return text;
  bool isInteger = false;
  qint64 integer = text.toLongLong(&isInteger);
  if (isInteger)
    return integer;
  // JSON has no NaN and no infinity.
  return text.back().isDigit() ? QJsonValue(text.toDouble()) : text;
}

QJsonObject arrayJson(const wire::RunArrayT &array, uint32_t samples) {
  QJsonArray shape{qint64(samples)}, values;
  for (int64_t size : array.shape)
    shape.append(qint64(size));
  QJsonObject object{{"name", toJson(array.name)},
                     {"type", toJson(array.type)},
                     {"shape", shape}};
  if (array.scale != 0) {
    object["scale"] = array.scale;
    object["zero_point"] = qint64(array.zeroPoint);
  }
  for (const auto &sample : array.samples) {
    QJsonArray row;
    for (const std::string &text : sample->texts)
      row.append(valueJson(array.type, text));
    values.append(row);
  }
  if (!values.empty())
    object["values"] = values;
  return object;
}

QJsonObject reportJson(const wire::RunReportT &report,
                       const std::string &path) {
  QJsonArray arrays;
  for (const auto &array : report.arrays)
    arrays.append(arrayJson(*array, report.samples));
  QJsonObject object{{"samples", qint64(report.samples)}, {"arrays", arrays}};
  if (!path.empty())
    object["output"] = toJson(path);
  if (report.labelled)
    object["accuracy"] =
        QJsonObject{{"top1", double(report.correct) / double(report.labelled)},
                    {"correct", qint64(report.correct)},
                    {"total", qint64(report.labelled)}};
  if (!report.failure.empty())
    object["error"] = toJson(report.failure);
  return object;
}

std::string valueText(const std::string &type, const std::string &stored) {
  if (type == "string")
    return '"' + stored + '"';
  bool isFloat = type[0] == 'f' || type == "bf16";
  return isFloat && std::isdigit(stored.back())
             ? wire::numberText(toJson(stored).toDouble())
             : stored;
}

void printArray(const wire::RunArrayT &array, uint32_t samples) {
  std::string title =
      array.name + ": " + array.type + " " + wire::shapeText(array.shape);
  if (array.scale != 0)
    title += ", scale " + wire::numberText(array.scale) + ", zero point " +
             std::to_string(array.zeroPoint);
  printLine(title);
  int64_t size = std::reduce(array.shape.begin(), array.shape.end(), int64_t(1),
                             std::multiplies());
  std::vector<std::vector<std::string>> rows;
  for (const auto &sample : array.samples) {
    auto &row = rows.emplace_back(
        std::vector<std::string>{"", "[" + std::to_string(rows.size()) + "]"});
    for (const std::string &text : sample->texts)
      row.push_back(valueText(array.type, text));
    if (size > sample->texts.size())
      row.push_back("…");
    if (size > 1 && sample->largest >= 0)
      row.push_back("largest at " + std::to_string(sample->largest));
  }
  printTable(rows);
  if (samples > rows.size())
    printLine("  … of " + std::to_string(samples) + " samples");
}

void printReport(const wire::RunReportT &report, bool isWritten) {
  if (!isWritten)
    for (const auto &array : report.arrays)
      printArray(*array, report.samples);
  if (report.labelled)
    printLine("top-1 accuracy: " +
              wire::numberText(100.0 * report.correct / report.labelled) +
              "% (" + std::to_string(report.correct) + " of " +
              std::to_string(report.labelled) + ")");
}

/// A slip of the hand must not put arrays in the place of a model.
void refuseToReplaceOther(const std::filesystem::path &path) {
  std::error_code ignored;
  if (path.extension() == ".npz" || !is_regular_file(path, ignored))
    return;
  std::string start(2, '\0');
  if (std::ifstream(path).read(start.data(), 2) && start != "PK")
    throw Error("cannot write " + path.string() +
                ": it holds something else, and its name does not end in .npz");
}

} // namespace

int runOnData(const Invocation &invocation, Session &session) {
  if (invocation.source.data.empty() && invocation.output.empty() &&
      !invocation.allTensors)
    if (std::string entry = wire::entryOfProgram(*session.snapshot(),
                                                 invocation.source.signature);
        !entry.empty())
      return runProgram(invocation, session, entry);
  refuseToReplaceOther(invocation.output);
  wire::RunModelT request{.step = session.step(),
                          .allTensors = invocation.allTensors,
                          .path = invocation.output};
  bool isWritten = !request.path.empty();
  if (!isWritten) {
    request.mostSamples = invocation.json ? UINT32_MAX : kPrintedSamples;
    request.mostValues = invocation.json ? UINT32_MAX : kPrintedValues;
  }
  auto report =
      session.engine().call<wire::RunReportT>(request, ProgressLine());
  if (invocation.source.data == "random" && report.failure.empty())
    printError("note: the inputs are random, and not real data");
  if (invocation.json)
    printJson(reportJson(report, request.path));
  else
    printReport(report, isWritten);
  if (!report.failure.empty())
    throw Error(
        report.failure +
        (isWritten ? "; the tensors before it are in " + request.path : ""));
  return 0;
}

} // namespace irscope
