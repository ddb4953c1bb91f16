#include "model/wire/Describe.h"
#include "tests/gui/shell/User.h"
#include "ui/document/Address.h"
#include "ui/graph/GraphPanel.h"
#include "ui/shell/CommandLine.h"
#include "ui/shell/Screenshot.h"
#include "ui/style/Settings.h"
#include "ui/style/Style.h"
#include "ui/style/Theme.h"

#include <QTest>
#include <QtWidgets>

using namespace irscope;
using test::User;

namespace {

const QString kHostile[] = {"<b>bold</b> &amp; <img src=x>",
                            "it's \"q\" $(id) \\", "-tab\there", "طبقة_一_층",
                            "conv3x3->out %1"};

QByteArray hostileModel() {
  QByteArray text = "func.func @main(%0: tensor<4xf32>) -> tensor<4xf32> {\n";
  int count = 0;
  for (const QString &name : kHostile) {
    text +=
        QString("%%2 = \"tfl.relu\"(%%1) : (tensor<4xf32>) -> tensor<4xf32>")
            .arg(QString::number(count), QString::number(count + 1))
            .toUtf8();
    text += " loc(\"\\" + name.toUtf8().toHex('\\') + "\")\n";
    ++count;
  }
  return text + "return %" + QByteArray::number(count) + " : tensor<4xf32>\n}";
}

constexpr char kNameless[] = R"(
func.func @main(%x: f32) -> f32 {
  %c = arith.constant 2.0 : f32
  %0 = arith.mulf %x, %c : f32
  %1 = func.call @twice(%0) : (f32) -> f32
  return %1 : f32
}
func.func @twice(%x: f32) -> f32 {
  %0 = scf.execute_region -> f32 {
    %1 = arith.addf %x, %x : f32
    scf.yield %1 : f32
  }
  return %0 : f32
})";

QString copied(User &user, Qt::KeyboardModifiers also = {}) {
  QApplication::clipboard()->clear();
  user.press(Qt::Key_C, Qt::ControlModifier | also);
  User::waitFor([] { return !QApplication::clipboard()->text().isEmpty(); },
                "the clipboard");
  QString text = QApplication::clipboard()->text();
  user.click("dismiss");
  return text;
}

/// Runs a line in the shell, from another folder, and gives what it printed on
/// standard error, or its status if that is not 0.
QString runInShell(const QString &line, const QString &home) {
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  environment.insert("PATH", QCoreApplication::applicationDirPath());
  environment.insert("XDG_CONFIG_HOME", home);
  environment.remove("XDG_RUNTIME_DIR");
  QProcess shell;
  shell.setProcessEnvironment(environment);
  shell.setWorkingDirectory("/");
  shell.start("/bin/sh", {"-c", line});
  shell.waitForFinished(120'000);
  return shell.readAllStandardError() +
         (shell.exitCode() ? QString::number(shell.exitCode()) : "");
}

/// Without the file's sRGB tag, which makes equal pixels compare unequal.
QImage pixelsIn(const QString &path) {
  QImage picture(path);
  picture.setColorSpace({});
  return picture;
}

} // namespace

class SharingTest : public QObject {
  Q_OBJECT

  /// Whether the copied line gives the same picture of a panel.
  void verifyCommandLine(User &user, const QStringList &panels) {
    QString line = copied(user, Qt::AltModifier);
    QString path = m_folder.filePath("shot.png");
    QString home = m_folder.filePath("settings");
    QCOMPARE(runInShell(line + " --size 1600x1000 --screenshot " + path, home),
             "");
    QVERIFY(!QFileInfo::exists(home));
    QImage ours = user.steadyPicture(), theirs = pixelsIn(path);
    for (const QString &name : panels) {
      QWidget *panel = user.find(name);
      QRect box(panel->mapTo(&user.window, QPoint()), panel->size());
      QVERIFY2(ours.copy(box) ==
                   theirs.copy(box).convertToFormat(ours.format()),
               qPrintable(name + " differs after " + line));
    }
  }

