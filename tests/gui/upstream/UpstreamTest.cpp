#include "model/wire/Describe.h"
#include "model/wire/Events.h"
#include "tests/gui/shell/User.h"
#include "ui/style/Style.h"

#include <QTest>
#include <QtWidgets>

#include <set>

using namespace irscope;

namespace {

constexpr int kArrowX = 20;

constexpr char kProgram[] = R"(
func.func @sum(%m: memref<4xi32>, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %one = arith.constant 1 : i32
  %a = arith.addi %x, %one : i32
  %b = arith.addi %a, %one : i32
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%s = %b) -> i32 {
    %p = arith.muli %s, %x : i32
    %q = arith.muli %s, %x : i32
    %t = arith.addi %p, %q : i32
    memref.store %t, %m[%i] : memref<4xi32>
    scf.yield %t : i32
  }
  return %r : i32
}
func.func @main() -> i32 {
  %m = memref.alloc() : memref<4xi32>
  %x = arith.constant 1 : i32
  %r = call @sum(%m, %x) : (memref<4xi32>, i32) -> i32
  vector.print str "<b>hello</b>\n"
  return %r : i32
})";

QByteArray endless(const QByteArray &body) {
  return R"(
func.func private @getpid() -> i32
func.func @main() {
  %pid = call @getpid() : () -> i32
  vector.print %pid : i32 punctuation <no_punctuation>
  cf.br ^again
^again:
)" + body +
         "\n  cf.br ^again\n}";
}

bool isRunning(const QString &pid) {
  QFile status("/proc/" + pid + "/stat");
  return status.open(QIODevice::ReadOnly) && !status.readAll().contains(") Z");
}

QString outputOf(const test::User &user) {
  return user.find<QPlainTextEdit>("programOutput")->toPlainText();
}

} // namespace

class UpstreamTest : public QObject {
  Q_OBJECT

  test::Folder m_folder;

  QString program() { return m_folder.write("program.mlir", kProgram); }

private Q_SLOTS:
  void initTestCase() { applyStyle(*qApp); }

  void runsOnRequest() {
    test::User user;
    user.drop({program()});
    QVERIFY(!user.find("programOutput")->isVisible());
    user.press(Qt::Key_R, Qt::ControlModifier);
    QTRY_VERIFY(user.line("programStatus").startsWith("Finished."));
    QCOMPARE(outputOf(user), "<b>hello</b>\n@main returned 48");

    user.click("closeOutput");
    QVERIFY(!user.find("programOutput")->isVisible());
    user.click("runProgram");
    QTRY_VERIFY(user.line("programStatus").startsWith("Finished."));

    user.drop(
        {m_folder.write("model.mlir", "func.func @main(%x: i32) { return }")});
    QVERIFY(!user.find("runProgram")->isVisible());
  }

  void stopsAnEndlessLoop() {
    test::User user;
    user.drop({m_folder.write("loop.mlir", endless(""))});
    user.click("runProgram");
    QTRY_VERIFY(isRunning(outputOf(user)) && !outputOf(user).isEmpty());
    user.click("runProgram");
    QVERIFY(user.line("programStatus").startsWith("Stopped."));
    QTRY_VERIFY(!isRunning(outputOf(user)));
  }

