#include "passes/inspect/Site.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Quantization.h"
#include "model/dialect/common/Values.h"
#include "model/dialect/tfgraph/SavedModelOps.h"
#include "model/wire/Baseline.h"
#include "model/wire/Describe.h"

#include "mlir/IR/TypeUtilities.h"

namespace irscope::inspection {
namespace {

bool isQuantize(mlir::Operation *op) {
  return llvm::is_contained({"tfl.quantize", "quant.qcast", "quantfork.qcast"},
                            op->getName().getStringRef());
}

bool isDequantize(mlir::Operation *op) {
  return llvm::is_contained(
      {"tfl.dequantize", "quant.dcast", "quantfork.dcast"},
      op->getName().getStringRef());
}

mlir::Value operandOf(mlir::Value value, bool (*isKind)(mlir::Operation *)) {
  mlir::Operation *op = value.getDefiningOp();
  return op && op->getNumOperands() == 1 && isKind(op) ? op->getOperand(0)
                                                       : mlir::Value();
}

std::optional<int64_t> staticSize(const wire::TypeT &type) {
  if (type.form != wire::Form::Ranked || llvm::is_contained(type.shape, -1))
    return std::nullopt;
  return elementCount(type.shape);
}

/// What tells one of an op's operands from the others.
struct Role {
  Role(const Capture &capture, const wire::OpT &op, unsigned index)
      : index(index), value(*capture.snapshot.values[op.operands[index]]) {
    const wire::SnapshotT &snapshot = capture.snapshot;
    mlir::Value inIr = capture.values[op.operands[index]];
    kind = wire::kindOf(snapshot, op).name;
    name = wire::operandName(wire::kindOf(snapshot, op), index);
    size = staticSize(wire::typeOf(snapshot, op.operands[index]));
    weight = inIr && isWeight(inIr);
    origin = value.producer < 0 ? value.fingerprint
                                : snapshot.ops[value.producer]->id + value.port;
  }

  /// 0 when `other` cannot be the same tensor.
  int likeness(const Role &other) const {
    bool samePlace = kind == other.kind && index == other.index;
    if (other.value.kind == wire::ValueKind::Absent || weight != other.weight ||
        (size && other.size && size != other.size && !samePlace))
      return 0;
    int likeness = 8 * (origin == other.origin) +
                   4 * (!value.name.empty() && value.name == other.value.name) +
                   2 * (name == other.name) + (index == other.index);
    // Lowering can move, rename and transpose a weight all at once.
    return 2 * likeness + (weight && kind != other.kind);
  }

