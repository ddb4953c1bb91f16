#include "model/dialect/common/Entry.h"
#include "model/interp/Interpreter.h"
#include "model/tensor/Npy.h"
#include "passes/calibrate/Passes.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fusion/Edits.h"
#include "passes/fusion/Passes.h"
#include "passes/quant/Passes.h"
#include "passes/timeline/PipelineText.h"
#include "passes/tune/Fix.h"
#include "passes/tune/LayerRows.h"
#include "passes/tune/Passes.h"
#include "passes/tune/Tuning.h"
#include "tests/unit/fusion/RandomModel.h"

#include <QtTest>

using namespace irscope;

namespace {

using Module = mlir::OwningOpRef<mlir::ModuleOp>;

/// Normal numbers, whose channels differ in size.
Tensor noise(Shape shape, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal;
  Tensor tensor = Tensor::allocate(DType::F32, shape);
  for (auto [index, value] : llvm::enumerate(tensor.mutableValues<float>()))
    value = normal(random) / float(1 + index % shape.back());
  return tensor;
}

Tensor samplesFor(const test::RandomModel &model, int64_t count,
                  unsigned seed) {
  Shape shape = model.input().shape();
  shape.insert(shape.begin(), count);
  return noise(shape, seed);
}

std::vector<float> outputsOf(mlir::ModuleOp module, const Tensor &samples) {
  Interpreter interpreter(entryFunction(module));
  Shape shape(samples.shape().begin() + 1, samples.shape().end());
  std::vector<float> all;
  for (int64_t at = 0; at < samples.size(); at += elementCount(shape))
    for (const Tensor &output : llvm::cantFail(interpreter.run(
             Tensor::view(DType::F32, shape, &samples.values<float>()[at]))))
      llvm::append_range(all, output.values<float>());
  return all;
}

double sqnr(llvm::ArrayRef<float> exact, llvm::ArrayRef<float> actual) {
  double signal = 1e-9, error = 1e-30;
  for (auto [a, b] : llvm::zip_equal(exact, actual)) {
    signal += a * a;
    error += (a - b) * (a - b);
  }
  return 10 * std::log10(signal / error);
}

std::string textOf(mlir::ModuleOp module) {
  std::string text;
  llvm::raw_string_ostream(text) << *module;
  return text;
}

} // namespace

class TuneTest : public QObject {
  Q_OBJECT
private Q_SLOTS:
  void equalizingKeepsTheFunction() {
    size_t steps = 0;
    for (unsigned seed = 0; seed < 600; ++seed) {
      test::RandomModel model(seed, /*withIdioms=*/seed % 5 == 0);
      Module module = test::parseModule(model.text(), m_context);
      if (seed % 2)
        test::runPass(*module, optimize());
      // A factor passes a ReLU6 only for inputs like the samples.
      bool hasCap =
          llvm::StringRef(textOf(*module)).contains_insensitive("relu6");
      Tensor samples = samplesFor(model, 5, seed);
      Tensor inputs = hasCap ? samples : samplesFor(model, 5, seed + 1000);
      std::vector<float> before = outputsOf(*module, inputs);
      if (llvm::any_of(before, [](float x) { return !std::isfinite(x); }))
        continue;
      steps += test::runPass(*module, tuneChannels(),
                             {{{"data", save(samples)},
                               {"disable-per-channel", seed % 3 == 0}}})
                   .size();
      QVERIFY2(sqnr(before, outputsOf(*module, inputs)) > 90,
               model.text().c_str());
    }
    QVERIFY2(steps > 150, qPrintable(QString::number(steps)));
  }

  void rowsTimesWeightsGiveTheLayersResult() {
    int layers = 0;
    for (unsigned seed = 0; seed < 300; ++seed) {
      test::RandomModel model(seed);
      Module module = test::parseModule(model.text(), m_context);
      llvm::DenseMap<mlir::Value, Tensor> values;
      llvm::cantFail(
          Interpreter(entryFunction(*module))
              .run(model.input(), [&](mlir::Value value, const Tensor &data) {
                values[value] = data;
              }));
      for (mlir::Operation &op : entryFunction(*module).getOps())
        if (std::optional<Layer> layer = Layer::of(&op);
            layer && activationOf(&op) == "NONE" &&
            values.contains(layer->result())) {
          const Tensor &result = values.at(layer->result());
          QVERIFY(sqnr(llvm::to_vector(result.values<float>()),
                       byRows(*layer, values.at(layer->input->get()), result)) >
                  90);
          ++layers;
        }
    }
    QVERIFY(layers > 100);
  }

  void tuningHelpsOnNewSamples_data() {
    QTest::addColumn<int>("samples");
    QTest::newRow("one") << 1;
    QTest::newRow("four") << 4;
    QTest::newRow("sixty") << 60;
  }

  void tuningHelpsOnNewSamples() {
    QFETCH(int, samples);

    std::vector<double> gains;
    for (unsigned seed = 0; seed < 100; ++seed) {
      test::RandomModel model(seed);
      std::string data = save(samplesFor(model, samples, seed));
      Tensor unseen = samplesFor(model, 100, seed + 1000);
      std::vector<float> exact =
          outputsOf(*test::parseModule(model.text(), m_context), unseen);
      gains.push_back(
          sqnr(exact, outputsOf(*quantized(model, data, true), unseen)) -
          sqnr(exact, outputsOf(*quantized(model, data, false), unseen)));
    }
    std::ranges::sort(gains);
    // In graphs this shallow, room for new samples can cost more than it saves.
    QVERIFY(std::reduce(gains.begin(), gains.end()) / gains.size() > 0.5);
    QVERIFY(gains[gains.size() / 10] > -2.5);
  }

