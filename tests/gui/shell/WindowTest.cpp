#include "model/wire/Describe.h"
#include "tests/gui/shell/User.h"
#include "tests/support/Files.h"
#include "ui/diff/TextView.h"
#include "ui/graph/GraphPanel.h"
#include "ui/style/Style.h"
#include "ui/timeline/RowDelegate.h"

#include <QAbstractItemModelTester>
#include <QTest>
#include <QtWidgets>

#include <csignal>
#include <sys/resource.h>

using namespace irscope;
using test::contentsOf;
using test::User;

namespace {

QString projectFile(const char *path) {
  return QString::fromStdString(test::projectFile(path));
}

const wire::StepT &currentPass(const User &user) {
  return *user.document.timeline()->steps[user.document.step().pass()];
}

uint32_t lineWith(const TextView &view, std::string_view text) {
  const auto &lines = view.diff()->lines;
  auto found = std::ranges::find_if(lines, [text](const DiffLine &line) {
    return !line.isOld && line.text.find(text) != text.npos;
  });
  User::require(found != lines.end(), "no such line");
  return found - lines.begin();
}

void clickLine(User &user, TextView &view, uint32_t line) {
  view.revealLine(line);
  QTest::mouseClick(view.viewport(), Qt::LeftButton, {},
                    view.lineRect(line).center());
  user.settle();
}

} // namespace

class WindowTest : public QObject {
  Q_OBJECT

  test::Folder m_folder;
  QString m_model = projectFile("resources/examples/tiny_cnn.pb");
  QString m_mlir = projectFile("tests/data/requantize.mlir");

private Q_SLOTS:
  void initTestCase() {
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    applyStyle(*qApp);
  }

  void opensTheExampleInOneClick() {
    User user;
    QVERIFY(!user.find("nextStep")->isEnabled());
    user.click("openExample");
    QCOMPARE(user.line("position"), "Input");
    QVERIFY(user.line("caption").startsWith("tiny_cnn.pb"));
    QVERIFY(user.countOps("tf.Conv2D") > 0);
    QVERIFY(user.find("data")->accessibleDescription().endsWith(" samples"));
    for (const auto &step : user.document.timeline()->steps)
      QCOMPARE(step->status, wire::Status::Done);
  }

  void stepsBothWays_data() {
    QTest::addColumn<Qt::Key>("forth");
    QTest::addColumn<Qt::Key>("back");
    QTest::addColumn<QString>("position");
    QTest::newRow("by pass") << Qt::Key_Down << Qt::Key_Up << "Pass ";
    QTest::newRow("by rewrite")
        << Qt::Key_Right << Qt::Key_Left << "Rewrite 1 of ";
  }

  void stepsBothWays() {
    QFETCH(Qt::Key, forth);
    QFETCH(Qt::Key, back);
    QFETCH(QString, position);
    User user;
    user.click("openExample");
    QAbstractItemModelTester tester(user.find<QListView>("timeline")->model());
    auto seen = [&] {
      return user.line("position") + user.line("caption") +
             QString::number(user.document.frame()->after->opCount);
    };
    QStringList trail;
    while (user.find("nextStep")->isEnabled()) {
      trail << seen();
      user.press(forth);
      QVERIFY(seen() != trail.back());
      const wire::StepT &pass = currentPass(user);
      unsigned rewrite = user.document.step().rewrite();
      QVERIFY(user.line("caption").startsWith(QString::fromStdString(
          rewrite ? pass.rewrites[rewrite - 1]->caption : pass.pass)));
    }
    QVERIFY(trail.filter(position).size() > 2);
    QVERIFY(user.countOps("tfl.conv_2d") > 0);
    while (!trail.empty()) {
      user.press(back);
      QCOMPARE(seen(), trail.takeLast());
    }
  }

