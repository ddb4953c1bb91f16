#include "tests/gui/faults/Processes.h"
#include "tests/gui/faults/Storm.h"
#include "tests/gui/shell/User.h"
#include "tests/support/Files.h"
#include "ui/shell/Files.h"
#include "ui/style/Settings.h"
#include "ui/style/Style.h"
#include "ui/workspace/Notebook.h"

#include <QSignalSpy>
#include <QTest>
#include <QtWidgets>

#include <csignal>
#include <random>

using namespace irscope;
using test::contentsOf;
using test::User;

namespace {

const QByteArray kOld = "what was there before";

int setting(const char *variable, int usual) {
  return qEnvironmentVariableIsSet(variable)
             ? qEnvironmentVariableIntValue(variable)
             : usual;
}

QByteArray run(const QStringList &arguments) {
  QProcess command;
  command.start(QCoreApplication::applicationDirPath() + "/irscope", arguments);
  User::require(command.waitForFinished(-1) && command.exitCode() == 0,
                command.readAllStandardError());
  return command.readAllStandardOutput();
}

wire::SourceT sourceOf(const QString &file, const char *pipeline,
                       const QString &data = {}) {
  wire::SourceT source;
  source.files = {file.toStdString()};
  source.pipeline = pipeline;
  source.data = data.toStdString();
  return source;
}

/// Adds weights that are many enough to be left in their file.
QByteArray weighted(char byte) {
  return R"(!t = tensor<16384xf32>
    func.func @main(%x: !t) -> !t {
      %c = arith.constant dense<"0x)" +
         QByteArray(65535, char(byte - 'a' + 0x3c)).append('\0').toHex() +
         R"("> : !t
      %y = "tfl.add"(%x, %c) {fused_activation_function = "NONE"} : (!t, !t) -> !t
      return %y : !t
    })";
}

/// Something that keeps files in a folder from being written, while it lives.
class Obstacle {
public:
  Obstacle(const QString &folder, bool isFull) : m_folder(folder) {
    if (isFull)
      m_full.emplace(100);
    else
      m_folder.setPermissions(QFile::ReadOwner | QFile::ExeOwner);
  }
  ~Obstacle() {
    m_folder.setPermissions(QFile::ReadOwner | QFile::WriteOwner |
                            QFile::ExeOwner);
  }

private:
  QFile m_folder;
  std::optional<test::FullDisk> m_full;
};

QStringList namesIn(const QString &folder) {
  return QDir(folder).entryList(QDir::Files | QDir::Hidden);
}

/// Through the dialog that is open, which would ask before it replaced a file.
void choosePath(User &user, const QString &path) {
  auto *dialog = qobject_cast<QFileDialog *>(QApplication::activeModalWidget());
  User::require(dialog, "no file dialog is open");
  dialog->setOption(QFileDialog::DontConfirmOverwrite);
  user.answerDialog(path);
}

} // namespace

class FaultsTest : public QObject {
  Q_OBJECT
  std::optional<test::Folder> m_folder;

  QString copy(const QString &from) {
    return m_folder->write(QFileInfo(from).fileName(), contentsOf(from));
  }

  QString weightedModel(char byte) {
    QString model = m_folder->filePath(QString(byte) + ".tflite");
    run({"convert", m_folder->write("a.mlir", weighted(byte)), "-o", model});
    return model;
  }