  test::Folder m_folder;

private Q_SLOTS:
  void initTestCase() {
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    applyStyle(*qApp, ThemeChoice::Light);
  }
  void init() { usePrivateSettings(); }

  void aScreenshotKeepsEveryPixel() {
    test::Folder folder;
    QRandomGenerator random(1);
    for (QSize size : {QSize(1, 1), QSize(333, 257)}) {
      // Noise, which grows when it is compressed.
      QImage picture(size, QImage::Format_RGB32);
      for (int y = 0; y < size.height(); ++y)
        for (int x = 0; x < size.width(); ++x)
          picture.setPixel(x, y, random.generate() | 0xff000000);
      saveScreenshot(picture, folder.filePath("noise.png").toStdString());
      QCOMPARE(pixelsIn(folder.filePath("noise.png")), picture);
    }
  }

  void copiesIrThatOpens() {
    User user;
    user.click("openExample");
    user.press(Qt::Key_End);
    QString graph = copied(user);
    QVERIFY(graph.contains("tfl.softmax") && graph.contains("tfl.conv_2d"));
    user.searchFor("op:tfl.conv_2d");
    user.drop({m_folder.write("op.mlir", copied(user).toUtf8())});
    QCOMPARE(user.notice(), "");
    QCOMPARE(user.document.frame()->after->opCount, 1);
    QCOMPARE(user.countOps("tfl.conv_2d"), 1);
  }

