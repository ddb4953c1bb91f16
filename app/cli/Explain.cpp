#include "app/cli/Output.h"
#include "app/cli/Session.h"
#include "model/wire/Describe.h"
#include "ui/document/Address.h"
#include "ui/parts/FindingText.h"

#include <unordered_map>

namespace irscope {
namespace {

using namespace inspection;

/// A finding, and then its repeats.
using Group = std::vector<const wire::FindingT *>;

class Printer {
public:
  explicit Printer(const wire::SnapshotT &snapshot) : m_snapshot(snapshot) {
    for (const auto &op : snapshot.ops)
      m_ops[op->id] = op.get();
  }

  QJsonObject json(const Group &group) const {
    QJsonObject object = json(*group.front());
    QJsonArray repeats;
    for (const wire::FindingT *repeat : std::span(group).subspan(1))
      repeats.append(json(*repeat));
    object["count"] = qint64(group.size());
    object["repeats"] = repeats;
    return object;
  }

  void print(const Group &group, bool all) const {
    for (const wire::FindingT *finding :
         std::span(group).first(all ? group.size() : 1)) {
      printLine(severityOf(*finding) + ": " + finding->kind +
                (finding->op ? " at " + called(finding->op) : ""));
      printLine("  " + finding->message);
      if (finding->cause)
        printLine("  " + called(finding->cause) + ": " + finding->causeRole);
      if (!finding->rewrite.empty() && !finding->offer)
        printLine("  Nearest rewrite: " + finding->rewrite);
      if (std::string advice = adviceOf(*finding); !advice.empty())
        printLine((finding->fix.empty() ? "  " : "  Fix: ") + advice);
    }
    if (!all && group.size() > 1)
      printLine("  " + std::to_string(group.size() - 1) +
                " more like it; --all lists them.");
    printLine();
  }

  /// "#2 bn2/mul (Mul)"
  std::string called(uint64_t id) const {
    const wire::OpT &op = *m_ops.at(id);
    const std::string &title = kindOf(m_snapshot, op).title;
    std::string place =
        op.position < 0 ? ""
                        : (op.graph ? m_snapshot.graphs[op.graph]->name : "") +
                              "#" + std::to_string(op.position) + " ";
    return place + (op.label.empty() ? title : op.label + " (" + title + ")");
  }

private:
  QJsonValue json(uint64_t id) const {
    return id ? QJsonValue(toJson(m_snapshot, *m_ops.at(id))) : QJsonValue();
  }

  QJsonObject json(const wire::FindingT &finding) const {
    QJsonArray related;
    for (uint64_t id : finding.related)
      related.append(json(id));
    QJsonObject object{
        {"kind", toJson(finding.kind)},
        {"severity", toJson(severityOf(finding))},
        {"op", json(finding.op)},
        {"message", toJson(finding.message)},
        {"fix", toJson(finding.fix)},
        {"needs_retraining",
         finding.remedy == wire::Remedy::Unknown
             ? QJsonValue()
             : QJsonValue(finding.remedy == wire::Remedy::NeedsRetraining)},
        {"cause", json(finding.cause)},
        {"related", related}};
    if (!finding.rewrite.empty())
      object["rewrite"] = toJson(finding.rewrite);
    if (finding.offer) {
      QJsonArray enable;
      for (const std::string &name : finding.offer->enable)
        enable.append(toJson(name));
      object["offer"] = QJsonObject{{"enable", enable},
                                    {"append", toJson(finding.offer->append)}};
    }
    return object;
  }

  const wire::SnapshotT &m_snapshot;
  std::unordered_map<uint64_t, const wire::OpT *> m_ops;
};

/// Those about `op`, or with 0 all.
std::vector<Group> groupsOf(const wire::ExplanationT &explanation,
                            uint64_t op) {
  std::vector<Group> groups;
  if (op) {
    for (const wire::FindingT *finding : findingsAt(explanation, op))
      groups.push_back({finding});
    if (const wire::FindingT *answer = whyNot(explanation, op))
      groups.insert(std::ranges::find_if(groups,
                                         [&](const Group &group) {
                                           return group.front()->harm >=
                                                  answer->harm;
                                         }),
                    {answer});
    return groups;
  }
  for (const auto &group : explanation.groups) {
    groups.emplace_back();
    for (const auto &finding : group->findings)
      groups.back().push_back(finding.get());
  }
  return groups;
}

} // namespace

int explain(const Invocation &invocation, Session &session) {
  SnapshotPtr snapshot = session.snapshot();
  uint64_t op = 0;
  if (!invocation.op.empty()) {
    std::optional<Selection> found =
        findAddress(*snapshot, toJson(invocation.op));
    if (!found)
      throw Error("there is no op called '" + invocation.op + "' at step " +
                  wire::stepText(session.step()));
    op = found->op;
  }
  if (invocation.step) {
    // Later steps tell a leftover from an op whose turn has not come.
    wire::LoadT rest;
    rest.source = std::make_unique<wire::SourceT>(invocation.source);
    rest.deferJobs = true;
    session.engine().load(rest, ProgressLine());
  }
  auto explanation = session.engine().call<wire::ExplanationT>(
      explainRequest(session.timeline(), session.step()));
  std::vector<Group> groups = groupsOf(explanation, op);

  Printer printer(*snapshot);
  if (invocation.json) {
    QJsonArray findings;
    for (const Group &group : groups)
      findings.append(printer.json(group));
    printJson({{"findings", findings}, {"note", toJson(explanation.note)}});
  } else {
    for (const Group &group : groups)
      printer.print(group, invocation.all);
    std::string summary = !op ? summaryOf(explanation)
                          : groups.empty()
                              ? "No rewrite comes near " + printer.called(op) +
                                    ", and it has no findings."
                              : "";
    for (const std::string &line : {summary, explanation.note})
      if (!line.empty())
        printLine(line);
  }
  return std::ranges::any_of(groups, [](const Group &group) {
    return group.front()->harm == wire::Harm::Fault;
  });
}

} // namespace irscope
