#include "passes/scales/ScaleOrigin.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "passes/inspect/Guarded.h"
#include "passes/quant/Casts.h"
#include "passes/scales/History.h"
#include "passes/scales/Inquiry.h"

namespace irscope::scales {
namespace {

using namespace inspection;
using mlir::Value;

/// Longer lists end in "and 12 more"; the graph lights them all.
constexpr size_t kMostLinks = 12;

/// A tensor's group, and the ports of its state.
class Neighbourhood {
public:
  Neighbourhood(const Site &site, const Site &shown) : places(site, shown) {
    Value value = site.value;
    if (auto function =
            value.getParentRegion()->getParentOfType<mlir::func::FuncOp>())
      if (ScaleGroups groups(function); groups.of(value))
        group = *groups.of(value);
  }

  Places places;
  std::optional<ScaleGroup> group;
};

void list(Stage &stage, llvm::ArrayRef<wire::PhraseT> links) {
  for (auto [index, link] : llvm::enumerate(links.take_front(kMostLinks)))
    stage << (index == 0                  ? ""
              : index + 1 == links.size() ? " and "
                                          : ", ")
          << link;
  if (links.size() > kMostLinks)
    stage << " and " + std::to_string(links.size() - kMostLinks) + " more";
}

void writeSharing(const Site &site, const Neighbourhood &around,
                  wire::ScaleOriginT &origin) {
  if (!around.group)
    return;
  const ScaleGroup &group = *around.group;
  std::vector<wire::PhraseT> others, ties;
  llvm::DenseSet<Value> seen{originOf(site.value)};
  for (Value tensor : group.tensors) {
    wire::PhraseT link = around.places.link(tensor);
    if (link.tensor.op() && !link.hasStep)
      origin.tensors.push_back(link.tensor);
    if (!seen.insert(originOf(tensor)).second)
      continue;
    if (tensor != originOf(tensor))
      link.text += " (requantized)";
    std::string name = tensorName(tensor);
    origin.sharedWith.push_back(name.empty() ? link.text : name);
    others.push_back(std::move(link));
  }
  for (mlir::Operation *op : group.ties) {
    ties.push_back(around.places.link(op));
    origin.ops.push_back(ties.back().tensor.op());
  }
  if (others.empty())
    return;
  Stage stage(origin.stages, "Shared with " + std::to_string(others.size()) +
                                 (others.size() == 1 ? " tensor" : " tensors"));
  list(stage, ties);
  stage << (ties.empty()       ? "An LSTM's result is its next state"
            : ties.size() == 1 ? " does not rescale"
                               : " do not rescale")
        << (group.scale ? ", so this is also the scale of "
                        : ", so any scale would also be that of ");
  list(stage, others);
  stage << ".";
}

void writeRequantizing(const Site &site, const Places &places,
                       wire::ScaleOriginT &origin) {
  Value source = quantizedFrom(site.value);
  Value integers = source ? integersRead(source) : Value();
  if (!integers || scaleOf(integers) == scaleOf(site.value))
    return;
  Stage(origin.stages, "Requantized")
      << "These values are rounded a second time: " << places.link(integers)
      << " has the scale " + figure(quantizationOf(integers)->scales[0]) + ".";
}

wire::ScaleOriginT explainFloat(const Site &site) {
  wire::ScaleOriginT origin;
  origin.rule = "float";
  Neighbourhood around(site, site);
  auto readers = site.value.getUsers();
  auto hybrid = llvm::find_if(readers, [&](mlir::Operation *op) {
    return isFloatTensor(site.value) && op->getNumOperands() > 1 &&
           op->getOperand(0) == site.value &&
           llvm::any_of(op->getOperands(), scaleOf);
  });
  if (hybrid != readers.end())
    Stage(origin.stages, "Chosen as the model runs")
        << "It is stored as floats. The weights of "
        << around.places.link(*hybrid)
        << " are integers, so its kernel finds this tensor's range anew on "
           "every run, and rounds it to 8 bits for the products.";
  if (around.group && !around.group->ties.empty())
    writeSharing(site, around, origin);
  return origin;
}

/// Storing uint8 as int8, or a bias in 64 bits, is no new choice of scale.
bool isSameGrid(const Quantization &a, const Quantization &b) {
  int64_t shift = a.storageMax - b.storageMax;
  auto stored = [](double scale) { return float(scale); };
  return std::ranges::equal(a.scales, b.scales, {}, stored, stored) &&
         std::ranges::equal(
             a.zeroPoints, b.zeroPoints,
             [&](int64_t p, int64_t q) { return p == q || p == q + shift; });
}

/// Names a tensor's integers by the op that makes them, if the graph shows one.
Site byMaker(const Site &site) {
  Value integers = carrierOf(site.value);
  const Capture &capture = site.state->capture();
  auto maker = llvm::find(capture.ops, integers.getDefiningOp());
  if (maker == capture.ops.end() || !*maker)
    return site;
  wire::Port port(capture.snapshot.ops[maker - capture.ops.begin()]->id,
                  llvm::cast<mlir::OpResult>(integers).getResultNumber(), true);
  return {site.step, port, site.state, integers};
}

/// The tensor's integers in the pass that gave them their grid, and the rewrite
/// that did. Ops around a tensor come and go, so it is followed by each of the
/// ports that name it.
std::pair<Site, wire::StepId> whenSet(Timeline &timeline, const Site &quantized,
                                      const Places &places) {
  Quantization grid = *quantizationOf(quantized.value);
  auto hasGrid = [&](const Site &site) {
    Value integers = carrierOf(site.value);
    return integers && isSameGrid(*quantizationOf(integers), grid);
  };
  Site first = useAt(quantized) ? quantized : places.siteOf(quantized.value);
  auto follow = [&](const Site &start) {
    Site earliest = firstPass(timeline, start, hasGrid);
    bool isEarlier = earliest.step.pass() < first.step.pass();
    if (isEarlier)
      first = earliest;
    return isEarlier;
  };
  follow(first);
  follow(places.siteOf(originOf(quantized.value)));
  // Fusing gives a Quantize another op to read, so it may be older than that.
  while (follow(byMaker(first)))
    ;
  Value integers = carrierOf(first.value);
  wire::StepId step =
      firstRewrite(timeline, first, byMaker(first).port.op(), hasGrid);
  // A constant is known by its reader, which tells what it is for.
  if (isWeight(integers) && !useAt(first))
    first = Places(first, first).siteOf(integers);
  return {first.at(integers), step};
}

void writeStep(const Inquiry &inquiry) {
  Timeline &timeline = inquiry.timeline();
  wire::ScaleOriginT &origin = inquiry.origin;
  if (origin.setAt.pass() == 0) {
    if (timeline.lastPass() > 0)
      Stage(origin.stages, "Set before this timeline")
          << "The file has this scale already, at " << stepLink({}) << ".";
    return;
  }
  Stage stage(origin.stages, "When");
  stage << "The tensor gets this scale at ";
  mentionStep(stage, timeline, origin.setAt);
  stage << ".";
  std::optional<Site> before = passBefore(timeline, inquiry.site);
  std::optional<double> old =
      before ? scaleAt(inquiry, before->value) : std::nullopt;
  // The rewrite's own words add to the rule's only in these cases.
  if (const wire::RewriteT *rewrite = rewriteAt(timeline, origin.setAt);
      rewrite && (origin.isImplied || old))
    stage << " " + rewrite->caption + " " + rewrite->detail;
  if (!old)
    return;
  wire::PhraseT link = stepLink(before->step);
  link.tensor = before->port;
  stage << " At " << link << " its scale was " + figure(*old) + ".";
}

wire::ScaleOriginT answer(Inspector &inspector,
                          const wire::GetScaleOriginT &request) {
  Timeline &timeline = inspector.timeline();
  Site shown = siteOf(timeline, request.step, request.port);
  std::optional<Site> quantized = quantizedTwin(timeline, shown);
  if (!quantized)
    return explainFloat(shown);

  Quantization grid = *quantizationOf(quantized->value);
  auto count = int64_t(grid.scales.size());
  int64_t channel =
      request.channel >= 0 && request.channel < count
          ? request.channel
          : std::ranges::max_element(grid.scales) - grid.scales.begin();
  Neighbourhood now(*quantized, shown);
  auto [site, step] = whenSet(timeline, *quantized, now.places);
  Neighbourhood then(site, shown);

  wire::ScaleOriginT origin;
  origin.channel = count > 1 ? channel : -1;
  origin.setAt = step;
  wire::PhraseT self = now.places.link(quantized->value);
  // Several layers can read one constant.
  if (isWeight(quantized->value) && useAt(shown))
    self.tensor = shown.port;
  Inquiry inquiry{inspector,
                  site,
                  then.places,
                  self,
                  then.group ? &*then.group : nullptr,
                  grid,
                  size_t(channel),
                  origin};
  for (auto rule : {explainBias, explainRecurrent, explainFixed, explainRange,
                    explainFakeQuant, explainWeights, explainImplied})
    if (rule(inquiry))
      break;
  writeRequantizing(*quantized, now.places, origin);
  writeSharing(*quantized, now, origin);
  writeStep(inquiry);
  return origin;
}

} // namespace

llvm::Expected<wire::ScaleOriginT>
scaleOrigin(Inspector &inspector, const wire::GetScaleOriginT &request) {
  return guarded([&] { return answer(inspector, request); });
}

} // namespace irscope::scales
