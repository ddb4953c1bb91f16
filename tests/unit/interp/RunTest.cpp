#include "model/dialect/common/Entry.h"
#include "model/dialect/common/Names.h"
#include "model/formats/Read.h"
#include "model/interp/Interpreter.h"
#include "model/kernels/Parallel.h"
#include "model/tensor/Visit.h"
#include "tests/support/Files.h"
#include "tests/unit/tensor/Compare.h"

#include "mlir/Parser/Parser.h"

#include <QTest>

using namespace irscope;
using namespace irscope::test;
using Numbers = std::vector<double>;

namespace {

constexpr const char *kTypes = R"(
  !f = tensor<f32>
  !b = tensor<i1>
  !m = tensor<1x1xf32>
  !r = tensor<1x!tf_type.resource>
)";

/// Doubles its input until that is 100 or more, in two called functions.
constexpr const char *kDoubling = R"(
  func.func @main(%x: !f) -> !f {
    %y = "tfl.while"(%x) ({
    ^bb0(%a: !f):
      %c = func.call @isSmall(%a) : (!f) -> !b
      "tfl.yield"(%c) : (!b) -> ()
    }, {
    ^bb0(%a: !f):
      %d = func.call @twice(%a) : (!f) -> !f
      "tfl.yield"(%d) : (!f) -> ()
    }) : (!f) -> !f
    return %y : !f
  }
  func.func private @isSmall(%x: !f) -> !b {
    %limit = arith.constant dense<100.0> : !f
    %c = "tfl.less"(%x, %limit) : (!f, !f) -> !b
    return %c : !b
  }
  func.func private @twice(%x: !f) -> !f {
    %y = tfl.add %x, %x {fused_activation_function = "NONE"} : !f loc("sum")
    return %y : !f
  })";

} // namespace

/// Control flow, and the state that a run keeps.
class RunTest : public QObject {
  Q_OBJECT

  mlir::MLIRContext m_context;
  mlir::OwningOpRef<mlir::ModuleOp> m_module;

  /// Unverified, so that no verifier shields the interpreter.
  mlir::func::FuncOp parse(const std::string &text) {
    m_module = mlir::parseSourceString<mlir::ModuleOp>(
        kTypes + text,
        mlir::ParserConfig(&m_context, /*verifyAfterParse=*/false));
    if (!m_module)
      qFatal("the test's IR does not parse");
    return entryFunction(*m_module);
  }

  /// The numbers of all outputs as "1 2", or the error.
  static QString resultOf(const Interpreter &interpreter,
                          const std::vector<Tensor> &inputs,
                          Interpreter::Observer observer = {}) {
    auto outputs = interpreter.run(inputs, observer);
    if (!outputs)
      return QString::fromStdString(toString(outputs.takeError()));
    QStringList numbers;
    for (const Tensor &output : *outputs)
      for (double value : numbersIn(output))
        numbers << QString::number(value);
    return numbers.join(' ');
  }

  static Tensor scalar(float value) { return tensorFrom<float>({value}, {}); }

private Q_SLOTS:
  void initTestCase() {
    m_context.allowUnregisteredDialects();
    QVERIFY(
        readModel(projectFile("tests/unit/interp/data/reference_ops.tflite"),
                  m_context, {})
            .module);
  }

  void theObserverSeesEachIteration() {
    Interpreter interpreter(parse(kDoubling));
    Numbers sums;
    auto observe = [&](mlir::Value value, const Tensor &tensor) {
      if (tensorName(value) == "sum")
        sums.push_back(numbersIn(tensor)[0]);
    };
    QCOMPARE(resultOf(interpreter, {scalar(20)}, observe), "160");
    QCOMPARE(sums, (Numbers{40, 80, 160}));
    QCOMPARE(resultOf(interpreter, {scalar(200)}), "200");
  }

