#include "model/cost/Macs.h"

#include "model/wire/Describe.h"

#include <map>

namespace irscope {
namespace {

/// An op's shapes and attributes, which may be missing or malformed.
struct Layer {
  const wire::SnapshotT &snapshot;
  const wire::OpT &op;

  const wire::TypeT &at(const std::vector<uint32_t> &ports, size_t port) const {
    static const wire::TypeT none{.shape = {0}};
    return port < ports.size() &&
                   snapshot.values[ports[port]]->kind != wire::ValueKind::Absent
               ? typeOf(snapshot, ports[port])
               : none;
  }
  const wire::TypeT &in(size_t port) const { return at(op.operands, port); }
  const wire::TypeT &out() const { return at(op.results, 0); }

  std::string_view attribute(std::string_view name) const {
    for (uint32_t index : op.attributes)
      if (snapshot.attributes[index]->name == name)
        return snapshot.attributes[index]->text;
    return "";
  }
};

/// A negative axis counts from the end.
double sizeOf(const wire::TypeT &type, int axis) {
  size_t index = axis < 0 ? type.shape.size() + axis : axis;
  return index < type.shape.size() ? std::max<int64_t>(type.shape[index], 1)
                                   : 1;
}

/// Each element of `data` meets the weights of one of its channels.
double applied(const wire::TypeT &data, const wire::TypeT &weights,
               double channels) {
  return elementsOf(data) * elementsOf(weights) / channels;
}

template <int ChannelAxis> double layer(const Layer &l) {
  return applied(l.out(), l.in(1), sizeOf(l.in(1), ChannelAxis));
}

/// Operands: the output's shape, weights with input channels last, and input.
double transposedConvolution(const Layer &l) {
  return applied(l.in(2), l.in(1), sizeOf(l.in(1), -1));
}

double depthwise(const Layer &l) {
  return elementsOf(l.out()) * sizeOf(l.in(1), 0) * sizeOf(l.in(1), 1);
}

double matrixProduct(const Layer &l) {
  bool isTransposed =
      l.attribute("adj_x") == "true" || l.attribute("transpose_a") == "true";
  return elementsOf(l.out()) * sizeOf(l.in(0), isTransposed ? -2 : -1);
}

/// Each output element sums over the left operand's labels that it lacks.
double einsum(const Layer &l) {
  std::string_view equation = l.attribute("equation");
  std::string_view left = equation.substr(0, equation.find(','));
  std::string_view output = equation.substr(equation.find('>') + 1);
  double macs = l.op.operands.size() == 2 ? elementsOf(l.out()) : 0;
  for (int at = 0; at < left.size(); ++at)
    if (left[at] != '.' && output.find(left[at]) == std::string_view::npos)
      macs *= sizeOf(l.in(0), left.find('.') < at ? at - int(left.size()) : at);
  return macs;
}

/// Every weight matrix is applied once for each input vector.
double recurrent(const Layer &l) {
  double weights = 0;
  for (size_t port = 1; port < l.op.operands.size(); ++port) {
    std::string name = operandName(kindOf(l.snapshot, l.op), port);
    if (l.in(port).shape.size() == 2 &&
        name.find("weights") != std::string::npos)
      weights += elementsOf(l.in(port));
  }
  return weights * elementsOf(l.in(0)) / sizeOf(l.in(0), -1);
}

} // namespace

double elementsOf(const wire::TypeT &type) {
  double count = 1;
  for (int64_t size : type.shape)
    count = std::min(count * double(size < 0 ? 1 : size), kMostCounted);
  return count;
}

double macsOf(const wire::SnapshotT &snapshot, const wire::OpT &op) {
  static const std::map<std::string_view, double (*)(const Layer &)> rules = {
      {"tfl.conv_2d", layer<0>},
      {"tfl.fully_connected", layer<0>},
      {"tfl.depthwise_conv_2d", layer<-1>},
      {"tfl.conv_3d", layer<-1>},
      {"tf.Conv2D", layer<-1>},
      {"tf.Conv3D", layer<-1>},
      {"tf.DepthwiseConv2dNative", depthwise},
      {"tfl.transpose_conv", transposedConvolution},
      {"tfl.conv_3d_transpose", transposedConvolution},
      {"tf.Conv2DBackpropInput", transposedConvolution},
      {"tfl.batch_matmul", matrixProduct},
      {"tf.MatMul", matrixProduct},
      {"tf.BatchMatMul", matrixProduct},
      {"tf.BatchMatMulV2", matrixProduct},
      {"tf.BatchMatMulV3", matrixProduct},
      {"linalg.matmul", matrixProduct},
      {"linalg.batch_matmul", matrixProduct},
      {"tf.Einsum", einsum}};
  const wire::OpKindT &kind = kindOf(snapshot, op);
  if (kind.family == wire::Family::Recurrent)
    return recurrent({snapshot, op});
  if (kind.family != wire::Family::Convolution &&
      kind.family != wire::Family::Dense)
    return 0;
  auto rule = rules.find(kind.name);
  return rule == rules.end() ? 0 : rule->second({snapshot, op});
}

} // namespace irscope