  void buttonsAndPlayStepToo() {
    User user;
    user.click("openExample");
    user.click("lastStep");
    QVERIFY(user.document.step() == user.document.lastStep());
    user.click("previousStep");
    user.click("previousStep");
    user.press(Qt::Key_Space);
    QTRY_COMPARE_WITH_TIMEOUT(user.find<QPushButton>("play")->text(), "Play",
                              60'000);
    QVERIFY(!user.find("nextStep")->isEnabled());
    user.press(Qt::Key_Home);
    QCOMPARE(user.line("position"), "Input");
  }

  void untickingAFusionLeavesItsOps() {
    User user;
    user.click("openExample");
    user.clickRow("timeline", "tfl-optimize");
    QCOMPARE(user.countOps("tfl.relu"), 0);
    unsigned fused = currentPass(user).ops;

    user.clickCheckBox("switches", "fuse-relu");
    QVERIFY(user.countOps("tfl.relu") > 0);
    QCOMPARE(user.row("switches", "fuse-relu").data(Qt::CheckStateRole),
             Qt::Unchecked);
    user.clickCheckBox("switches", "fuse-relu");
    QCOMPARE(user.countOps("tfl.relu"), 0);
    QCOMPARE(currentPass(user).ops, fused);

    user.clickRow("timeline", "fuse-relu");
    QVERIFY(user.line("position").startsWith("Rewrite "));
    QCOMPARE(user.document.frame()->diff.removed, 1);
  }

  void aRerunKeepsTheTimelinesPlace() {
    User user({1280, 720});
    user.click("openExample");
    user.clickRow("timeline", "tfl-optimize");
    user.clickRow("timeline", "tfl-legalize-tf",
                  RowDelegate::arrowBox({}).center().x());
    auto *list = user.find<QListView>("timeline");
    list->verticalScrollBar()->setValue(250);
    // Under the pass's own row, which is pinned there.
    auto top = [list] {
      return list->indexAt({50, RowDelegate::kRowHeight}).data().toString();
    };
    QString before = top();
    QVERIFY(before.startsWith("lower-"));
    user.clickCheckBox("switches", "fuse-relu");
    QVERIFY(user.countOps("tfl.relu") > 0);
    QCOMPARE(list->verticalScrollBar()->value(), 250);
    QCOMPARE(top(), before);
  }

  void foldsQuietPassesButNotUntickedOnes() {
    User user;
    user.drop({m_mlir});
    user.typePipeline("cse,symbol-dce,cse,lower-quant-ops");
    QAbstractItemModel *rows = user.find<QListView>("timeline")->model();
    QCOMPARE(rows->rowCount(), 3);
    user.clickRow("timeline", "3 passes: no change");
    QCOMPARE(rows->rowCount(), 6);

    user.clickCheckBox("timeline", "lower-quant-ops");
    QCOMPARE(rows->rowCount(), 6);
    user.clickRow("timeline", "3 passes: no change");
    user.clickRow("timeline", "lower-quant-ops");
    QCOMPARE(user.countOps("quant.dcast"), 1);
    user.clickCheckBox("timeline", "lower-quant-ops");
    QCOMPARE(user.countOps("quant.dcast"), 0);
  }

  void textAndGraphShareTheSelection() {
    User user;
    user.click("openExample");
    user.clickRow("timeline", "tfl-optimize");
    user.clickRow("timeline", "fuse-relu");
    user.click("view:Side by side");
    QVERIFY(user.find("beforeCanvas")->isVisible());
    user.press(Qt::Key_1);
    QVERIFY(!user.find("beforeCanvas")->isVisible());
    user.press(Qt::Key_4);

    // Every later value is renumbered, yet only the two ops differ.
    auto &text = *user.find<TextView>("irText");
    QCOMPARE(std::tuple(text.diff()->added, text.diff()->changed,
                        text.diff()->removed),
             std::tuple(0, 1, 1));

    clickLine(user, text, lineWith(text, "tfl.softmax"));
    uint64_t softmax = user.document.selection().op;
    auto *graph = user.window.findChild<GraphPanel *>();
    QTRY_VERIFY(graph->rect().contains(graph->cardRect(softmax).center()));
    user.press(Qt::Key_C, Qt::ControlModifier);
    QVERIFY(QApplication::clipboard()->text().contains("tfl.softmax"));

    clickLine(user, text, lineWith(text, "dense_resource"));
    QVERIFY(user.document.selection().tensor);
    QWidget *canvas = user.find("canvas");
    user.searchFor("softmax");
    QCOMPARE(user.document.selection().op, softmax);
    QTest::mouseClick(canvas, Qt::LeftButton, {}, {canvas->width() / 4, 60});
    QVERIFY(text.highlightedLines().empty());
    QTRY_VERIFY(graph->rect().contains(graph->cardRect(softmax).center()));
    QTest::mouseClick(
        canvas, Qt::LeftButton, {},
        canvas->mapFrom(graph, graph->cardRect(softmax).center()));
    QCOMPARE(text.highlightedLines(),
             std::vector{lineWith(text, "tfl.softmax")});
    QVERIFY(text.rect().contains(text.lineRect(text.highlightedLines()[0])));
  }

  void searchLeadsToQuantizedWeights() {
    User user;
    user.click("openExample");
    user.searchFor("tfl-quantize");
    QCOMPARE(currentPass(user).pass, "tfl-quantize");
    user.press(Qt::Key_End);

    const wire::SnapshotT &snapshot = *user.document.frame()->after;
    auto conv = std::ranges::find_if(snapshot.ops, [&](const auto &op) {
      return kindOf(snapshot, *op).name == "tfl.conv_2d";
    });
    uint32_t filter = (*conv)->operands[1];
    user.searchFor(QString::fromStdString(snapshot.values[filter]->name));
    QVERIFY(user.document.selection().tensor ==
            wire::Port((*conv)->id, 1, false));
    auto *tabs = user.find<QTabBar>("inspectorTabs");
    QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(2).center());
    user.settle();
    QCOMPARE(typeOf(snapshot, filter).element, "i8");
    QCOMPARE(user.find<QTableView>("quantTable")->model()->rowCount(),
             typeOf(snapshot, filter).shape[0]);
  }

