#pragma once

#include "model/kernels/Window.h"
#include "model/tensor/Tensor.h"
#include "passes/fusion/Layer.h"

namespace irscope {

/// A layer as matrix products: each pixel of its result comes from one row of
/// input values.
class LayerRows {
public:
  /// Some of the result's channels, as a product with some of a row's columns.
  struct Part {
    int64_t firstChannel, channels;
    std::vector<int64_t> columns;
    /// Where its weights lie among the layer's: channels × columns.
    std::vector<int64_t> weights;
  };

  /// Nothing when the shapes are not those of such a layer. Only a transposed
  /// convolution needs `resultShape`.
  static std::optional<LayerRows> of(const Layer &layer, const Shape &input,
                                     const Shape &weights,
                                     const Shape &resultShape);

  int64_t width() const { return m_down.taps * m_across.taps * m_channels; }
  int64_t rowsPerSample() const { return m_images * m_height * m_width; }
  /// Together they use each weight once.
  std::vector<Part> parts(int64_t mostColumns) const;
  /// The real values of `count` rows from all over the samples. Equal shapes
  /// give the same rows.
  Tensor gather(llvm::ArrayRef<Tensor> inputs, int64_t count) const;

private:
  /// The input position that a tap reads, or -1 for none.
  int64_t source(const kernels::Sweep &sweep, int64_t at, int64_t tap) const;

  /// A dense layer is a 1 × 1 convolution of images of one pixel.
  kernels::Sweep m_down{1, 1, 1, 1, 1, 0}, m_across = m_down;
  int64_t m_images = 1, m_channels = 1, m_outputs = 1, m_groups = 1;
  /// Of the result.
  int64_t m_height = 1, m_width = 1;
  bool m_isDepthwise = false, m_isTransposed = false;
};

} // namespace irscope