  void tuningIsDeterministic() {
    for (unsigned seed = 0; seed < 20; ++seed) {
      test::RandomModel model(seed);
      std::string data = save(samplesFor(model, 40, seed));
      QCOMPARE(textOf(*quantized(model, data, true)),
               textOf(*quantized(model, data, true)));
    }
  }

  void aDeadChannelKeepsTheOthersWeightsFine() {
    // Channel 0 stands out, 1 and 2 are ordinary, and 3 is always zero.
    Module module = test::parseModule(R"(
      !x = tensor<1x2xf32>
      !h = tensor<1x4xf32>
      func.func @main(%x: !x) -> tensor<1x1xf32> {
        %none = "tfl.no_value"() {value} : () -> none
        %w = arith.constant dense<[[900., 0.], [1., 1.], [-1., 1.], [0., 0.]]> : tensor<4x2xf32>
        %v = arith.constant dense<[[0.001, 1., 1., 1.]]> : tensor<1x4xf32>
        %h = "tfl.fully_connected"(%x, %w, %none) {fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"} : (!x, tensor<4x2xf32>, none) -> !h loc("hidden")
        %y = "tfl.fully_connected"(%h, %v, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!h, tensor<1x4xf32>, none) -> tensor<1x1xf32>
        return %y : tensor<1x1xf32>
      })",
                                      m_context);
    test::runPass(*module, fixEqualize(),
                  {{{"data", save(noise({60, 1, 2}, 0))},
                    {"tensor", std::string("hidden")}}});
    mlir::Operation *last = entryFunction(*module).front().back().getPrevNode();
    auto [least, most] =
        std::ranges::minmax(readConstant(last->getOperand(1))->values<float>());
    QVERIFY(most < 5 * least);
  }

  void noSampleIsBothLearnedAndSetAside() {
    for (size_t count : {1, 5, 6, 33, 100, 5000}) {
      SampleSplit split(count);
      QCOMPARE(split.setAside().size(), std::min<size_t>(count / 6, 32));
      QCOMPARE(split.learned(count).size() + split.setAside().size(), count);
      QCOMPARE(split.learned(7).size(),
               std::min<size_t>(split.learnedCount(), 7));
      for (size_t sample : split.learned(count))
        QVERIFY(!split.isSetAside(sample));
    }
  }

  void anyNameSurvivesThePipelineSyntax() {
    for (std::string name : {"a/b;c:0", "a b", "{x},(y)", "it's \"x\"", "a=b",
                             "a@b", "100%41", "größe\n"})
      for (const std::string &fix :
           {"float@" + name, "clip@" + name + "=-1:2.5"}) {
        auto passes =
            llvm::cantFail(splitPipeline(llvm::cantFail(passOfFix(fix)).text));
        QCOMPARE(passes.size(), 1u);
        QCOMPARE(nameInOption(passes[0].options["tensor"]), name);
      }
  }

private:
  static std::vector<float> byRows(const Layer &layer, const Tensor &input,
                                   const Tensor &result) {
    Tensor weights = *readConstant(layer.weights->get());
    std::optional<Tensor> bias = readConstant(layer.bias->get());
    LayerRows rows =
        *LayerRows::of(layer, input.shape(), weights.shape(), result.shape());
    Tensor gathered = rows.gather(input, rows.rowsPerSample());
    std::vector<float> sums(result.size());
    for (auto [index, sum] : llvm::enumerate(sums))
      sum = bias ? bias->values<float>()[index % bias->size()] : 0;
    for (const LayerRows::Part &part : rows.parts(/*mostColumns=*/5))
      for (int64_t row = 0; row < rows.rowsPerSample(); ++row)
        for (auto [index, at] : llvm::enumerate(part.weights))
          sums[row * layer.channels() + part.firstChannel +
               index / part.columns.size()] +=
              weights.values<float>()[at] *
              gathered
                  .values<float>()[row * rows.width() +
                                   part.columns[index % part.columns.size()]];
    return sums;
  }

  Module quantized(const test::RandomModel &model, const std::string &data,
                   bool tunes) {
    Module module = test::parseModule(model.text(), m_context);
    for (const PassSpec &pass :
         {optimize(), tuneGraph(), tuneChannels(), calibrate(), tuneRanges(),
          prepareQuantize(), tuneWeights(), quantizeOps(), postQuantize()})
      if (tunes || !pass.name.starts_with("tune"))
        test::runPass(*module, pass,
                      {{{"data", data},
                        {"post-training-quantize", true},
                        {"quantize-signed", true},
                        {"emit-quant-adaptor-ops", true}}});
    return module;
  }

  std::string save(const Tensor &samples) {
    std::string path = m_folder.filePath("samples.npz").toStdString();
    writeNpz(path, std::vector<NamedTensor>{{"x", samples}});
    return path;
  }

  mlir::MLIRContext m_context{mlir::MLIRContext::Threading::DISABLED};
  QTemporaryDir m_folder;
};

QTEST_APPLESS_MAIN(TuneTest)
#include "TuneTest.moc"
