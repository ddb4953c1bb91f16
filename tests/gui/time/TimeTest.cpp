#include "model/wire/Describe.h"
#include "tests/gui/shell/User.h"
#include "tests/support/Files.h"
#include "ui/style/Style.h"
#include "ui/timeline/Scrubber.h"

#include <QAbstractItemModelTester>
#include <QSignalSpy>
#include <QTest>
#include <QtWidgets>

using namespace irscope;

namespace {

/// A user who has the example open.
struct Traveller : test::User {
  explicit Traveller(const std::string &pipeline = "float",
                     std::string file = {})
      : User({1280, 720}) {
    wire::SourceT source;
    source.files = {file.empty()
                        ? test::projectFile("resources/examples/tiny_cnn.pb")
                        : file};
    source.pipeline = pipeline;
    if (pipeline == "int8")
      source.data = test::projectFile("resources/examples/tiny_cnn.npz");
    document.open(source);
    settle();
  }

  const wire::StepT &pass() const {
    return *document.timeline()->steps[document.step().pass()];
  }
  std::string rewrite() const {
    unsigned number = document.step().rewrite();
    return number ? pass().rewrites[number - 1]->name : "";
  }
  unsigned finalOps() const { return document.timeline()->steps.back()->ops; }
  QString command(const QString &name) const {
    return find<QAction>("time." + name)->text();
  }

  /// Selects the frame's first op of this kind, and gives its id.
  uint64_t selectFirst(const std::string &kind) {
    const wire::SnapshotT &snapshot = *document.frame()->after;
    auto op = std::ranges::find_if(snapshot.ops, [&](const auto &each) {
      return kindOf(snapshot, *each).name == kind;
    });
    require(op != snapshot.ops.end(), "no such op");
    uint64_t id = (*op)->id;
    document.select({id}, true);
    settle();
    return id;
  }

  void chooseOnRow(const QString &text, const QString &itemStart) {
    auto *view = find<QListView>("timeline");
    QPoint at = view->visualRect(row("timeline", text)).center();
    QContextMenuEvent event(QContextMenuEvent::Mouse, at,
                            view->viewport()->mapToGlobal(at));
    QCoreApplication::sendEvent(view->viewport(), &event);
    choose(itemStart);
  }

  QString cursorRow() const {
    return find<QListView>("timeline")->currentIndex().data().toString();
  }

  /// Leaves a picture for whoever sets IRSCOPE_SCREENSHOTS to a folder.
  void photograph() {
    if (QString folder = qEnvironmentVariable("IRSCOPE_SCREENSHOTS");
        !folder.isEmpty())
      window.grab().save(folder + '/' + QTest::currentTestFunction() + ".png");
  }
};

/// A chain of named ops that ends by adding a weight.
std::string chain(const std::vector<std::string> &ops, const char *weight) {
  std::string text = "func.func @main(%v0: tensor<8xf32>) -> tensor<8xf32> {\n";
  for (size_t i = 0; i < ops.size(); ++i)
    text += "%v" + std::to_string(i + 1) + " = math." + ops[i] + " %v" +
            std::to_string(i) + " : tensor<8xf32> loc(\"<b>" + ops[i] + "\")\n";
  return text + "%w = arith.constant dense<" + weight + "> : tensor<8xf32>\n" +
         "%sum = arith.addf %v" + std::to_string(ops.size()) +
         ", %w : tensor<8xf32> loc(\"sum\")\nreturn %sum : tensor<8xf32>\n}\n";
}

void overwrite(const QString &path, const QByteArray &bytes) {
  QFile file(path);
  test::User::require(file.open(QIODevice::WriteOnly) &&
                          file.write(bytes) == bytes.size(),
                      "cannot write " + path);
}

} // namespace

class TimeTest : public QObject {
  Q_OBJECT

  QTemporaryDir m_folder;

private Q_SLOTS:
  void initTestCase() { applyStyle(*qApp); }

