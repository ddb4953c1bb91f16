#include "model/wire/Sound.h"

#include "model/wire/Requests_generated.h"

namespace irscope::wire {
namespace {

using flatbuffers::VectorLength;

/// An absent vector is an empty one.
template <class Vector, class Test> bool all(const Vector *vector, Test test) {
  return !vector || std::all_of(vector->begin(), vector->end(), test);
}

template <class Vector> bool isIndex(int64_t index, const Vector *into) {
  return uint64_t(index) < VectorLength(into);
}

template <class Vector> bool isIndexOrNone(int64_t index, const Vector *into) {
  return index == -1 || isIndex(index, into);
}

template <class Indices, class Vector>
bool areIndices(const Indices *indices, const Vector *into) {
  return all(indices, [&](int64_t index) { return isIndex(index, into); });
}

/// Each part may rely on the ops being sound.
class SnapshotCheck {
public:
  explicit SnapshotCheck(const Snapshot &snapshot) : m_in(snapshot) {}

  bool passes() const {
    if (!all(m_in.ops(), [&](const Op *op) { return isSound(*op); }))
      return false;
    for (uint32_t graph = 0; graph < VectorLength(m_in.graphs()); ++graph)
      if (!isSoundGraph(graph))
        return false;
    return all(m_in.values(), [&](const Value *it) { return isSound(*it); }) &&
           all(m_in.types(),
               [](const Type *type) { return type->form() <= Form::MAX; }) &&
           all(m_in.kinds(), [](const OpKind *kind) {
             return kind->family() <= Family::MAX;
           });
  }

private:
  uint32_t graphOf(uint32_t op) const { return m_in.ops()->Get(op)->graph(); }

  bool isSound(const Op &op) const {
    if (!isIndex(op.graph(), m_in.graphs()))
      return false;
    auto isBlock = [&](uint32_t block) {
      return !block || isIndex(block, m_in.graphs()->Get(op.graph())->blocks());
    };
    auto isSuccessor = [&](const Successor *successor) {
      return isBlock(successor->block()) &&
             all(successor->passed(), [&](int32_t value) {
               return isIndexOrNone(value, m_in.values());
             });
    };
    auto isReference = [&](const Reference *reference) {
      return isIndexOrNone(reference->graph(), m_in.graphs()) &&
             isIndexOrNone(reference->op(), m_in.ops());
    };
    return isIndex(op.kind(), m_in.kinds()) && isBlock(op.block()) &&
           areIndices(op.operands(), m_in.values()) &&
           areIndices(op.results(), m_in.values()) &&
           areIndices(op.attributes(), m_in.attributes()) &&
           areIndices(op.subgraphs(), m_in.graphs()) &&
           isIndexOrNone(op.callStack(), m_in.callStacks()) &&
           op.captured() <= VectorLength(op.operands()) &&
           op.effect() <= Effect::MAX && all(op.successors(), isSuccessor) &&
           all(op.references(), isReference);
  }

  /// A region comes after the graph around it, so a walk outwards ends.
  bool isSoundGraph(uint32_t index) const {
    const Graph &graph = *m_in.graphs()->Get(index);
    auto isInside = [&](uint32_t op) {
      return isIndex(op, m_in.ops()) && graphOf(op) == index;
    };
    return all(graph.ops(), isInside) && all(graph.blocks(), isInside) &&
           isIndexOrNone(graph.parent(), m_in.ops()) &&
           (graph.parent() < 0 || graphOf(graph.parent()) < index);
  }

  bool isSound(const Value &value) const {
    if (!isIndex(value.type(), m_in.types()) || value.kind() > ValueKind::MAX)
      return false;
    if (value.producer() == -1)
      return value.kind() != ValueKind::Computed && value.outer() == -1;
    if (!isIndex(value.producer(), m_in.ops()) ||
        !isIndex(value.port(), m_in.ops()->Get(value.producer())->results()) ||
        !isIndexOrNone(value.outer(), m_in.values()))
      return false;
    int32_t outside =
        value.outer() < 0 ? -1 : m_in.values()->Get(value.outer())->producer();
    return outside == -1 || (isIndex(outside, m_in.ops()) &&
                             graphOf(outside) < graphOf(value.producer()));
  }

  const Snapshot &m_in;
};

bool isSoundStep(const Step *step) {
  return step->status() <= Status::MAX && step->tracing() <= Tracing::MAX &&
         all(step->events(), [&](const Event *event) {
           return event->fate() <= Fate::MAX &&
                  isIndex(event->oldKind(), step->kinds()) &&
                  isIndex(event->kind(), step->kinds());
         });
}

bool isSoundDiagnostic(const Diagnostic *diagnostic) {
  return diagnostic && diagnostic->severity() <= Severity::MAX;
}

template <class Table, class Test>
bool holds(const Message &message, Test test) {
  if (!message.is<typename Table::NativeTableType>())
    return true;
  const flatbuffers::DetachedBuffer &bytes = message.bytes;
  flatbuffers::Verifier verifier(bytes.data(), bytes.size(), /*depth=*/64,
                                 /*tables=*/bytes.size());
  return verifier.VerifyBuffer<Table>(nullptr) &&
         test(*flatbuffers::GetRoot<Table>(bytes.data()));
}

} // namespace

bool isSound(const Message &message) {
  auto isSoundTimeline = [](const Timeline &timeline) {
    return VectorLength(timeline.steps()) > 0 &&
           all(timeline.steps(), isSoundStep) &&
           all(timeline.diagnostics(), isSoundDiagnostic);
  };
  return holds<Load>(message, [](auto &load) { return load.source(); }) &&
         holds<Failure>(message,
                        [](auto &failure) {
                          return isSoundDiagnostic(failure.diagnostic());
                        }) &&
         holds<Snapshot>(
             message,
             [](auto &snapshot) { return SnapshotCheck(snapshot).passes(); }) &&
         holds<Timeline>(message, isSoundTimeline);
}

} // namespace irscope::wire
