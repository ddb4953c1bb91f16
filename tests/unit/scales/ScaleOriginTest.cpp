#include "passes/scales/ScaleOrigin.h"

#include "model/wire/Describe.h"
#include "model/wire/Terms.h"
#include "passes/catalog/CatalogPass.h"
#include "passes/scales/ScaleGroups.h"
#include "passes/scales/WorkedOutput.h"
#include "tests/support/Files.h"

#include <QTest>

using namespace irscope;

namespace {

using Doubles = std::vector<double>;
using Names = std::vector<std::string>;

const std::string kHeads = test::projectFile("tests/data/two-heads.mlir");
const std::string kTiny = test::projectFile("resources/examples/tiny_cnn");
constexpr const char *kQuantize =
    "tfl-prepare-quantize{post-training-quantize=true quantize-signed=true},"
    "tfl-quantize,tfl-post-quantize{emit-quant-adaptor-ops=true}";

template <class T> T value(llvm::Expected<T> result) {
  if (!result)
    qFatal("%s", llvm::toString(result.takeError()).c_str());
  return std::move(*result);
}

struct Loaded {
  Loaded(Names files, std::string pipeline = "", std::string data = "") {
    wire::LoadT request;
    request.source = std::make_unique<wire::SourceT>();
    request.source->files = std::move(files);
    request.source->pipeline = std::move(pipeline);
    request.source->data = std::move(data);
    value(timeline.load(request, [](const auto &) {}));
    step = {timeline.lastPass(), 0};
  }

  StatePtr state() { return value(timeline.state(step)); }
  /// The result of the op with this label, or one of its operands.
  wire::Port port(const char *label, int operand = -1) {
    uint64_t op = wire::findTensor(state()->capture().snapshot, label)->op();
    return {op, uint32_t(std::max(operand, 0)), operand < 0};
  }
  wire::ScaleOriginT origin(wire::Port port, int channel = -1) {
    return value(scales::scaleOrigin(
        inspector, {.step = step, .port = port, .channel = channel}));
  }
  std::string rewriteAt(wire::StepId at) {
    return timeline.step(at.pass()).rewrites.at(at.rewrite() - 1)->name;
  }
  /// How often each rule explains the state's quantized operands.
  std::map<std::string, int> rules() {
    std::map<std::string, int> counts;
    StatePtr held = state();
    const wire::SnapshotT &snapshot = held->capture().snapshot;
    for (const auto &op : snapshot.ops)
      for (auto [index, operand] : llvm::enumerate(op->operands))
        if (wire::typeOf(snapshot, operand).channels) {
          wire::ScaleOriginT found = origin({op->id, uint32_t(index), false});
          ++counts[found.rule + (found.isImplied ? " implied" : "")];
        }
    return counts;
  }

  /// A failure is fatal.
  void askAboutEveryTensor() {
    StatePtr held = state();
    for (const auto &op : held->capture().snapshot.ops) {
      for (uint32_t index = 0; index < op->operands.size(); ++index)
        expectSound(origin({op->id, index, false}));
      for (uint32_t index = 0; index < op->results.size(); ++index)
        expectSound(origin({op->id, index, true}));
    }
  }
  static void expectSound(const wire::ScaleOriginT &origin) {
    for (const auto &stage : origin.stages)
      for (const auto &equation : stage->equations)
        QVERIFY2(std::isfinite(equation->numbers.back()),
                 equation->name.c_str());
  }

  Timeline timeline;
  inspection::Inspector inspector{timeline};
  wire::StepId step;
};

template <class Reply> Doubles figure(const Reply &reply, const char *name) {
  for (const auto &stage : reply.stages)
    for (const auto &equation : stage->equations)
      if (equation->name == name)
        return equation->numbers;
  return {};
}

bool isNear(const Doubles &actual, const Doubles &expected) {
  return std::ranges::equal(actual, expected, [](double a, double b) {
    return std::abs(a - b) <= 1e-6 * std::abs(b);
  });
}

Names keysOf(const std::map<std::string, int> &counts) {
  auto keys = std::views::keys(counts);
  return {keys.begin(), keys.end()};
}

} // namespace

