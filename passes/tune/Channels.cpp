#include "passes/tune/Channels.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/tfl/TflOps.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fusion/Edits.h"
#include "passes/fusion/Layer.h"
#include "passes/quant/Casts.h"

#include "llvm/ADT/IntEqClasses.h"

#include <numeric>

using namespace mlir;

namespace irscope {
namespace {

/// 0 when it is not known.
int64_t channelsOf(Value value) {
  ArrayRef<int64_t> shape = shapeOf(value);
  return shape.empty() ? 0 : std::max<int64_t>(shape.back(), 0);
}

bool isFloatConstant(Value value) {
  return isFloatTensor(value) && readConstant(value);
}

bool isLastAxis(int64_t axis, Value value) {
  return axis == -1 || axis + 1 == int64_t(shapeOf(value).size());
}

/// Whether op(f × x) = f × op(x), for a positive factor for each channel of the
/// first operand.
bool passesFactors(Operation *op) {
  using namespace tfl;
  if (isa<ReluOp, Relu6Op, LeakyReluOp, PReluOp, AbsOp, NegOp, MaxPool2DOp,
          AveragePool2DOp, ResizeBilinearOp, ResizeNearestNeighborOp>(op))
    return true;
  if (!isa<MeanOp, SumOp, ReduceMaxOp, ReduceMinOp, TransposeOp, PadOp,
           MirrorPadOp, SpaceToBatchNdOp, BatchToSpaceNdOp>(op))
    return false;
  Value input = op->getOperand(0);
  std::vector<int64_t> numbers = readIntegers(op->getOperand(1));
  if (numbers.empty())
    return false;
  if (isa<TransposeOp>(op))
    return isLastAxis(numbers.back(), input);
  if (isa<PadOp, MirrorPadOp>(op))
    return llvm::count(ArrayRef(numbers).take_back(2), 0) == 2;
  if (isa<SpaceToBatchNdOp, BatchToSpaceNdOp>(op))
    return numbers.size() + 1 < shapeOf(input).size();
  return llvm::none_of(numbers,
                       [&](int64_t axis) { return isLastAxis(axis, input); });
}

class Grouping {
public:
  explicit Grouping(func::FuncOp function) {
    for (Value argument : function.getArguments()) {
      add(argument);
      pin(argument, function);
    }
    for (Operation &op : function.getOps()) {
      if (isConstantOp(&op))
        continue;
      for (Value result : op.getResults())
        add(result);
      m_handled.clear();
      if (op.getNumResults() != 1 || !has(op.getResult(0)) || !connect(&op) ||
          !llvm::is_contained({"NONE", "RELU", "RELU6"}, activationOf(&op)))
        for (Value result : op.getResults())
          pin(result, &op);
      op.walk([&](Operation *reader) {
        for (OpOperand &use : reader->getOpOperands())
          if (!llvm::is_contained(m_handled, &use))
            pin(use.get(), &op);
      });
    }
  }

  std::vector<ChannelGroup> groups() {
    m_groups.compress();
    m_lanes.compress();
    std::vector<ChannelGroup> groups(m_groups.getNumClasses());
    std::vector<int> numbers(m_lanes.getNumClasses(), -1);
    for (auto [index, node] : llvm::enumerate(m_nodes)) {
      ChannelGroup &group = groups[m_groups[index]];
      Operation *producer = node.tensor.getDefiningOp();
      ChannelGroup::Member member{
          .tensor = node.tensor,
          .isCapped = producer && (isa<tfl::Relu6Op>(producer) ||
                                   activationOf(producer) == "RELU6")};
      for (int64_t channel = 0; channel < channelsOf(node.tensor); ++channel) {
        int &lane = numbers[m_lanes[node.firstLane + channel]];
        if (lane < 0) {
          lane = int(group.pins.size());
          group.pins.push_back(nullptr);
        }
        member.lanes.push_back(lane);
        if (!group.pins[lane])
          group.pins[lane] = node.pin;
      }
      for (auto [constant, divides] : node.carriers)
        group.carriers.push_back(
            {constant, unsigned(group.members.size()), divides});
      group.members.push_back(std::move(member));
    }
    return groups;
  }

private:
  struct Node {
    Value tensor;
    unsigned firstLane;
    Operation *pin = nullptr;
    SmallVector<std::pair<OpOperand *, bool>, 2> carriers;
  };

