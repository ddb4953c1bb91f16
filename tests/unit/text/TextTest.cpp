#include "model/dialect/common/Foreign.h"
#include "model/formats/MlirText.h"
#include "model/formats/RunLines.h"
#include "model/source/OptCommand.h"
#include "passes/catalog/Dialects.h"
#include "tests/support/Files.h"

#include <QTest>

#include <random>

using namespace irscope;
using namespace mlir;

class TextTest : public QObject {
  Q_OBJECT

  MLIRContext m_context{MLIRContext::Threading::DISABLED};
  /// Of the last read: "3:7: expected …".
  QString m_error;

  OwningOpRef<ModuleOp> read(const std::string &text) {
    m_error.clear();
    ScopedDiagnosticHandler handler(&m_context, [&](Diagnostic &diagnostic) {
      if (diagnostic.getSeverity() != DiagnosticSeverity::Error)
        return;
      if (auto spot = dyn_cast<FileLineColLoc>(diagnostic.getLocation()))
        m_error += QString("%1:%2: ").arg(spot.getLine()).arg(spot.getColumn());
      m_error += diagnostic.str().c_str();
    });
    return readMlirText(*llvm::MemoryBuffer::getMemBuffer(text, "t"), m_context,
                        0)
        .module;
  }

  /// The foreign ops in generic form, on one line.
  QString generic(const char *text) {
    OwningOpRef<ModuleOp> module = read(text);
    if (!module)
      return m_error;
    module->walk([](Operation *op) { op->removeAttr(kSpelling); });
    std::string printed;
    llvm::raw_string_ostream out(printed);
    module->print(out, OpPrintingFlags().assumeVerified().useLocalScope());
    return QString::fromStdString(printed).simplified().remove('"');
  }

private Q_SLOTS:
  void initTestCase() {
    DialectRegistry registry;
    addOurDialects(registry);
    m_context.appendDialectRegistry(registry);
    m_context.allowUnregisteredDialects();
  }