  void regionsReadTheValuesAroundThem() {
    Interpreter interpreter(parse(R"(
      func.func @main(%x: !f, %c: !b) -> !f {
        %n = "tfl.neg"(%x) : (!f) -> !f
        %y = "tfl.if"(%c) ({
          "tfl.yield"(%n) : (!f) -> ()
        }, {
          %s = "tfl.square"(%n) : (!f) -> !f
          %t = tfl.add %s, %n {fused_activation_function = "NONE"} : !f
          "tfl.yield"(%t) : (!f) -> ()
        }) : (!b) -> !f
        return %y : !f
      })"));
    for (bool taken : {true, false})
      QCOMPARE(resultOf(interpreter,
                        {scalar(3), Tensor::copyOf(DType::Bool, {}, &taken)}),
               taken ? "-3" : "6");
  }

  void weightsMayChangeInALoop() {
    Interpreter interpreter(parse(R"(
      func.func @main(%x: !m) -> !m {
        %limit = arith.constant dense<100.0> : !m
        %y = "tfl.while"(%x) ({
        ^bb0(%a: !m):
          %c = "tfl.less"(%a, %limit) : (!m, !m) -> tensor<1x1xi1>
          "tfl.yield"(%c) : (tensor<1x1xi1>) -> ()
        }, {
        ^bb0(%a: !m):
          %s = "tfl.batch_matmul"(%a, %a) : (!m, !m) -> !m
          "tfl.yield"(%s) : (!m) -> ()
        }) : (!m) -> !m
        return %y : !m
      })"));
    QCOMPARE(resultOf(interpreter, {tensorFrom<float>({2}, {1, 1})}), "256");
  }

  void anEndlessLoopIsRefused() {
    Interpreter interpreter(parse(R"(
      !t = tensor<1000000xf32>
      func.func @main(%x: !t) -> !t {
        %true = arith.constant dense<true> : !b
        %y = "tfl.while"(%x) ({
        ^bb0(%a: !t):
          "tfl.yield"(%true) : (!b) -> ()
        }, {
        ^bb0(%a: !t):
          %s = "tfl.squeeze"(%a) : (!t) -> !t
          "tfl.yield"(%s) : (!t) -> ()
        }) : (!t) -> !t loc("spin")
        return %y : !t
      })"));
    QCOMPARE(
        resultOf(interpreter, {Tensor::zeros(DType::F32, {1000000})}),
        "cannot run spin (tfl.while): it has not ended after 9395 iterations, "
        "and a run is limited to the work of 10 million small ops or 10 "
        "billion values");
  }

  void faultsInCallsAreNamed_data() {
    QTest::addColumn<QString>("callee");
    QTest::addColumn<QString>("message");
    QTest::newRow("missing")
        << "" << "cannot run outer (func.call): there is no function @f";
    QTest::newRow("declared") << "func.func private @f(!f) -> !f"
                              << "cannot run outer (func.call): the code that "
                                 "it runs is not one block";
    QTest::newRow("retyped")
        << "func.func @f(%x: !b) -> !b { return %x : !b }"
        << "cannot run outer (func.call): it passes scalar f32 as argument 0, "
           "which has another type";
    QTest::newRow("recursive") << R"(func.func @f(%x: !f) -> !f {
        %y = call @f(%x) : (!f) -> !f loc("inner")
        return %y : !f })"
                               << "cannot run inner (func.call): calls and "
                                  "regions nest more than 500 deep";
    QTest::newRow("unassigned") << R"(func.func @f(%x: !f) -> !f {
        %v = "tfl.var_handle"() {shared_name = "v"} : () -> !r
        %y = "tfl.read_variable"(%v) : (!r) -> !f loc("inner")
        return %y : !f })"
                                << "cannot run inner (tfl.read_variable): the "
                                   "variable 'v' has not been assigned";
  }

  void faultsInCallsAreNamed() {
    QFETCH(QString, callee);
    QFETCH(QString, message);
    Interpreter interpreter(parse(R"(
      func.func @main(%x: !f) -> !f {
        %y = call @f(%x) : (!f) -> !f loc("outer")
        return %y : !f
      })" + callee.toStdString()));
    QCOMPARE(resultOf(interpreter, {scalar(1)}), message);
  }

  /// Each input is added twice to a resource variable and to an RNN's state.
  void eachRunHasItsOwnState() {
    Interpreter interpreter(parse(R"(
      func.func @main(%x: !m) -> (!m, !m) {
        %first:2 = call @step(%x) : (!m) -> (!m, !m)
        %second:2 = call @step(%x) : (!m) -> (!m, !m)
        return %second#0, %second#1 : !m, !m
      }
      func.func private @step(%x: !m) -> (!m, !m) {
        "tfl.call_once"() {session_init_function = "start"} : () -> ()
        %v = "tfl.var_handle"() {shared_name = "v"} : () -> !r
        %old = "tfl.read_variable"(%v) : (!r) -> !m
        %new = tfl.add %old, %x {fused_activation_function = "NONE"} : !m
        "tfl.assign_variable"(%v, %new) : (!r, !m) -> ()
        %one = arith.constant dense<1.0> : !m
        %bias = arith.constant dense<0.0> : tensor<1xf32>
        %state = "tfl.pseudo_const"() {value = dense<0.0> : !m, tfl.is_variable} : () -> !m
        %y = "tfl.builtin"(%x, %one, %one, %bias, %state) {builtin_code = "RNN"}
            : (!m, !m, !m, tensor<1xf32>, !m) -> !m
        return %new, %state : !m, !m
      }
      func.func private @start() {
        %v = "tfl.var_handle"() {shared_name = "v"} : () -> !r
        %c = arith.constant dense<100.0> : !m
        "tfl.assign_variable"(%v, %c) : (!r, !m) -> ()
        return
      })"));
    std::vector<QString> results(64);
    parallelFor(results.size(), [&](size_t i) {
      results[i] =
          resultOf(interpreter, {tensorFrom<float>({float(i)}, {1, 1})});
    });
    for (size_t i = 0; i < results.size(); ++i)
      QCOMPARE(results[i], QString("%1 %2").arg(100 + 2 * i).arg(2 * i));
  }

  void hashTablesKeepTheirFirstImport() {
    Interpreter interpreter(parse(R"(
      !s = tensor<3x!tf_type.string>
      !i = tensor<3xi64>
      func.func @main(%x: !s) -> (!i, tensor<1xi64>) {
        %t = "tfl.hashtable"() {table_id = 1 : i32, key_dtype = !tf_type.string, value_dtype = i64} : () -> !r
        %keys = "tfl.pseudo_const"() {value = dense<["a", "bc", "a"]> : !s} : () -> !s
        %values = arith.constant dense<[1, 2, 3]> : !i
        %none = arith.constant dense<-1> : tensor<i64>
        "tfl.hashtable_import"(%t, %keys, %values) : (!r, !s, !i) -> ()
        "tfl.hashtable_import"(%t, %x, %values) : (!r, !s, !i) -> ()
        %y = "tfl.hashtable_find"(%t, %x, %none) : (!r, !s, tensor<i64>) -> !i
        %n = "tfl.hashtable_size"(%t) : (!r) -> tensor<1xi64>
        return %y, %n : !i, tensor<1xi64>
      })"));
    QCOMPARE(
        resultOf(interpreter, {tensorFrom<std::string_view>({"bc", "b", "a"})}),
        "2 -1 1 2");
  }

  void stringResultsOutliveTheInput() {
    Interpreter interpreter(parse(R"(
      !s = tensor<1x!tf_type.string>
      func.func @main(%x: !s) -> !s {
        %i = arith.constant dense<0> : tensor<1xi32>
        %y = "tfl.gather"(%x, %i) {axis = 0 : i32} : (!s, tensor<1xi32>) -> !s
        return %y : !s
      })"));
    std::string text = "first";
    Tensor result = llvm::cantFail(
        interpreter.run({tensorFrom<std::string_view>({text})}))[0];
    text = "later";
    QVERIFY(result.values<std::string_view>()[0] == "first");
  }
};

QTEST_GUILESS_MAIN(RunTest)
#include "RunTest.moc"