  bool has(Value value) const { return m_indices.contains(value); }
  Node &nodeOf(Value value) { return m_nodes[m_indices.at(value)]; }

  void add(Value value) {
    constexpr int64_t kMostChannels = 1 << 20;
    int64_t channels = channelsOf(value);
    if (!isFloatTensor(value) || channels == 0 || channels > kMostChannels)
      return;
    m_indices[value] = m_nodes.size();
    m_nodes.push_back({value, m_laneCount});
    m_laneCount += channels;
    m_lanes.grow(m_laneCount);
    m_groups.grow(m_nodes.size());
  }

  void pin(Value value, Operation *by) {
    if (has(value) && !nodeOf(value).pin)
      nodeOf(value).pin = by;
  }

  /// Ties the operand's channels to the result's from `offset` on. With a
  /// `period`, so are all channels of either that are that far apart.
  void tie(OpOperand &use, int64_t offset = 0, int64_t period = 0) {
    Value operand = use.get(), result = use.getOwner()->getResult(0);
    unsigned from = nodeOf(operand).firstLane;
    unsigned to = nodeOf(result).firstLane + offset;
    for (int64_t channel = 0; channel < channelsOf(operand); ++channel)
      m_lanes.join(to + (period ? channel % period : channel), from + channel);
    for (int64_t channel = 0; period && channel < channelsOf(result); ++channel)
      m_lanes.join(to + channel % period, to + channel);
    m_groups.join(m_indices.at(operand), m_indices.at(result));
    m_handled.push_back(&use);
  }

  void takeIn(OpOperand &constant) {
    nodeOf(constant.getOwner()->getResult(0))
        .carriers.emplace_back(&constant, false);
  }
  void takeOut(OpOperand &constant, OpOperand &input) {
    nodeOf(input.get()).carriers.emplace_back(&constant, true);
    m_handled.push_back(&input);
  }

  bool fitsResult(OpOperand &use) const {
    return channelsOf(use.get()) == channelsOf(use.getOwner()->getResult(0));
  }
  bool canTie(OpOperand &use) const {
    return has(use.get()) && fitsResult(use);
  }
  bool canCarry(OpOperand &use) const {
    return fitsResult(use) && isFloatConstant(use.get());
  }

  /// Says whether the op's result can take factors.
  bool connect(Operation *op) {
    using namespace tfl;
    if (std::optional<Layer> layer = Layer::of(op))
      return !isa<Conv3DOp>(op) && connectLayer(*layer);
    if (isa<AddOp, SubOp, MaximumOp, MinimumOp>(op))
      return connectSum(op);
    if (isa<MulOp>(op))
      return connectProduct(op);
    if (auto concatenation = dyn_cast<ConcatenationOp>(op))
      return connectParts(concatenation);
    if (op->getNumOperands() == 0 || !has(op->getOperand(0)))
      return false;
    OpOperand &input = op->getOpOperand(0);
    if (isa<ReshapeOp, SqueezeOp, ExpandDimsOp>(op))
      tie(input, 0,
          std::gcd(channelsOf(input.get()), channelsOf(op->getResult(0))));
    else if (canTie(input) && passesFactors(op))
      tie(input);
    return !m_handled.empty();
  }

  bool connectLayer(const Layer &layer) {
    if (!isFloatConstant(layer.weights->get()) ||
        layer.channels() != channelsOf(layer.result()))
      return false;
    int64_t inputs = channelsOf(layer.input->get());
    int64_t depth = channelsOf(layer.weights->get());
    // A dense layer may flatten its input, and a convolution split it.
    if (has(layer.input->get()) && depth > 0 &&
        (isa<tfl::FullyConnectedOp, tfl::DepthwiseConv2DOp>(layer.op)
             ? depth % inputs == 0
             : inputs % depth == 0 && layer.channels() % (inputs / depth) == 0))
      takeOut(*layer.weights, *layer.input);
    bool hasBias = !isAbsent(layer.bias->get());
    if (hasBias && !canCarry(*layer.bias))
      return false;
    takeIn(*layer.weights);
    if (hasBias)
      takeIn(*layer.bias);
    return true;
  }

