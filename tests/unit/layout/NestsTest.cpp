#include "model/layout/Nests.h"

#include <QRectF>
#include <QTest>

#include <random>

using namespace irscope::layout;

namespace {

struct Program {
  Graph graph;
  Nesting nesting;

  int add(int nest, double width = 96) {
    graph.nodes.push_back({graph.nodes.size() + 1, width, 28, 32, 20});
    nesting.nestOf.push_back(nest);
    nesting.tagWidths.push_back(40);
    return graph.nodes.size() - 1;
  }
  /// Gives the nest, whose head is the last node.
  int open(int parent, bool isSealed = false) {
    int head = add(parent);
    nesting.nests.push_back({.id = graph.nodes[head].id,
                             .parent = parent,
                             .head = head,
                             .isSealed = isSealed});
    return nesting.nests.size() - 1;
  }
  void connect(int from, int to, int port = 0) {
    graph.edges.push_back({from, port, to, int(graph.edges.size())});
  }
};

/// Edges join any two nodes, so there are cycles, and edges out of nests.
Program randomProgram(unsigned seed) {
  std::mt19937 random(seed);
  Program program;
  for (int nest = -1, count = 5 + random() % 50; count > 0; --count) {
    if (random() % 5 == 0)
      nest = program.open(nest, random() % 4 == 0);
    else if (random() % 5 == 0 && nest >= 0)
      nest = program.nesting.nests[nest].parent;
    int node = program.add(nest, 96 + 32 * (random() % 4));
    program.graph.nodes[node].pin = Pin(random() % 3 ? 0 : random() % 3);
  }
  for (int count = program.graph.nodes.size(), i = 0; i < count; ++i) {
    int from = random() % count, to = random() % count;
    if (from > to && random() % 8)
      std::swap(from, to);
    program.connect(from, to, random() % 6 ? 0 : kOrderOnly);
  }
  return program;
}

QRectF rectOf(const Box &box) { return {box.x, box.y, box.width, box.height}; }

QString faultOf(const Program &program, const Layout &layout) {
  for (size_t node = 0; node < layout.boxes.size(); ++node) {
    QRectF box = rectOf(layout.boxes[node]).adjusted(1, 1, -1, -1);
    for (size_t other = 0; other < node; ++other)
      if (box.intersects(rectOf(layout.boxes[other])))
        return "nodes overlap";
    int nest = program.nesting.nestOf[node];
    if (!rectOf(nest < 0 ? layout.bounds : layout.nests[nest]).contains(box))
      return "a node is outside its nest";
    if (std::ranges::count(program.nesting.nests, node, &Nest::head))
      continue;
    for (const Segment &each : layout.segments)
      if (QRectF(QPointF(each.from.x, each.from.y),
                 QPointF(each.to.x, each.to.y))
              .normalized()
              .adjusted(-0.1, 0, 0.1, 0)
              .intersects(box))
        return "an edge runs through a node";
  }
  for (int edge = 0; edge < program.graph.edges.size(); ++edge) {
    bool isDrawn = layout.routes[edge].outlet >= 0;
    bool isTagged = std::ranges::any_of(layout.stubs, [&](const Stub &stub) {
      return std::ranges::count(stub.edges, edge) > 0;
    });
    if ((program.graph.edges[edge].port == kOrderOnly) == (isDrawn || isTagged))
      return "an edge is lost, or an order is drawn";
  }
  return {};
}

} // namespace

class NestsTest : public QObject {
  Q_OBJECT
private Q_SLOTS:
  void anyProgramIsDrawnSoundly() {
    for (unsigned seed = 0; seed < 120; ++seed) {
      Program program = randomProgram(seed);
      QString fault =
          faultOf(program, *layOutNested(program.graph, program.nesting));
      QVERIFY2(fault.isEmpty(), qPrintable(QString("%1: ").arg(seed) + fault));
    }
  }

  void anEdgeIsUnbrokenThroughNests() {
    Program program;
    int source = program.add(-1), nest = -1;
    for (int depth = 0; depth < 4; ++depth)
      nest = program.open(nest);
    program.connect(source, program.add(nest));
    Layout layout = *layOutNested(program.graph, program.nesting);
    std::ranges::sort(layout.segments, {},
                      [](const Segment &each) { return each.from.y; });
    Point at = layout.outlets[0].at;
    for (const Segment &each : layout.segments) {
      QVERIFY(std::hypot(each.from.x - at.x, each.from.y - at.y) < 1e-6);
      at = each.to;
    }
    QCOMPARE(at.y, layout.boxes.back().y);
  }

  void aBackEdgeIsALoop() {
    Program program;
    int entry = program.add(-1), head = program.add(-1), body = program.add(-1);
    program.connect(entry, head);
    program.connect(head, body);
    program.connect(body, head);
    Layout layout = *layOutNested(program.graph, program.nesting);
    QVERIFY(layout.stubs.empty());
    QCOMPARE(layout.routes[2].inlet.y, layout.boxes[head].y);
    QCOMPARE(std::ranges::count(layout.segments, 0, &Segment::bulge) + 2,
             layout.segments.size());
  }
};

QTEST_APPLESS_MAIN(NestsTest)
#include "NestsTest.moc"
