#include "passes/tfquant/Layers.h"

#include "model/dialect/tf/Window.h"
#include "model/dialect/tfgraph/Calls.h"
#include "passes/fusion/Edits.h"
#include "passes/tfquant/Casts.h"

using namespace mlir;

namespace irscope::tfquant {
namespace {

constexpr LayerKind kKinds[] = {
    {"tf.Conv2D", "conv2d",
     "strides use_cudnn_on_gpu padding explicit_paddings dilations"},
    {"tf.DepthwiseConv2dNative", "depthwise_conv2d",
     "strides padding explicit_paddings dilations"},
    {"tf.Conv3D", "conv3d", "strides padding dilations"},
    {"tf.MatMul", "matmul", "transpose_a transpose_b"},
    {"tf.BatchMatMulV2", "batch_matmul", "adj_x adj_y"},
    {"tf.Einsum", "einsum", "equation"},
    {"tf.GatherV2", "gather", "batch_dims"}};

/// The number of the argument that an operand reads, or -1.
int argumentAt(Operation *op, unsigned operand) {
  auto argument = dyn_cast<BlockArgument>(beforeCasts(op->getOperand(operand)));
  return argument ? int(argument.getArgNumber()) : -1;
}

} // namespace

int LayerKind::channelAxis(Value weights) const {
  ArrayRef<int64_t> shape = shapeOf(weights);
  if (!isConvolution() || shape.size() != (is("conv3d") ? 5 : 4))
    return -1;
  if (!is("depthwise_conv2d"))
    return int(shape.size()) - 1;
  // Its output channels are the last two axes together.
  return shape[3] == 1 ? 2 : shape[2] == 1 ? 3 : -1;
}

const LayerKind *kindOfLayer(Operation *op) {
  for (const LayerKind &kind : kKinds)
    if (op && op->getName().getStringRef() == kind.op)
      return &kind;
  return nullptr;
}

StringRef calleeText(Operation *op) {
  FlatSymbolRefAttr callee = op ? tf::calleeName(op) : nullptr;
  return callee ? callee.getValue() : "";
}

const LayerKind *kindOfCall(Operation *op) {
  if (!isa_and_nonnull<tf::PartitionedCallOp>(op) || !op->hasAttr(kTrait) ||
      op->getNumResults() != 1 || op->getNumOperands() < 2)
    return nullptr;
  StringRef name = calleeText(op);
  if (name.consume_front("composite_"))
    for (const LayerKind &kind : kKinds)
      if (name.starts_with(kind.name))
        return &kind;
  return nullptr;
}

std::vector<tf::PartitionedCallOp> quantizableCalls(ModuleOp module) {
  std::vector<tf::PartitionedCallOp> calls;
  module.walk([&](tf::PartitionedCallOp call) {
    if (kindOfCall(call))
      calls.push_back(call);
  });
  return calls;
}

OpOperand *biasOf(Operation *call) {
  return calleeText(call).contains("_bias") && call->getNumOperands() > 2
             ? &call->getOpOperand(2)
             : nullptr;
}

SmallVector<Operation *> stagesOf(func::FuncOp composite,
                                  const LayerKind &kind) {
  if (!composite || composite.getNumResults() != 1)
    return {};
  SmallVector<Operation *> stages;
  Operation *op = &composite.front().back();
  auto previous = [&] {
    return beforeCasts(op->getOperand(0)).getDefiningOp();
  };
  auto take = [&] { op = *stages.insert(stages.begin(), previous()); };
  if (!kind.is("gather")) {
    if (isa_and_nonnull<tf::ReluOp, tf::Relu6Op>(previous()))
      take();
    bool hasBias = isa_and_nonnull<tf::BiasAddOp>(previous());
    if (hasBias != composite.getName().contains("_bias"))
      return {};
    if (hasBias) {
      take();
      if (argumentAt(op, 1) != 2 || tf::isChannelsFirst(op))
        return {};
    }
    if (kind.is("matmul") && isa_and_nonnull<tf::ReshapeOp>(previous())) {
      take();
      if (argumentAt(op, 1) < 2)
        return {};
    }
  }
  if (kindOfLayer(previous()) != &kind)
    return {};
  take();
  for (unsigned index = 0; index < op->getNumOperands(); ++index)
    if (argumentAt(op, index) != int(index))
      return {};
  if (tf::isChannelsFirst(op) ||
      (kind.is("einsum") && op->getNumOperands() != 2))
    return {};
  return stages;
}

tf::PartitionedCallOp createCall(OpBuilder &builder, Location loc,
                                 func::FuncOp callee, ValueRange operands,
                                 Type result) {
  StringAttr none = builder.getStringAttr("");
  return tf::PartitionedCallOp::create(builder, loc, TypeRange(result),
                                       operands, FlatSymbolRefAttr::get(callee),
                                       none, none, none);
}

FunctionNames::FunctionNames(ModuleOp module) {
  for (auto symbol : module.getOps<SymbolOpInterface>())
    if (auto name = symbol->getAttrOfType<StringAttr>("sym_name"))
      m_taken.insert(name.getValue());
}

std::string FunctionNames::numbered(const std::string &stem, unsigned first) {
  for (unsigned &next = m_next.try_emplace(stem, first).first->second;;)
    if (std::string name = stem + "_" + std::to_string(next++);
        m_taken.insert(name).second)
      return name;
}

std::string FunctionNames::plain(const std::string &name) {
  return m_taken.insert(name).second ? name : numbered(name, 0);
}

} // namespace irscope::tfquant
