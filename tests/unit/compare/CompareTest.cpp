#include "model/dialect/tfl/TflOps.h"
#include "model/interp/Interpreter.h"
#include "model/tensor/Convert.h"
#include "model/tensor/Visit.h"
#include "passes/compare/Rounding.h"

#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Parser/Parser.h"

#include <QTest>

#include <random>

using namespace irscope;
using namespace irscope::comparison;

namespace {

Tensor randomTensor(std::mt19937 &random, const Shape &shape) {
  Tensor tensor = Tensor::allocate(DType::F32, shape);
  for (float &value : tensor.mutableValues<float>())
    value = float(int(random() % 2001) - 1000) / 100;
  return tensor;
}

Tensor row(const std::vector<float> &values) {
  return tensorFrom(values, {1, int64_t(values.size())});
}

/// y = dense(x) + abs(x), with int8 tensors and weights.
constexpr const char *kModel = R"(
!q = tensor<1x2x!quant.uniform<i8:f32, 0.5>>
!w = tensor<2x2x!quant.uniform<i8:f32, 1.0>>
func.func @main(%x: !q) -> !q {
  %none = "tfl.no_value"() {value} : () -> none
  %w = "tfl.pseudo_qconst"() {qtype = !w, value = dense<[[1, 0], [0, 2]]> : tensor<2x2xi8>} : () -> !w
  %0 = "tfl.fully_connected"(%x, %w, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!q, !w, none) -> !q
  %1 = "tfl.abs"(%x) : (!q) -> !q
  %2 = "tfl.add"(%0, %1) {fused_activation_function = "NONE"} : (!q, !q) -> !q
  return %2 : !q
})";

/// y = -abs(x), through calls.
constexpr const char *kCalls = R"(
!t = tensor<1x2xf32>
func.func @main(%x: !t) -> !t {
  %0 = call @first(%x) : (!t) -> !t
  %1 = call @outer(%0) : (!t) -> !t
  return %1 : !t
}
func.func private @first(%x: !t) -> !t {
  %0 = "tfl.abs"(%x) : (!t) -> !t
  return %0 : !t
}
func.func private @outer(%x: !t) -> !t {
  %0 = call @inner(%x) : (!t) -> !t
  return %0 : !t
}
func.func private @inner(%x: !t) -> !t {
  %0 = "tfl.neg"(%x) : (!t) -> !t
  return %0 : !t
})";

} // namespace

class CompareTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void sumsEachChannelOnAnyAxis() {
    std::mt19937 random(1);
    for (int trial = 0; trial < 100; ++trial) {
      Shape shape{1 + int64_t(random() % 40), 1 + int64_t(random() % 90),
                  1 + int64_t(random() % 70)};
      int axis = int(random() % 4) - 1;
      Tensor reference = randomTensor(random, shape),
             value = randomTensor(random, shape);
      ErrorSum sum(ChannelAxis{axis});
      sum.add(reference, value);

      std::vector<ErrorSum::Channel> wanted(axis < 0 ? 1 : shape[axis]);
      int64_t run = elementCount(std::span(shape).subspan(axis + 1));
      for (int64_t i = 0; i < reference.size(); ++i) {
        float was = reference.values<float>()[i];
        wanted[i / run % wanted.size()].merge(
            {was * was, std::pow(value.values<float>()[i] - was, 2), was, was,
             1, was != 0});
      }
      QCOMPARE(sum.channels().size(), wanted.size());
      for (auto [found, channel] : llvm::zip(sum.channels(), wanted)) {
        QVERIFY(std::abs(found.signal - channel.signal) <=
                1e-4 * channel.signal);
        QVERIFY(std::abs(found.noise - channel.noise) <= 1e-4 * channel.noise);
        QVERIFY(
            std::tie(found.min, found.max, found.count, found.nonzero) ==
            std::tie(channel.min, channel.max, channel.count, channel.nonzero));
      }
    }
  }

  void smallChannelsCount() {
    ErrorSum sum(ChannelAxis{1});
    sum.add(row({1000, 0.5}), row({1000, 0}));
    QVERIFY(sum.sqnrDb() > 60);
    QCOMPARE(sum.relativeNoise(), 0.5);
    QCOMPARE(*sum.worstChannel(), 1);
  }

  void smallProbabilitiesDoNot() {
    Tensor shares = row({0.999, 0.001});
    ErrorSum sum(ChannelAxis::of(shares));
    sum.add(shares, row({1, 0}));
    QVERIFY(decibels(sum.relativeNoise()) > 50);
  }

  void onlyNewInfinitiesAreErrors() {
    ErrorSum same, other, huge;
    same.add(row({NAN, -INFINITY, 1}), row({NAN, -INFINITY, 1}));
    QCOMPARE(same.sqnrDb(), INFINITY);
    other.add(row({1, 2}), row({NAN, 2}));
    QCOMPARE(other.sqnrDb(), -INFINITY);
    huge.add(row({1e30}), row({1.1e30}));
    QVERIFY(std::abs(huge.sqnrDb() - 20) < 0.01);
  }

  void roundsAsQuantizeDoes() {
    std::mt19937 random(2);
    Tensor values = randomTensor(random, {1000});
    Quantization grid{.scales = {0.0371},
                      .zeroPoints = {-20},
                      .storageMin = -128,
                      .storageMax = 127};
    ErrorSum sum;
    sum.add(realValues(quantizeInFloat(values, DType::I8, grid)),
            roundedTo(values, grid));
    QVERIFY(sum.sqnrDb() > 120);
  }

  void rerunsOnlyTheCallsThatLeadToAChange() {
    mlir::MLIRContext context;
    context.loadDialect<tfl::TflDialect, mlir::func::FuncDialect>();
    auto module = mlir::parseSourceString<mlir::ModuleOp>(kCalls, &context);
    auto firstOpIn = [&](const char *name) {
      return &module->lookupSymbol<mlir::func::FuncOp>(name).front().front();
    };
    Interpreter model(module->lookupSymbol<mlir::func::FuncOp>("main"));
    Interpreter::Changes changes;
    changes[firstOpIn("inner")->getResult(0)] = [](const Tensor &) {
      return row({7, 8});
    };
    llvm::DenseMap<mlir::Operation *, Tensor> seen;
    llvm::cantFail(model.rerun(llvm::cantFail(model.trace({row({1, -2})})),
                               changes,
                               [&](mlir::Value value, const Tensor &tensor) {
                                 seen[value.getDefiningOp()] = tensor;
                               }));
    QVERIFY(!seen.contains(firstOpIn("first")));
    Tensor output = seen.lookup(firstOpIn("main")->getNextNode());
    QVERIFY(std::ranges::equal(output.values<float>(), std::array{7, 8}));
  }

  void rerunsOnlyWhatLiesDownstream() {
    mlir::MLIRContext context;
    context.loadDialect<tfl::TflDialect, mlir::func::FuncDialect,
                        mlir::quant::QuantDialect>();
    auto module = mlir::parseSourceString<mlir::ModuleOp>(kModel, &context);
    auto function = *module->getOps<mlir::func::FuncOp>().begin();
    mlir::Value weights = std::next(function.front().begin())->getResult(0);
    Interpreter twin(function, Interpreter::Originals());
    Interpreter::Trace trace =
        llvm::cantFail(twin.trace({row({0.25, -0.125})}));

    std::map<std::string, std::vector<float>> seen;
    auto rerun = [&](const Interpreter::Changes &changes) {
      seen.clear();
      llvm::cantFail(twin.rerun(
          trace, changes, [&](mlir::Value value, const Tensor &tensor) {
            if (mlir::Operation *op = value.getDefiningOp())
              seen[op->getName().getStringRef().str()].assign(
                  tensor.values<float>().begin(), tensor.values<float>().end());
          }));
    };
    Interpreter::Changes changes;
    changes[weights] = [](const Tensor &) {
      return tensorFrom<float>({3, 0, 0, 4}, {2, 2});
    };
    rerun(changes);
    QVERIFY(!seen.contains("tfl.abs"));
    QCOMPARE(seen["tfl.add"], (std::vector<float>{1, -0.375}));

    // The changed weights have not stayed behind.
    changes.clear();
    changes[function.getArgument(0)] = [](const Tensor &) {
      return row({1, 1});
    };
    rerun(changes);
    QCOMPARE(seen["tfl.add"], (std::vector<float>{2, 3}));
  }
};

QTEST_GUILESS_MAIN(CompareTest)
#include "CompareTest.moc"
