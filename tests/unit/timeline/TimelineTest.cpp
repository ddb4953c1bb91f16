#include "passes/timeline/Timeline.h"
#include "model/capture/Descriptions.h"
#include "model/capture/Listing.h"
#include "model/diff/Diff.h"
#include "model/wire/Baseline.h"
#include "model/wire/Describe.h"
#include "model/wire/Events.h"
#include "model/wire/Steps.h"
#include "passes/catalog/CatalogPass.h"
#include "tests/support/Files.h"

#include <QTemporaryDir>
#include <QTest>

#include <fstream>
#include <set>

using namespace irscope;

namespace {

/// A timeline that aborts the test program on errors that a test does not
/// expect.
struct Opened {
  Timeline timeline;
  wire::TimelineT described;
  std::vector<std::string> ran;
  std::optional<wire::SourceT> baseline;

  std::string tryLoad(const wire::SourceT &source, bool deferJobs = false) {
    wire::LoadT request;
    request.source = std::make_unique<wire::SourceT>(source);
    request.deferJobs = deferJobs;
    if (baseline)
      request.baseline = std::make_unique<wire::SourceT>(*baseline);
    ran.clear();
    auto loaded = timeline.load(request, [&](const wire::ProgressT &progress) {
      if (!progress.total)
        ran.push_back(progress.pass);
    });
    if (!loaded)
      return llvm::toString(loaded.takeError());
    described = std::move(*loaded);
    return "";
  }
  StatePtr at(wire::StepId step) {
    auto state = timeline.state(step);
    if (!state)
      qFatal("%s", llvm::toString(state.takeError()).c_str());
    return *state;
  }
  Diff diff(wire::StepId from, wire::StepId to) {
    return diffSnapshots(at(from)->capture().snapshot,
                         at(to)->capture().snapshot);
  }
  unsigned stepOf(const std::string &pass) const {
    return llvm::find_if(described.steps,
                         [&](const auto &step) { return step->pass == pass; }) -
           described.steps.begin();
  }
};

wire::SourceT sourceOf(std::vector<std::string> files,
                       std::string pipeline = "") {
  wire::SourceT source;
  source.files = std::move(files);
  source.pipeline = std::move(pipeline);
  return source;
}

wire::SourceT example(const std::string &pipeline) {
  auto source =
      sourceOf({test::projectFile("resources/examples/tiny_cnn.pb")}, pipeline);
  source.data = test::projectFile("resources/examples/tiny_cnn.npz");
  return source;
}

/// Many branches, all of which are both joined by one op and returned.
std::string wideModel() {
  constexpr int kBranches = 70;
  std::string body, values, types;
  for (int index = 0; index < kBranches; ++index) {
    body += llvm::formatv(
        "%a{0} = tfl.add %x, %x {{fused_activation_function = \"NONE\"} : !t\n"
        "%c{0} = arith.constant dense<{0}.5> : !t\n"
        "%b{0} = \"tfl.mul\"(%a{0}, %c{0}) {{fused_activation_function = "
        "\"NONE\"} : (!t, !t) -> !t\n"
        "%r{0} = \"tfl.relu\"(%b{0}) : (!t) -> !t\n",
        index);
    values += llvm::formatv("{0}%r{1}", index ? ", " : "", index);
    types += index ? ", !t" : "!t";
  }
  return llvm::formatv("!t = tensor<1x4xf32>\n!all = tensor<{3}x4xf32>\n"
                       "func.func @main(%x: !t) -> (!all, {2}) {{\n{0}"
                       "%all = \"tfl.concatenation\"({1}) {{axis = 0 : i32, "
                       "fused_activation_function = \"NONE\"} : ({2}) -> !all\n"
                       "return %all, {1} : !all, {2}\n}",
                       body, values, types, kBranches);
}

/// Many inputs, each of which is added to one of the many results of one op.
std::string fannedModel() {
  constexpr int kBranches = 70;
  std::string inputs, body, values, types;
  for (int index = 0; index < kBranches; ++index) {
    inputs += llvm::formatv(", %x{0}: !t", index);
    body += llvm::formatv("%a{0} = tfl.add %x{0}, %parts#{0} "
                          "{{fused_activation_function = \"NONE\"} : !t\n",
                          index);
    values += llvm::formatv("{0}%a{1}", index ? ", " : "", index);
    types += index ? ", !t" : "!t";
  }
  return llvm::formatv(
      "!t = tensor<1x4xf32>\n!all = tensor<{4}x4xf32>\n"
      "func.func @main(%all: !all{0}) -> ({3}) {{\n"
      "%axis = arith.constant dense<0> : tensor<i32>\n"
      "%parts:{4} = \"tfl.split\"(%axis, %all) {{num_splits = {4} : i32} : "
      "(tensor<i32>, !all) -> ({3})\n{1}return {2} : {3}\n}",
      inputs, body, values, types, kBranches);
}

/// Each call reads the one before, and only the input has a shape.
std::string chainOfCalls(int count) {
  std::string calls, callees;
  for (int index = 0; index < count; ++index) {
    calls += llvm::formatv(
        "%v{1} = \"tf.PartitionedCall\"(%v{0}) {{f = @f{0}} : ({2}) -> !u\n",
        index, index + 1, index ? "!u" : "tensor<4xf32>");
    callees += llvm::formatv("func.func private @f{0}(%x: !u) -> !u {{\n"
                             "%y = \"tf.Tanh\"(%x) : (!u) -> !u\n"
                             "return %y : !u\n}\n",
                             index);
  }
  return llvm::formatv("!u = tensor<*xf32>\n"
                       "func.func @main(%v0: tensor<4xf32>) -> !u {{\n"
                       "{0}return %v{1} : !u\n}\n{2}",
                       calls, count, callees);
}

/// A random graph of nameless ops of three kinds, in one type.
struct RandomGraph {
  struct Node {
    std::string kind;
    std::vector<int> inputs;
  };
  std::vector<Node> nodes{{}};