  void recovers_data() {
    QTest::addColumn<QByteArray>("text");
    QTest::addColumn<QString>("expected");
    auto row = [](const char *name, QByteArray text, const char *expected) {
      QTest::newRow(name) << text << expected;
    };
    row("a use before its definition",
        "%a = my.add %b, %b : i8\n%b = my.reg %a : i8",
        "%0 = my.add(%1, %1) : (i8, i8) -> i8 %1 = my.reg(%0) : (i8) -> i8");
    row("a type that a known op states",
        "%a = my.size : f32\n%b = arith.addi %a, %a : i64",
        "%0 = my.size() : () -> i64 %1 = arith.addi %0, %0 : i64");
    row("a type that a foreign op states",
        "%a = my.int 1\n%b = my.neg %a : !my.int -> f32",
        "my.int() {syntax = 1} : () -> !my.int");
    row("no type at all", "%a = my.id", "my.id() : () -> !unknown.type");
    row("attributes",
        "#m = [1]\n%a = my.op LT, dims = [0, 1], kind = fast "
        "{m = #m, odd = two words, flag} : i1",
        "{dims = [0, 1], flag, kind = fast, m = [1], odd = two words, "
        "syntax = LT}");
    row("a constant", "%a = my.constant dense<[1, 2]> : tensor<2xi8>",
        "{value = dense<[1, 2]> : tensor<2xi8>} : () -> tensor<2xi8>");
    row("a function, and names without their dialect",
        "my.func private @f(in %x : i8) {\n  %y = call @f(%x) : (i8) -> i8\n"
        "  sink %y : i8\n  return\n}",
        "^bb0(%arg0: i8): %0 = my.call(%arg0) {symbol = @f} : (i8) -> i8 "
        "my.sink(%0) : (i8) -> () my.return() : () -> () }) "
        "{sym_name = f, sym_visibility = private}");
    row("arguments that two regions share",
        "%a = my.zero : i8\n%r = my.while(%i = %a) : i8\ncond {\n"
        "my.test %i\n} do {\nmy.yield %i\n}",
        "my.while(%0) ({ ^bb0(%arg0: i8): my.test(%arg0) : (i8) -> () }, "
        "{ ^bb0(%arg0: i8): my.yield(%arg0)");
    row("successors",
        "my.func @f(%x: i1) {\n  my.br %x, ^a, ^b\n^a:\n  my.br ^b\n^b:\n"
        "  return\n}",
        "my.br(%arg0)[^bb1, ^bb2]");
    row("values in braces and angles",
        "%n = my.dim : index\n%t = my.get<%n : index> : tensor<?xf32>{%n}",
        "my.get(%0, %0) : (index, index) -> tensor<?xf32>");
    row("a name that is used again after a region",
        "my.scope {\n  %a = my.one : i1\n  my.use %a\n}\n%a = my.two : i2",
        "my.one() : () -> i1 my.use(%1) : (i1) -> ()");
    row("ops on one line",
        "func.func @f() -> i1 { %a = my.one : i1 %b = my.not %a : i1 "
        "return %b : i1 }",
        "%1 = my.not(%0) : (i1) -> i1 return %1 : i1");
    row("angles that are operators",
        "%a = my.one : i8\n%b = my.test (%a <%a), %a >= #3 : i1",
        "my.test(%0, %0, %0)");
    row("a foreign value before a keyword",
        "%a = my.one\n%b = tensor.empty() : tensor<2xi8>\n%i = my.place\n"
        "%c = tensor.insert %a into %b[%i] : tensor<2xi8>",
        "tensor.insert %0 into %1[%2]");
    row("a foreign type in a memref", "%a = my.alloc : memref<4x!my.t>",
        "-> memref<4x!my.t>");
    row("a last op on two lines, and text around",
        "Sign in\n%a = my.op 1,\n  2\n  : i8\nTerms of use", "-> i8");

    row("a mistake in a known op",
        "%a = my.one : i8\n%b = arith.addi %a %a : i8", "2:19: expected ','");
    row("a known op that does not exist",
        "%a = my.one : i8\n%b = arith.adi %a : i8",
        "2:6: custom op 'arith.adi'");
    row("a mistake in a foreign region",
        "my.func @f(%a: i8) {\n  %b = arith.addi %a, %a : i8x\n}",
        "2:27: expected non-function type");
    row("a mistake in a builtin type", "%a = my.one : tensor<4xf33>",
        "1:24: expected non-function type");
    row("a misspelt return", "func.func @f() {\n  my.op\n  retrun\n}",
        "3:3: custom op 'retrun'");
    row("two types for one value",
        "%a = my.one\n%b = arith.addi %a, %a : i8\n%c = arith.addi %a, %a : i1",
        "3:17: use of value '%a' expects different type");
    row("a name that is not defined", "%a = my.one\n%b = my.not %c",
        "2:13: use of undeclared");
    row("a result that is not there", "%a:2 = my.one\n%b = my.not %a#2",
        "2:13: reference to invalid result number");
    row("a name that is defined twice", "%a = my.one\n%a = my.two",
        "2:1: redefinition");
    row("a bracket that is not closed", "my.func @f() {\n  my.op [1\n}",
        "2:9: this '[' is never closed");
  }

  void recovers() {
    QFETCH(QByteArray, text);
    QFETCH(QString, expected);
    QString found = generic(text);
    QVERIFY2(found.contains(expected), qPrintable(found));
  }

  void readsDamagedTextOrSaysWhere() {
    auto file = llvm::MemoryBuffer::getFile(
        test::projectFile("tests/lit/text/Inputs/stablehlo.mlir"));
    QVERIFY(file);
    std::string whole = (*file)->getBuffer().str();
    std::mt19937 random(7);
    for (int round = 0; round < 3000; ++round) {
      std::string text = whole;
      for (int cut = 0; cut <= round % 3; ++cut)
        text.replace(random() % text.size(), random() % 12,
                     whole.substr(random() % whole.size(), random() % 12));
      QVERIFY2(read(text) || m_error.front().isDigit(), text.c_str());
    }
  }

