#include "tests/gui/shell/User.h"
#include "tests/support/Files.h"
#include "ui/document/Marks.h"
#include "ui/style/Style.h"

#include <QTest>
#include <QtWidgets>

using namespace irscope;

namespace {

QByteArray program(const QByteArray &activation, const QByteArray &more = "") {
  return "module {\n"
         "  func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {\n"
         "    %0 = tfl.add %x, %x {fused_activation_function = \"" +
         activation + "\"} : tensor<4xf32>\n" +
         (more.isEmpty() ? "    return %0 : tensor<4xf32>\n"
                         : "    %1 = \"" + more +
                               "\"(%0) : (tensor<4xf32>) -> tensor<4xf32>\n"
                               "    return %1 : tensor<4xf32>\n") +
         "  }\n}\n";
}

QByteArray after(const QByteArray &pass, const QByteArray &ir) {
  return "// -----// IR Dump After " + pass + " //----- //\n" + ir;
}

/// Whether the process is there, and not just waiting to be reaped.
bool isRunning(const QByteArray &pid) {
  QFile status("/proc/" + pid + "/stat");
  return status.open(QIODevice::ReadOnly) && !status.readAll().contains(") Z");
}

} // namespace

class DumpWindowTest : public QObject {
  Q_OBJECT

  test::Folder m_folder;

  QString writeTool(const QByteArray &script) {
    QString path = m_folder.write("my-opt", "#!/bin/sh\n" + script);
    QFile::setPermissions(path, QFile::ReadOwner | QFile::WriteOwner |
                                    QFile::ExeOwner);
    return path;
  }

private Q_SLOTS:
  void initTestCase() { applyStyle(*qApp); }

  void showsAFusionAndStepsOverABrokenState() {
    test::User user;
    QByteArray plain = program("NONE", "tfl.relu");
    user.drop({m_folder.write("passes.log",
                              after("Import", plain) + after("CSE", plain) +
                                  after("Break", "module {\n  ???\n}\n") +
                                  after("Fuse", program("RELU")))});
    QVERIFY(user.row("timeline", "2 passes: no change").isValid());
    user.press(Qt::Key_Down);
    QVERIFY(user.document.frame()->step == wire::StepId(4, 0));
    QCOMPARE(user.document.frame()->diff.removed, 1);
    QVERIFY(!user.row("timeline", "Fuse").data(Qt::CheckStateRole).isValid());

    user.clickRow("timeline", "2 ops fused");
    QCOMPARE(user.selectedLabel(), "add_1");
    QVERIFY(user.line("caption").startsWith(
        "add_1 and relu_1 became one Add with Relu."));
  }

  void bisectsToTheLostRelu_data() {
    QTest::addColumn<QString>("file");
    QTest::addColumn<QString>("pass");
    QTest::addColumn<QString>("label");
    QTest::newRow("log")
        << test::projectFile("resources/examples/lost_relu.log").c_str()
        << "Faulty" << "add_1";
    if (test::hasShared())
      QTest::newRow("converter")
          << test::sharedFile("corpus/cases/converter-drops-relu/dump.tar.xz")
                 .c_str()
          << "OptimizeBatchMatmulPass" << "batch_matmul_1";
  }
  void bisectsToTheLostRelu() {
    QFETCH(QString, file);
    QFETCH(QString, pass);
    QFETCH(QString, label);
    test::User user({1280, 720});
    user.drop({file});
    user.click("bisect");
    user.click("bisectRandomData");
    QTRY_VERIFY(user.document.marks().highlight().tag == "first to differ");
    auto *conclusion = user.find<QLabel>("bisection");
    QVERIFY(conclusion->text().contains(pass + ", is the first"));
    QCOMPARE(user.selectedLabel(), label);
    QVERIFY(user.row("timeline", pass)
                .data(Qt::AccessibleTextRole)
                .toString()
                .contains("changes the results"));
    if (QString folder = qEnvironmentVariable("IRSCOPE_SCREENSHOTS");
        !folder.isEmpty())
      user.steadyPicture().save(folder + "/bisect-" + pass + ".png");

    user.typePipeline("cse");
    QVERIFY(!conclusion->isVisible());
  }

  void runsAReproducersPipelineOnlyOnRequest() {
    test::User user;
    user.drop({m_folder.write(
        "reproducer.mlir", program("NONE") +
                               "{-# external_resources: { mlir_reproducer: {\n"
                               "pipeline: \"builtin.module(cse)\" } } #-}\n")});
    QCOMPARE(user.document.timeline()->steps.size(), 1);
    user.click("runOffered");
    QCOMPARE(user.document.timeline()->steps.back()->pass, "cse");
  }

  void setsTheOptionsThatAToolTellsOf() {
    test::User user;
    user.drop({m_folder.write("model.mlir", program("NONE"))});
    user.command("own opt tool");
    user.answerDialog(writeTool(
        "echo \"$1\" > \"$0.asked\"\ncat\n"
        "printf 'Pass Manager with 1 passes:\\nmine{fast=false}\\n\\n' >&2\n"));
    user.typePipeline("mine");
    user.clickRow("timeline", "mine");
    user.click("option:fast");
    QVERIFY(test::contentsOf(m_folder.filePath("my-opt.asked"))
                .contains("mine{fast=true}"));
  }

  void cancellingEndsAToolAndItsChildren() {
    wire::SourceT source;
    source.files = {m_folder.write("hang.mlir", program("NONE")).toStdString()};
    source.pipeline = "fine,hang";
    source.optTool =
        writeTool("case $1 in *hang*) sleep 600 & echo $! > \"$0.new\"\n"
                  "mv \"$0.new\" \"$0.pid\"; wait;; esac; cat\n")
            .toStdString();
    Document document;
    document.open(source);
    QString note = m_folder.filePath("my-opt.pid");
    QTRY_VERIFY(QFile::exists(note));
    QByteArray child = test::contentsOf(note).trimmed();
    QVERIFY(isRunning(child));

    document.cancel();
    QTRY_VERIFY(document.isSettled());
    QTRY_VERIFY(!isRunning(child));
    QCOMPARE(document.timeline()->steps[1]->status, wire::Status::Done);
    QCOMPARE(document.timeline()->diagnostics.at(0)->message,
             "cancelled while running hang");
  }
};

QTEST_MAIN(DumpWindowTest)
#include "DumpWindowTest.moc"