class ScaleOriginTest : public QObject {
  Q_OBJECT

  CatalogPass::Flags m_flags;

private Q_SLOTS:
  void initTestCase() { registerPasses(m_flags); }

  void groupsAreTheSameBeforeAndAfterQuantizing() {
    Loaded model({kHeads}, kQuantize);
    for (unsigned pass = 0; pass <= model.timeline.lastPass(); ++pass) {
      model.step = {pass, 0};
      StatePtr state = model.state();
      ScaleGroups groups(*state->module().getOps<mlir::func::FuncOp>().begin());
      auto groupOf = [&](const char *label) {
        return groups.of(
            inspection::siteOf(model.timeline, model.step, model.port(label))
                .value);
      };
      QCOMPARE(groupOf("boxes"), groupOf("joined"));
      QCOMPARE(groupOf("scores"), groupOf("joined"));
      QCOMPARE(groupOf("joined")->ties.size(), 1);
      QCOMPARE(groupOf("flat"), groupOf("softmax"));
      QVERIFY(groupOf("flat")->fixedBy);
      QVERIFY(groupOf("flat") != groupOf("joined"));
      QCOMPARE(bool(groupOf("joined")->scale), pass > 0);
    }
  }

  void aRangeIsStretchedToZero() {
    Loaded model({kHeads}, kQuantize);
    wire::ScaleOriginT origin = model.origin(model.port("boxes", 0));
    QCOMPARE(origin.rule, "range");
    QVERIFY(isNear(figure(origin, "measured range"), {0.5, 2.55}));
    QVERIFY(isNear(figure(origin, "with zero"), {0, 2.55}));
    QVERIFY(isNear(figure(origin, "scale"), {0.01}));
    QCOMPARE(figure(origin, "zero point"), Doubles{-128});
    QCOMPARE(model.rewriteAt(origin.setAt), "range-to-scale");
  }

  void theConcatenationsRangeWinsAtEveryStep() {
    Loaded model({kHeads}, kQuantize);
    std::vector<wire::StepId> steps{{0, 0}};
    for (uint32_t pass = 1; pass <= model.timeline.lastPass(); ++pass)
      for (uint32_t i = 0; i <= model.timeline.step(pass).rewrites.size(); ++i)
        steps.emplace_back(pass, i);
    wire::StepId setAt = model.origin(model.port("scores")).setAt;
    QCOMPARE(model.rewriteAt(setAt), "share-scale");
    for (wire::StepId step : steps) {
      model.step = step;
      wire::ScaleOriginT origin = model.origin(model.port("scores"));
      QVERIFY2(!origin.isImplied, wire::stepText(step).c_str());
      QCOMPARE(origin.cause, model.port("joined").op());
      QCOMPARE(origin.setAt, setAt);
      QCOMPARE(origin.sharedWith, (Names{"boxes", "joined"}));
      QVERIFY(isNear(figure(origin, "own range"), {0, 1}));
      QVERIFY(isNear(figure(origin, "scale"), {0.05}));
      QCOMPARE(figure(origin, "zero point"), Doubles{13});
      QVERIFY(isNear(figure(origin, "nudged range"), {-7.05, 5.7}));
    }
  }

  void aFixedScalePassesThroughAReshape() {
    Loaded model({kHeads}, kQuantize);
    wire::ScaleOriginT origin = model.origin(model.port("flat"));
    QCOMPARE(origin.rule, "fixed");
    QCOMPARE(origin.cause, model.port("softmax").op());
    QCOMPARE(origin.ops, std::vector{model.port("flat").op()});
    QCOMPARE(figure(origin, "scale"), Doubles{1 / 256.0});
  }

