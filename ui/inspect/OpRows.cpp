#include "ui/inspect/OpRows.h"

#include "model/wire/Describe.h"
#include "ui/parts/Wording.h"

#include <QRegularExpression>

#include <set>
#include <unordered_set>

namespace irscope::inspection {
namespace {

std::optional<wire::Port> firstInput(const Subject &subject) {
  for (wire::Port port : subject.tensors())
    if (!port.isResult() && !subject.isWeight(port))
      return port;
  return std::nullopt;
}

/// Puts a tensor's type, scales and range on lines of their own.
QString cellText(const Field &field, const std::string &text) {
  static const QRegularExpression breaks(", (?=scale |range |\\d+ scales )");
  if (field.section < Field::Operand)
    return qt(text);
  // A long list of values goes last, where it is cut short.
  static const QRegularExpression longList(
      " = (\\[[^\\]]{16,}\\]+)((?:, [a-z\\d].*)?)$");
  return qt(text)
      .replace(longList, "\\2\n\\1")
      .replace(breaks, "\n")
      .replace(" scales ", " scales\n")
      .replace("point -", "point −")
      .replace(", zero point ",
               field.differs ? "\nzero point " : ", zero\u00a0point\u00a0");
}

/// Whether the signature under the op's name already says it all.
bool isInSignature(const Subject &subject, const Field &field) {
  if (field.differs || field.section == Field::Attribute)
    return false;
  if (field.section == Field::Kind)
    return true;
  wire::Port port(subject.op().id, field.port, field.section == Field::Result);
  bool alone = port.isResult()
                   ? subject.op().results.size() == 1
                   : subject.op().operands.size() == 1 || subject.mainWeight();
  return alone && (port == firstInput(subject) || port == subject.result()) &&
         !subject.typeAt(port).channels && !subject.valueAt(port).hasRange;
}

} // namespace

QString signatureOf(const Subject &subject) {
  std::optional<wire::Port> input = firstInput(subject);
  QString from, to;
  if (input)
    from = qt(wire::typeText(subject.typeAt(*input)));
  if (!subject.op().results.empty()) {
    const wire::TypeT &type = subject.typeAt(*subject.result());
    bool sameElement = input && type.form != wire::Form::NotShaped &&
                       subject.typeAt(*input).element == type.element;
    to = qt(sameElement ? wire::shapeText(type) : wire::typeText(type));
  }
  bool kindIsTitle =
      displayName(subject.snapshot(), subject.op()) == subject.kind().name;
  return joined(
      {kindIsTitle ? "" : qt(subject.kind().name), joined({from, to}, " → ")},
      " · ");
}

std::vector<Row> fieldRows(const Subject &subject,
                           const std::function<void(wire::Port)> &showTensor) {
  const Frame &frame = subject.frame();
  std::vector<Row> rows;
  for (const Field &field :
       compareOps(*frame.before, subject.before(), *frame.after,
                  subject.after(), frame.diff)) {
    if (rows.size() > Rows::kMost) {
      rows.emplace_back();
      continue;
    }
    if (isInSignature(subject, field))
      continue;
    Row row{.name = qt(field.name),
            .value = cellText(field,
                              subject.after() < 0 ? field.before : field.after),
            .mark = field.differs ? Change::Changed : Change::None,
            .before = cellText(field, field.before)};
    if (!field.note.empty())
      row.value = field.before == field.after
                      ? qt(field.note)
                      : joined({row.value, qt(field.note)}, "\n");
    wire::Port port(subject.op().id, field.port, false);
    if (field.section == Field::Operand &&
        field.port < subject.op().operands.size() && subject.isWeight(port))
      row.action = [showTensor, port] { showTensor(port); };
    rows.push_back(std::move(row));
  }
  return rows;
}

std::vector<Row> sourceRows(const Subject &subject, Document &document) {
  const Frame &frame = subject.frame();
  if (frame.step.pass() == 0)
    return {};
  auto originsOf = [](const wire::OpT &op) {
    std::unordered_set<uint64_t> ids(op.sources.begin(), op.sources.end());
    ids.insert(op.id);
    return ids;
  };
  auto origins = originsOf(subject.op());
  auto earlier = subject.before() < 0
                     ? origins
                     : originsOf(*frame.before->ops[subject.before()]);
  std::vector<Row> rows;
  for (const auto &op : frame.input->ops)
    if (origins.contains(op->id))
      rows.push_back(
          {.name = qt(wire::kindOf(*frame.input, *op).name),
           .value = qt(op->name),
           .action =
               [&document, id = op->id] {
                 document.goTo({});
                 document.select({id}, true);
               },
           .mark = earlier.contains(op->id) ? Change::None : Change::Added});
  return rows;
}

std::vector<Row> callStackRows(const Subject &subject) {
  std::vector<Row> rows;
  if (int stack = subject.op().callStack; stack >= 0)
    for (const QString &frame :
         qt(subject.snapshot().callStacks[stack]).split('\n')) {
      static const QRegularExpression parts("^(.*/)?(.*:\\d+)(?: in (.*))?$");
      QRegularExpressionMatch match = parts.match(frame);
      rows.push_back({.name = match.captured(2), .value = match.captured(3)});
      if (rows.size() == 1)
        rows.back().note = match.captured(1);
    }
  return rows;
}

std::vector<Row> refusalRows(const Subject &subject, Document &document) {
  const wire::SnapshotT &snapshot = subject.snapshot();
  std::vector<Row> rows;
  std::set<std::pair<std::string, std::string>> said;
  auto timeline = document.timeline();
  for (unsigned pass = 0; timeline && pass < timeline->steps.size(); ++pass)
    for (const auto &refusal : timeline->steps[pass]->refusals) {
      if (refusal->op != subject.op().id ||
          !said.emplace(refusal->rewrite, refusal->reason).second)
        continue;
      Row row{.name = qt(refusal->rewrite),
              .value = qt(timeline->steps[pass]->pass),
              .note = qt(refusal->reason)};
      if (!row.note.endsWith('.'))
        row.note += '.';
      if (refusal->needsRetraining)
        row.note += " Changing that needs retraining.";
      if (uint64_t id = refusal->culprit; id && id != refusal->op) {
        int culprit = wire::findOp(snapshot, id);
        if (culprit >= 0)
          row.value =
              "because of " + qt(displayName(snapshot, *snapshot.ops[culprit]));
        row.action = [&document, id, pass, isHere = culprit >= 0] {
          if (!isHere)
            document.goTo({pass, 0});
          document.select({id}, true);
        };
      }
      rows.push_back(std::move(row));
    }
  return rows;
}

std::vector<Row> heirRows(const Subject &subject, Document &document) {
  const Frame &frame = subject.frame();
  int heir = subject.after() < 0 ? frame.diff.absorbedBy[subject.before()] : -1;
  if (heir < 0)
    return {};
  const wire::OpT &op = *frame.after->ops[heir];
  return {{.name = qt(displayName(*frame.after, op)),
           .value = qt(wire::kindOf(*frame.after, op).name),
           .action = [&document, id = op.id] { document.select({id}, true); }}};
}

} // namespace irscope::inspection
