#include "tests/gui/shell/User.h"
#include "ui/diff/TextView.h"
#include "ui/style/Style.h"

#include <QTest>
#include <QtWidgets>

using namespace irscope;

namespace {

const QByteArray kProgram = "// RUN: mlir-opt %s -cse | FileCheck %s\n"
                            "func.func @main(%x: i32) -> i32 {\n"
                            "  %0 = arith.addi %x, %x : i32\n"
                            "  %1 = arith.addi %x, %x : i32\n"
                            "  %2 = arith.muli %0, %1 : i32\n"
                            "  return %2 : i32\n"
                            "}\n";

QByteArray with(const QByteArray &from, const QByteArray &to) {
  return QByteArray(kProgram).replace(from, to);
}

struct Writer : test::User {
  QPlainTextEdit *editor;

  explicit Writer(const QString &path) {
    drop({path});
    document.setViewMode(ViewMode::Text);
    settle();
    click("editSource");
    editor = find<QPlainTextEdit>("sourceText");
  }

  void retype(const QString &from, const QString &to) {
    editor->moveCursor(QTextCursor::Start);
    require(editor->find(from), "the text has no " + from);
    QTest::keyClicks(editor, to);
    settle();
  }

  QString message() const { return find<QLabel>("sourceMessage")->text(); }
};

} // namespace

class EditorTest : public QObject {
  Q_OBJECT

  test::Folder m_folder;

private Q_SLOTS:
  void initTestCase() { applyStyle(*qApp); }

  void theTimelineFollowsAnEdit() {
    QString path = m_folder.write("follows.mlir", kProgram);
    Writer user(path);
    user.click("runOffered");
    QCOMPARE(user.document.timeline()->steps[1]->ops, 2);

    user.retype("%1 = arith.addi", "%1 = arith.subi");
    QCOMPARE(user.document.timeline()->steps[1]->ops, 3);
    QCOMPARE(user.countOps("arith.subi"), 1);
    QCOMPARE(test::contentsOf(path), kProgram);

    user.document.undoStack().undo();
    user.settle();
    QCOMPARE(user.editor->toPlainText(), kProgram);
    QCOMPARE(user.countOps("arith.subi"), 0);
  }

  void aMistakeLeavesTheTimeline() {
    Writer user(m_folder.write("mistake.mlir", kProgram));
    user.retype("muli %0,", "xori %0");
    QCOMPARE(user.message(), "Line 5, column 21: expected ','");
    QCOMPARE(user.countOps("arith.muli"), 1);
    QCOMPARE(user.notice(), "");

    user.editor->moveCursor(QTextCursor::Start);
    user.click("goToFault");
    QCOMPARE(user.editor->textCursor().blockNumber(), 4);
    QCOMPARE(user.editor->textCursor().columnNumber(), 20);
    QTest::keyClicks(user.editor, ",");
    user.settle();
    QCOMPARE(user.message(), "");
    QCOMPARE(user.countOps("arith.xori"), 1);
  }

  void savesWithTheFilesOwnLineEnds() {
    auto saved = [](QByteArray text) {
      return "\xef\xbb\xbf" + text.replace('\n', "\r\n");
    };
    QString path = m_folder.write("saved.mlir", saved(kProgram));
    Writer user(path);
    user.retype("muli", "xori");
    user.click("saveSource");
    QCOMPARE(test::contentsOf(path), saved(with("muli", "xori")));
    QTRY_VERIFY(user.document.source().editedText.empty());
    user.settle();
    QCOMPARE(user.countOps("arith.xori"), 1);
    QCOMPARE(user.message(), "");
  }

  void keepsAnEditWhenTheFileChanges() {
    Writer user(m_folder.write("changes.mlir", kProgram));
    m_folder.write("changes.mlir", with("muli", "andi"));
    QTRY_COMPARE(user.editor->toPlainText(), with("muli", "andi"));

    user.retype("andi", "xori");
    m_folder.write("changes.mlir", with("muli", "ori"));
    QTRY_VERIFY(user.message().contains("changed on disk"));
    user.settle();
    QCOMPARE(user.countOps("arith.xori"), 1);
    QCOMPARE(user.find<QPushButton>("saveSource")->text(),
             "Overwrite the file");

    user.click("revertSource");
    QCOMPARE(user.editor->toPlainText(), with("muli", "ori"));
    QCOMPARE(user.countOps("arith.ori"), 1);
  }

  void declinesALargeFile() {
    Writer user(m_folder.write(
        "large.mlir", kProgram + QByteArray("//\n").repeated(200'000)));
    QVERIFY(user.editor->isReadOnly());
    QVERIFY(user.message().contains("over 512 KiB"));
  }

  void listsForeignOpsAsTheyWereWritten() {
    test::User user;
    user.drop({m_folder.write("foreign.mlir",
                              "my.func @f(%in: i8) {\n"
                              "  %twice = add nsw %in, %in : i8 // Why not?\n"
                              "  return %twice : i8\n}\n")});
    user.document.setViewMode(ViewMode::Text);
    user.settle();
    QVERIFY(user.find("viewOnly")->isVisible());
    const DiffLine &line =
        static_cast<TextView *>(user.find("irText"))->diff()->lines.at(1);
    QCOMPARE(line.text, "  %twice = add nsw %in, %in : i8");
    QVERIFY(line.op >= 0);
  }

  void carriesOnAfterInputThatCrashesTheParser() {
    test::User user;
    user.drop({m_folder.write("good.mlir", kProgram)});
    // An operator on each line is more than the check before parsing sees.
    QByteArray negations = "my.op {a = affine_map<(d) -> (\n" +
                           QByteArray("-\n").repeated(200'000) + "d)>}";
    for (const QByteArray &bad :
         {"module {\n" + negations + "\n}\n",
          QByteArray("my.op {\n").repeated(5000) + QByteArray(5000, '}'),
          "ML\xefR\x0d" + QByteArray(64, '\xfe')}) {
      user.drop({m_folder.write("bad.mlir", bad)});
      QVERIFY(user.notice().contains("bad.mlir"));
      user.press(Qt::Key_Escape);
      QCOMPARE(user.countOps("arith.muli"), 1);
    }
    user.click("runOffered");
    QCOMPARE(user.document.timeline()->steps[1]->ops, 2);
  }
};

QTEST_MAIN(EditorTest)
#include "EditorTest.moc"