  QList<QStringList> sources() {
    auto ours = [](const char *path) {
      return QString::fromStdString(test::projectFile(path));
    };
    QString graph = copy(bundledPath("examples/tiny_cnn.pb")),
            data = copy(bundledPath("examples/tiny_cnn.npz")),
            plain = m_folder->filePath("float.tflite"),
            small = m_folder->filePath("int8.tflite");
    run({"convert", graph, "--pipeline", "float", "-o", plain});
    run({"convert", graph, "--pipeline", "int8", "--data", data, "-o", small});
    QString workspace = m_folder->filePath("a.irscope");
    {
      User user;
      user.document.open(sourceOf(graph, "int8", data));
      user.settle();
      Notebook::of(user.document).addNote();
      Notebook::of(user.document).save(workspace);
      user.settle();
    }
    QByteArray log;
    for (const char *state :
         {"tests/data/dense-float.mlir", "tests/data/dense-int8.mlir",
          "tests/data/requantize.mlir"})
      log += "// -----// IR Dump After Pass //----- //\nmodule {\n" +
             contentsOf(ours(state)) + "}\n\n";
    return {{workspace},
            {plain, small, data},
            {copy(bundledPath("lessons/models/matvec_sparse.mlir"))},
            {m_folder->write("a.log", log)},
            {copy(bundledPath("lessons/models/lstm.pb"))},
            {small, data},
            {copy(ours("tests/data/doubling-loop.mlir"))},
            {m_folder->write("cut.pb", contentsOf(graph).left(3000))}};
  }

public:
  static void initMain() {
    test::confine();
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  }

private Q_SLOTS:
  void initTestCase() {
    applyStyle(*qApp, ThemeChoice::Light);
    QApplication::setQuitOnLastWindowClosed(false);
  }

  void init() {
    usePrivateSettings();
    m_folder.emplace();
  }

  /// One is left: the shell that will remove the private settings.
  void cleanup() { QTRY_COMPARE(test::children().size(), 1); }

  void aFailedExportDestroysNothing_data() {
    QTest::addColumn<bool>("isFull");
    QTest::addColumn<QString>("cause");
    QTest::newRow("full disk") << true << "File too large";
    QTest::newRow("read-only folder") << false << "Permission denied";
  }

  void aFailedExportDestroysNothing() {
    QFETCH(bool, isFull);
    QFETCH(QString, cause);
    User user;
    user.drop({weightedModel('a')});
    user.searchFor("add");
    for (auto [item, name] : {std::pair("TFLite model…", "a.tflite"),
                              {"TFLite model as JSON", "a.json"},
                              {"MLIR text", "a.mlir"},
                              {"MLIR bytecode", "a.mlirbc"},
                              {"SVG", "a.svg"},
                              {"PNG", "a.png"},
                              {"PDF", "a.pdf"},
                              {"Graphviz", "a.dot"},
                              {"Web page", "a.html"},
                              {"Save selection as .mlir", "part.mlir"}}) {
      test::Folder out;
      QString path = out.write(name, kOld);
      Obstacle obstacle(out.path(), isFull);
      user.chooseFromMenu("export", item);
      choosePath(user, path);
      User::waitFor([&] { return user.notice().contains(cause); }, path);
      user.click("dismiss");
      QCOMPARE(contentsOf(path), kOld);
      QCOMPARE(namesIn(out.path()), QStringList(name));
    }
  }

  void aFailedSaveLosesNoWorkspace_data() {
    aFailedExportDestroysNothing_data();
  }

  void aFailedSaveLosesNoWorkspace() {
    QFETCH(bool, isFull);
    QFETCH(QString, cause);
    test::Folder out;
    QString path = out.filePath("a.irscope");
    User user;
    Notebook &notebook = Notebook::of(user.document);
    user.drop({m_folder->write("a.mlir", "func.func @f() { return }")});
    notebook.save(path);
    user.settle();
    QByteArray saved = contentsOf(path);
    notebook.addNote();
    notebook.editNote("Not to be lost", "");
    user.settle();
    {
      Obstacle obstacle(out.path(), isFull);
      user.press(Qt::Key_S, Qt::ControlModifier);
      QVERIFY2(user.notice().contains(cause), qPrintable(user.notice()));
    }
    QCOMPARE(contentsOf(path), saved);
    QCOMPARE(namesIn(out.path()), QStringList("a.irscope"));
    QVERIFY(notebook.hasUnsavedNotes());
    user.press(Qt::Key_S, Qt::ControlModifier);
    QVERIFY(contentsOf(path).contains("Not to be lost"));
  }