  void weightsAndBiasesFollowTheirChannel() {
    Loaded model({kHeads}, kQuantize);
    wire::ScaleOriginT weights = model.origin(model.port("boxes", 1));
    QCOMPARE(weights.rule, "weights");
    QCOMPARE(weights.channel, 1);
    QVERIFY(isNear(figure(weights, "values"), {-2.54, 0.25}));
    QVERIFY(isNear(figure(weights, "scale"), {0.02}));
    QCOMPARE(model.rewriteAt(weights.setAt), "scale-weights");

    wire::ScaleOriginT bias = model.origin(model.port("boxes", 2), 0);
    QCOMPARE(bias.rule, "bias");
    QVERIFY(isNear(figure(bias, "weight scale"), {0.01}));
    QVERIFY(isNear(figure(bias, "scale"), {0.0001}));
    QCOMPARE(model.rewriteAt(bias.setAt), "scale-bias");

    wire::ScaleOriginT dead = model.origin(model.port("scores", 1), 1);
    QCOMPARE(dead.rule, "bias-guard");
    QVERIFY(isNear(figure(dead, "scale"), {1 / (0x1p30 * 0.01)}));
    QCOMPARE(model.rewriteAt(dead.setAt), "guard-bias-overflow");
  }

  void aFinishedModelOnlyImplies() {
    Loaded model({test::projectFile("tests/data/dense-int8.mlir")});
    wire::ScaleOriginT result = model.origin(model.port("dense"));
    QVERIFY(result.isImplied);
    QCOMPARE(figure(result, "implied range"), (Doubles{-15, 16.875}));
    wire::ScaleOriginT weights = model.origin(model.port("dense", 1), 1);
    QVERIFY(weights.isImplied);
    QCOMPARE(figure(weights, "implied largest"), Doubles{127 / 32.0});
    // The first channel's integers stop at 4.
    QVERIFY(figure(model.origin(model.port("dense", 1), 0), "implied largest")
                .empty());
  }

  void everyScaleOfAPipelineIsWorkedOutAgain_data() {
    QTest::addColumn<QString>("pipeline");
    QTest::addColumn<Names>("rules");
    QTest::newRow("int8") << "int8"
                          << Names{"bias", "fixed", "range", "weights"};
    QTest::newRow("int16x8")
        << "int16x8" << Names{"bias", "fixed", "range", "weights"};
    QTest::newRow("dynamic") << "dynamic" << Names{"weights"};
  }

  void everyScaleOfAPipelineIsWorkedOutAgain() {
    QFETCH(QString, pipeline);
    QFETCH(Names, rules);
    Loaded model({kTiny + ".pb"}, pipeline.toStdString(), kTiny + ".npz");
    QCOMPARE(keysOf(model.rules()), rules);
  }

  void everyTensorOfEveryPassHasAnAnswer_data() {
    QTest::addColumn<QString>("pipeline");
    for (const char *pipeline :
         {"int8", "int8{io=uint8 per-tensor=true}", "int16x8", "uint8",
          "dynamic", "fp16", "tf-int8"})
      QTest::newRow(pipeline) << pipeline;
  }

  void everyTensorOfEveryPassHasAnAnswer() {
    QFETCH(QString, pipeline);
    Loaded model({kTiny + ".pb"}, pipeline.toStdString(), kTiny + ".npz");
    for (uint32_t pass = 0; pass <= model.timeline.lastPass(); ++pass) {
      model.step = {pass, 0};
      if (pass == 0 || model.timeline.step(pass).changed)
        model.askAboutEveryTensor();
    }
  }

  void everyTensorOfTheCorpusHasAnAnswer() {
    IRSCOPE_NEEDS_CORPUS();
    for (const auto &file :
         std::filesystem::directory_iterator(test::sharedFile("corpus/tflite")))
      if (file.path().extension() == ".tflite")
        Loaded({file.path()}).askAboutEveryTensor();
  }

