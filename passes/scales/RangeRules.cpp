#include "model/dialect/common/Names.h"
#include "model/dialect/tf/TfOps.h"
#include "model/wire/Baseline.h"
#include "passes/lower/FakeQuant.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Kernels.h"
#include "passes/quant/Prepare.h"
#include "passes/scales/History.h"
#include "passes/scales/Inquiry.h"

namespace irscope::scales {
namespace {

using inspection::Site;
using mlir::Operation;
using mlir::Value;

bool isItself(const Inquiry &inquiry, Value tensor) {
  return originOf(tensor) == originOf(inquiry.site.value);
}

/// A member of the group whose range gives the scale.
struct Candidate {
  Value tensor;
  /// In the pass before.
  Site measured;
  Range range;
};

/// Several can have one range, as a Reshape's input and result do. The others
/// took the scale from the one that was given it first.
std::optional<Candidate> winnerOf(const Inquiry &inquiry) {
  std::optional<Site> any;
  for (Value tensor : inquiry.group->tensors)
    if (!any)
      any = passBefore(inquiry.timeline(), inquiry.places.siteOf(tensor));
  if (!any)
    return std::nullopt;
  const wire::SnapshotT &snapshot = any->state->capture().snapshot;
  std::unordered_set<uint64_t> measured;
  for (const auto &value : snapshot.values)
    if (value->hasRange && value->producer >= 0)
      measured.insert(snapshot.ops[value->producer]->id);
  std::unordered_map<uint64_t, uint32_t> madeAt;
  for (const wire::Event &event :
       inquiry.timeline().step(inquiry.site.step.pass()).events)
    madeAt.emplace(event.op(), event.rewrite());

  std::vector<std::pair<uint32_t, Value>> inOrder;
  for (Value tensor : inquiry.group->tensors)
    if (Value integers = inspection::carrierOf(tensor);
        integers && measured.contains(inquiry.places.portOf(tensor).op()))
      inOrder.emplace_back(madeAt[inquiry.places.portOf(integers).op()],
                           tensor);
  llvm::sort(inOrder, llvm::less_first());
  mlir::quant::QuantizedType scale = inquiry.group->scale;
  for (Value tensor : llvm::make_second_range(inOrder)) {
    Site then = *any;
    then.port = inquiry.places.portOf(tensor);
    if (std::optional<Range> range = rangeAt(then);
        range && std::isfinite(range->max - range->min) &&
        isSameScale(scale, activationScale(scale.getContext(), storageOf(scale),
                                           {*range})))
      return Candidate{tensor, then, *range};
  }
  return std::nullopt;
}

void mentionMeasuring(Stage &stage, Timeline &timeline,
                      const Candidate &winner) {
  auto hasIt = [&](const Site &site) {
    std::optional<Range> range = rangeAt(site);
    return range && range->min == winner.range.min &&
           range->max == winner.range.max;
  };
  Site first = firstPass(timeline, winner.measured, hasIt);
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
  for (unsigned pass = inquiry.site.step.pass(); pass-- > 0;) {
    wire::StepId step = wire::passInRunOf(inquiry.site.step, pass);
    auto state = llvm::expectedToOptional(inquiry.timeline().state(step));
    if (!state)
      continue;
    const Capture &capture = (*state)->capture();
    std::vector<Fake> found;
    for (auto [op, inIr] : llvm::zip(capture.snapshot.ops, capture.ops)) {
      std::optional<Range> range = fakeRange(inquiry, inIr);
      if (!range)
        continue;
      found.push_back(
          {{step, {op->id, 0, true}, *state, inIr->getResult(0)}, *range});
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
  bool isOwn = isItself(inquiry, winner->tensor);
  Stage stage = inquiry.conclude(
      "range", isOwn ? "From its range" : "From another tensor's range",
      winner->tensor, "sets the scale");
  stage << "The scale covers the range of "
        << inquiry.places.link(winner->tensor);
  mentionMeasuring(stage, inquiry.timeline(), *winner);

  Range range = winner->range;
  if (!isOwn)
    if (auto before = passBefore(inquiry.timeline(), anchored(inquiry.site)))
      if (std::optional<Range> own = rangeAt(*before)) {
        stage << " This tensor's own range is not used.";
        stage.range("own range", "", own->min, own->max);
      }
  stage.range("measured range", "", range.min, range.max);
  if (range.min > 0 || range.max < 0) {
    range = {std::min(range.min, 0.0), std::max(range.max, 0.0)};
    stage << " The range is stretched to take in 0, which must be exact.";
    stage.range("with zero", "", range.min, range.max);
  }
  spreadRange(stage, inquiry, range);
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
        << inquiry.places.link(*own) << ".";
  stage.range("trained range", "", fake->range.min, fake->range.max);
  spreadRange(stage, inquiry, fake->range);
  return true;
}

bool explainImplied(const Inquiry &inquiry) {
  // With several inputs it is the last result that decides, and else the top.
  Value decider;
  if (inquiry.group && !inquiry.group->ties.empty() &&
      inquiry.origin.setAt.rewrite() == 0) {
    decider = inquiry.group->tensors.front();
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
