#include "model/kernels/Convolution.h"
#include "model/kernels/Fixed.h"
#include "model/kernels/MatMul.h"
#include "model/kernels/Parallel.h"
#include "model/tensor/Visit.h"
#include "tests/unit/tensor/Compare.h"
#include "tests/unit/tensor/InstructionSets.h"

#include <QTest>

using namespace irscope;
using namespace irscope::kernels;
using namespace irscope::test;

namespace {

constexpr int kCases = 90;

/// Seeded operands and options of one type.
class Dice {
public:
  explicit Dice(int seed)
      : m_random(seed),
        m_dtype(std::array{DType::F32, DType::I8, DType::U8}[seed % 3]) {}

  int64_t pick(int64_t low, int64_t high) {
    return low + int64_t(m_random() % (high - low + 1));
  }
  /// Mostly small, and now and then past several vectors and panels.
  int64_t channels() { return pick(1, pick(0, 2) ? 19 : 75); }

  Window window(int64_t mostDilation) {
    auto pair = [&](int64_t low, int64_t high) {
      return std::array{pick(low, high), pick(low, high)};
    };
    return {Padding(pick(0, 2)), pair(1, 3), pair(1, mostDilation), pair(0, 2),
            pair(0, 2)};
  }

  /// Scales have few digits, so that their products are exact.
  Element element(int exponent, int axis = -1, int64_t count = 1) {
    if (m_dtype == DType::F32)
      return {};
    Quantization grid{.axis = axis};
    for (int64_t i = 0; i < count; ++i) {
      grid.scales.push_back(std::ldexp(pick(8, 64), exponent));
      grid.zeroPoints.push_back(m_dtype == DType::U8 ? pick(88, 168)
                                : axis < 0           ? pick(-40, 40)
                                                     : 0);
    }
    return {m_dtype, std::make_shared<Quantization>(grid)};
  }

  Tensor tensor(const Shape &shape, const Element &element,
                int64_t spread = 128) {
    std::vector<int32_t> values(elementCount(shape));
    for (int32_t &value : values)
      value = int32_t(pick(-spread, spread - 1));
    return cast(tensorFrom(values, shape), element.dtype)
        .withQuantization(element.quantization);
  }

