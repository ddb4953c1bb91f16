#include "app/cli/RunProgram.h"

#include "app/cli/Output.h"
#include "model/wire/Run_generated.h"

#include <unistd.h>

namespace irscope {
namespace {

void printNow(std::string text) {
  if (isatty(STDOUT_FILENO))
    std::ranges::replace_if(
        text,
        [](unsigned char byte) { return iscntrl(byte) && !isspace(byte); },
        '?');
  if (fwrite(text.data(), 1, text.size(), stdout) != text.size() ||
      fflush(stdout) != 0)
    throw Error("cannot write to standard output");
}

} // namespace

int runProgram(const Invocation &invocation, Session &session,
               const std::string &entry) {
  std::string output;
  bool isInLine = false;
  auto report = session.engine().call<wire::ProgramReportT>(
      wire::RunProgramT{.step = session.step(), .entry = entry},
      [&](const wire::ProgressT &progress) {
        if (invocation.json) {
          output += progress.output;
        } else if (!progress.output.empty()) {
          printNow(progress.output);
          isInLine = !progress.output.ends_with('\n');
        }
      });
  std::string failure =
      report.failure.empty() ? "" : "the program " + report.failure;
  if (invocation.json) {
    QJsonArray results;
    for (const std::string &result : report.results)
      results.append(toJson(result));
    QJsonObject object{{"entry", toJson(entry)},
                       {"output", toJson(output)},
                       {"results", results}};
    if (!failure.empty())
      object["error"] = toJson(failure);
    printJson(object);
  } else {
    if (isInLine && (!failure.empty() || !report.results.empty()))
      printNow("\n");
    for (const std::string &result : report.results)
      printNow("@" + entry + " returned " + result + "\n");
  }
  if (!failure.empty())
    throw Error(failure);
  return 0;
}

} // namespace irscope
