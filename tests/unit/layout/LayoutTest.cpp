#include "tests/unit/layout/Graphs.h"
#include "tests/unit/layout/Measures.h"

#include <QTest>

using namespace irscope::layout;
using namespace irscope::test;

class LayoutTest : public QObject {
  Q_OBJECT
private Q_SLOTS:
  void randomGraphsAreSound_data() {
    QTest::addColumn<int>("size");
    QTest::addColumn<int>("reach");
    QTest::addColumn<int>("backEdges");
    QTest::addColumn<int>("seeds");
    QTest::newRow("tiny") << 4 << 3 << 1 << 40;
    QTest::newRow("narrow") << 120 << 3 << 0 << 8;
    QTest::newRow("tangled") << 150 << 25 << 0 << 3;
    QTest::newRow("crowded") << 400 << 400 << 0 << 1;
    QTest::newRow("cyclic") << 60 << 5 << 12 << 8;
  }
  void randomGraphsAreSound() {
    QFETCH(int, size);
    QFETCH(int, reach);
    QFETCH(int, backEdges);
    QFETCH(int, seeds);
    for (int seed = 0; seed < seeds; ++seed) {
      Graph graph = randomGraph(seed, size, reach, backEdges);
      QCOMPARE(faultOf(graph, *layOut(graph)), "");
    }
  }

  void modelShapesMeetTheTargets_data() {
    QTest::addColumn<Graph>("graph");
    QTest::newRow("densenet") << denseNet({6, 12, 24, 16});
    QTest::newRow("nasnet") << nasNet(14);
    QTest::newRow("transformer") << transformer(12);
    QTest::newRow("long transformer") << transformer(170);
    QTest::newRow("unet") << uNet(5);
    QTest::newRow("inception") << inception(9);
  }
  void modelShapesMeetTheTargets() {
    QFETCH(Graph, graph);
    QCOMPARE(shortfallOf(graph), "");
  }

  void crossingsAreCounted() {
    // Three nodes that all feed three others cross nine times in two rows.
    Graph graph;
    std::vector sources{addNode(graph), addNode(graph), addNode(graph)};
    for (int i = 0; i < 3; ++i)
      addNode(graph, sources);
    Layout layout = *layOut(graph);
    QCOMPARE(crossingsOf(layout), 9);
    QCOMPARE(crossingsOfDot(graph, layout), 9);
  }

  void neighboursMayBeWiderThanDotAllows() {
    Graph graph;
    int source = addNode(graph);
    std::vector sides{addNode(graph, {source}), addNode(graph, {source})};
    addNode(graph, sides);
    for (int side : sides)
      graph.nodes[side].width = 200000;
    QCOMPARE(faultOf(graph, *layOut(graph)), "");
  }

  void anEmptyGraphIsEmpty() { QVERIFY(layOut({})->boxes.empty()); }

  void theTrunkIsStraightAndResidualsGoRight() {
    Graph graph;
    int x = addNode(graph);
    for (int i = 0; i < 5; ++i)
      x = addNode(graph, {x, addNode(graph, {addNode(graph, {x}, true)})});
    Layout layout = *layOut(graph);
    for (const Box &box : layout.boxes)
      QCOMPARE(box.centre(), 0);
    for (const Segment &segment : layout.segments)
      QVERIFY(segment.to.x >= 0);
    // The residual is operand 0, and arrives second.
    QVERIFY(layout.routes.back().outOfOrder);
    QVERIFY(!layout.routes.front().outOfOrder);
  }

  void aMaskBecomesStubs() {
    Graph graph = transformer(4000);
    Layout layout = *layOut(graph);
    QCOMPARE(faultOf(graph, layout), "");
    QCOMPARE(layout.stubs.size(), 4000);
    for (const Stub &stub : layout.stubs)
      QCOMPARE(graph.edges[stub.edges[0]].from, 1);
    QVERIFY(layout.bounds.width < 1200);
    QVERIFY(layout.segments.size() < 3 * graph.edges.size());
  }

  void wideLayersWrap() {
    for (int depth : {1, 3}) {
      Graph graph = fan(2000, depth);
      Layout layout = *layOut(graph);
      QCOMPARE(faultOf(graph, layout), "");
      QVERIFY(layout.bounds.width < 10000);
    }
  }

  void disconnectedOpsFormAGrid() {
    Graph graph;
    for (int i = 0; i < 2000; ++i)
      addNode(graph);
    Layout layout = *layOut(graph);
    QCOMPARE(faultOf(graph, layout), "");
    QVERIFY(layout.bounds.width < 2 * layout.bounds.height);
    QVERIFY(layout.bounds.height < 2 * layout.bounds.width);
  }

  void layoutsRepeat() {
    Graph graph = randomGraph(7, 150, 8);
    Layout first = *layOut(graph);
    QVERIFY(layOut(graph)->boxes == first.boxes);
    QVERIFY(layOut(graph, first.memory)->boxes == first.boxes);
  }

  void aFusionLeavesOtherBlocksAlone() {
    Graph before = transformer(8);
    int node = 2 + 12 * 4 + 8;
    Graph after = without(before, node);
    Layout was = *layOut(before), is = *layOut(after, was.memory);
    for (int i = 0; i < 2 + 12 * 4; ++i)
      QVERIFY(is.boxes[i] == was.boxes[i]);
    double rise = was.bounds.height - is.bounds.height;
    for (size_t i = 2 + 12 * 5; i < before.nodes.size(); ++i) {
      QCOMPARE(is.boxes[i - 1].x, was.boxes[i].x);
      QCOMPARE(is.boxes[i - 1].y, was.boxes[i].y - rise);
    }
  }

  void memoryKeepsCardsOnTheirSides() {
    int forgetting = 0, remembering = 0;
    for (int seed = 0; seed < 4; ++seed) {
      Graph before = randomGraph(seed, 60, 6);
      Layout was = *layOut(before);
      for (int node = 1; node < 60; node += 3) {
        if (std::ranges::count(before.edges, node, &Edge::to) != 1)
          continue;
        Graph after = without(before, node);
        Layout is = *layOut(after, was.memory);
        QCOMPARE(faultOf(after, is), "");
        QVERIFY(layOut(after, is.memory)->boxes == is.boxes);
        remembering += swaps(before, was, after, is);
        forgetting += swaps(before, was, after, *layOut(after));
      }
    }
    QVERIFY2(remembering * 4 < forgetting,
             qPrintable(QString("%1, %2").arg(remembering).arg(forgetting)));
  }

  void aLaneKeepsItsSide() {
    Graph graph;
    int x = addNode(graph);
    addNode(graph, {x, addNode(graph, {x}, true)});
    Memory memory = layOut(graph)->memory;
    for (auto &[key, centre] : memory.centres)
      centre = -centre;
    for (Layout layout = *layOut(graph, memory);
         const Segment &segment : layout.segments)
      QVERIFY(segment.to.x <= 0);
  }

  void aStoppedLayoutGivesNothing() {
    std::stop_source source;
    source.request_stop();
    QVERIFY(!layOut(transformer(2), {}, source.get_token()));
  }
};

QTEST_APPLESS_MAIN(LayoutTest)
#include "LayoutTest.moc"
