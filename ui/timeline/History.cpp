#include "ui/timeline/History.h"

#include "model/wire/Describe.h"
#include "model/wire/Events.h"

namespace irscope {
namespace {

Change changeOf(wire::Fate fate) {
  return fate == wire::Fate::Made      ? Change::Added
         : fate == wire::Fate::Removed ? Change::Removed
                                       : Change::Changed;
}

std::string sentenceFor(const wire::TimelineT &timeline,
                        const wire::DatedEvent &dated, uint64_t op) {
  const wire::StepT &step = *timeline.steps[dated.step.pass()];
  if (dated.step.rewrite())
    return step.rewrites[dated.step.rewrite() - 1]->caption;
  const wire::Event &event = dated.event;
  for (const auto &merge : step.merges)
    if (merge->subject == event.op() || merge->subject == event.heir())
      return merge->caption;
  const std::string &kind = step.kinds[event.kind()];
  if (event.op() != op)
    return "Absorbed a " + kind + ".";
  if (event.fate() == wire::Fate::Made)
    return "New, as " + kind + ".";
  if (event.fate() == wire::Fate::Removed)
    return event.heir() ? "Went into another op." : "Gone.";
  if (event.oldKind() != event.kind())
    return step.kinds[event.oldKind()] + " became " + kind + ".";
  return event.operands() ? "Its operands differ."
                          : "Its attributes or results differ.";
}

} // namespace

std::string nameOf(const wire::SnapshotT &snapshot, const wire::OpT &op) {
  return op.label.empty() ? kindOf(snapshot, op).title : op.label;
}

History::History(Document &document, QObject *parent)
    : QObject(parent), m_document(document) {
  connect(&document, &Document::selectionChanged, this, [this] {
    if (m_document.chosen() == m_chosen)
      return;
    findSubject();
    write();
  });
  connect(&document, &Document::timelineChanged, this, &History::write);
  findSubject();
  write();
}

void History::findSubject() {
  m_chosen = m_document.chosen();
  m_op = m_chosen.op;
  m_operand.reset();
  m_title = "An op of another step";
  FramePtr frame = m_document.frame();
  if (!frame)
    return;
  for (const SnapshotPtr &snapshot :
       {frame->after, frame->before, frame->input}) {
    int index = wire::findOp(*snapshot, m_op);
    if (index < 0)
      continue;
    const wire::OpT *op = snapshot->ops[index].get();
    std::string title = nameOf(*snapshot, *op);
    if (int value =
            m_chosen.tensor ? findValue(*snapshot, *m_chosen.tensor) : -1;
        value >= 0) {
      if (int producer = snapshot->values[value]->producer; producer >= 0) {
        op = snapshot->ops[producer].get();
        title = "Result of " + nameOf(*snapshot, *op);
      } else {
        m_operand = m_chosen.tensor->index();
        title += "’s " + operandName(kindOf(*snapshot, *op), *m_operand);
      }
    }
    m_op = op->id;
    m_title = QString::fromStdString(title);
    return;
  }
}

void History::write() {
  m_chapters.clear();
  if (TimelinePtr timeline = m_document.timeline(); timeline && m_op) {
    const wire::SnapshotT &input = *m_document.frame()->input;
    if (int index = wire::findOp(input, m_op); index >= 0)
      m_chapters.push_back(
          {{},
           Change::Added,
           QString::fromStdString(
               (m_operand ? "In the input, read by " : "In the input, as ") +
               kindOf(input, *input.ops[index]).name + ".")});
    for (const wire::DatedEvent &dated : historyOf(*timeline, m_op)) {
      const wire::Event &event = dated.event;
      bool isOwn = event.op() == m_op;
      Change change = isOwn ? changeOf(event.fate()) : Change::Changed;
      if (m_operand && change == Change::Changed &&
          !(event.operands() & wire::operandBit(*m_operand)))
        continue;
      // A step's own event comes before those of the ops that it absorbed.
      if (m_chapters.empty() || m_chapters.back().step != dated.step)
        m_chapters.push_back(
            {dated.step, change,
             QString::fromStdString(sentenceFor(*timeline, dated, m_op))});
    }
  }
  Q_EMIT changed();
}

std::optional<wire::StepId> History::neighbour(int direction) const {
  std::vector<wire::StepId> steps;
  std::ranges::transform(m_chapters, std::back_inserter(steps), &Chapter::step);
  return wire::nextAmong(steps, m_document.step(), direction);
}

std::optional<wire::StepId> History::stepThat(Change change) const {
  auto found = std::ranges::find(m_chapters, change, &Chapter::change);
  return found == m_chapters.end() ? std::nullopt : std::optional(found->step);
}

} // namespace irscope