  void copiesALightImageInTheDark() {
    User user;
    user.click("openExample");
    user.command("theme dark");
    auto restore = qScopeGuard([] { setThemeChoice(ThemeChoice::Light); });
    user.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
    QTRY_COMPARE_WITH_TIMEOUT(user.notice(), "Copied the graph as an image",
                              60'000);
    QImage image = QApplication::clipboard()->image();
    QVERIFY(image.height() > 500);
    QCOMPARE(image.pixelColor(0, 0), lightTheme().canvas);
  }

  void theCommandLineGivesTheSameView() {
    User user;
    user.click("openExample");
    user.searchFor("tfl-post-quantize");
    user.click("optionsTab");
    user.click("option:emit-quant-adaptor-ops");
    user.command("switch off fuse-relu");
    user.searchFor("type:i32");
    QVERIFY(user.document.selection().tensor);
    user.window.showTab(2);
    user.press(Qt::Key_1);
    verifyCommandLine(
        user, {"inspector", "caption", "position", "data", "view:After"});
  }

  void theCommandLineHasEveryField() {
    const char *options[] = {
        "/",        "--pipeline ", "--data ",      "--disable ",
        "--set ",   "--io ",       "--signature ", "--input-shape ",
        "--chunk ", "--resize ",   "--mean=",      "--scale ",
        "--skip ",  "--inputs ",   "--outputs ",   "--debug-info ",
        "--fix "};
    // A new field of Source stops this from compiling.
    [[maybe_unused]] auto [files, pipeline, data, disabled, overrides,
                           integerIo, signature, inputShapes, inputNodes,
                           outputNodes, debugInfo, chunk, resize, mean, scale,
                           skips, fixes, optTool, editedText, tracedSteps] =
        wire::SourceT();
    wire::SourceT source;
    source.files = {"model.pb"};
    source.pipeline = "int8,canonicalize{max-iterations=1 top-down=true}";
    source.data = "random";
    source.debugInfo = "info";
    source.inputNodes = source.outputNodes = {"x"};
    source.disabled = {"cse"};
    source.skips = {"fuse-relu@x"};
    source.options.push_back(std::make_unique<wire::OptionValueT>(
        wire::OptionValueT{.step = 1, .name = "a", .value = "x=y.z"}));
    source.integerIo = source.chunk = 1;
    source.signature = "serve";
    source.inputShapes.push_back(std::make_unique<wire::InputShapeT>(
        wire::InputShapeT{.name = "x", .shape = {-1, 8}}));
    source.resize = "crop";
    source.scale = "1/2";
    source.mean = "-1";
    source.fixes = {"clip@x"};
    QString line = commandLineOf(source);
    for (const char *option : options)
      QVERIFY2(line.contains(' ' + QString(option)), option);
    source.optTool = "my-opt";
    QVERIFY(commandLineOf(source).contains(" --opt my-opt"));
    // Only the engine objects, so the whole line was understood.
    QString complaint =
        runInShell(line.replace("irscope", "irscope steps"), "");
    QVERIFY2(complaint.contains("cannot be 'a=x=y.z'"), qPrintable(complaint));
  }

  void everySelectionHasAnAddress() {
    User user;
    user.drop({m_folder.write("nameless.mlir", kNameless)});
    const Frame &frame = *user.document.frame();
    QStringList addresses;
    for (const auto &op : frame.after->ops) {
      std::vector<Selection> selections{{op->id}};
      for (uint32_t i = 0; i < op->operands.size(); ++i)
        selections.push_back({op->id, wire::Port(op->id, i, false)});
      for (const Selection &selection : selections) {
        addresses << addressOf(frame, selection);
        QVERIFY(findAddress(frame, addresses.back()) == selection);
      }
    }
    for (const char *plain : {"%0", "#0:in1", "%1", "twice#1"})
      QVERIFY2(addresses.contains(plain), qPrintable(addresses.join(' ')));
    user.searchFor("twice#1");
    verifyCommandLine(user, {"inspector"});
  }

  void savesAReproducer_data() {
    QTest::addColumn<Qt::KeyboardModifier>("also");
    QTest::newRow("part.tflite") << Qt::NoModifier;
    QTest::newRow("part.mlir") << Qt::ShiftModifier;
  }

  void savesAReproducer() {
    QFETCH(Qt::KeyboardModifier, also);
    User user;
    user.click("openExample");
    user.press(Qt::Key_End);
    user.press(Qt::Key_S, Qt::ControlModifier | Qt::AltModifier | also);
    QVERIFY(user.notice().startsWith("Select an op"));

    user.searchFor("op:tfl.conv_2d");
    auto facts = [&] {
      const wire::SnapshotT &snapshot = *user.document.frame()->after;
      const wire::OpT &op =
          *snapshot.ops[wire::findOp(snapshot, user.document.selection().op)];
      std::vector<std::string> all{op.name, op.activation};
      for (const auto *values : {&op.operands, &op.results})
        for (uint32_t value : *values)
          all.push_back(snapshot.values[value]->name +
                        typeOf(snapshot, value).element +
                        quantText(typeOf(snapshot, value)));
      return all;
    };
    auto original = facts();
    QString path = m_folder.filePath(QTest::currentDataTag());
    user.press(Qt::Key_S, Qt::ControlModifier | Qt::AltModifier | also);
    user.answerDialog(path);
    QTRY_COMPARE_WITH_TIMEOUT(user.notice(), "Saved " + path, 60'000);
    user.drop({path});
    QCOMPARE(user.document.frame()->after->opCount, 1);
    user.searchFor("op:tfl.conv_2d");
    QCOMPARE(facts(), original);
  }

  void fitsASmallDenseScreen_data() {
    QTest::addColumn<QString>("options");
    QTest::newRow("light") << "--theme light --view side-by-side --tab tensor";
    QTest::newRow("dark") << "--theme dark --view text --tab quant";
  }

  void fitsASmallDenseScreen() {
    QFETCH(QString, options);
    QString path = m_folder.filePath("small.png");
    QCOMPARE(runInShell("QT_QPA_PLATFORM=offscreen QT_SCALE_FACTOR=2 irscope " +
                            m_folder.write("names.mlir", hostileModel()) +
                            " --select '#3' --size 1280x720 --screenshot " +
                            path + ' ' + options,
                        ""),
             "");
    QImage image(path);
    QCOMPARE(image.size(), QSize(2560, 1440));
    QCOMPARE(image.pixelColor(2, 2),
             (options.contains("dark") ? darkTheme() : lightTheme()).panel);
  }

  void aFilterChoosesTheOps() {
    User user;
    user.click("openExample");
    user.press(Qt::Key_End);
    user.searchFor("op:depthwise");
    user.command("only the ancestors");
    user.drop({m_folder.write("ops.mlir", copied(user).toUtf8())});
    QCOMPARE(user.document.frame()->after->opCount, 3);
    QCOMPARE(user.countOps("tfl.quantize"), 1);
  }

  void aReproducerBringsItsCallees() {
    QString part = m_folder.filePath("call.mlir");
    QString line = "irscope convert " +
                   m_folder.write("nameless.mlir", kNameless) + " -o " + part;
    QVERIFY(
        runInShell(line + " --only '#0,twice#1'", "").contains("same graph"));
    QVERIFY(runInShell(line + " --only '#9'", "").contains("no op is called"));
    QCOMPARE(runInShell(line + " --only '#1'", ""), "");
    User user;
    user.drop({part});
    QCOMPARE(user.countOps("arith.mulf"), 0);
    QCOMPARE(user.countOps("func.call"), 1);
    QCOMPARE(user.countOps("arith.addf"), 1);
    QCOMPARE(runInShell("irscope render " + part + " -o " + part + ".svg", ""),
             "");
  }

  void hostileNamesStayText() {
    QString file = "<i>it's [*] a&b\t$x.mlir";
    User user;
    user.drop({m_folder.write(file, hostileModel())});
    QCOMPARE(user.window.windowHandle()->title(), file + " – irscope");
    user.press(Qt::Key_4);
    auto *graph = user.window.findChild<GraphPanel *>();
    QWidget *canvas = user.find("canvas");
    int position = 0;
    for (const QString &name : kHostile) {
      user.searchFor('#' + QString::number(position++));
      user.steadyPicture();
      QPoint at = canvas->mapFrom(
          graph, graph->cardRect(user.document.selection().op).center());
      QHelpEvent hover(QEvent::ToolTip, at, canvas->mapToGlobal(at));
      QCoreApplication::sendEvent(canvas, &hover);
      QString tip =
          QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText();
      QVERIFY2(tip.simplified().contains(name.simplified()), qPrintable(tip));
      QToolTip::hideText();

      for (auto *label : user.window.findChildren<QLabel *>())
        QVERIFY2(label->textFormat() == Qt::PlainText || label->isWindow() ||
                     !label->text().contains(name),
                 qPrintable(label->objectName()));
      for (auto *widget : user.window.findChildren<QWidget *>())
        QVERIFY(!widget->toolTip().contains("<img") &&
                !widget->toolTip().contains("<i>it"));
      verifyCommandLine(user, {"inspector"});
    }
    user.click("openRecent");
    QVERIFY(QApplication::activePopupWidget()->actions()[3]->text().endsWith(
        "<i>it's [*] a&&b $x.mlir\t"));
  }

  void lettersJoinOnlyWhereTheScriptNeedsIt() {
    auto glyphs = [](const QString &text) {
      QTextLayout layout(text, shapedFor(text, uiFont()));
      layout.beginLayout();
      layout.createLine();
      layout.endLayout();
      return layout.glyphRuns().front().glyphIndexes();
    };
    QCOMPARE(glyphs("3x3")[1], glyphs("x")[0]);
    QCOMPARE(glyphs("->").size(), 2);
    QVERIFY(!glyphs("ببب").contains(glyphs("ب")[0]));
  }
};

QTEST_MAIN(SharingTest)
#include "SharingTest.moc"