  Layer layer(const Shape &shape, int axis) {
    Element weights =
        m_dtype == DType::I8 ? element(-12, axis, shape[axis]) : element(-12);
    Element bias{m_dtype == DType::F32 ? DType::F32 : DType::I32};
    // Now and then the result's scale is so fine that sums shift left.
    return {
        tensor(shape, weights),
        pick(0, 3) ? tensor({shape[axis]}, bias, 9000) : Tensor(), element(-10),
        element(pick(0, 7) ? -7 : -18),
        std::array{Clamp{}, Clamp{}, Clamp{.low = 0}, Clamp{0, 6}}[pick(0, 3)]};
  }

private:
  std::mt19937 m_random;
  DType m_dtype;
};

/// The stored values less their zero point.
std::vector<double> stepsIn(const Tensor &tensor) {
  std::vector<double> steps = numbersIn(tensor);
  if (tensor.quantization())
    for (double &value : steps)
      value -= double(tensor.quantization()->zeroPoints[0]);
  return steps;
}

int32_t plainRescale(int32_t value, Multiplier by) {
  // A long double holds the product exactly.
  long double product =
      std::ldexp(1.0L * value * by.fraction, by.leftShift() - 31);
  return int32_t(
      std::round(std::ldexp(std::floor(product + 0.5), -by.rightShift())));
}

Tensor plainEpilogue(std::vector<double> sums, const Shape &shape,
                     const Layer &layer) {
  std::vector<double> bias =
      layer.bias ? numbersIn(layer.bias) : std::vector<double>(shape.back());
  for (size_t i = 0; i < sums.size(); ++i) {
    size_t channel = i % bias.size();
    sums[i] += bias[channel];
    if (!layer.input.quantization) {
      sums[i] = layer.activation(sums[i]);
      continue;
    }
    const std::vector<double> &scales = layer.weights.quantization()->scales;
    Affine to(layer.result, layer.activation);
    auto by = Multiplier::of(layer.input.quantization->scales[0] *
                             scales[channel % scales.size()] / to.scale);
    sums[i] = to.stored(plainRescale(int32_t(sums[i]), by));
  }
  return cast(tensorFrom(sums, shape), layer.result.dtype);
}

/// Calls `body(wide, narrow, tap)` for each pixel of an image and of its
/// convolution that a tap joins. Returns the convolution's shape.
Shape forEachTap(
    const Shape &image, const Shape &filter, const Window &window,
    const std::function<void(int64_t, int64_t, int64_t)> &body = {}) {
  int64_t size[2], before[2];
  for (int axis : {0, 1}) {
    int64_t input = image[axis + 1], stride = window.strides[axis];
    int64_t span = (filter[axis + 1] - 1) * window.dilations[axis] + 1;
    int64_t total = 0;
    if (window.padding == Padding::Same)
      total = std::max<int64_t>(
          span - (input % stride ? input % stride : stride), 0);
    before[axis] = total / 2;
    if (window.padding == Padding::Explicit) {
      before[axis] = window.before[axis];
      total = before[axis] + window.after[axis];
    }
    size[axis] = (input + total - span) / stride + 1;
  }
  for (int64_t narrow = 0; body && narrow < image[0] * size[0] * size[1];
       ++narrow)
    for (int64_t tap = 0; tap < filter[1] * filter[2]; ++tap) {
      int64_t y = narrow / size[1] % size[0] * window.strides[0] +
                  tap / filter[2] * window.dilations[0] - before[0];
      int64_t x = narrow % size[1] * window.strides[1] +
                  tap % filter[2] * window.dilations[1] - before[1];
      if (y >= 0 && y < image[1] && x >= 0 && x < image[2])
        body((narrow / size[1] / size[0] * image[1] + y) * image[2] + x, narrow,
             tap);
    }
  return {image[0], size[0], size[1], filter[0]};
}

void expect(int seed, const Tensor &plain,
            const std::function<Tensor()> &tuned) {
  forEachInstructionSet([&] {
    std::string text = difference(tuned(), plain, 1e-6);
    QVERIFY2(text.empty(),
             ("seed " + std::to_string(seed) + " on " +
              hwy::TargetName(hwy::SupportedTargets()) + ": " + text)
                 .c_str());
  });
}

} // namespace