  bool connectSum(Operation *op) {
    if (!llvm::all_of(op->getOpOperands(), [&](OpOperand &use) {
          return canTie(use) || canCarry(use);
        }))
      return false;
    for (OpOperand &use : op->getOpOperands())
      if (canTie(use))
        tie(use);
      else
        takeIn(use);
    return true;
  }

  /// One operand has the factors: a constant, or else the larger tensor, since
  /// the other is usually a gate.
  bool connectProduct(Operation *op) {
    OpOperand *first = &op->getOpOperand(0), *second = &op->getOpOperand(1);
    auto isGate = [&](OpOperand *use) {
      return !canTie(*use) || shapeOf(use->get()) != shapeOf(op->getResult(0));
    };
    if (isGate(first) && canTie(*second))
      std::swap(first, second);
    if (canCarry(*second)) {
      takeIn(*second);
      if (canTie(*first))
        takeOut(*second, *first);
      return true;
    }
    if (canTie(*first))
      tie(*first);
    return canTie(*first);
  }

  bool connectParts(tfl::ConcatenationOp op) {
    if (!llvm::all_of(op->getOperands(), [&](Value part) { return has(part); }))
      return false;
    bool joinsChannels = isLastAxis(int32_t(op.getAxis()), op.getResult());
    int64_t total = 0;
    for (OpOperand &part : op->getOpOperands()) {
      total += channelsOf(part.get());
      if (!joinsChannels && !fitsResult(part))
        return false;
    }
    if (joinsChannels && total != channelsOf(op.getResult()))
      return false;
    int64_t offset = 0;
    for (OpOperand &part : op->getOpOperands()) {
      tie(part, offset);
      offset += joinsChannels ? channelsOf(part.get()) : 0;
    }
    return true;
  }

  std::vector<Node> m_nodes;
  DenseMap<Value, unsigned> m_indices;
  llvm::IntEqClasses m_groups, m_lanes;
  unsigned m_laneCount = 0;
  /// The operands of the op at hand that may have factors.
  SmallVector<OpOperand *> m_handled;
};

} // namespace

std::vector<unsigned> ChannelGroup::lanesOf(const Carrier &carrier) const {
  const std::vector<unsigned> &lanes = members[carrier.member].lanes;
  ArrayRef<int64_t> shape = shapeOf(carrier.constant->get());
  auto size = size_t(ShapedType::getNumElements(shape));
  size_t depth = shape.back(), channels = lanes.size();
  Operation *op = carrier.constant->getOwner();
  std::optional<Layer> layer = Layer::of(op);
  bool isWeights = layer && layer->weights == carrier.constant;
  bool isDepthwise = isa<tfl::DepthwiseConv2DOp>(op);

  auto channelOf = [&](size_t index) {
    if (!isWeights || (isDepthwise && !carrier.divides))
      return index % channels;
    if (!carrier.divides)
      return index / (size / channels);
    if (isDepthwise)
      return index % depth / (depth / channels);
    if (depth >= channels)
      return index % channels;
    // Each group of a convolution's outputs reads its own inputs.
    return index / (size / (channels / depth)) * depth + index % depth;
  };
  std::vector<unsigned> result(size);
  for (auto [index, lane] : llvm::enumerate(result))
    lane = lanes[channelOf(index)];
  return result;
}

void ChannelGroup::multiply(RewriterBase &rewriter,
                            ArrayRef<double> factors) const {
  for (const Carrier &carrier : carriers) {
    Value old = carrier.constant->get();
    Tensor before = *readConstant(old);
    Tensor after = Tensor::allocate(DType::F32, before.shape());
    for (auto [to, from, lane] :
         llvm::zip(after.mutableValues<float>(), before.values<float>(),
                   lanesOf(carrier)))
      to = float(carrier.divides ? from / factors[lane] : from * factors[lane]);
    if (!std::ranges::equal(before.bytes(), after.bytes()))
      setConstant(rewriter, *carrier.constant, after, old.getLoc());
  }
}

std::vector<ChannelGroup> channelGroups(func::FuncOp function) {
  return Grouping(function).groups();
}

} // namespace irscope
