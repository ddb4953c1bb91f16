#include "model/cost/Cost.h"
#include "model/cost/Macs.h"
#include "model/wire/Describe.h"
#include "model/wire/Sound.h"

#include <QTest>

using namespace irscope;
using namespace irscope::wire;

namespace {

using Shape = std::vector<int64_t>;

template <class T> T &append(std::vector<std::unique_ptr<T>> &items) {
  return *items.emplace_back(std::make_unique<T>());
}

/// One function, in which each op reads the one before and makes these bytes.
SnapshotT chainOf(const std::vector<Shape> &shapes) {
  SnapshotT snapshot;
  append(snapshot.kinds).name = "test.op";
  GraphT &graph = append(snapshot.graphs);
  graph.id = 1;
  for (uint32_t index = 0; index < shapes.size(); ++index) {
    TypeT &type = append(snapshot.types);
    type.shape = shapes[index];
    type.bits = 8;
    ValueT &value = append(snapshot.values);
    value.type = index;
    value.producer = int(index);
    OpT &op = append(snapshot.ops);
    op.id = index + 1;
    op.position = int(index);
    op.results = {index};
    if (index)
      op.operands = {index - 1};
    graph.ops.push_back(index);
  }
  return snapshot;
}

} // namespace

class SnapshotTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void refusesIndicesThatLeadNowhere() {
    auto passesAfter = [](void (*damage)(SnapshotT &)) {
      SnapshotT snapshot = chainOf({{4}, {4}});
      damage(snapshot);
      return isSound(Message::of(snapshot));
    };
    QVERIFY(passesAfter([](SnapshotT &) {}));
    QVERIFY(!passesAfter([](SnapshotT &it) { it.ops[0]->kind = 1; }));
    QVERIFY(!passesAfter([](SnapshotT &it) { it.ops[1]->operands = {2}; }));
    QVERIFY(!passesAfter([](SnapshotT &it) { it.ops[1]->subgraphs = {1}; }));
    QVERIFY(!passesAfter([](SnapshotT &it) { it.values[0]->producer = -1; }));
    QVERIFY(!passesAfter([](SnapshotT &it) { it.values[0]->port = 1; }));
    QVERIFY(!passesAfter([](SnapshotT &it) { it.values[1]->outer = 1; }));
    QVERIFY(!passesAfter([](SnapshotT &it) { it.graphs[0]->parent = 0; }));
  }

  void peaksWhereMostBytesAreAlive() {
    Costs costs = costsOf(chainOf({{4}, {2, 8}, {5}, {1}}));
    QCOMPARE(costs.total.activationBytes, 21);
    QCOMPARE(costs.peakOp, 2);
  }

  void countsNothingForAnEmptyTensorOfHugeSides() {
    Shape shape(20, INT64_MAX);
    shape.push_back(0);
    QCOMPARE(costsOf(chainOf({shape})).total.activationBytes, 0);
  }

  void boundsTheCostOfHugeTensors() {
    Costs costs = costsOf(
        chainOf({Shape(20, INT64_MAX), {3}, Shape(2, INT64_MAX), {3}, {0}}));
    QCOMPARE(costs.total.activationBytes, int64_t(kMostCounted));
    for (const Cost &cost : costs.ops)
      QVERIFY(cost.activationBytes >= 0);
  }

  void countsAFunctionThatCallsItselfOnce() {
    SnapshotT snapshot = chainOf({{4}, {4}});
    snapshot.ops[1]->subgraphs = {0};
    QCOMPARE(costsOf(snapshot).total.activationBytes, 8);
    QCOMPARE(graphShowing(snapshot, *snapshot.ops[1]).id, 1);
  }
};

QTEST_APPLESS_MAIN(SnapshotTest)
#include "SnapshotTest.moc"
