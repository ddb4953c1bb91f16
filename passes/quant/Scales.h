#pragma once

#include "model/dialect/common/Quantization.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"

namespace irscope {

/// The integers that stand for real numbers. A "scale" in this folder is a
/// quantized element type: a storage, with its steps and zero points.
struct Storage {
  int64_t min() const;
  int64_t max() const;

  unsigned bits = 8;
  bool isSigned = true;
  /// Leaves out the lowest integer, so that the rest can be symmetric.
  bool narrow = false;
  /// Rounds each step to the float32 that a .tflite file will hold.
  bool floatSteps = false;
};

Storage storageOf(mlir::quant::QuantizedType scale);

/// With `axis` at -1 there is one step and one zero point.
mlir::quant::QuantizedType scaleType(mlir::MLIRContext *context,
                                     const Storage &storage,
                                     std::vector<double> steps,
                                     llvm::ArrayRef<int64_t> zeroPoints,
                                     int axis = -1);

/// A scale with the width and the sign of `model`, and these numbers.
mlir::quant::QuantizedType scaleLike(mlir::quant::QuantizedType model,
                                     const Quantization &numbers);

/// The scale that covers each finite range, and zero. Symmetric ones have their
/// zero point at 0.
mlir::quant::QuantizedType scaleCovering(mlir::MLIRContext *context,
                                         const Storage &storage,
                                         llvm::ArrayRef<Range> ranges,
                                         bool symmetric, int axis = -1);

/// Each channel's range, or with `axis` at -1 the whole tensor's, widened as
/// the converter does so that it is not empty; nothing if a value is not
/// finite.
std::optional<std::vector<Range>> rangesAlong(const Tensor &data, int axis);

/// The most that a stored bias may be: the rest of int32 is for the products.
constexpr double kLargestBias = INT32_MAX / 2;

/// Whether a range reaches so far that its end stands for infinity, as in an
/// attention mask. TFLite's kernels overflow on such a scale.
bool isMaskRange(Range range);

/// Whether TFLite's Quantize converts to and from this scale.
bool canRequantize(mlir::quant::QuantizedType scale);
/// Whether it converts from the one to the other. It cannot widen.
bool canRequantize(mlir::quant::QuantizedType from,
                   mlir::quant::QuantizedType to);

/// The real numbers that a tensor with one scale can hold.
Range rangeOfScale(mlir::quant::QuantizedType scale);

/// The same real numbers, stored as uint8 if they were int8, and the reverse.
mlir::quant::QuantizedType withOtherSign(mlir::quant::QuantizedType scale);

/// Whether two scales are the same once written to a file.
bool isSameScale(mlir::quant::QuantizedType a, mlir::quant::QuantizedType b);

/// Four significant digits.
std::string numberText(double number);
/// "-1 to 2.5"
std::string rangeText(Range range);
/// "int8"
std::string storageText(mlir::quant::QuantizedType scale);
/// "scale 0.02, zero point -128", or "64 scales from 0.001 to 0.02".
std::string scaleText(mlir::quant::QuantizedType scale);

} // namespace irscope
