// Prints programs of MLIR's own dialects in custom syntax, renames the
// dialects, and compares what the tolerant reader makes of them with the real
// parser's.
#include "model/dialect/common/Foreign.h"
#include "model/formats/MlirText.h"
#include "passes/catalog/Dialects.h"
#include "tests/support/Files.h"

#include "mlir/InitAllPasses.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"

#include <QRegularExpression>
#include <QTest>

#include <set>

using namespace irscope;
using namespace mlir;

namespace {

template <class Item> std::string printed(Item item) {
  std::string text;
  llvm::raw_string_ostream(text) << item;
  return text;
}

/// Keeps each name's length, and so every op's line and column.
std::string renamed(const std::string &text, const QStringList &dialects) {
  QRegularExpression first("(?<![\\w.%@-])(?=(?:" + dialects.join('|') +
                           ")\\.[a-zA-Z]).");
  return QString::fromStdString(text).replace(first, "z").toStdString();
}

using Facts = std::multiset<std::string>;

/// A module's ops and edges, in terms of where they are written.
struct Graph {
  Facts ops, edges, types;

  explicit Graph(ModuleOp module) {
    module.walk<WalkOrder::PreOrder>([&](Operation *op) {
      // A parser gives what it adds, such as a terminator, its parent's place.
      if (op != module && (op->getLoc() == op->getParentOp()->getLoc() ||
                           isa<UnknownLoc>(op->getLoc())))
        return WalkResult::skip();
      add(op);
      return WalkResult::advance();
    });
  }

  static std::string nameOf(Value value) {
    auto result = dyn_cast<OpResult>(value);
    return printed(value.getLoc()) +
           (result ? "#" + std::to_string(result.getResultNumber()) : "");
  }

  void add(Operation *op) {
    std::string place = printed(op->getLoc());
    Operation *parent = op->getParentOp();
    ops.insert(place + " " + op->getName().getStringRef().drop_front().str() +
               " with " + std::to_string(op->getNumResults()) + " in " +
               (parent ? printed(parent->getLoc()) : ""));
    // An affine map names an operand once, however often it is written.
    std::set<std::string> read;
    for (Value operand : op->getOperands())
      read.insert(nameOf(operand) + " -> " + place);
    edges.insert(read.begin(), read.end());
    for (Block *next : op->getSuccessors())
      edges.insert(place + " => " + printed(next->front().getLoc()));
    for (Value result : op->getResults())
      types.insert(nameOf(result) + " " + printed(result.getType()));
  }
};

struct Share {
  size_t agreed = 0, all = 0;

  /// Returns the facts that only one side has.
  QStringList add(const Facts &real, const Facts &read) {
    std::vector<std::string> odd, both;
    std::ranges::set_symmetric_difference(real, read, std::back_inserter(odd));
    std::ranges::set_intersection(real, read, std::back_inserter(both));
    agreed += both.size();
    all += std::max(real.size(), read.size());
    QStringList list;
    for (const std::string &fact : odd)
      list << (real.contains(fact) ? "real: " : "read: ") +
                  QString::fromStdString(fact);
    return list;
  }
};

} // namespace

class AgreementTest : public QObject {
  Q_OBJECT

  MLIRContext m_context{MLIRContext::Threading::DISABLED};
  Share m_ops, m_edges, m_types;

  OwningOpRef<ModuleOp> read(const std::string &text) {
    ScopedDiagnosticHandler handler(&m_context, [](Diagnostic &diagnostic) {
      if (diagnostic.getSeverity() == DiagnosticSeverity::Error)
        qWarning("%s: %s", printed(diagnostic.getLocation()).c_str(),
                 diagnostic.str().c_str());
    });
    return readMlirText(*llvm::MemoryBuffer::getMemBuffer(text, "p"), m_context,
                        0)
        .module;
  }

private Q_SLOTS:
  void initTestCase() {
    DialectRegistry registry;
    addAllDialects(registry);
    m_context.appendDialectRegistry(registry);
    m_context.allowUnregisteredDialects();
    registerAllPasses();
  }

