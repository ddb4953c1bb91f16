#pragma once

#include "model/tensor/Tensor.h"
#include "passes/fusion/Layer.h"

#include <map>

namespace irscope::explanation {

/// One output channel of quantized weights, counted from its zero point.
struct ChannelFigures {
  double scale = 0;
  /// The sums of the positive and of the negative integers.
  int64_t positive = 0, negative = 0;
  /// The largest magnitude among them.
  int peak = 0;
  /// The L2 norm of the real weights.
  double norm = 0;
};

struct LayerFigures {
  std::vector<ChannelFigures> channels;
  /// The mean magnitude of the integers that read each input channel. Empty
  /// where those are the output channels.
  std::vector<double> inputMeans;
  bool isPerTensor = false;
  /// The largest magnitude that the storage allows.
  int64_t limit = 0;
  int64_t count = 0;
};

/// Reads each tensor of weights once, however many layers share it.
class WeightFigures {
public:
  /// Null unless the weights are constant, and are or will be integers with one
  /// scale, or one for each output channel.
  const LayerFigures *of(const Layer &layer);

private:
  std::map<std::tuple<const void *, const void *, int>,
           std::optional<LayerFigures>>
      m_known;
};

/// The real bias of each channel; zeros when there is none to be read.
std::vector<float> realBias(const Layer &layer, size_t channels);

bool clampsAtZero(mlir::Operation *op);

/// 0 when there are none.
double medianOf(std::vector<double> values);

} // namespace irscope::explanation