  void boundsEndlessOutput() {
    test::User user;
    user.drop(
        {m_folder.write("flood.mlir", endless("vector.print str \"" +
                                              QByteArray(200, 'x') + "\""))});
    user.click("runProgram");
    QTRY_VERIFY_WITH_TIMEOUT(user.line("programStatus").contains("64 MB"),
                             30'000);
    QVERIFY(outputOf(user).contains("left out"));
  }

  void unfoldsAPassIntoItsPatterns() {
    test::User user;
    user.drop({program()});
    user.typePipeline("canonicalize,cse");
    QVERIFY(user.document.timeline()->steps[1]->rewrites.empty());
    user.clickRow("timeline", "canonicalize", kArrowX);
    QVERIFY(!user.row("timeline", "AddIAddConstant")
                 .data(Qt::CheckStateRole)
                 .isValid());
    user.clickRow("timeline", "AddIAddConstant");
    QVERIFY(user.line("caption").startsWith("Rebuilt arith.addi."));
    QCOMPARE(user.document.frame()->diff.added, 0);

    user.clickRow("timeline", "cse", kArrowX);
    QVERIFY(user.row("timeline", "No patterns").isValid());
    user.clickRow("timeline", "cse");
    const Diff &diff = user.document.frame()->diff;
    QCOMPARE(diff.removed, 1);
    QVERIFY(std::ranges::max(diff.absorbedBy) >= 0);
  }

  void everyHalfwayStateIsWhole_data() {
    QTest::addColumn<QString>("file");
    QTest::addColumn<QString>("pipeline");
    QTest::addColumn<int>("stride");
#if MLIR_VERSION < 22 // It has no choice, and keeps them.
    QTest::newRow("replaced ops are kept")
        << program() << "canonicalize,convert-scf-to-cf,convert-to-llvm" << 1;
#else
    QString lowering =
        "canonicalize,convert-scf-to-cf{allow-pattern-rollback=%1},"
        "convert-to-llvm{allow-pattern-rollback=%1}";
    QTest::newRow("replaced ops are kept")
        << program() << lowering.arg("true") << 1;
    QTest::newRow("replaced ops are erased")
        << program() << lowering.arg("false") << 1;
#endif
    QTest::newRow("sparsifier")
        << QFINDTESTDATA("../../lit/upstream/unfold.mlir") << "sparsifier" << 3;
  }

  void everyHalfwayStateIsWhole() {
    QFETCH(QString, file);
    QFETCH(QString, pipeline);
    QFETCH(int, stride);
    wire::LoadT request;
    request.source = std::make_unique<wire::SourceT>();
    request.source->files = {file.toStdString()};
    request.source->pipeline = pipeline.toStdString();
    auto idsOf = [](const wire::SnapshotT &snapshot) {
      std::set<uint64_t> ids;
      for (const auto &op : snapshot.ops)
        ids.insert(op->id);
      return ids;
    };
    Engine engine;
    FrameSource frames;
    wire::StepId end(frames.load(engine, request, {})->steps.size() - 1, 0);
    std::set<uint64_t> untraced = idsOf(*frames.snapshot(engine, end));
    request.source->tracedSteps = {wire::kEveryStep};
    TimelinePtr timeline = frames.load(engine, request, {});
    QVERIFY(idsOf(*frames.snapshot(engine, end)) == untraced);
    QVERIFY(timeline->steps[3]->rewrites.size() > 10);

    for (auto step = wire::nextChange(*timeline, {}, 1, true); step;
         step = wire::nextChange(*timeline, *step, 1, true)) {
      if (step->rewrite() % stride)
        continue;
      FramePtr frame = frames.frame(engine, *step, wire::stepBefore(*step));
      QCOMPARE(idsOf(*frame->after).size(), frame->after->ops.size());
      for (const wire::Event &event : wire::eventsAt(*timeline, *step))
        QCOMPARE(wire::findOp(*frame->after, event.op()) < 0,
                 event.fate() == wire::Fate::Removed);
      for (const auto &graph : frame->after->graphs)
        QVERIFY(!engine
                     .call<wire::TextT>(
                         wire::GetTextT{.step = *step, .graph = graph->id})
                     .text.empty());
    }
  }

  void addsAPassFromTheList() {
    test::User user;
    user.drop({program()});
    user.typePipeline("cse");
    user.command("browse all passes");
    user.find<QLineEdit>("passSearch")->setText("sparsity-agnostic");
    QTRY_COMPARE(user.line("chosenPass"), "sparsifier");
    auto *library = user.find<QCheckBox>("option:enable-runtime-library");
    QVERIFY(library->isChecked());
    QVERIFY(library->accessibleDescription().contains("runtime library"));
    library->click();
    user.click("addPass");
    QCOMPARE(user.document.source().pipeline,
             "cse,sparsifier{enable-runtime-library=false}");
    QCOMPARE(user.document.timeline()->steps.back()->partOf, "sparsifier");
  }

  void enterRunsWhatIsTypedWhileNamesAreOffered() {
    test::User user;
    user.drop({program()});
    user.typePipeline("canonicalize");
    QCOMPARE(user.document.source().pipeline, "canonicalize");
    QVERIFY(!QApplication::activePopupWidget());
  }
};

QTEST_MAIN(UpstreamTest)
#include "UpstreamTest.moc"