/// The tuned kernels equal plain loops on every instruction set.
class KernelsTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void convolution() {
    for (int seed = 0; seed < kCases; ++seed) {
      Dice dice(seed);
      bool pointwise = seed % 5 == 0;
      int64_t groups = dice.pick(0, 2) ? 1 : dice.pick(2, 3),
              most = pointwise ? 1 : 4;
      int64_t inputs = dice.channels(), outputs = dice.channels();
      Shape filter{groups * outputs, dice.pick(1, most), dice.pick(1, most),
                   inputs};
      Window window = pointwise ? Window() : dice.window(2);
      Layer layer = dice.layer(filter, 0);
      Tensor image = dice.tensor({dice.pick(1, 2), dice.pick(7, 12),
                                  dice.pick(7, 12), groups * inputs},
                                 layer.input);

      Shape shape = forEachTap(image.shape(), filter, window);
      std::vector<double> sums(elementCount(shape)), x = stepsIn(image),
                                                     w = stepsIn(layer.weights);
      forEachTap(image.shape(), filter, window,
                 [&](int64_t from, int64_t to, int64_t tap) {
                   for (int64_t o = 0; o < filter[0]; ++o)
                     for (int64_t i = 0; i < inputs; ++i)
                       sums[to * filter[0] + o] +=
                           x[(from * groups + o / outputs) * inputs + i] *
                           w[(o * filter[1] * filter[2] + tap) * inputs + i];
                 });
      Convolution kernel(layer, groups * inputs);
      expect(seed, plainEpilogue(sums, shape, layer),
             [&] { return kernel(image, window); });
    }
  }

  void depthwiseConvolution() {
    for (int seed = 0; seed < kCases; ++seed) {
      Dice dice(seed);
      int64_t inputs = dice.channels(),
              multiple = dice.pick(0, 2) ? 1 : dice.pick(2, 3);
      int64_t outputs = inputs * multiple;
      Shape filter{1, dice.pick(1, 5), dice.pick(1, 5), outputs};
      Window window = dice.window(2);
      // Three neighbouring taps have loops of their own.
      if (seed % 2) {
        filter[2] = 3;
        window.dilations[1] = 1;
      }
      Layer layer = dice.layer(filter, 3);
      Tensor image = dice.tensor(
          {dice.pick(1, 2), dice.pick(9, 15), dice.pick(9, 45), inputs},
          layer.input);

      Shape shape = forEachTap(image.shape(), filter, window);
      shape[3] = outputs;
      std::vector<double> sums(elementCount(shape)), x = stepsIn(image),
                                                     w = stepsIn(layer.weights);
      forEachTap(image.shape(), filter, window,
                 [&](int64_t from, int64_t to, int64_t tap) {
                   for (int64_t o = 0; o < outputs; ++o)
                     sums[to * outputs + o] +=
                         x[from * inputs + o / multiple] * w[tap * outputs + o];
                 });
      DepthwiseConvolution kernel(layer);
      expect(seed, plainEpilogue(sums, shape, layer),
             [&] { return kernel(image, window); });
    }
  }

  void transposedConvolution() {
    for (int seed = 0; seed < kCases; ++seed) {
      Dice dice(seed);
      int64_t inputs = dice.channels(), outputs = dice.channels();
      Shape filter{outputs, dice.pick(1, 5), dice.pick(1, 5), inputs};
      Shape shape{dice.pick(1, 2), dice.pick(5, 12), dice.pick(5, 12), outputs};
      Window window = dice.window(1);
      Layer layer = dice.layer(filter, 0);
      Shape imageShape = forEachTap(shape, filter, window);
      imageShape[3] = inputs;
      Tensor image = dice.tensor(imageShape, layer.input);

      std::vector<double> sums(elementCount(shape)), x = stepsIn(image),
                                                     w = stepsIn(layer.weights);
      forEachTap(shape, filter, window,
                 [&](int64_t to, int64_t from, int64_t tap) {
                   for (int64_t o = 0; o < outputs; ++o)
                     for (int64_t i = 0; i < inputs; ++i)
                       sums[to * outputs + o] +=
                           x[from * inputs + i] *
                           w[(o * filter[1] * filter[2] + tap) * inputs + i];
                 });
      TransposedConvolution kernel(layer, window);
      expect(seed, plainEpilogue(sums, shape, layer),
             [&] { return kernel(image, shape); });
    }
  }

  void matMul() {
    for (int seed = 0; seed < kCases; ++seed) {
      Dice dice(seed);
      int64_t lefts = dice.pick(1, 2), rights = dice.pick(1, 3);
      int64_t rows = dice.channels(), depth = dice.pick(1, 300),
              columns = dice.pick(1, 200);
      Layer layer = dice.layer({rights, columns, depth}, 1);
      Tensor input = dice.tensor({lefts, 1, rows, depth}, layer.input);

      std::vector<double> sums, x = stepsIn(input), w = stepsIn(layer.weights);
      for (int64_t batch = 0; batch < lefts * rights; ++batch)
        for (int64_t i = 0; i < rows * columns; ++i) {
          const double *row = &x[(batch / rights * rows + i / columns) * depth];
          sums.push_back(std::inner_product(
              row, row + depth,
              &w[(batch % rights * columns + i % columns) * depth], 0.0));
        }
      MatMul kernel(layer);
      expect(seed, plainEpilogue(sums, {lefts, rights, rows, columns}, layer),
             [&] { return kernel(input); });
    }
  }

  /// With one large value in each row, the inputs quantize without loss.
  void hybridAndBlockwiseWeights() {
    for (int seed = 0; seed < kCases; ++seed) {
      Dice dice(seed);
      int64_t block = dice.pick(2, 9), blocks = seed % 2 ? 1 : dice.pick(2, 5);
      int64_t depth = block * blocks, columns = dice.channels(),
              rows = dice.channels();
      auto grid = std::make_shared<Quantization>(
          Quantization{.axis = 0, .blockSize = blocks > 1 ? block : 0});
      for (int64_t i = 0; i < columns * blocks; ++i)
        grid->scales.push_back(double(dice.pick(1, 64)) / 64);
      grid->zeroPoints.resize(grid->scales.size());
      Tensor weights = dice.tensor({columns, depth}, {DType::I8, grid}, 8);
      Tensor input = dice.tensor({rows, depth}, {});
      for (int64_t row = 0; row < rows; ++row)
        std::ranges::copy(std::array{-128, 127},
                          &input.mutableValues<float>()[row * depth]);
      MatMul kernel({.weights = weights, .asymmetricInputs = true});
      expect(seed, MatMul({realValues(weights)})(input),
             [&] { return kernel(input); });
    }
  }

  void sumsOf16BitsDoNotOverflow() {
    auto grid = [](double scale) {
      return std::make_shared<Quantization>(Quantization{{scale}, {0}});
    };
    for (int64_t depth : {1, 255, 256, 513, 9000}) {
      Tensor weights = tensorFrom(std::vector<int8_t>(depth, -128), {1, depth});
      Tensor input =
          tensorFrom(std::vector<int16_t>(depth, -32768), {1, depth});
      MatMul kernel({.weights = weights.withQuantization(grid(0x1p-7)),
                     .input = {DType::I16, grid(0x1p-15)},
                     .result = {DType::I16, grid(1)}});
      expect(int(depth), tensorFrom<int16_t>({int16_t(depth)}, {1, 1}),
             [&] { return kernel(input.withQuantization(grid(0x1p-15))); });
    }
  }

  void activationsKeepNaN() {
    MatMul kernel(
        {.weights = tensorFrom<float>({1}, {1, 1}), .activation = {0, 6}});
    forEachInstructionSet([&] {
      QVERIFY(std::isnan(
          kernel(tensorFrom<float>({NAN}, {1, 1})).values<float>()[0]));
    });
  }

  void multiplierRoundsTwice() {
    std::mt19937 random(0);
    for (int i = 0; i < 100000; ++i) {
      Multiplier by{int32_t(i % 2 ? 1 << 30 : random() >> 1),
                    -int(random() % 32)};
      int32_t value = int32_t(random()) >> random() % 32;
      QCOMPARE(by(value), plainRescale(value, by));
    }
  }

  void inverseSquareRootsOfEveryMagnitude() {
    for (int64_t value = 2; value <= INT32_MAX; value += value / 2) {
      Multiplier root = inverseSquareRoot(int32_t(value));
      double real = std::ldexp(root.fraction, root.exponent - 31);
      QVERIFY(std::abs(real * std::sqrt(value) - 1) < 1e-4);
    }
  }

  /// The sums are those of gemmlowp's functions, which TFLite calls.
  void fixedPointCurvesAreExact() {
    int64_t tanhs = 0, logistics = 0, exponentials = 0;
    for (int raw = INT16_MIN; raw <= INT16_MAX; ++raw) {
      int64_t weight = raw % 251;
      Fixed<int16_t, 3> x{int16_t(raw)};
      tanhs += weight * tanh(x).raw;
      logistics += weight * logistic(x).raw;
      if (raw <= 0)
        exponentials +=
            weight * exponential(Fixed<int32_t, 5>{raw * 65535}).raw;
    }
    QCOMPARE(tanhs, 245007240928);
    QCOMPARE(logistics, 110886641077);
    QCOMPARE(exponentials, -263747828436755);
  }

  void rangesCoverEachItemOnceAndPassErrorsOn() {
    std::vector<int> visits(1001);
    for (int round = 0; round < 2000; ++round)
      parallelRanges(1001, 1e6, [&](int64_t begin, int64_t end) {
        for (int64_t i = begin; i < end; ++i)
          ++visits[i];
      });
    QCOMPARE(visits, std::vector<int>(1001, 2000));
    auto failLast = [](int64_t, int64_t end) {
      if (end == 9)
        throw Error("stop");
    };
    QCOMPARE(refusalOf([&] { parallelRanges(9, 1e6, failLast); }), "stop");
  }

  void nestedLoopsStayOnTheirThread() {
    std::vector<int> onThread(50);
    parallelFor(onThread.size(), [&](size_t outer) {
      auto thread = std::this_thread::get_id();
      parallelFor(20, [&](size_t) {
        onThread[outer] += std::this_thread::get_id() == thread;
      });
    });
    QCOMPARE(onThread, std::vector<int>(50, 20));
    QCOMPARE(
        refusalOf([] { parallelFor(9, [](size_t) { throw Error("stop"); }); }),
        "stop");
  }
};

QTEST_GUILESS_MAIN(KernelsTest)
#include "KernelsTest.moc"