  void readsWhatTheParserReads_data() {
    QTest::addColumn<QString>("program");
    QTest::addColumn<QString>("pipeline");
    auto row = [](const char *name, const char *program,
                  const QString &pipeline = "") {
      QTest::newRow(name) << program << pipeline;
    };
    QString buffers = "one-shot-bufferize{bufferize-function-boundaries}";
    QString llvm = "expand-strided-metadata,lower-affine,convert-scf-to-cf,"
                   "convert-to-llvm,reconcile-unrealized-casts";
    row("scf and affine", "loops");
    row("cf", "loops", "lower-affine,convert-scf-to-cf");
    row("llvm of loops", "loops", llvm);
    row("linalg and tensor", "tensors");
    row("memref", "tensors", buffers);
    row("affine of linalg", "tensors",
        buffers + ",func.func(convert-linalg-to-affine-loops)");
    row("llvm of linalg", "tensors",
        buffers + ",convert-linalg-to-loops,scf-forall-to-for," + llvm);
    row("tosa", "network");
    row("linalg of tosa", "network",
        "func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith)");
    row("vector, gpu and async", "machines");
    row("gpu modules", "machines", "gpu-kernel-outlining");
    row("omp and coroutines", "machines",
        "convert-scf-to-openmp,async-to-async-runtime,convert-vector-to-scf");
    row("emitc", "scalars",
        "convert-scf-to-emitc,convert-arith-to-emitc,convert-func-to-emitc");
    row("spirv", "scalars", "convert-scf-to-spirv");
  }

  void readsWhatTheParserReads() {
    QFETCH(QString, program);
    QFETCH(QString, pipeline);
    auto source = parseSourceFile<ModuleOp>(
        test::projectFile("tests/unit/text/programs/" + program.toStdString() +
                          ".mlir"),
        &m_context);
    QVERIFY(source);
    PassManager passes(&m_context);
    QVERIFY(succeeded(parsePassPipeline(pipeline.toStdString(), passes)));
    QVERIFY(succeeded(passes.run(*source)));
    std::string text = printed(*source);
    OwningOpRef<ModuleOp> exact = read(text);
    QVERIFY(exact && !isViewOnly(*exact));
    Graph real(*exact);

    QStringList all;
    exact->walk([&](Operation *op) {
      all << QString::fromStdString(op->getName().getDialectNamespace().str());
    });
    all.removeDuplicates();
    all.removeAll("builtin");
    // All of them, and then each alone among the known ones.
    QList<QStringList> choices{all};
    for (const QString &dialect : all)
      choices << QStringList{dialect};
    for (const QStringList &dialects : choices) {
      OwningOpRef<ModuleOp> module = read(renamed(text, dialects));
      QVERIFY2(module, qPrintable(dialects.join(' ')));
      Graph guessed(*module);
      Facts types;
      for (const std::string &type : real.types)
        types.insert(renamed(type, dialects));
      Share mixed;
      bool isCounted = &dialects == &choices.front();
      QStringList odd = (isCounted ? m_ops : mixed).add(real.ops, guessed.ops);
      odd << (isCounted ? m_edges : mixed).add(real.edges, guessed.edges);
      (isCounted ? m_types : mixed).add(types, guessed.types);
      QVERIFY2(odd.isEmpty(), qPrintable(dialects.join(' ') + '\n' +
                                         odd.mid(0, 12).join('\n')));
    }
  }

  void guessesMostTypes() {
    for (auto [what, share] :
         {std::pair("ops", m_ops), {"edges", m_edges}, {"types", m_types}})
      qInfo("%zu of %zu %s agree", share.agreed, share.all, what);
    QVERIFY(m_types.agreed >= 0.9 * m_types.all);
  }
};

QTEST_APPLESS_MAIN(AgreementTest)
#include "AgreementTest.moc"
