#include "tests/gui/graph/Viewer.h"
#include "ui/graph/Render.h"
#include "ui/parts/Rows.h"
#include "ui/style/Style.h"

#include <QTest>

using namespace irscope;
using namespace irscope::graph;
using namespace irscope::test;

namespace {

const char *const kLoop = R"(
memref.global "private" @table : memref<4xf32>
func.func @main(%n: index loc("n"), %x: f32 loc("x")) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = memref.get_global @table : memref<4xf32> loc("table")
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%m = %x) -> f32 {
    %same = arith.negf %x : f32 loc("invariant")
    %c = arith.cmpf ogt, %m, %same : f32 loc("compare")
    %w = scf.if %c -> f32 {
      %v = memref.load %t[%c1] : memref<4xf32> loc("load")
      scf.yield %v : f32
    } else {
      %u = func.call @twice(%x) : (f32) -> f32 loc("call")
      scf.yield %u : f32
    } loc("branch")
    scf.yield %w : f32
  } loc("loop")
  return
}
func.func @twice(%x: f32) -> f32 {
  %y = arith.addf %x, %x : f32 loc("sum")
  return %y : f32
})";

const char *const kBlocks = R"(
func.func @main(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  cf.br ^head(%zero : i32)
^head(%i: i32 loc("i")):
  %more = arith.cmpi slt, %i, %n : i32
  cf.cond_br %more, ^body, ^end
^body:
  %next = arith.addi %i, %n : i32
  cf.switch %next : i32, [default: ^head(%next : i32), 7: ^end]
^end:
  return %i : i32
})";

QStringList producersOf(const Viewer &viewer, const QString &name) {
  const Scene &scene = viewer.scene();
  QStringList names;
  for (int edge : scene.incoming[scene.indexOf(viewer.card(name))])
    names << scene.cards[scene.edges[edge].from].name();
  names.sort();
  return names;
}

void select(Viewer &viewer, const QString &name) {
  QVERIFY(viewer.document.selectNamed(name));
  viewer.settle();
}

const std::vector<inspection::Row> &rowsOf(Viewer &viewer,
                                           const QString &list) {
  return viewer.find<inspection::Rows>(list)->rows();
}

} // namespace

class BoxesTest : public QObject {
  Q_OBJECT
private Q_SLOTS:
  void initTestCase() { applyStyle(*qApp); }

  void regionsAreDrawnInTheirOps() {
    Viewer viewer(kLoop);
    QVERIFY(viewer.card("loop").hull().contains(viewer.card("branch").hull()));
    QVERIFY(viewer.card("branch").hull().contains(viewer.card("load").box));
    QVERIFY(viewer.card("load").box.right() < viewer.card("call").box.left());
    QCOMPARE(viewer.card("call").region->name, "else");
    QVERIFY(viewer.card("loop").detail.contains("= 0 to %arg0 step 1"));
    QVERIFY(viewer.card("compare").detail.startsWith("ogt"));
    QCOMPARE(producersOf(viewer, "load"), QStringList{"table"});
    QCOMPARE(viewer.scene().tags.items.size(), 0);
    QCOMPARE(renderScene(viewer.scene(), "dot").count("subgraph cluster"), 4);
  }

  void boxesCloseAndOpen() {
    Viewer viewer(kLoop);
    uint64_t function = viewer.document.graph();
    select(viewer, "load");
    QCOMPARE(viewer.document.graph(), function);
    viewer.keys("c");
    QCOMPARE(viewer.current(), "branch");
    QCOMPARE(producersOf(viewer, "branch").join(' '), "compare table x");
    viewer.keys("e");
    QCOMPARE(viewer.card("branch").body, Card::Open);
    viewer.keys("g");
    QCOMPARE(viewer.card("loop").body, Card::Closed);
    select(viewer, "call");
    QCOMPARE(viewer.current(), "call");
    QVERIFY(viewer.isInSight("call"));
  }

  void deepBoxesStartClosed() {
    Viewer viewer("func.func @main(%x: f32) {" +
                  QString("scf.execute_region {").repeated(30) +
                  "vector.print %x : f32" +
                  QString(" scf.yield }").repeated(30) + " return }");
    QCOMPARE(viewer.scene().enclosures.size(), 6);
    viewer.keys("G");
    QCOMPARE(viewer.scene().enclosures.size(), 30);
  }

  void hoistingLeavesTheRestOfALoopUnmarked() {
    Viewer viewer(kLoop, "loop-invariant-code-motion");
    viewer.document.goTo({1, 0});
    viewer.settle();
    QVERIFY(std::ranges::any_of(viewer.scene().cards, [](const Card &card) {
      return card.op->name == "invariant" && !card.isGhost && !card.holder;
    }));
    QCOMPARE(viewer.card("load").change, Change::None);
    QCOMPARE(viewer.card("call").change, Change::None);
  }

  void blocksAreJoinedByJumps() {
    Viewer viewer(kBlocks);
    const Scene &scene = viewer.scene();
    QStringList jumps;
    for (size_t edge = 0; edge < scene.edges.size(); ++edge)
      if (const wire::SuccessorT *jump = scene.wires[edge].jump)
        jumps << scene.cards[scene.edges[edge].from].title +
                     printable(jump->label) +
                     scene.cards[scene.edges[edge].to].title;
    QCOMPARE(jumps.join(' '), "^bb0^bb1 ^bb1true^bb2 ^bb1false^bb3 "
                              "^bb2default^bb1 ^bb27^bb3");
    const std::vector<Row> &passed = viewer.card("i").rows;
    QCOMPARE(passed.size(), 2);
    QCOMPARE(passed[0].name + ": " + passed[0].value, "from ^bb0: 0");
    QCOMPARE(passed[1].name + ": " + passed[1].value, "from ^bb2: %2");
  }

  void effectsKeepTheirOrder() {
    Viewer viewer(R"(
func.func @main(%a: memref<f32>, %b: memref<f32>, %x: f32) {
  %y = arith.negf %x : f32
  %z = arith.negf %y : f32
  memref.store %z, %a[] : memref<f32>
  %v = memref.load %b[] : memref<f32>
  vector.print str "done"
  return
})");
    auto topOf = [&](const QString &title) {
      return std::ranges::find(viewer.scene().cards, title, &Card::title)
          ->box.top();
    };
    QVERIFY(topOf("memref.store") < topOf("memref.load"));
    QVERIFY(topOf("memref.load") < topOf("vector.print"));
  }

  void symbolsAreFollowedAndBack() {
    Viewer viewer(kLoop);
    select(viewer, "table");
    viewer.clickAt(viewer.card("table").rowBox(0).center());
    QCOMPARE(viewer.scene().find(viewer.document.selection().op)->title,
             "memref.global");
    QCOMPARE(rowsOf(viewer, "users").at(0).name, "main");

    select(viewer, "call");
    rowsOf(viewer, "references").at(0).action();
    viewer.settle();
    QVERIFY(viewer.isInSight("sum"));
    QCOMPARE(rowsOf(viewer, "callers").size(), 1);
    rowsOf(viewer, "callers")[0].action();
    viewer.settle();
    QCOMPARE(viewer.current(), "call");
  }
};

QTEST_MAIN(BoxesTest)
#include "BoxesTest.moc"
