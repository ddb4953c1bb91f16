// What an engine sends, with the look-ups, costs and diffs that clients make of
// it. Panels are not drawn.

#include "model/cost/Cost.h"
#include "model/diff/Diff.h"
#include "model/wire/Bisect_generated.h"
#include "model/wire/Compare_generated.h"
#include "model/wire/Describe.h"
#include "model/wire/Events.h"
#include "model/wire/Explain_generated.h"
#include "model/wire/Requests_generated.h"
#include "model/wire/Run_generated.h"
#include "model/wire/Scales_generated.h"
#include "model/wire/Steps.h"
#include "model/wire/Tensors_generated.h"
#include "tests/fuzz/Target.h"
#include "tests/fuzz/Wire.h"

namespace irscope::fuzz {
namespace {

using namespace wire;

void use(const SnapshotT &snapshot) {
  costsOf(snapshot);
  opCounts(snapshot);
  findTensor(snapshot, "nothing");
  for (uint32_t value = 0; value < snapshot.values.size(); ++value) {
    const TypeT &type = typeOf(snapshot, originOf(snapshot, value));
    typeText(type);
    quantText(type);
  }
  const SnapshotT empty;
  for (const SnapshotT *before : {&empty, &snapshot}) {
    Diff diff = diffSnapshots(*before, snapshot);
    for (int op = 0; op < std::ssize(snapshot.ops); ++op) {
      graphShowing(snapshot, *snapshot.ops[op]);
      compareOps(*before, diff.before[op], snapshot, op, diff);
    }
  }
}

void use(const TimelineT &timeline) {
  lastTried(timeline);
  for (uint32_t pass = 0; pass < timeline.steps.size(); ++pass)
    for (uint32_t rewrite : {0, 1, 2}) {
      StepId step = clampStep(timeline, {pass, rewrite});
      carryStep(timeline, earliestTwin(timeline, step), timeline);
      for (int direction : {-1, 1})
        nextChange(timeline, step, direction, rewrite);
      for (const Event &event : eventsAt(timeline, step))
        if (event.kind() >= timeline.steps[step.pass()]->kinds.size())
          fault("an event has no kind");
    }
  for (const auto &diagnostic : timeline.diagnostics)
    diagnosticText(*diagnostic);
}

void use(const FailureT &failure) { diagnosticText(*failure.diagnostic); }

/// The others are only unpacked.
void use(const flatbuffers::NativeTable &) {}

template <class... Replies> void useAs(const Message &message) {
  auto useIfAny = [](const auto &reply) {
    if (reply)
      use(*reply);
  };
  (useIfAny(message.as<Replies>()), ...);
}

} // namespace

std::optional<std::string> mutate(std::string_view bytes, Dice &dice) {
  return mutateMessage(bytes, dice);
}

void testOne(std::string_view bytes) {
  for (const Message &reply : messagesIn(bytes))
    useAs<SnapshotT, TimelineT, FailureT, HelloT, ProgressT, TextT, CatalogT,
          RunReportT, TensorSummaryT, SliceT, QuantReportT, SparsityT,
          ScaleOriginT, WorkedOutputT, ExplanationT, LossReportT, BisectionT>(
        reply);
}

} // namespace irscope::fuzz