  RandomGraph(std::mt19937 &random, int size) {
    for (int index = 1; index <= size; ++index) {
      int earlier = std::max(0, index - 2 - int(random() % 6));
      if (random() % 3 == 0)
        nodes.push_back({"arith.addf", {index - 1, earlier}});
      else
        nodes.push_back({random() % 2 ? "math.exp" : "math.sin", {index - 1}});
    }
  }

  /// With a math.tanh after node `extra`, which all its readers then read.
  std::string text(int extra = -1) const {
    auto name = [&](int node) {
      return (node == extra ? "%t" : "%v") + std::to_string(node);
    };
    std::string text = "func.func @main(%v0: f32) -> f32 {\n";
    for (int index = 1; index < nodes.size(); ++index) {
      const Node &node = nodes[index];
      text += "%v" + std::to_string(index) + " = " + node.kind + " " +
              name(node.inputs[0]) +
              (node.inputs.size() > 1 ? ", " + name(node.inputs[1]) : "") +
              " : f32\n";
      if (index == extra)
        text += name(index) + " = math.tanh %v" + std::to_string(index) +
                " : f32\n";
    }
    return text + "return " + name(int(nodes.size()) - 1) + " : f32\n}\n";
  }
};

} // namespace

class TimelineTest : public QObject {
  Q_OBJECT

  std::string save(const std::string &name, const std::string &content) {
    std::string path = m_folder.filePath(name.c_str()).toStdString();
    std::ofstream(path, std::ios::binary) << content;
    return path;
  }

  QTemporaryDir m_folder;
  CatalogPass::Flags m_flags;

private Q_SLOTS:
  void initTestCase() { registerPasses(m_flags); }