  void exportsOverTheOpenFile() {
    QString model = weightedModel('a'),
            link = m_folder->filePath("link.tflite"),
            expected = m_folder->filePath("expected.tflite");
    run({"convert", model, "--pipeline", "fp16", "-o", expected});
    QVERIFY(QFile::link(model, link));
    User user;
    user.document.open(sourceOf(model, "fp16"), {UINT32_MAX, 0});
    user.settle();
    user.document.exportTo(link);
    user.settle();
    QCOMPARE(contentsOf(model), contentsOf(expected));
    QVERIFY(QFileInfo(link).isSymLink());
    user.document.goTo({});
    User::waitFor(
        [&] {
          return user.countOps("tfl.dequantize") == 1 &&
                 user.document.frame()->step == wire::StepId();
        },
        "the new file");
  }

  void outlivesItsFile_data() {
    QTest::addColumn<bool>("keepsWeights");
    QTest::newRow("truncated") << false;
    QTest::newRow("overwritten with zeros") << false;
    QTest::newRow("deleted") << true;
  }

  void outlivesItsFile() {
    QFETCH(bool, keepsWeights);
    QString model = weightedModel('a'), out = m_folder->filePath("out.tflite");
    QByteArray whole = contentsOf(model),
               other = contentsOf(weightedModel('b'));
    User user;
    user.drop({model});
    if (keepsWeights)
      QFile::remove(model);
    else
      m_folder->write("a.tflite", QTest::currentDataTag()[0] == 't'
                                      ? whole.left(100)
                                      : QByteArray(whole.size(), 0));
    user.searchFor("add");
    user.document.exportTo(out);
    user.settle();
    QCOMPARE(contentsOf(out), keepsWeights ? whole : QByteArray());
    QCOMPARE(user.countOps("tfl.add"), 1);

    QSignalSpy reloads(&user.document, &Document::reloaded);
    m_folder->write("a.tflite", other);
    User::waitFor([&] { return !reloads.empty(); }, "the reload");
    user.settle();
    user.document.exportTo(out);
    user.settle();
    QCOMPARE(contentsOf(out), other);
  }

  void outlivesEnginesKilledAtRandom() {
    QString graph = bundledPath("examples/tiny_cnn.pb"),
            data = bundledPath("examples/tiny_cnn.npz"),
            expected = m_folder->filePath("expected.tflite"),
            out = m_folder->filePath("out.tflite");
    run({"convert", graph, "--pipeline", "int8", "--data", data, "-o",
         expected});
    std::mt19937 random(setting("IRSCOPE_SEED", 1));
    User user;
    user.click("openExample");
    for (int round = 0; round < 24; ++round) {
      user.document.setEnabled("fuse-relu", round % 2);
      user.document.goTo({uint32_t(random() % 50), 0});
      QTest::qWait(int(random() % 150));
      for (int engine : test::children("irscope-engine"))
        if (random() % 2)
          kill(engine, SIGKILL);
    }
    user.settle();
    for (bool isOn : {false, true}) {
      user.document.setEnabled("fuse-relu", isOn);
      user.settle();
    }
    user.document.goTo(user.document.lastStep());
    user.document.exportTo(out);
    user.settle();
    QCOMPARE(contentsOf(out), contentsOf(expected));
  }

  /// IRSCOPE_SEED, IRSCOPE_STORMS and IRSCOPE_MOVES make a longer run.
  void outlivesAStorm() {
    QList<QStringList> all = sources();
    int first = setting("IRSCOPE_SEED", 1);
    for (int seed = first; seed < first + setting("IRSCOPE_STORMS", 4);
         ++seed) {
      qInfo() << "seed" << seed;
      QList<QStringList> order = all;
      order.swapItemsAt(0, seed % 2 ? 0 : seed / 2 % (all.size() - 1));
      test::storm(seed, setting("IRSCOPE_MOVES", 200), order, m_folder->path());
      QVERIFY(
          namesIn(m_folder->path()).filter(QRegularExpression("^\\.")).empty());
      run({"steps", all[0][0], "--step", "0"});
    }
  }
};

QTEST_MAIN(FaultsTest)
#include "FaultsTest.moc"
