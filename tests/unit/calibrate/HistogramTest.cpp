#include "passes/calibrate/Histogram.h"

#include "model/kernels/Parallel.h"

#include <QtTest>

#include <random>

using namespace irscope;

namespace {

/// With long tails; every third seed gives what a ReLU would.
std::vector<float> valuesFor(unsigned seed) {
  std::mt19937 random(seed);
  std::student_t_distribution<float> spread(4 + float(seed % 5));
  std::vector<float> values(10'000);
  for (float &value : values) {
    value = spread(random) + float(seed % 4);
    if (seed % 3 == 0)
      value = std::max(value, 0.0f);
  }
  return values;
}

Range extentOf(const std::vector<float> &values) {
  auto [least, most] = std::ranges::minmax(values);
  return {least, most};
}

Histogram histogramOf(const std::vector<float> &values) {
  Histogram histogram(extentOf(values));
  histogram.add(values);
  return histogram;
}

/// Of really rounding each value.
double squaredError(const std::vector<float> &values, Range range,
                    double steps) {
  double low = std::min(range.min, 0.0), high = std::max(range.max, 0.0);
  double step = (high - low) / steps, sum = 0;
  double first = std::round(low / step);
  for (float value : values) {
    double level = std::clamp(std::round(value / step), first, first + steps);
    sum += std::pow(value - level * step, 2);
  }
  return sum;
}

} // namespace

class HistogramTest : public QObject {
  Q_OBJECT
private Q_SLOTS:
  void noOtherRangeErrsMuchLess() {
    for (unsigned seed = 0; seed < 12; ++seed) {
      std::vector<float> values = valuesFor(seed);
      Range all = extentOf(values);
      double chosen =
          squaredError(values, histogramOf(values).leastErrorRange(5), 31);
      QVERIFY(chosen < squaredError(values, all, 31));
      for (int low = 1; low <= 10; ++low)
        for (int high = 1; high <= 10; ++high)
          QVERIFY(chosen <
                  1.1 * squaredError(values,
                                     {all.min * low / 10, all.max * high / 10},
                                     31));
    }
  }

  void aPercentileIsRightToOneBin() {
    for (unsigned seed = 0; seed < 12; ++seed) {
      std::vector<float> values = valuesFor(seed);
      Range range = histogramOf(values).percentileRange(98.995);
      std::ranges::sort(values);
      double bin = (values.back() - values.front()) / Histogram::kBins * 1.001;
      double low = values[100], high = values[values.size() - 101];
      QVERIFY(range.min <= low && low - range.min <= bin);
      QVERIFY(range.max >= high && range.max - high <= bin);
    }
  }

  void piecesAndThreadsMakeNoDifference() {
    std::vector<float> values = valuesFor(1);
    Histogram whole = histogramOf(values), pieces(extentOf(values));
    parallelFor(values.size() / 10, [&](size_t piece) {
      pieces.add(std::span(values).subspan(piece * 10, 10));
    });
    QCOMPARE(pieces.leastErrorRange().max, whole.leastErrorRange().max);
    QCOMPARE(pieces.percentileRange(90).min, whole.percentileRange(90).min);
  }

  void withoutASpreadTheRangeStays() {
    Histogram empty({-1, 2}), constant({3, 3});
    constant.add(std::vector<float>{3, 3, NAN, INFINITY});
    QCOMPARE(empty.leastErrorRange().min, -1);
    QCOMPARE(empty.percentileRange(99).max, 2);
    QCOMPARE(constant.leastErrorRange().max, 3);
    QCOMPARE(constant.percentileRange(99).min, 3);
  }
};

QTEST_APPLESS_MAIN(HistogramTest)
#include "HistogramTest.moc"