  void everyRewriteReplaysToWhatWasRecorded() {
    Opened opened;
    QCOMPARE(opened.tryLoad(example("int8")), "");
    QCOMPARE(wire::lastDone(opened.described) + 1,
             opened.described.steps.size());
    int visited = 0;
    for (wire::StepId step;
         auto next = wire::nextChange(opened.described, step, +1, true);
         ++visited) {
      step = *next;
      if (!step.rewrite())
        continue;
      const auto &rewrite =
          *opened.described.steps[step.pass()]->rewrites[step.rewrite() - 1];
      StatePtr state = opened.at(step);
      const wire::SnapshotT &snapshot = state->capture().snapshot;
      QVERIFY2(snapshot.opCount == rewrite.ops, rewrite.caption.c_str());
      QVERIFY2(!rewrite.subject || wire::findOp(snapshot, rewrite.subject) >= 0,
               rewrite.caption.c_str());
      QVERIFY2(!rewrite.subject ||
                   !opened.diff(wire::stepBefore(step), step).empty(),
               rewrite.caption.c_str());
      std::set<uint64_t> ids;
      for (const auto &op : snapshot.ops)
        QVERIFY(ids.insert(op->id).second);
    }
    QVERIFY(visited > 50);
  }

  void eventsAreWhatEachStepsDiffShows_data() {
    QTest::addColumn<QString>("pipeline");
    QTest::addColumn<QString>("corpusModel");
    QTest::newRow("ours") << "int8" << "";
    QTest::newRow("wide") << "int8" << "";
    QTest::newRow("fanned") << "int8" << "";
    QTest::newRow("upstream")
        << "tfl-prepare-tf,tfl-legalize-tf,canonicalize" << "";
    if (test::hasShared())
      for (const char *model : {"unet", "nchw", "qat", "transformer", "lstm"})
        QTest::newRow(model) << "int8" << model;
  }

  void eventsAreWhatEachStepsDiffShows() {
    QFETCH(QString, pipeline);
    Opened opened;
    wire::SourceT source = example(pipeline.toStdString());
    source.integerIo = pipeline == "int8";
    QFETCH(QString, corpusModel);
    if (!corpusModel.isEmpty()) {
      source.files = {test::sharedFile(
          "corpus/tensorflow/" + corpusModel.toStdString() + "/model.pb")};
      source.data = "random";
    } else if (QTest::currentDataTag() == QByteArray("wide")) {
      source.files = {m_folder.filePath("wide.mlir").toStdString()};
      source.data = "random";
      std::ofstream(source.files[0]) << wideModel();
    } else if (QTest::currentDataTag() == QByteArray("fanned")) {
      source.files = {save("fanned.mlir", fannedModel())};
      source.data = "random";
    }
    QCOMPARE(opened.tryLoad(source), "");
    for (wire::StepId step;
         auto next = wire::nextChange(opened.described, step, +1, true);) {
      step = *next;
      StatePtr before = opened.at(wire::stepBefore(step)),
               after = opened.at(step);
      const auto &was = before->capture().snapshot,
                 &is = after->capture().snapshot;
      Diff diff = diffSnapshots(was, is);
      std::map<uint64_t, wire::Fate> shown, noted;
      for (size_t op = 0; op < is.ops.size(); ++op)
        if (diff.change[op] != Change::None)
          shown[is.ops[op]->id] = diff.change[op] == Change::Added
                                      ? wire::Fate::Made
                                      : wire::Fate::Changed;
      for (size_t op = 0; op < was.ops.size(); ++op)
        if (diff.after[op] < 0)
          shown[was.ops[op]->id] = wire::Fate::Removed;
      for (const wire::Event &event : eventsAt(opened.described, step))
        QVERIFY(noted.emplace(event.op(), event.fate()).second);
      // The two ends of a loop's regions and functions have no history.
      for (const wire::SnapshotT *snapshot : {&was, &is})
        for (const auto &op : snapshot->ops)
          if (op->position < 0 && op->graph != 0) {
            shown.erase(op->id);
            noted.erase(op->id);
          }
      const wire::StepT &pass = *opened.described.steps[step.pass()];
      QVERIFY2(noted == shown,
               step.rewrite() ? pass.rewrites[step.rewrite() - 1]->site.c_str()
                              : pass.pass.c_str());
    }
  }