  void typingInSearchDoesNotStep() {
    User user;
    user.click("openExample");
    user.press(Qt::Key_F, Qt::ControlModifier);
    user.type("1 4");
    for (Qt::Key key : {Qt::Key_Right, Qt::Key_Down, Qt::Key_End})
      user.press(key);
    QCOMPARE(user.find<QLineEdit>("search")->text(), "1 4");
    QCOMPARE(user.line("position"), "Input");
    user.press(Qt::Key_Escape);
    user.press(Qt::Key_Right);
    QVERIFY(user.line("position") != "Input");
  }

  void exportsTheStep_data() {
    QTest::addColumn<QString>("item");
    QTest::addColumn<QByteArray>("signature");
    QTest::newRow("tflite") << "TFLite model" << QByteArray("TFL3");
    QTest::newRow("mlir") << "MLIR text" << QByteArray("!quant.uniform");
    QTest::newRow("svg") << "SVG" << QByteArray("Conv2D");
  }

  void exportsTheStep() {
    QFETCH(QString, item);
    QFETCH(QByteArray, signature);
    User user;
    user.click("openExample");
    user.press(Qt::Key_End);
    QString path = m_folder.filePath("out.") + QTest::currentDataTag();
    user.chooseFromMenu("export", item);
    user.answerDialog(path);
    QTRY_COMPARE_WITH_TIMEOUT(user.notice(), "Saved " + path, 60'000);
    QVERIFY(contentsOf(path).contains(signature));
  }

  void saysWhyTfliteWouldRejectAModel() {
    IRSCOPE_NEEDS_CORPUS();
    User user;
    user.drop({QString::fromStdString(
        test::sharedFile("corpus/tflite/person_detect.tflite"))});
    QVERIFY(user.countOps("tfl.conv_2d") > 0);
    auto *detail = user.find<QTextEdit>("diagnosticDetail");
    QVERIFY(detail->isVisible());
    QVERIFY(detail->toPlainText().contains("TFLite"));
  }

  void guidesFromAPlainModelToInt8() {
    User user;
    user.press(Qt::Key_O, Qt::ControlModifier);
    user.answerDialog(m_model);
    user.click("choosePipeline");
    user.clickRow("presets", "int8");
    QVERIFY(user.find("diagnostics")->isVisible());
    QVERIFY(user.find<QTextEdit>("diagnosticDetail")
                ->toPlainText()
                .contains("data"));
    user.clickRow("diagnostics", "");
    QVERIFY(user.countOps("tfl.conv_2d") > 0);

    user.drop({projectFile("resources/examples/tiny_cnn.npz")});
    QVERIFY(!user.find("diagnostics")->isVisible());
    user.press(Qt::Key_End);
    QCOMPARE(user.countOps("tfl.quantize"), 1);
    user.chooseFromMenu("data", "None");
    QCOMPARE(user.countOps("tfl.quantize"), 0);
    user.click("useRandomData");
    QCOMPARE(user.countOps("tfl.quantize"), 1);
  }

  void opensAndWatchesASavedModelsFolder() {
    QTemporaryDir scratch;
    QString folder = scratch.filePath("model");
    std::filesystem::copy(test::projectFile("tests/unit/graphdef/data/module"),
                          folder.toStdString(),
                          std::filesystem::copy_options::recursive);
    User user;
    user.click("openFile");
    user.answerDialog(folder);
    QCOMPARE(user.document.timeline()->format, "SavedModel");
    user.drop({folder + "/saved_model.pb"});
    QCOMPARE(user.document.source().files.at(0), folder.toStdString());
    QVERIFY(QFile::resize(folder + "/variables/variables.index", 100));
    QTRY_VERIFY(user.notice().contains("variables.index"));
  }

  void takesAFolderOfImages() {
    QTemporaryDir folder;
    QImage image(5, 7, QImage::Format_RGB32);
    for (int level : {100, 200}) {
      image.fill(qRgb(level, level, level));
      QVERIFY(image.save(folder.filePath(QString("%1.PNG").arg(level))));
    }
    User user;
    user.drop({projectFile("resources/examples/tiny_cnn.pb")});
    user.typePipeline("float,calibrate");
    user.chooseFromMenu("data", "Choose a folder");
    // The form follows, so the focus does not come back to the window.
    auto *name = user.find<QLineEdit>("fileNameEdit");
    name->setText(folder.path());
    QTest::keyClick(name, Qt::Key_Return);
    QTRY_VERIFY(user.window.findChild<QWidget *>("imageForm"));
    user.settle();
    QCOMPARE(user.document.timeline()->samples, 2);
    auto firstRange = [&] {
      return user.document.timeline()->steps.back()->rewrites.at(0)->caption;
    };
    QVERIFY2(firstRange().find("200") != std::string::npos,
             firstRange().c_str());

    QTest::keyClicks(user.find("imageScale"), "1/");
    QVERIFY(!user.find("applyImageOptions")->isEnabled());
    QTest::keyClicks(user.find("imageScale"), "8");
    user.click("applyImageOptions");
    QVERIFY2(firstRange().find("12.5") != std::string::npos,
             firstRange().c_str());

    // The folder's contents are part of what was calibrated on.
    image.fill(qRgb(248, 248, 248));
    QVERIFY(image.save(folder.filePath("200.PNG")));
    user.chooseFromMenu("data", "Image options");
    QTRY_COMPARE(user.window.findChildren<QWidget *>("imageForm").size(), 1);
    user.click("applyImageOptions");
    QVERIFY2(firstRange().find("31") != std::string::npos,
             firstRange().c_str());
    user.chooseFromMenu("data", "Random");
    QCOMPARE(user.document.source().scale, "");
  }

  void runsATypedPipeline() {
    User user;
    user.drop({m_mlir});
    user.typePipeline("cse,no-such-pass");
    QVERIFY(user.find<QLabel>("pipelineError")->isVisible());
    QVERIFY(
        user.find<QLabel>("pipelineError")->text().contains("no-such-pass"));
    QCOMPARE(user.find<QLineEdit>("typedPipeline")->text(), "cse,no-such-pass");
    QCOMPARE(user.countOps("quant.dcast"), 1);

    user.press(Qt::Key_A, Qt::ControlModifier);
    user.type("cse,lower-quant-o");
    user.press(Qt::Key_Down);
    user.press(Qt::Key_Return);
    QCOMPARE(user.find<QLineEdit>("typedPipeline")->text(),
             "cse,lower-quant-ops");
    user.press(Qt::Key_Return);
    QVERIFY(!QApplication::activePopupWidget());
    user.press(Qt::Key_Right);
    QVERIFY(user.line("caption").startsWith("lower-quant-ops"));
    QCOMPARE(user.countOps("quant.dcast"), 0);
    QCOMPARE(user.countOps("linalg.generic"), 1);
  }

  void anOptionRerunsItsPass() {
    User user;
    user.click("openExample");
    user.searchFor("tfl-post-quantize");
    QCOMPARE(user.countOps("tfl.quantize"), 1);
    user.click("optionsTab");
    user.click("option:emit-quant-adaptor-ops");
    QCOMPARE(user.countOps("tfl.quantize"), 0);
    QVERIFY(
        !user.find<QCheckBox>("option:emit-quant-adaptor-ops")->isChecked());
  }

  void severalFilesMakeATimeline() {
    User user;
    user.drop({m_mlir, m_folder.write("sum.mlir", contentsOf(m_mlir).replace(
                                                      "mulf", "addf"))});
    user.press(Qt::Key_Down);
    QCOMPARE(user.line("position"), "File 2 of 2");
    QCOMPARE(user.countOps("arith.addf"), 1);
  }

  void choosesAChunk() {
    QByteArray first = contentsOf(m_mlir), second = first;
    User user;
    user.drop({m_folder.write(
        "chunks.mlir", first + "// -----\n" + second.replace("mulf", "addf"))});
    QCOMPARE(user.countOps("arith.addf"), 0);
    user.click("nextChunk");
    QCOMPARE(user.countOps("arith.addf"), 1);
    QVERIFY(!user.find("nextChunk")->isEnabled());
  }

  void namesABadFileAndItsFault_data() {
    QTest::addColumn<QByteArray>("contents");
    QTest::addColumn<QString>("cause");
    QTest::newRow("empty.tflite") << QByteArray() << "empty";
    QTest::newRow("cut.pb")
        << contentsOf(m_model).left(3000) << "cut short|truncated|damaged";
    QTest::newRow("<b>picture.png")
        << QByteArray("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", 16) << "PNG image";
    QTest::newRow("typo.mlir")
        << contentsOf(m_mlir).replace("%real, %real", "%real, %rael")
        << ":6:32\n.*\n.*%rael.*\n {31}\\^";
  }

  void namesABadFileAndItsFault() {
    QFETCH(QByteArray, contents);
    QFETCH(QString, cause);
    QString path = m_folder.write(QTest::currentDataTag(), contents);
    User user;
    for (bool isFirstFile : {true, false}) {
      user.drop({path});
      QVERIFY2(user.notice().contains(path), qPrintable(user.notice()));
      QVERIFY2(user.notice().remove(path).contains(QRegularExpression(cause)),
               qPrintable(user.notice()));
      if (isFirstFile)
        user.drop({m_mlir});
      else
        user.click("dismiss");
      QCOMPARE(user.notice(), "");
      QCOMPARE(user.countOps("quant.dcast"), 1);
    }
  }

  void outlivesItsEngine_data() {
    QTest::addColumn<bool>("cancel");
    QTest::newRow("killed") << false;
    QTest::newRow("cancelled") << true;
  }

  void outlivesItsEngine() {
    QFETCH(bool, cancel);
    User user;
    user.click("openExample");
    user.clickRow("timeline", "tfl-legalize-tf");
    QString caption = user.line("caption");

    // Stopped, it is sure to be in the middle of the rerun when it ends.
    int engine = user.document.enginePid();
    QVERIFY(engine > 0);
    QCOMPARE(kill(engine, SIGSTOP), 0);
    user.document.setEnabled("fuse-relu", false);
    User::waitFor(
        [&] {
          auto *button = user.window.findChild<QWidget *>("cancel");
          return button && button->isVisible();
        },
        "progress");
    if (cancel)
      user.click("cancel");
    else
      QCOMPARE(kill(engine, SIGKILL), 0);
    user.settle();
    QVERIFY(!user.find("cancel")->isVisible());
    QCOMPARE(user.line("caption"), caption);
    user.press(Qt::Key_Left);
    QVERIFY(user.line("position").startsWith("Rewrite "));
    QVERIFY(user.document.enginePid() != engine);
  }

  void itsEngineGivesWay() {
    constexpr int kNicest = 19;
    int before = getpriority(PRIO_PROCESS, 0);
    User user;
    user.click("openExample");
    QCOMPARE(getpriority(PRIO_PROCESS, 0), before);
    QCOMPARE(getpriority(PRIO_PROCESS, user.document.enginePid()),
             std::min(before + 5, kNicest));
  }

  void fitsASmallScreen() {
    User user({1280, 720});
    user.click("openExample");
    user.press(Qt::Key_End);
    for (Qt::Key view : {Qt::Key_3, Qt::Key_4}) {
      user.press(view);
      QCOMPARE(user.window.size(), QSize(1280, 720));
      for (auto *button : user.window.findChildren<QPushButton *>())
        QVERIFY2(!button->isVisible() ||
                     button->width() >= button->fontMetrics().horizontalAdvance(
                                            button->text()),
                 qPrintable(button->text()));
    }
  }
};

QTEST_MAIN(WindowTest)
#include "WindowTest.moc"