  void offersThePipelineOfRunLines_data() {
    QTest::addColumn<QByteArray>("lines");
    QTest::addColumn<QString>("pipeline");
    auto row = [](const char *name, QByteArray lines, const char *pipeline) {
      QTest::newRow(name) << lines << pipeline;
    };
    row("flags",
        "// RUN: mlir-opt %s -cse --split-input-file --canonicalize='a=1 b' "
        "-verify-diagnostics -o %t --mlir-print-debuginfo|FileCheck %s --x",
        "cse,canonicalize{a=1 b}");
    row("a whole pipeline",
        "// RUN: not my-opt < %s -pass-pipeline=\"builtin.module(a{x=1},b)\"",
        "builtin.module(a{x=1},b)");
    row("its value apart", "// RUN: my-opt --pass-pipeline 'any(a)' %s",
        "any(a)");
    row("continuations and pipes",
        "// RUN: mlir-opt %s -a \\\r\n// RUN:   -b 2>&1 | \\\r\n"
        "// RUN: mlir-opt -c | mlir-runner -e main | mlir-opt -d",
        "a,b,c");
    row("the first line that has passes",
        "// RUN: mlir-opt %s | mlir-opt\n// RUN: mlir-opt %t -x\n"
        "// RUN: rm -rf %t && mlir-opt %s -a; mlir-opt %s -b\n"
        "// RUN: mlir-opt %s -c",
        "a");
    row("substitutions",
        "// DEFINE: %{o} = x=1\n// DEFINE: %{run} = mlir-opt %s \\\n"
        "// DEFINE:   --a=\"%{o}\"\n// REDEFINE: %{o} = x=2\n// RUN: %{run}",
        "a{x=2}");
    row("a condition",
        "// RUN: %if gpu %{ mlir-opt %s -a %}\n// RUN: mlir-opt %s -b", "b");
    row("another tool", "// RUN: mlir-translate --mlir-to-llvmir %s", "");
    QByteArray doubling = "// DEFINE: %{0} = -a\n";
    for (int at = 1; at < 60; ++at)
      doubling += QString("// DEFINE: %{%1} = %{%2} %{%2}\n")
                      .arg(at)
                      .arg(at - 1)
                      .toUtf8();
    row("substitutions without end", doubling + "// RUN: mlir-opt %s %{59}",
        "");
  }

  void offersThePipelineOfRunLines() {
    QFETCH(QByteArray, lines);
    QFETCH(QString, pipeline);
    SmallVector<StringRef> each;
    StringRef(lines.constData()).split(each, '\n');
    QCOMPARE(pipelineOfRunLines(each).c_str(), pipeline);
  }

  void readsAPastedPipeline_data() {
    QTest::addColumn<QString>("typed");
    QTest::addColumn<QString>("pipeline");
    auto row = [](const char *name, const char *typed, const char *pipeline) {
      QTest::newRow(name) << typed << (pipeline ? pipeline : typed);
    };
    row("flags", "--a='x=1 y' -b --mlir-timing", "a{x=1 y},b");
    row("one flag", "--pass-pipeline=\"any(a{x=1}, b)\"", "any(a{x=1}, b)");
    row("quotes", " 'any(a, b)'\r\n", "any(a, b)");
    row("a command", "$ bin/my-opt in.mlir -a \\\r\n  -p 'f(b)' -o out",
        "a,f(b)");
    row("PowerShell", "mlir-opt.exe in.mlir `\r\n --a > out.mlir", "a");
    row("a RUN line", "// RUN: my-opt %s -a | my-opt -b | FileCheck %s -c",
        "a,b");
    row("a web page", "\ufeffa,\u00a0b", "a, b");
    row("a preset", "int8", nullptr);
    row("a pipeline", "f(a{x='1 2' y=\"-z\"}, b-opt)", nullptr);
    row("dashes and braces", "--a{x=1 y=2.5}", nullptr);
    row("dashes and commas", "--a, --b=1", nullptr);
    row("a pass that is named like a tool", "a, b-opt -c", nullptr);
    row("a word that may be a pass", "--a b", nullptr);
    row("no pass", "--mlir-timing", nullptr);
    row("nothing", "", nullptr);
  }

  void readsAPastedPipeline() {
    QFETCH(QString, typed);
    QFETCH(QString, pipeline);
    QCOMPARE(pipelineOfTyped(typed.toStdString()).c_str(), pipeline);
  }
};

QTEST_APPLESS_MAIN(TextTest)
#include "TextTest.moc"