  void trainedRangesAndLstmsAreKnown() {
    IRSCOPE_NEEDS_CORPUS();
    Loaded trained({test::sharedFile("corpus/tensorflow/qat/model.pb")}, "int8",
                   test::sharedFile("corpus/tensorflow/qat/calibration.npz"));
    std::map<std::string, int> rules = trained.rules();
    QVERIFY(rules["fake-quant"] > 0);
    QCOMPARE(rules["range implied"] + rules["weights implied"], 0);

    wire::ScaleOriginT result = trained.origin(trained.port("conv1"));
    QCOMPARE(trained.rewriteAt(result.setAt), "mark-fake-quant");
    QCOMPARE(result.cause, trained.port("conv1").op());
    wire::ScaleOriginT weights = trained.origin(trained.port("dense", 1));
    QCOMPARE(weights.rule, "fake-quant");
    QCOMPARE(weights.setAt.pass(), result.setAt.pass());

    rules =
        Loaded({test::sharedFile("corpus/tensorflow/lstm/float_fused.tflite")},
               "int8",
               test::sharedFile("corpus/tensorflow/lstm/calibration.npz"))
            .rules();
    QCOMPARE(keysOf(rules),
             (Names{"bias", "fixed", "range", "recurrent", "weights"}));

    rules = Loaded({test::sharedFile("corpus/tflite/mnist_lstm_int8.tflite")})
                .rules();
    // Four biases; and the cell state, without its range.
    QCOMPARE(rules["recurrent"], 4);
    QCOMPARE(rules["recurrent implied"], 1);
  }

  void corpusScalesAreWorkedOutAgain_data() {
    QTest::addColumn<QString>("folder");
    for (const char *name :
         {"kws_dscnn", "lstm", "mobilenet_v2", "mobilenet_v3", "nchw",
          "resnet8", "transformer", "unet"})
      QTest::newRow(name) << QString("corpus/tensorflow/%1/").arg(name);
  }

  void corpusScalesAreWorkedOutAgain() {
    IRSCOPE_NEEDS_CORPUS();
    QFETCH(QString, folder);
    std::string path = test::sharedFile(folder.toStdString());
    Loaded model({path + "model.pb"}, "int8", path + "calibration.npz");
    for (const std::string &rule : keysOf(model.rules()))
      QVERIFY2(!rule.ends_with("implied"), rule.c_str());
  }

  void finishedModelsAreWorkedOut_data() {
    QTest::addColumn<QString>("name");
    for (const char *name :
         {"kws_int8", "kws_int16x8", "resnet8_int8", "int4_conv_fc",
          "mobilenet_v1_uint8", "person_detect", "keyword_svdf_int8"})
      QTest::newRow(name) << name;
  }

  void finishedModelsAreWorkedOut() {
    IRSCOPE_NEEDS_CORPUS();
    QFETCH(QString, name);
    Loaded model(
        {test::sharedFile("corpus/tflite/" + name.toStdString() + ".tflite")},
        "", "random");
    QVERIFY(model.rules()["bias"] > 0);
    const wire::SnapshotT &snapshot = model.state()->capture().snapshot;
    for (const auto &op : snapshot.ops)
      if (wire::canWorkOut(wire::kindOf(snapshot, *op).name)) {
        wire::WorkedOutputT output = value(
            scales::workedOutput(model.inspector, {.port = {op->id, 0, true}}));
        QCOMPARE(output.missing, "");
      }
  }

  void aFloatOpIsWorkedOutAtTheLastStep() {
    Loaded model({kTiny + ".pb"}, "int8", kTiny + ".npz");
    wire::Port port = model.port("conv2d_2");
    wire::StepId calibrated = {model.origin(port).setAt.pass() - 1, 0};
    wire::WorkedOutputT output = value(scales::workedOutput(
        model.inspector, {.step = calibrated, .port = port, .sample = 3}));
    QCOMPARE(output.step, model.step);
    QCOMPARE(output.terms.size(), 3 * 3 * 24);
    QVERIFY(output.hasTwin);
    QVERIFY(std::abs(figure(output, "own error").at(0)) <= 0.51);
    QVERIFY(std::abs(figure(output, "whole error").at(0)) < 5);
  }
};

QTEST_APPLESS_MAIN(ScaleOriginTest)
#include "ScaleOriginTest.moc"