  unsigned index;
  const wire::ValueT &value;
  std::string kind, name;
  std::optional<int64_t> size;
  bool weight;
  uint64_t origin;
};

std::optional<Site> find(std::shared_ptr<const State> state, wire::StepId step,
                         wire::Port port) {
  const Capture &capture = state->capture();
  int index = wire::findValue(capture.snapshot, port);
  if (index < 0 || !capture.values[index])
    return std::nullopt;
  mlir::Value value = capture.values[index];
  return Site{step, port, std::move(state), value};
}

} // namespace

mlir::Value quantizedFrom(mlir::Value value) {
  return operandOf(value, isQuantize);
}

mlir::Value dequantizedFrom(mlir::Value value) {
  return operandOf(value, isDequantize);
}

mlir::Value carrierOf(mlir::Value value) {
  if (quantizationOf(value))
    return value;
  mlir::Value other = dequantizedFrom(value);
  if (!other && value.hasOneUse() && isQuantize(*value.user_begin()) &&
      value.user_begin()->getNumResults() == 1)
    other = value.user_begin()->getResult(0);
  return other && quantizationOf(other) ? other : mlir::Value();
}

Site anchored(Site site) {
  if (isWeight(site.value))
    return site;
  const Capture &capture = site.state->capture();
  const wire::SnapshotT &snapshot = capture.snapshot;
  const wire::ValueT *value =
      snapshot.values[wire::findValue(snapshot, site.port)].get();
  // The bound is for graph regions, in which ops may form a cycle.
  for (int hops = 0; hops < 8 && value->producer >= 0; ++hops) {
    const wire::OpT &op = *snapshot.ops[value->producer];
    site.port = wire::Port(op.id, value->port, true);
    mlir::Operation *inIr = capture.ops[value->producer];
    if (!inIr || op.operands.size() != 1 ||
        !(isQuantize(inIr) || isDequantize(inIr)))
      break;
    value = snapshot.values[op.operands[0]].get();
  }
  return site;
}

bool isWeight(mlir::Value value) {
  return saved_model::boundSymbol(value) || comesFromConstants(value);
}

std::shared_ptr<const State> stateAt(Timeline &timeline, wire::StepId step) {
  auto state = timeline.state(step);
  if (!state)
    throw Error(llvm::toString(state.takeError()));
  return *state;
}

Site siteOf(Timeline &timeline, wire::StepId step, wire::Port port) {
  std::optional<Site> site = find(stateAt(timeline, step), step, port);
  if (!site)
    throw Error("There is no such tensor at step " + wire::stepText(step) +
                ".");
  return *site;
}

std::optional<Site> counterpart(Timeline &timeline, const Site &site,
                                wire::StepId step) {
  std::shared_ptr<const State> state = stateAt(timeline, step);
  if (site.port.isResult())
    return find(state, step, site.port);

  const Capture &here = site.state->capture(), &there = state->capture();
  uint64_t id = site.port.op();
  int partner = wire::findOp(there.snapshot, id);
  if (partner < 0)
    return std::nullopt;
  Role role(here, *here.snapshot.ops[wire::findOp(here.snapshot, id)],
            site.port.index());
  const wire::OpT &op = *there.snapshot.ops[partner];
  int best = 0;
  unsigned bestIndex = 0;
  for (unsigned i = 0; i < op.operands.size(); ++i)
    if (int likeness = role.likeness(Role(there, op, i)); likeness > best) {
      best = likeness;
      bestIndex = i;
    }
  return best ? find(state, step, wire::Port(id, bestIndex, false))
              : std::nullopt;
}

std::optional<wire::StepId> passBefore(Timeline &timeline, wire::StepId step) {
  // A dump can have steps without a state.
  for (unsigned pass = step.pass(); pass-- > 0;)
    if (timeline.step(pass).status == wire::Status::Done)
      return wire::passInRunOf(step, pass);
  return std::nullopt;
}

std::optional<Site> passBefore(Timeline &timeline, const Site &site) {
  std::optional<wire::StepId> step = passBefore(timeline, site.step);
  return step ? counterpart(timeline, site, *step) : std::nullopt;
}

std::optional<Site> quantizedTwin(Timeline &timeline, const Site &site) {
  std::optional<Site> twin = site;
  if (!carrierOf(site.value))
    twin = counterpart(timeline, anchored(site),
                       wire::passInRunOf(site.step, timeline.lastPass()));
  mlir::Value carrier = twin ? carrierOf(twin->value) : mlir::Value();
  return carrier ? std::optional(twin->at(carrier)) : std::nullopt;
}

std::optional<Site> floatTwin(Timeline &timeline, const Site &quantized) {
  auto holdsFloats = [](mlir::Value value) {
    return llvm::isa<mlir::FloatType>(mlir::getElementTypeOrSelf(value));
  };
  // Whole passes only: half-way through one, earlier ops already round.
  for (auto site = passBefore(timeline, anchored(quantized)); site;
       site = passBefore(timeline, *site))
    if (!carrierOf(site->value) && holdsFloats(site->value))
      return site;
  mlir::Value source = quantizedFrom(quantized.value);
  if (source && holdsFloats(source))
    return quantized.at(source);
  return std::nullopt;
}

} // namespace irscope::inspection
