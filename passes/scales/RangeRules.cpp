#include "model/dialect/common/Names.h"
#include "model/dialect/tf/TfOps.h"
#include "passes/lower/FakeQuant.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Kernels.h"
#include "passes/quant/Prepare.h"
#include "passes/scales/History.h"
#include "passes/scales/Inquiry.h"

namespace irscope::scales {
namespace {

using inspection::passBefore;
using inspection::Site;
using mlir::Operation;
using mlir::Value;

/// A member of the group whose range gives the scale.
struct Candidate {
  Value tensor;
  wire::Port port;
  /// The pass before, in which it has the range.
  wire::StepId measured;
  Range range;
};

/// Several can have one range, as a Reshape's input and result do. The others
/// took the scale from the one that was given it first.
std::optional<Candidate> winnerOf(const Inquiry &inquiry) {
  Timeline &timeline = inquiry.timeline();
  std::optional<wire::StepId> before = passBefore(timeline, inquiry.site.step);
  if (!before)
    return std::nullopt;
  StatePtr state = inspection::stateAt(timeline, *before);
  const wire::SnapshotT &snapshot = state->capture().snapshot;
  llvm::DenseMap<std::pair<uint64_t, uint32_t>, Range> ranges;
  for (const auto &value : snapshot.values)
    if (value->hasRange && value->producer >= 0 &&
        std::isfinite(value->rangeMax - value->rangeMin))
      ranges[{snapshot.ops[value->producer]->id, value->port}] = {
          value->rangeMin, value->rangeMax};
  std::unordered_map<uint64_t, uint32_t> madeAt;
  for (const wire::Event &event :
       timeline.step(inquiry.site.step.pass()).events)
    madeAt.emplace(event.op(), event.rewrite());

  mlir::quant::QuantizedType scale = inquiry.group->scale;
  std::optional<Candidate> winner;
  uint32_t earliest = UINT32_MAX;
  for (Value tensor : inquiry.group->tensors) {
    wire::Port port = inquiry.places.portOf(tensor);
    auto range = ranges.find({port.op(), port.index()});
    Value integers = inspection::carrierOf(tensor);
    if (!integers || !port.isResult() || range == ranges.end())
      continue;
    if (uint32_t made = madeAt[inquiry.places.portOf(integers).op()];
        made < earliest &&
        isSameScale(scale, activationScale(scale.getContext(), storageOf(scale),
                                           {range->second}))) {
      earliest = made;
      winner = {tensor, port, *before, range->second};
    }
  }
  return winner;
}

void mentionMeasuring(Stage &stage, Timeline &timeline,
                      const Candidate &winner) {
  auto hasIt = [&](const Site &site) {
    std::optional<Range> range = rangeAt(site);
    return range && range->min == winner.range.min &&
           range->max == winner.range.max;
  };
  Site first = firstPass(
      timeline, inspection::siteOf(timeline, winner.measured, winner.port),
      hasIt);
  if (first.step.pass() == 0) {
    stage << ", which came with the file.";
    return;
  }
  wire::StepId step = firstRewrite(timeline, first, first.port.op(), hasIt);
  stage << ", from ";
  mentionStep(stage, timeline, step);
  stage << ".";
  if (const wire::RewriteT *rewrite = rewriteAt(timeline, step);
      rewrite && !rewrite->detail.empty())
    stage << " " + rewrite->detail;
}

/// A fake-quant op of an earlier state, and its range for the channel.
struct Fake {
  Site site;
  Range range;
};

std::optional<Range> fakeRange(const Inquiry &inquiry, Operation *op) {
  if (!llvm::isa_and_nonnull<tf::FakeQuantWithMinMaxArgsOp,
                             tf::FakeQuantWithMinMaxVarsOp,
                             tf::FakeQuantWithMinMaxVarsPerChannelOp>(op))
    return std::nullopt;
  for (bool exactBits : {false, true}) {
    auto type = llvm::expectedToOptional(lower::fakeGridOf(op, exactBits));
    if (!type)
      return std::nullopt;
    std::vector<double> scales = quantizationOf(*type)->scales;
    size_t channel = inquiry.channel % scales.size();
    if (inquiry.isScale(scales[channel])) {
      lower::FakeRanges ranges = *lower::fakeRangesOf(op);
      Range range{ranges.low[channel], ranges.high[channel]};
      double zero =
          double(inquiry.grid.storageMin) - range.min / scales[channel];
      if (std::abs(std::clamp<double>(zero, double(inquiry.grid.storageMin),
                                      double(inquiry.grid.storageMax)) -
                   double(inquiry.zeroPoint())) <= 1)
        return range;
    }
  }
  return std::nullopt;
}

/// Many can have one range, such as 0 to 6. Then it must be one that went into
/// the group's ops, or that read one of them.
std::optional<Fake> fakeQuantOf(const Inquiry &inquiry) {
  const wire::SnapshotT &now = inquiry.site.state->capture().snapshot;
  std::unordered_set<uint64_t> members, kin;
  for (Value tensor : inquiry.group->tensors)
    members.insert(inquiry.places.portOf(tensor).op());
  for (const auto &op : now.ops)
    if (members.contains(op->id)) {
      kin.insert(op->id);
      kin.insert(op->sources.begin(), op->sources.end());
    }
  Timeline &timeline = inquiry.timeline();
  for (auto step = passBefore(timeline, inquiry.site.step); step;
       step = passBefore(timeline, *step)) {
    StatePtr state = inspection::stateAt(timeline, *step);
    const Capture &capture = state->capture();
    std::vector<Fake> found;
    for (auto [op, inIr] : llvm::zip(capture.snapshot.ops, capture.ops)) {
      std::optional<Range> range = fakeRange(inquiry, inIr);
      if (!range)
        continue;
      found.push_back(
          {{*step, {op->id, 0, true}, state, inIr->getResult(0)}, *range});
      int producer = capture.snapshot.values[op->operands[0]]->producer;
      if (kin.contains(op->id) ||
          (producer >= 0 && kin.contains(capture.snapshot.ops[producer]->id)))
        return found.back();
    }
    if (!found.empty())
      return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
  }
  return std::nullopt;
}

} // namespace

bool explainFixed(const Inquiry &inquiry) {
  Operation *op = inquiry.group ? inquiry.group->fixedBy : nullptr;
  if (!op || !inquiry.group->scale)
    return false;
  Storage storage = storageOf(inquiry.group->scale);
  if (!isSameScale(inquiry.group->scale,
                   fixedScale(op, storage.bits, storage.isSigned)))
    return false;
  Stage stage = inquiry.conclude("fixed", "Fixed by the kernel",
                                 op->getResult(0), "fixes the scale");
  stage << "TFLite's " + titleOf(op) + " kernel always writes on this grid, so "
        << inquiry.places.link(op) << " needs no measured range.";
  stage.equation("scale", "1 / " + figure(1 / inquiry.scale()),
                 inquiry.scale());
  stage.equation("zero point", "", double(inquiry.zeroPoint()));
  writeReach(stage, inquiry, "range");
  return true;
}

bool explainRange(const Inquiry &inquiry) {
  if (!inquiry.group || !inquiry.group->scale)
    return false;
  std::optional<Candidate> winner = winnerOf(inquiry);
  if (!winner)
    return false;
  bool isOwn = inquiry.isItself(winner->tensor);
  Stage stage = inquiry.conclude(
      "range", isOwn ? "From its range" : "From another tensor's range",
      winner->tensor, "sets the scale");
  stage << "The scale covers the range of " << inquiry.link(winner->tensor);
  mentionMeasuring(stage, inquiry.timeline(), *winner);

  Range range = winner->range;
  stage.range("measured range", "", range.min, range.max);
  if (range.min > 0 || range.max < 0) {
    range = {std::min(range.min, 0.0), std::max(range.max, 0.0)};
    stage << " The range is stretched to take in 0, which must be exact.";
    stage.range("with zero", "", range.min, range.max);
  }
  spreadRange(stage, inquiry, range);
  if (!isOwn)
    if (auto before = passBefore(inquiry.timeline(), anchored(inquiry.site)))
      if (std::optional<Range> own = rangeAt(*before)) {
        stage << " This tensor's own range is not used.";
        stage.range("own range", "", own->min, own->max);
      }
  return true;
}

bool explainFakeQuant(const Inquiry &inquiry) {
  // Fake quantization leaves a Quantize that is part of the model.
  auto isModelsOwn = [](Value tensor) {
    auto quantize = tensor.getDefiningOp<tfl::QuantizeOp>();
    return quantize && !quantize->hasAttr(kVolatile);
  };
  if (!inquiry.group)
    return false;
  const Value *own = llvm::find_if(inquiry.group->tensors, isModelsOwn);
  if (own == inquiry.group->tensors.end())
    return false;
  std::optional<Fake> fake = fakeQuantOf(inquiry);
  if (!fake)
    return false;
  Stage stage =
      inquiry.conclude("fake-quant", "From training", *own, "sets the scale");
  wire::PhraseT link = stepLink(fake->site.step);
  link.text = mention(fake->site.value.getDefiningOp());
  link.tensor = fake->site.port;
  stage << "The model was trained with fake quantization, and " << link
        << " holds the range of "
        << (inquiry.grid.scales.size() > 1
                ? "channel " + std::to_string(inquiry.channel) + " of "
                : "")
        << inquiry.link(*own) << ".";
  stage.range("trained range", "", fake->range.min, fake->range.max);
  spreadRange(stage, inquiry, fake->range);
  return true;
}

bool explainImplied(const Inquiry &inquiry) {
  // With several inputs it is the last result that decides, and else the top.
  Value decider;
  if (inquiry.group && !inquiry.group->ties.empty() &&
      inquiry.origin.setAt.rewrite() == 0) {
    for (Value tensor : llvm::reverse(inquiry.group->tensors))
      if (!inspection::isWeight(tensor))
        decider = tensor;
    for (Operation *op : inquiry.group->ties)
      if (llvm::count_if(op->getOperands(), inspection::carrierOf) > 1)
        decider = op->getResult(0);
  }
  inquiry.origin.isImplied = true;
  Stage stage = inquiry.conclude("range", "The range that it implies", decider,
                                 "likely sets the scale");
  stage << "No step holds a range that gives this scale, so this one is worked "
           "back from it.";
  if (decider)
    stage << " By the converter's rules it would be the range of "
          << inquiry.places.link(decider) << ".";
  stage.equation("scale", "", inquiry.scale());
  stage.equation("zero point", "", double(inquiry.zeroPoint()));
  writeReach(stage, inquiry, "implied range");
  return true;
}

} // namespace irscope::scales