  void shapesCrossALongChainOfCalls() {
    constexpr int kCalls = 100;
    Opened opened;
    QCOMPARE(opened.tryLoad(sourceOf({save("calls.mlir", chainOfCalls(kCalls))},
                                     "tf-shape-inference")),
             "");
    // The arguments, the Tanh and the call, once each.
    QCOMPARE(opened.described.steps[1]->rewrites.size(), 3 * kCalls);
    for (const auto &type : opened.at({1, 0})->capture().snapshot.types)
      QCOMPARE(type->text, "tensor<4xf32>");
  }

  void anInvalidOpIsNotGivenToItsPrinter() {
    Opened opened;
    QCOMPARE(opened.tryLoad(sourceOf({save("loop.mlir", R"(
      func.func @main(%n: index) -> index {
        %twice = arith.addi %n, %n : index
        scf.for %i = %n to %twice step %n {}
        return %twice : index
      })")})),
             "");
    Draft draft = opened.at({})->draft();
    Descriptions descriptions(false);
    auto listing = [&] {
      Capture capture = Viewpoint{descriptions}.capture(draft);
      return listGraph(capture, capture.snapshot.graphs[0]->id).text;
    };
    QVERIFY(llvm::StringRef(listing()).contains("scf.for %"));
    draft.module->walk([](mlir::Operation *op) {
      if (op->getName().getStringRef() == "scf.for")
        op->setOperands({});
    });
    QVERIFY(llvm::StringRef(listing()).contains("\"scf.for\"()"));
  }

  void eachApplicationCanBeSkippedAlone() {
    Opened opened;
    wire::SourceT source = example("int8");
    QCOMPARE(opened.tryLoad(source), "");
    const wire::TimelineT whole = opened.described;
    for (unsigned pass = 1; pass < whole.steps.size(); ++pass) {
      const auto &rewrites = whole.steps[pass]->rewrites;
      for (size_t index = 0; index < rewrites.size(); index += 3) {
        const std::string &site = rewrites[index]->site;
        source.skips = {site};
        QCOMPARE(opened.tryLoad(source), "");
        const wire::StepT &step = *opened.described.steps[pass];
        QVERIFY2(step.skipped.size() == 1, site.c_str());
        QVERIFY(std::ranges::none_of(step.rewrites, [&](const auto &each) {
          return each->site == site;
        }));
        for (size_t earlier = 0; earlier < index; ++earlier)
          QCOMPARE(step.rewrites[earlier]->site, rewrites[earlier]->site);
      }
    }
  }

  void aSkipThatCannotApplyIsReported() {
    Opened opened;
    wire::SourceT source = example("float");
    source.skips = {"fuse-relu"};
    QCOMPARE(opened.tryLoad(source), "a skip is REWRITE@OP, not 'fuse-relu'");
    source.skips = {"fuse-all@x"};
    QCOMPARE(opened.tryLoad(source), "there is no rewrite 'fuse-all' to skip");
    source.skips = {"fuse-relu@nothing"};
    QCOMPARE(opened.tryLoad(source), "");
    QVERIFY(opened.described.diagnostics.back()->message.starts_with(
        "skipping fuse-relu@nothing has no effect"));
  }

  void aBaselineSharesCheckpointsAndIdentities() {
    Opened opened;
    wire::SourceT source = example("int8");
    QCOMPARE(opened.tryLoad(source), "");
    unsigned pass = opened.stepOf("tfl-optimize");
    const auto &rewrites = opened.described.steps[pass]->rewrites;
    opened.baseline = source;
    opened.baseline->skips = {(*llvm::find_if(rewrites, [](const auto &each) {
                                return each->name == "fuse-relu";
                              }))->site};
    QCOMPARE(opened.tryLoad(source), "");
    QCOMPARE(opened.ran.front(), "tfl-optimize");
    // The Quantize and Dequantize that each run made for itself are paired too.
    wire::StepId last(opened.timeline.lastPass(), 0);
    Diff diff = opened.diff(wire::baselineOf(last), last);
    QCOMPARE(diff.removed, 1);
    QCOMPARE(diff.added, 0);
  }

  void steppingBackVisitsTheSameSteps() {
    Opened opened;
    QCOMPARE(opened.tryLoad(example("float")), "");
    for (bool byRewrite : {false, true}) {
      std::vector<wire::StepId> path{{}};
      while (auto next =
                 wire::nextChange(opened.described, path.back(), +1, byRewrite))
        path.push_back(*next);
      QVERIFY(path.size() > 3);
      for (size_t i = path.size() - 1; i > 0; --i)
        QVERIFY(wire::nextChange(opened.described, path[i], -1, byRewrite) ==
                path[i - 1]);
    }
  }

  void aFusedOpKeepsItsIdentityAndGainsSources() {
    Opened opened;
    QCOMPARE(opened.tryLoad(example("float")), "");
    const auto &input = opened.at({})->capture().snapshot;
    const auto &fused =
        opened.at({opened.timeline.lastPass(), 0})->capture().snapshot;
    const auto &conv = **llvm::find_if(fused.ops, [&](const auto &op) {
      return kindOf(fused, *op).name == "tfl.conv_2d";
    });
    QCOMPARE(kindOf(input, *input.ops.at(wire::findOp(input, conv.id))).name,
             "tf.Conv2D");
    std::set<std::string> sources;
    for (uint64_t id : conv.sources)
      if (int index = wire::findOp(input, id); index >= 0)
        sources.insert(kindOf(input, *input.ops[index]).name);
    QVERIFY(sources == std::set<std::string>(
                           {"tf.BiasAdd", "tf.FusedBatchNormV3", "tf.Relu"}));
  }

  void aToggleRerunsFromTheFirstStepThatItAffects() {
    Opened opened;
    wire::SourceT source = example("float");
    QCOMPARE(opened.tryLoad(source), "");
    unsigned fusedOps = opened.described.steps.back()->ops;
    source.disabled = {"fuse-relu"};
    QCOMPARE(opened.tryLoad(source), "");
    QCOMPARE(opened.ran.front(), "tfl-optimize");
    QVERIFY(opened.described.steps.back()->ops > fusedOps);
    QCOMPARE(opened.tryLoad(source), "");
    QVERIFY(opened.ran.empty());
  }

  void aLongJobWaitsForItsResult() {
    Opened first, second;
    QCOMPARE(first.tryLoad(example("int8"), /*deferJobs=*/true), "");
    unsigned step = first.stepOf("calibrate");
    QCOMPARE(first.described.steps[step]->status, wire::Status::Waiting);
    QVERIFY(first.described.diagnostics.empty());

    QCOMPARE(second.tryLoad(example("int8")), "");
    wire::LoadT request;
    request.source = std::make_unique<wire::SourceT>(example("int8"));
    request.deferJobs = true;
    request.jobResults = std::move(second.described.jobResults);
    QVERIFY(!llvm::errorToBool(
        first.timeline.load(request, [](const auto &) {}).takeError()));
    wire::StepId last(second.timeline.lastPass(), 0);
    QCOMPARE(first.at(last)->fingerprint(), second.at(last)->fingerprint());
  }

  void anInsertedOpIsTheOnlyDifference() {
    std::mt19937 random(7);
    for (int round = 0; round < 60; ++round) {
      RandomGraph graph(random, 40);
      std::string plain = save("plain.mlir", graph.text());
      std::string longer =
          save(std::to_string(round), graph.text(1 + random() % 40));
      Opened opened;
      QCOMPARE(opened.tryLoad(sourceOf({plain, longer, plain})), "");
      Diff there = opened.diff({0, 0}, {1, 0}),
           back = opened.diff({1, 0}, {2, 0});
      QCOMPARE(std::tuple(there.added, there.removed, there.changed),
               std::tuple(1, 0, 0));
      QCOMPARE(std::tuple(back.added, back.removed, back.changed),
               std::tuple(0, 1, 0));
    }
  }

  void rewiringIsAChange() {
    auto program = [&](const std::string &operand) {
      return save(operand, "func.func @f(%a: f32, %b: f32) -> f32 {\n"
                           "%0 = math.exp %a : f32\n%1 = arith.subf %0, " +
                               operand + " : f32\nreturn %1 : f32 }");
    };
    Opened opened;
    QCOMPARE(opened.tryLoad(sourceOf({program("%a"), program("%b")})), "");
    Diff diff = opened.diff({0, 0}, {1, 0});
    QCOMPARE(std::tuple(diff.changed, diff.unchanged), std::tuple(1, 1));
  }

  void aReplacedFileIsReadAgain() {
    std::mt19937 random(1);
    Opened opened;
    for (int size : {3, 5}) {
      QCOMPARE(opened.tryLoad(sourceOf(
                   {save("same.mlir", RandomGraph(random, size).text())})),
               "");
      QCOMPARE(opened.described.steps[0]->ops, size);
    }
  }

  void textOpensAsPeopleSaveIt_data() {
    QTest::addColumn<QByteArray>("text");
    QByteArray ir = "func.func @f(%a: f32) -> f32 {\n  %0 = math.exp %a : f32\n"
                    "  return %0 : f32\n}\n";
    QTest::newRow("BOM") << "\xef\xbb\xbf" + ir;
    QTest::newRow("CRLF") << QByteArray(ir).replace("\n", "\r\n");
    QTest::newRow("CR") << QByteArray("// note\n" + ir).replace("\n", "\r");
    QTest::newRow("no last newline") << ir.trimmed();
    QTest::newRow("log lines")
        << "2025-01-01 I pass.cc:12] running {\n" + ir + "done in 3 ms.\n";
    QTest::newRow("chunks")
        << "// RUN: x\n// -----\n" + ir + "// -----\r\nnot IR";
  }
  void textOpensAsPeopleSaveIt() {
    QFETCH(QByteArray, text);
    Opened opened;
    QCOMPARE(opened.tryLoad(
                 sourceOf({save(QTest::currentDataTag(), text.toStdString())})),
             "");
    QCOMPARE(opened.described.steps[0]->ops, 1);
  }

  void aBadFileNamesItsCause_data() {
    QTest::addColumn<QByteArray>("text");
    QTest::addColumn<QString>("cause");
    QTest::newRow("empty") << QByteArray() << "empty: the file is empty";
    QTest::newRow("prose") << QByteArray("Dear reader,\n") << "holds no MLIR";
    QTest::newRow("zip") << QByteArray("PK\x03\x04....") << "a zip archive";
    QTest::newRow("noise") << QByteArray("\x07\x01\x02\x03") << "not a model";
    QTest::newRow("syntax")
        << QByteArray("func.func @f() {\n  return %x : f32\n}")
        << "syntax:2:10: use of undeclared";
    QTest::newRow("cut")
        << QByteArray("func.func @f() {\nreturn\n}\nfunc.func @g() {\n")
        << "cut:4:";
    QTest::newRow("deep") << "func.func private @f() attributes {a = " +
                                 QByteArray(100000, '[')
                          << "nested over 500 deep";
  }
  void aBadFileNamesItsCause() {
    QFETCH(QByteArray, text);
    QFETCH(QString, cause);
    std::string error = Opened().tryLoad(
        sourceOf({save(QTest::currentDataTag(), text.toStdString())}));
    QVERIFY2(QString::fromStdString(error).contains(cause), error.c_str());
  }
};

QTEST_APPLESS_MAIN(TimelineTest)
#include "TimelineTest.moc"
