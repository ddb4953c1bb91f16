#include "tests/gui/shell/User.h"
#include "tests/support/Files.h"
#include "ui/document/ViewNames.h"
#include "ui/shell/Files.h"
#include "ui/shell/Recent.h"
#include "ui/style/Settings.h"
#include "ui/style/Style.h"
#include "ui/workspace/Notebook.h"
#include "ui/workspace/Temporary.h"
#include "ui/workspace/WorkspaceFile.h"

#include <QTest>
#include <QtWidgets>

using namespace irscope;
using test::contentsOf;
using test::User;

namespace {

const QString kSample = QString::fromStdString(
    test::projectFile("tests/data/workspaces/version-1.irscope"));

/// The example's model and data, in a folder of their own.
struct Project : test::Folder {
  Project() {
    QDir(path()).mkdir("a b");
    for (const char *name : {"tiny_cnn.pb", "tiny_cnn.npz"})
      QFile::copy(bundledPath(QString("examples/") + name), file(name));
  }
  QString file(const QString &name) const { return filePath("a b/" + name); }

  void openIn(User &user) const {
    user.drop({file("tiny_cnn.pb"), file("tiny_cnn.npz")});
    user.click("pipeline");
    user.clickRow("presets", "float");
  }
};

const wire::StepT &passOf(const User &user) {
  return *user.document.timeline()->steps[user.document.step().pass()];
}

void writeNote(User &user, const QString &title, const QString &text) {
  user.press(Qt::Key_M, Qt::ControlModifier);
  user.type(title);
  user.press(Qt::Key_Return);
  user.type(text);
  user.press(Qt::Key_Escape);
}

void saveAs(User &user, const QString &path) {
  user.press(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier);
  user.answerDialog(path);
}

void answer(User &user, const QString &button) {
  User::waitFor([] { return qApp->activeModalWidget(); }, "a question");
  user.click(button);
  user.window.activateWindow();
  user.settle();
}

} // namespace

class WorkspaceTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void initTestCase() { applyStyle(*qApp, ThemeChoice::Light); }
  void init() { usePrivateSettings(); }

  void theSampleOfVersion1OpensWhole() {
    User user;
    user.drop({kSample});
    QCOMPARE(user.notice(), "");
    const wire::SourceT &source = user.document.source();
    QVERIFY(source.pipeline == "int8" && source.integerIo);
    QVERIFY(source.disabled == std::vector<std::string>{"fuse-pad"});
    QCOMPARE(source.options.size(), 1);
    QVERIFY(passOf(user).pass == "tfl-optimize");
    QCOMPARE(source.options[0]->step, user.document.step().pass());
    QCOMPARE(user.document.step().rewrite(), 2);
    QCOMPARE(user.document.comparison().kind, Comparison::Pinned);
    QCOMPARE(user.document.viewMode(), ViewMode::SideBySide);
    QVERIFY(user.document.selection().op);
    QCOMPARE(user.document.breakpoints().size(), 1);
    Look look = Notebook::of(user.document).lookOnShow();
    QVERIFY(look.panel == "none" && look.tab == "tensor" &&
            look.colouring == "macs" && look.zoom == 0.8);

    user.click("nextNote");
    QCOMPARE(user.line("noteTitle"), "Without one fusion");
    QCOMPARE(user.find<QLabel>("noteText")->text(),
             "Two lines,\nand “quotes”.");
    QVERIFY(user.document.source().pipeline == "float");
    QVERIFY(user.countOps("tfl.relu") > 0);
    user.click("previousNote");
    QVERIFY(user.document.source().pipeline == "int8");
    QVERIFY(user.document.step() == wire::StepId());
  }

  void aLessonIsWrittenSavedMovedAndOpened() {
    Project project;
    wire::StepId step;
    QString selected;
    {
      User user;
      project.openIn(user);
      user.press(Qt::Key_Home);
      writeNote(user, "Start", "<b>plain</b> & simple");
      user.document.setEnabled("fuse-relu", false);
      user.settle();
      user.press(Qt::Key_End);
      user.press(Qt::Key_Left);
      user.searchFor("conv");
      writeNote(user, "Later", "Second");
      step = user.document.step();
      selected = user.selectedLabel();
      QVERIFY(user.window.windowTitle().contains('*'));
      saveAs(user, project.file("lesson"));
      QCOMPARE(user.window.windowTitle(), "lesson.irscope – irscope");
      QVERIFY(user.window.close());
    }
    QVERIFY(!contentsOf(project.file("lesson.irscope"))
                 .contains(project.path().toUtf8()));
    QVERIFY(QDir(project.path()).rename("a b", "moved"));
    User user;
    user.drop({project.filePath("moved/lesson.irscope")});
    QCOMPARE(user.notice(), "");
    QVERIFY(user.document.step() == step);
    QCOMPARE(user.selectedLabel(), selected);
    QCOMPARE(user.line("noteCount"), "2 of 2");
    user.press(Qt::Key_PageUp, Qt::ControlModifier);
    QVERIFY(user.document.source().disabled.empty());
    QCOMPARE(user.find<QLabel>("noteText")->text(), "<b>plain</b> & simple");
    QCOMPARE(user.find<QLabel>("noteText")->textFormat(), Qt::PlainText);
  }

  void notesAtOneStepKeepWhatTheInspectorShows() {
    test::Folder folder;
    QString path = folder.filePath("two.irscope");
    auto scrollBarOf = [](User &user) {
      return user.find<QScrollArea>("quantPage")->verticalScrollBar();
    };
    {
      User user({1280, 720});
      user.click("openExample");
      user.press(Qt::Key_End);
      user.document.selectNamed("conv2d");
      user.window.showTab(indexOf("quant", kTabNames));
      user.settle();
      writeNote(user, "Scale", "At the top");
      user.click("quantViewOneoutput");
      user.find<QSpinBox>("outputAxis3")->setValue(5);
      user.find<QSpinBox>("outputSample")->setValue(2);
      user.settle();
      scrollBarOf(user)->setValue(scrollBarOf(user)->maximum() / 2);
      writeNote(user, "Output", "Half way down");
      saveAs(user, path);
    }
    User user({1280, 720});
    user.drop({path});
    for (int round = 0; round < 2; ++round) {
      QCOMPARE(user.line("noteTitle"), "Output");
      QCOMPARE(user.find<QSpinBox>("outputAxis3")->value(), 5);
      QCOMPARE(user.find<QSpinBox>("outputSample")->value(), 2);
      QScrollBar *bar = scrollBarOf(user);
      QVERIFY(std::abs(bar->value() - bar->maximum() / 2) <
              bar->pageStep() / 2);
      user.click("previousNote");
      QVERIFY(!user.find("outputView")->isVisible());
      QCOMPARE(bar->value(), 0);
      user.click("nextNote");
    }
  }

  void aPipedSourceIsKeptBesideTheWorkspace() {
    test::Folder folder;
    QString path = folder.filePath("piped.irscope");
    {
      QTemporaryDir spool(QDir::temp().filePath(kStreamFolderPrefix));
      QFile::copy(bundledPath("examples/tiny_cnn.pb"), spool.filePath("stdin"));
      User user;
      user.drop({spool.filePath("stdin")});
      writeNote(user, "Piped", "in");
      saveAs(user, path);
      QVERIFY(
          !contentsOf(path).contains(spool.path().section('/', -1).toUtf8()));
    }
    QCOMPARE(QDir(folder.path()).entryList(QDir::Files),
             (QStringList{"piped.irscope", "piped.irscope.stdin"}));
    User user;
    user.drop({path});
    QCOMPARE(user.notice(), "");
    QVERIFY(user.countOps("tf.Conv2D") > 0);
  }

  void aChangedOrMissingSourceIsReported() {
    Project project;
    QString path = project.file("saved.irscope");
    {
      User user;
      project.openIn(user);
      saveAs(user, path);
    }
    QFile data(project.file("tiny_cnn.npz"));
    QVERIFY(data.open(QFile::Append));
    QVERIFY(data.setFileTime(QDateTime::fromSecsSinceEpoch(1),
                             QFile::FileModificationTime));
    QVERIFY(readWorkspace(path.toStdString()).staleSources().empty());
    data.write("x");
    data.close();
    User user;
    user.drop({path});
    QVERIFY2(user.notice().contains("tiny_cnn.npz has changed"),
             qPrintable(user.notice()));
    QFile::remove(project.file("tiny_cnn.pb"));
    user.drop({path});
    QVERIFY(user.notice().contains("tiny_cnn.pb is missing"));
  }

  void aBadFileIsNamedAndLeftAlone_data() {
    QTest::addColumn<QByteArray>("text");
    QTest::addColumn<QString>("message");
    QByteArray head = R"({"irscope_workspace": 1, )";
    QTest::newRow("cut") << head + "\n\"title\": \"" << "damaged at line 2";
    QTest::newRow("other") << QByteArray("[1]") << "it is no workspace";
    QTest::newRow("newer") << QByteArray(R"({"irscope_workspace": 2})")
                           << "a newer irscope";
    QTest::newRow("field") << head + R"("notes": [{"txet": ""}]})"
                           << "no field notes[0].txet";
    QTest::newRow("type") << head + R"("graph": -1})"
                          << "graph must be a whole number";
    QTest::newRow("name") << head + R"("tab": "x"})" << "tab cannot be 'x'";
    QTest::newRow("kind") << head + R"("breakpoints": [{"on": ""}]})"
                          << "a breakpoint's 'on' cannot be empty";
  }
  void aBadFileIsNamedAndLeftAlone() {
    QFETCH(QByteArray, text);
    QFETCH(QString, message);
    test::Folder folder;
    QString path = folder.write("bad.irscope", text);
    User user;
    user.drop({path});
    QVERIFY2(user.notice().contains(message), qPrintable(user.notice()));
    QCOMPARE(contentsOf(path), text);
  }

  void aNewerFileIsNotOverwritten() {
    test::Folder folder;
    QByteArray text = R"({"irscope_workspace": 2})";
    QString path = folder.write("newer.irscope", text);
    QVERIFY_THROWS_EXCEPTION(
        Error, writeWorkspace(readWorkspace(kSample.toStdString()),
                              path.toStdString()));
    QCOMPARE(contentsOf(path), text);
  }

  void aLargeWholeNumberIsKept() {
    test::Folder folder;
    std::string path = folder.filePath("a.irscope").toStdString();
    Workspace workspace = readWorkspace(kSample.toStdString());
    std::vector<int64_t> element{(1LL << 53) + 1, INT64_MAX};
    workspace.place.look.quant.element = element;
    writeWorkspace(std::move(workspace), path);
    QCOMPARE(readWorkspace(path).place.look.quant.element, element);
  }

  void windowsEditorsChangeNothing() {
    test::Folder folder;
    std::string clean = folder.filePath("clean.irscope").toStdString();
    writeWorkspace(readWorkspace(kSample.toStdString()), clean);
    QByteArray expected = contentsOf(QString::fromStdString(clean));
    for (auto encoding : {QStringEncoder::Utf8, QStringEncoder::Utf16LE}) {
      QStringEncoder encode(encoding, QStringEncoder::Flag::WriteBom);
      QString path = folder.write(
          "A.IRSCOPE",
          encode(QString::fromUtf8(expected).replace("\n", "\r\n")));
      QVERIFY(isWorkspacePath(path.toStdString()));
      writeWorkspace(readWorkspace(path.toStdString()), clean);
      QCOMPARE(contentsOf(QString::fromStdString(clean)), expected);
    }
  }

  void aToolRunsOnlyWithConsent() {
    test::Folder folder;
    folder.write("a.mlir", "func.func @f() { return }");
    QFile tool(folder.write("tool", "#!/bin/sh\ntouch \"$0.ran\"\n"));
    tool.setPermissions(QFile::ReadOwner | QFile::ExeOwner);
    QString path =
        folder.write("w.irscope", R"({"irscope_workspace": 1, "source":
        {"files": ["a.mlir"], "pipeline": "cse", "opt": "./tool"}})");
    User user;
    user.drop({path});
    answer(user, "deny");
    QCOMPARE(user.document.timeline()->steps.size(), 1);
    Notebook::of(user.document).save(path);
    user.settle();
    QVERIFY(contentsOf(path).contains("./tool"));
    QProcess command;
    command.start(QCoreApplication::applicationDirPath() + "/irscope",
                  {"steps", path});
    command.waitForFinished();
    QVERIFY(
        command.readAllStandardError().contains("name it yourself with --opt"));
    QVERIFY(!QFile::exists(folder.filePath("tool.ran")));

    user.drop({path});
    answer(user, "allow");
    QTRY_VERIFY(QFile::exists(folder.filePath("tool.ran")));
  }

  void unsavedNotesSurvive() {
    Project project;
    {
      User user;
      project.openIn(user);
      writeNote(user, "Kept", "safe");
      QVERIFY(!user.window.close());
      answer(user, "keepOpen");
      QVERIFY(recentSources().size() == 1);
      // The window goes without being asked, as in a crash.
    }
    User user;
    user.clickRow("recentFiles", "Unsaved notes");
    QCOMPARE(user.line("noteTitle"), "Kept");
    QVERIFY(Notebook::of(user.document).hasUnsavedNotes());

    user.drop({QString::fromStdString(
        test::projectFile("tests/data/dense-float.mlir"))});
    QVERIFY(user.notice().contains("kept among the recent files"));
    openSource(user.document, recentSources().front());
    user.settle();
    QVERIFY(!user.window.close());
    answer(user, "discardNotes");
    QVERIFY(entryFor(recentSources().front()).title != "Unsaved notes");
  }

  void editedTextIsUnsavedWork() {
    test::Folder folder;
    User user;
    auto edit = [&](const std::string &text) {
      user.document.editSource(
          [&](wire::SourceT &source) { source.editedText = text; });
      user.settle();
    };
    const std::string text = "func.func @g() { return }";
    user.drop({folder.write("a.mlir", "func.func @f() { return }")});
    edit(text);
    QVERIFY(Notebook::of(user.document).hasUnsavedNotes());
    edit("");
    QVERIFY(!Notebook::of(user.document).hasUnsavedNotes());
    edit(text);
    user.drop({folder.write("b.mlir", "func.func @h() { return }")});
    QVERIFY(user.notice().contains("kept among the recent files"));
    openSource(user.document, recentSources().front());
    user.settle();
    QVERIFY(user.document.source().editedText == text);
  }

  void aPathThatIsNotUtf8IsNotMangled() {
    test::Folder folder;
    Workspace workspace = readWorkspace(kSample.toStdString());
    workspace.place.setup.source.files[0] += "\xe9";
    QString path = folder.filePath("w.irscope");
    QVERIFY_THROWS_EXCEPTION(Error,
                             writeWorkspace(workspace, path.toStdString()));
    QVERIFY(!QFile::exists(path));
  }

  void aPresentationFollowsAClicker() {
    User user;
    user.drop({kSample});
    user.click("present");
    QVERIFY(!user.find("pipeline")->isVisible());
    QVERIFY(user.find("noteText")->font().pixelSize() >= 20);
    user.press(Qt::Key_PageDown);
    QCOMPARE(user.line("noteCount"), "2 of 2");
    user.press(Qt::Key_B);
    QVERIFY(user.find("blank")->isVisible());
    user.press(Qt::Key_PageUp);
    QCOMPARE(user.line("noteCount"), "2 of 2");
    user.press(Qt::Key_PageUp);
    QCOMPARE(user.line("noteCount"), "1 of 2");
    user.press(Qt::Key_Escape);
    QTRY_VERIFY(user.find("pipeline")->isVisible());
  }

  void aPresentationEnlargesTheInspector() {
    User user;
    user.drop({bundledPath("examples/tiny_cnn.pb")});
    QVERIFY(user.document.selectNamed("#0"));
    user.settle();
    QWidget *inspector = user.find("inspector");
    auto *tabs = user.find<QTabBar>("inspectorTabs");
    int width = inspector->width();
    user.press(Qt::Key_F11);
    auto *magnifier = user.find<QGraphicsView>("magnifier");
    QVERIFY(magnifier->width() > width * 5 / 4);
    QVERIFY(!user.find("timeline")->isVisible());
    QTest::mouseClick(magnifier->viewport(), Qt::LeftButton, {},
                      magnifier->mapFromScene(
                          tabs->mapTo(inspector, tabs->tabRect(1).center())));
    QCOMPARE(tabs->currentIndex(), 1);
    user.press(Qt::Key_Escape);
    QTRY_VERIFY(user.find("pipeline")->isVisible());
    QVERIFY(user.find("inspector")->isVisible());
    QTRY_COMPARE(inspector->width(), width);
  }

  void aPresentationShowsTheStepsForANoteThatNamesThem() {
    User user;
    user.drop({bundledPath("lessons/10-lowering-quant-casts.irscope")});
    user.click("present");
    QVERIFY(!user.find("timeline")->isVisible());
    for (int note = 1; note < 6; ++note)
      user.press(Qt::Key_PageDown);
    QVERIFY(user.find("timeline")->isVisible());
  }
};

QTEST_MAIN(WorkspaceTest)
#include "WorkspaceTest.moc"
