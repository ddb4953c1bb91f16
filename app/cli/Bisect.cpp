#include "app/cli/Output.h"
#include "app/cli/Session.h"
#include "model/wire/Describe.h"
#include "model/wire/Verdicts.h"

#include <cmath>

namespace irscope {
namespace {

QJsonValue culpritJson(Session &session, const wire::CulpritT &culprit) {
  const wire::StepT &step = *session.timeline().steps[culprit.step.pass()];
  QJsonObject json{{"index", int(culprit.step.pass())},
                   {"pass", toJson(step.pass)},
                   {"step", toJson(wire::stepText(culprit.step))},
                   {"last_good", toJson(wire::stepText(culprit.lastGood))},
                   {"rewrite", QJsonValue()},
                   {"tensor", QJsonValue()},
                   {"producer", QJsonValue()},
                   {"message", toJson(culprit.message)}};
  if (unsigned number = culprit.step.rewrite())
    json["rewrite"] =
        QJsonObject{{"index", int(number)},
                    {"name", toJson(step.rewrites[number - 1]->name)},
                    {"caption", toJson(step.rewrites[number - 1]->caption)}};
  auto snapshot = session.engine().call<wire::SnapshotT>(
      wire::GetSnapshotT{.step = culprit.step});
  if (int value = wire::findValue(snapshot, culprit.tensor); value >= 0) {
    json["tensor"] = toJson(snapshot.values[value]->name);
    json["producer"] =
        toJson(snapshot, *snapshot.ops[snapshot.values[value]->producer]);
  }
  return json;
}

void printAsJson(Session &session, const wire::BisectionT &found) {
  QJsonArray checks;
  for (const auto &check : found.checks) {
    bool isUnchecked = check->verdict == wire::Verdict::Unchecked;
    checks.append(QJsonObject{
        {"index", int(check->pass)},
        {"pass", toJson(session.timeline().steps[check->pass]->pass)},
        {"verdict", QString(EnumNameVerdict(check->verdict)).toLower()},
        {"sqnr_db", isUnchecked || !std::isfinite(check->sqnrDb)
                        ? QJsonValue()
                        : check->sqnrDb},
        {"reason", isUnchecked ? toJson(check->reason) : QJsonValue()}});
  }
  printJson({{"first_bad", found.culprit ? culpritJson(session, *found.culprit)
                                         : QJsonValue()},
             {"steps", checks},
             {"samples", int(found.samples)}});
}

void printAsText(Session &session, const wire::BisectionT &found) {
  std::vector<std::vector<std::string>> rows;
  for (const auto &check : found.checks)
    rows.push_back({std::to_string(check->pass),
                    session.timeline().steps[check->pass]->pass,
                    verdictText(*check)});
  printTable(rows);
  printLine();
  printLine(conclusionText(session.timeline(), found));
}

} // namespace

int bisect(const Invocation &invocation, Session &session) {
  auto found = session.engine().call<wire::BisectionT>(
      wire::BisectT{.through = session.step().pass(),
                    .samples = invocation.samples},
      ProgressLine());
  (invocation.json ? printAsJson : printAsText)(session, found);
  // A script would take status 0 for a model that is sound.
  if (!found.checks.empty() &&
      std::ranges::all_of(found.checks, [](const auto &check) {
        return check->verdict == wire::Verdict::Unchecked;
      }))
    throw Error("no step could be checked");
  return found.culprit ? 1 : 0;
}

} // namespace irscope
