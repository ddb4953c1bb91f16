#include "ui/parts/Subject.h"

#include "model/wire/Describe.h"
#include "model/wire/Terms.h"

namespace irscope::inspection {

std::string displayName(const wire::SnapshotT &snapshot, const wire::OpT &op) {
  return op.label.empty() ? wire::kindOf(snapshot, op).title : op.label;
}

std::optional<Subject> Subject::find(const FramePtr &frame, uint64_t id) {
  if (!frame || id == 0)
    return std::nullopt;
  Subject subject;
  subject.m_frame = frame;
  subject.m_before = wire::findOp(*frame->before, id);
  subject.m_after = wire::findOp(*frame->after, id);
  if (subject.m_before < 0 && subject.m_after < 0)
    return std::nullopt;
  return subject;
}

Change Subject::change() const {
  return m_after < 0 ? Change::Removed : m_frame->diff.change[m_after];
}

const wire::SnapshotT &Subject::snapshot() const {
  return m_after < 0 ? *m_frame->before : *m_frame->after;
}

const wire::OpT &Subject::op() const {
  return *snapshot().ops[m_after < 0 ? m_before : m_after];
}

const wire::OpKindT &Subject::kind() const {
  return wire::kindOf(snapshot(), op());
}

wire::StepId Subject::step() const {
  return m_after < 0 ? m_frame->beforeStep : m_frame->step;
}

std::vector<wire::Port> Subject::tensors() const {
  std::vector<wire::Port> ports;
  for (uint32_t i = 0; i < op().operands.size(); ++i)
    if (wire::Port port(op().id, i, false);
        valueAt(port).kind != wire::ValueKind::Absent)
      ports.push_back(port);
  for (uint32_t i = 0; i < op().results.size(); ++i)
    ports.emplace_back(op().id, i, true);
  return ports;
}

const wire::ValueT &Subject::valueAt(wire::Port port) const {
  const auto &values = port.isResult() ? op().results : op().operands;
  return *snapshot().values[values[port.index()]];
}

const wire::TypeT &Subject::typeAt(wire::Port port) const {
  return *snapshot().types[valueAt(port).type];
}

std::string Subject::roleOf(wire::Port port) const {
  if (!port.isResult())
    return wire::operandName(kind(), port.index());
  return op().results.size() == 1 ? "result"
                                  : "result " + std::to_string(port.index());
}

bool Subject::isWeight(wire::Port port) const {
  const wire::ValueT *value = &valueAt(port);
  for (int hops = 0; hops < 4 && value->producer >= 0; ++hops) {
    const wire::OpT &producer = *snapshot().ops[value->producer];
    bool onlyRearranges =
        wire::kindOf(snapshot(), producer).family == wire::Family::Shape;
    if (producer.operands.empty() ||
        (producer.operands.size() > 1 && !onlyRearranges))
      return false;
    for (uint32_t other : producer.operands | std::views::drop(1))
      if (snapshot().values[other]->kind == wire::ValueKind::Computed)
        return false;
    value = snapshot().values[producer.operands[0]].get();
  }
  return value->kind == wire::ValueKind::Constant;
}

std::optional<wire::Port> Subject::mainWeight() const {
  std::optional<wire::Port> best;
  double largest = 1;
  for (wire::Port port : tensors()) {
    const wire::TypeT &type = typeAt(port);
    double size = 1;
    for (int64_t extent : type.shape)
      size *= extent;
    bool isReal = type.channels > 0 || type.element.starts_with("f") ||
                  type.element.starts_with("bf");
    if (!port.isResult() && isReal && size > largest && isWeight(port)) {
      best = port;
      largest = size;
    }
  }
  return best;
}

std::optional<wire::Port> Subject::result() const {
  if (!op().results.empty())
    return wire::Port(op().id, 0, true);
  if (!op().operands.empty())
    return wire::Port(op().id, 0, false);
  return std::nullopt;
}

bool Subject::computesInIntegers() const {
  return wire::canWorkOut(kind().name) && !op().results.empty() &&
         wire::typeOf(snapshot(), op().results[0]).channels > 0;
}

} // namespace irscope::inspection
