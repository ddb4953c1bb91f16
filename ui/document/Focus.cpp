#include "ui/document/Focus.h"

#include "model/wire/Describe.h"

namespace irscope {
namespace {

/// The id of the graph in which to show an op of either side of a frame, or 0.
uint64_t graphOf(const Frame &frame, uint64_t op, uint64_t current = 0) {
  for (const SnapshotPtr &snapshot : {frame.after, frame.before})
    if (int index = wire::findOp(*snapshot, op); index >= 0)
      return wire::graphShowing(*snapshot, *snapshot->ops[index], current).id;
  return 0;
}

/// Once an op is gone, the op that it went into takes its place.
Selection standIn(const Selection &chosen, const Frame &frame) {
  if (!chosen.op || graphOf(frame, chosen.op))
    return chosen;
  for (const auto &op : frame.after->ops)
    if (std::ranges::count(op->sources, chosen.op))
      return {op->id};
  return chosen;
}

} // namespace

void Focus::remember() {
  m_ahead.clear();
  // A click on the background is no place to come back to.
  if (chosen.op || m_behind.empty() || m_behind.back().graph != graph)
    m_behind.push_back({chosen, graph});
}

bool Focus::canTravel(int direction) const {
  return !(direction < 0 ? m_behind : m_ahead).empty();
}

void Focus::travel(int direction, const Frame &frame) {
  std::vector<Place> &from = direction < 0 ? m_behind : m_ahead;
  (direction < 0 ? m_ahead : m_behind).push_back({chosen, graph});
  chosen = from.back().chosen;
  graph = from.back().graph;
  from.pop_back();
  selection = standIn(chosen, frame);
  keepGraphIn(frame);
}

void Focus::select(const Selection &wanted, const Frame *frame) {
  if (wanted != selection)
    remember();
  chosen = selection = wanted;
  if (uint64_t holder = frame ? graphOf(*frame, wanted.op, graph) : 0)
    graph = holder;
}

void Focus::follow(const Frame &frame, const wire::TimelineT &timeline) {
  selection = standIn(chosen, frame);
  if (unsigned rewrite = frame.step.rewrite())
    if (uint64_t holder = graphOf(
            frame,
            timeline.steps[frame.step.pass()]->rewrites[rewrite - 1]->subject,
            graph))
      graph = holder;
  keepGraphIn(frame);
}

void Focus::keepGraphIn(const Frame &frame) {
  if (wire::findGraph(*frame.after, graph) < 0 &&
      wire::findGraph(*frame.before, graph) < 0)
    graph = frame.after->graphs.empty() ? 0 : frame.after->graphs.front()->id;
}

} // namespace irscope