  void scrubsThroughTime() {
    Traveller user("int8");
    auto *plot = static_cast<Scrubber *>(user.find("scrubber"));
    user.clickRow("timeline", "tfl-optimize");
    wire::StepId inside(user.document.step().pass(), 3);
    auto at = [&](int x) { return QPoint(x, plot->height() / 2); };
    QTest::mousePress(plot, Qt::LeftButton, {}, at(plot->xOf(inside)));
    user.settle();
    QVERIFY(user.document.frame()->step == inside);
    const Cost &cost = user.document.frame()->costs.total;
    QVERIFY(plot->accessibleDescription().contains(
        QString::fromStdString(bytesText(cost.weightBytes))));
    user.photograph();

    QTest::mouseMove(plot, at(plot->width() - 1));
    QTest::mouseRelease(plot, Qt::LeftButton, {}, at(plot->width() - 1));
    user.settle();
    QVERIFY(!user.document.neighbour(1, Stride::Rewrite));
    QTest::mouseClick(plot, Qt::LeftButton, {}, at(1));
    user.settle();
    QVERIFY(user.document.frame()->step == wire::StepId());
  }

  void aPassStaysInSightAboveItsRewrites() {
    Traveller user;
    QCOMPARE(user.line("timelineColumn"), "ops");
    user.clickRow("timeline", "tfl-optimize");
    wire::StepId pass = user.document.step();
    user.document.goTo({pass.pass(), unsigned(user.pass().rewrites.size())});
    user.settle();
    auto *view = user.find<QListView>("timeline");
    QModelIndex row = user.row("timeline", "tfl-optimize");
    view->setFixedHeight(5 * view->visualRect(row).height());
    user.settle();
    view->scrollTo(view->currentIndex(), QListView::PositionAtBottom);
    QVERIFY(view->visualRect(row).bottom() < 0);
    user.photograph();
    QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, {120, 10});
    user.settle();
    QVERIFY(user.document.step() == pass);
  }

  void findsTheStepThatRemovedAnOp() {
    Traveller user;
    uint64_t relu = user.selectFirst("tf.Relu");
    user.press(Qt::Key_H);
    QAbstractItemModel *history = user.find<QListView>("history")->model();
    QVERIFY(user.find("history")->isVisible());
    QCOMPARE(history->rowCount(), 3);

    user.press(Qt::Key_BraceRight);
    QCOMPARE(user.rewrite(), "fuse-relu");
    QVERIFY(wire::findOp(*user.document.frame()->before, relu) >= 0);
    QVERIFY(wire::findOp(*user.document.frame()->after, relu) < 0);
    user.photograph();

    // Its history stays on show once it is gone.
    user.press(Qt::Key_End);
    user.clickRow("history", history->index(1, 0).data().toString());
    QCOMPARE(user.pass().pass, "tfl-legalize-tf");
    FramePtr frame = user.document.frame();
    int op = wire::findOp(*frame->after, relu);
    QVERIFY(frame->diff.change[op] == Change::Changed);
    QVERIFY(frame->lastChanged[op] == frame->step);
    user.press(Qt::Key_BracketLeft);
    QVERIFY(user.document.step() == wire::StepId());
  }

  void aWeightHasItsOwnHistory() {
    Traveller user("int8");
    user.press(Qt::Key_H);
    uint64_t conv = user.selectFirst("tf.Conv2D");
    QAbstractItemModel *history = user.find<QListView>("history")->model();
    int ofTheOp = history->rowCount();
    user.document.select({conv, wire::Port(conv, 1, false)});
    user.settle();
    QVERIFY(user.line("historyTitle").endsWith("filter"));
    QVERIFY(history->rowCount() > 2 && history->rowCount() < ofTheOp);
    user.photograph();
  }

  void continuesBetweenBreakpoints() {
    Traveller user;
    int relus = user.countOps("tf.Relu");
    user.clickRow("timeline", "tfl-optimize");
    user.chooseOnRow("fuse-relu", "Break on fuse-relu");
    QCOMPARE(user.line("hits:fuse-relu"), QString::number(relus) + " hits");
    user.press(Qt::Key_Home);
    std::vector<wire::StepId> visited;
    for (int i = 0; i < relus; ++i) {
      user.press(Qt::Key_F5);
      QCOMPARE(user.rewrite(), "fuse-relu");
      visited.push_back(user.document.step());
    }
    QVERIFY(!user.find("continue")->isEnabled());
    user.click("continueBack");
    QVERIFY(user.document.step() == visited[relus - 2]);
    user.press(Qt::Key_B);
    user.photograph();
    user.press(Qt::Key_B);
    user.click("clear:fuse-relu");
    QVERIFY(!user.find("breakpoints")->isVisible());

    user.press(Qt::Key_Home);
    user.selectFirst("tf.Relu");
    user.press(Qt::Key_K);
    QCOMPARE(user.document.hits().size(), size_t(relus));
    user.press(Qt::Key_K);
    user.press(Qt::Key_B);
    user.press(Qt::Key_F5);
    QCOMPARE(user.pass().pass, "tfl-legalize-tf");
    user.press(Qt::Key_F5);
    QVERIFY(user.document.step() == visited.front());
  }

  void theSelectionsMenuLeadsThroughTime() {
    Traveller user;
    user.selectFirst("tf.Relu");
    QWidget *canvas = user.window.focusWidget();
    QContextMenuEvent event(QContextMenuEvent::Keyboard, {},
                            canvas->mapToGlobal(QPoint()));
    QCoreApplication::sendEvent(canvas, &event);
    user.choose("Break on this op");
    QCOMPARE(user.document.hits().size(), 2u);
  }

  void playStopsAtABreakpoint() {
    Traveller user;
    user.clickRow("timeline", "tfl-optimize");
    user.clickRow("timeline", "fuse-relu");
    wire::StepId hit = user.document.step();
    user.press(Qt::Key_R);
    user.press(Qt::Key_Left);
    user.press(Qt::Key_Left);
    user.press(Qt::Key_Space);
    QTRY_VERIFY_WITH_TIMEOUT(!user.find<QAbstractButton>("play")->isChecked(),
                             60'000);
    QVERIFY(user.document.step() == hit);
  }

  void skipsOneApplication() {
    Traveller user;
    QAbstractItemModelTester tester(user.find<QListView>("timeline")->model());
    unsigned ops = user.finalOps();
    user.clickRow("timeline", "tfl-optimize");
    user.clickCheckBox("timeline", "fuse-relu");
    QCOMPARE(user.finalOps(), ops + 1);
    QCOMPARE(user.countOps("tfl.relu"), 1);
    QVERIFY(user.row("timeline", "fuse-relu")
                .data(Qt::AccessibleTextRole)
                .toString()
                .contains("skipped"));
    uint64_t relu = user.selectFirst("tfl.relu");
    QVERIFY(std::ranges::any_of(user.pass().refusals, [&](const auto &refusal) {
      return refusal->op == relu &&
             refusal->reason.find("skipped") != std::string::npos;
    }));
    user.photograph();

    user.chooseOnRow("fuse-mul", "Switch off");
    QCOMPARE(user.pass().skipped.size(), 1u);
    user.press(Qt::Key_Z, Qt::ControlModifier);
    user.chooseOnRow("fuse-relu", "Restore");
    QCOMPARE(user.finalOps(), ops);
  }

  void staysOnItsRewriteThroughARerun() {
    Traveller user;
    user.clickRow("timeline", "tfl-optimize");
    user.press(Qt::Key_Left);
    auto site = [&] {
      return user.pass().rewrites[user.document.step().rewrite() - 1]->site;
    };
    std::string before = site();
    user.clickCheckBox("timeline", "fuse-relu");
    QCOMPARE(site(), before);
  }

  void comparesAnyTwoSteps() {
    Traveller user;
    user.clickRow("timeline", "tfl-legalize-tf");
    unsigned ops = user.pass().ops;
    user.press(Qt::Key_P);
    user.press(Qt::Key_End);
    const Diff &diff = user.document.frame()->diff;
    QCOMPARE(diff.removed - diff.added, int(ops - user.finalOps()));
    QVERIFY(user.line("comparison").contains("tfl-legalize-tf"));
    user.photograph();
    user.press(Qt::Key_Home);
    QVERIFY(!user.document.frame()->diff.empty());
    user.click("stopComparing");
    QVERIFY(user.document.frame()->diff.empty());
    QVERIFY(!user.find("compareBar")->isVisible());
  }

  void comparesWithAndWithoutARewrite() {
    Traveller user("int8");
    int relus = user.countOps("tf.Relu");
    user.clickRow("timeline", "tfl-optimize");
    user.chooseOnRow("fuse-relu", "Compare with and without fuse-relu");
    user.press(Qt::Key_End);
    QVERIFY(user.document.viewMode() == ViewMode::SideBySide);
    FramePtr frame = user.document.frame();
    QCOMPARE(frame->beforeTitle, "Without fuse-relu");
    QCOMPARE(frame->diff.removed, relus);
    QCOMPARE(frame->diff.added, 0);

    // Only the other run has this op, so its lines must come from there.
    auto gone =
        std::ranges::find(frame->diff.after, -1) - frame->diff.after.begin();
    user.document.select({frame->before->ops[gone]->id}, true);
    user.settle();
    user.photograph();
    std::string text;
    user.document.backgroundEngine().ask<wire::TextT>(
        wire::GetTextT{.step = frame->beforeStep,
                       .graph = user.document.graph()},
        this, [&](const auto &answer) {
          text = answer.value ? answer.value->text : "failed";
        });
    user.waitFor([&] { return !text.empty(); }, "the text");
    QCOMPARE(QString::fromStdString(text).count("tfl.relu"), relus);

    user.press(Qt::Key_T);
    QVERIFY(user.document.frame()->comparison == Comparison::StepBefore);
  }

  void undoesEveryKindOfEdit() {
    Traveller user;
    unsigned ops = user.finalOps();
    user.clickRow("timeline", "tfl-optimize");
    user.clickRow("timeline", "fuse-relu");
    user.press(Qt::Key_R);
    QCOMPARE(user.command("undo"), "Undo: break on fuse-relu");
    user.press(Qt::Key_X);
    QVERIFY(user.command("undo").startsWith("Undo: skip fuse-relu@"));
    user.clickCheckBox("timeline", "tfl-optimize");
    QCOMPARE(user.command("undo"), "Undo: switch off tfl-optimize");
    user.typePipeline("canonicalize{top-down=true}");
    user.document.setOption(1, "max-iterations", "2");
    user.settle();
    QCOMPARE(user.command("undo"), "Undo: set max-iterations to 2");

    // An edit that is refused leaves no trace.
    user.document.setOption(1, "max-iterations", "many");
    user.settle();
    QCOMPARE(user.document.undoStack().count(), 5);

    for (int i = 0; i < 5; ++i)
      user.press(Qt::Key_Z, Qt::ControlModifier);
    QCOMPARE(user.finalOps(), ops);
    QVERIFY(user.document.breakpoints().empty());
    QVERIFY(!user.find<QAction>("time.undo")->isEnabled());
    for (int i = 0; i < 2; ++i)
      user.press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
    QCOMPARE(user.finalOps(), ops + 1);
    QCOMPARE(user.document.breakpoints().size(), 1u);
  }

  void theLastOfManyQuickEditsWins() {
    Traveller user("int8");
    unsigned ops = user.finalOps();
    int relus = user.countOps("tf.Relu");
    for (int i = 0; i < 7; ++i) {
      user.document.setEnabled("fuse-relu", i % 2);
      user.document.goTo({uint32_t(i), 1});
      QTest::qWait(3 * i);
    }
    user.settle();
    QCOMPARE(user.finalOps(), ops + relus);
    QVERIFY(user.document.frame()->step == user.document.step());
  }

  void reloadsAndShowsWhatChanged() {
    QString path = m_folder.filePath("chain.mlir");
    overwrite(path, chain({"exp", "sin"}, "1.0").c_str());
    Traveller user("canonicalize", path.toStdString());
    user.selectFirst("math.sin");
    user.clickRow("timeline", "canonicalize");
    QThreadPool::globalInstance()->waitForDone();

    QSignalSpy reloads(&user.document, &Document::reloaded);
    QFile::remove(path);
    QTest::qWait(500);
    overwrite(path, chain({"cos", "exp", "sin"}, "2.0").c_str());
    QTRY_COMPARE_WITH_TIMEOUT(reloads.size(), 1, 60'000);
    user.settle();
    QCOMPARE(user.selectedLabel(), "<b>sin");
    QVERIFY(user.document.step() == wire::StepId(1, 0));
    user.click("compareVersions");
    QVERIFY(user.line("comparison").endsWith("1 added, 1 changed"));
    user.photograph();
  }

  void keepsWeightsThatAreOverwrittenInPlace() {
    QString path = m_folder.filePath("model.tflite");
    {
      Traveller converter;
      converter.press(Qt::Key_End);
      converter.document.exportTo(path);
      converter.settle();
    }
    Traveller user("", path.toStdString());
    QThreadPool::globalInstance()->waitForDone();
    QSignalSpy reloads(&user.document, &Document::reloaded);
    // Most of the file is weights, which follow the tables.
    QFile file(path);
    QVERIFY(file.open(QIODevice::ReadWrite) && file.seek(file.size() * 3 / 4));
    file.write("abcd");
    file.close();
    QTRY_COMPARE_WITH_TIMEOUT(reloads.size(), 1, 60'000);
    user.settle();
    user.press(Qt::Key_V);
    QVERIFY(user.line("comparison").endsWith("1 changed"));
  }

  void goesBackAndForwardThroughSelections() {
    Traveller user;
    uint64_t conv = user.selectFirst("tf.Conv2D");
    uint64_t relu = user.selectFirst("tf.Relu");
    user.document.select({});
    user.selectFirst("tf.BiasAdd");
    user.press(Qt::Key_Left, Qt::AltModifier);
    QCOMPARE(user.document.selection().op, relu);
    user.press(Qt::Key_Left, Qt::AltModifier);
    QCOMPARE(user.document.selection().op, conv);
    user.press(Qt::Key_Right, Qt::AltModifier);
    QCOMPARE(user.document.selection().op, relu);
    user.selectFirst("tf.Conv2D");
    QVERIFY(!user.find<QAction>("time.forward")->isEnabled());
  }

  void worksByKeyboardAlone() {
    Traveller user;
    unsigned ops = user.finalOps();
    user.press(Qt::Key_T, Qt::ControlModifier);
    for (int i = 0; i < 200 && user.cursorRow() != "fuse-relu"; ++i)
      user.press(Qt::Key_Down);
    QCOMPARE(user.rewrite(), "fuse-relu");
    user.press(Qt::Key_Space);
    QCOMPARE(user.finalOps(), ops + 1);
    user.photograph();
    user.press(Qt::Key_Space);
    QCOMPARE(user.finalOps(), ops);

    for (int i = 0; i < 200 && user.cursorRow() != "tfl-optimize"; ++i)
      user.press(Qt::Key_Up);
    QAbstractItemModel *rows = user.find<QListView>("timeline")->model();
    int unfolded = rows->rowCount();
    user.press(Qt::Key_Return);
    QVERIFY(rows->rowCount() < unfolded);
    user.press(Qt::Key_Space);
    QVERIFY(!user.pass().enabled);
    user.press(Qt::Key_Space);

    for (int i = 0; i < 10 && !user.find("switches")->hasFocus(); ++i)
      user.press(Qt::Key_Tab);
    user.press(Qt::Key_Down);
    user.press(Qt::Key_Space);
    QCOMPARE(user.document.source().disabled.size(), 1u);
    user.press(Qt::Key_Space);
    QVERIFY(user.document.source().disabled.empty());
  }
};

QTEST_MAIN(TimeTest)
#include "TimeTest.moc"
