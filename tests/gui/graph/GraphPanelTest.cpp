#include "ui/graph/GraphPanel.h"

#include "model/Error.h"
#include "model/wire/Describe.h"
#include "tests/gui/graph/Programs.h"
#include "tests/support/Files.h"
#include "ui/graph/Canvas.h"
#include "ui/graph/Render.h"
#include "ui/style/Style.h"

#include <QSvgRenderer>
#include <QTest>

using namespace irscope;
using namespace irscope::graph;
using namespace irscope::test;

namespace {

/// A panel on a real document and engine.
struct Bench {
  QTemporaryDir folder;
  Document document;
  GraphPanel panel{document};
  Canvas *canvas = panel.findChild<Canvas *>("canvas");

  explicit Bench(QSize size = {900, 700}) {
    panel.resize(size);
    panel.show();
  }

  bool settle() {
    return QTest::qWaitFor(
        [&] { return document.isSettled() && panel.isLaidOut(); }, 20000);
  }
  bool openFile(const std::string &path, const std::string &pipeline = "") {
    wire::SourceT source;
    source.files = {path};
    source.pipeline = pipeline;
    source.data = "random";
    document.open(source);
    return QTest::qWaitForWindowExposed(&panel) && settle();
  }
  bool open(const QString &text, const std::string &pipeline = "") {
    QFile file(folder.filePath("model.mlir"));
    return file.open(QIODevice::WriteOnly) && file.write(text.toUtf8()) > 0 &&
           file.flush() && openFile(file.fileName().toStdString(), pipeline);
  }
  /// Goes to the rewrite of the first pass that fuses into this op.
  bool goToFusion(uint64_t op) {
    const auto &rewrites = document.timeline()->steps[1]->rewrites;
    for (unsigned i = 0; i < rewrites.size(); ++i)
      if (rewrites[i]->subject == op)
        document.goTo({1, i + 1});
    return settle() && document.step().rewrite() > 0;
  }

  uint64_t op(const char *name) const {
    return wire::findTensor(*document.frame()->input, name).value().op();
  }
  QRect rect(const char *name) const { return panel.cardRect(op(name)); }
  const Card &card(const char *name) const {
    return *canvas->scene()->find(op(name));
  }
  QRect sight() const {
    return {canvas->mapTo(&panel, QPoint()), canvas->camera().size.toSize()};
  }
  bool isInSight(const char *name) const {
    return sight().contains(rect(name));
  }

  void click(QPoint at) {
    QWidget *target = panel.childAt(at);
    QTest::mouseClick(target, Qt::LeftButton, {}, target->mapFrom(&panel, at));
  }
  void press(const char *button) {
    QTest::mouseClick(panel.findChild<QPushButton *>(button), Qt::LeftButton);
  }
  void wheel(QPoint at, int notches, Qt::KeyboardModifiers modifiers = {}) {
    QWidget *target = panel.childAt(at);
    QWheelEvent event(target->mapFrom(&panel, at), panel.mapToGlobal(at), {},
                      {0, 120 * notches}, {}, modifiers, Qt::NoScrollPhase,
                      false);
    QApplication::sendEvent(target, &event);
  }
  QByteArray render(const QString &format) const {
    return renderGraph(*document.frame(), document.graph(), true, format,
                       noteFor(*document.timeline(), *document.frame()));
  }
};

/// Empty when nothing covers a card.
QString faultOf(const Scene &scene) {
  for (const Card &card : scene.cards) {
    QRectF inside = card.box.adjusted(1, 1, -1, -1);
    if (scene.cardIndex.within(inside).size() != 1)
      return "cards overlap";
    if (card.body != Card::Open && !scene.lines.index.within(inside).empty())
      return "an edge runs through a card";
    if (!scene.labels.index.within(inside).empty() ||
        scene.callout.box.intersects(inside))
      return "text covers a card";
  }
  return {};
}

QPoint firstRowOf(const QRect &card) {
  return {card.center().x(), card.top() + 40};
}

} // namespace

class GraphPanelTest : public QObject {
  Q_OBJECT
private Q_SLOTS:
  void initTestCase() { applyStyle(*qApp); }

  void startsReadableAtTheInputs() {
    Bench bench;
    QVERIFY(bench.open(blocks(20)));
    QVERIFY(bench.isInSight("in"));
    QCOMPARE(bench.canvas->camera().zoom, 1);
    QVERIFY(!bench.isInSight("join19"));
    QVERIFY(!bench.panel.findChild<QWidget *>("breadcrumb")->isVisible());
    QCOMPARE(
        bench.panel.findChild<QWidget *>("legend")->accessibleDescription(),
        "activation, elementwise");
  }

  void clicksSelectOpsWeightsAndEdges() {
    Bench bench;
    QVERIFY(bench.open(blocks(20)));
    uint64_t sum = bench.op("sum0");
    QRect card = bench.rect("sum0");
    bench.click(card.topLeft() + QPoint(20, 10));
    QCOMPARE(bench.document.selection(), Selection{sum});
    bench.click(firstRowOf(card));
    QCOMPARE(bench.document.selection(),
             (Selection{sum, wire::Port(sum, 1, false)}));
    bench.click({card.center().x(), bench.rect("relu0").top() - 10});
    QCOMPARE(bench.document.selection(),
             (Selection{sum, wire::Port(sum, 0, true)}));
    bench.click({40, 300});
    QCOMPARE(bench.document.selection(), Selection{});
  }

  void pansAndZooms() {
    Bench bench;
    QVERIFY(bench.open(blocks(20)));
    QRect start = bench.rect("relu1");
    QTest::mousePress(bench.canvas, Qt::LeftButton, {}, start.center());
    QTest::mouseMove(bench.canvas, start.center() + QPoint(30, -80));
    QTest::mouseRelease(bench.canvas, Qt::LeftButton, {},
                        start.center() + QPoint(30, -80));
    QCOMPARE(bench.rect("relu1"), start.translated(30, -80));
    QCOMPARE(bench.document.selection(), Selection{});
    bench.wheel({100, 100}, -1);
    QRect moved = bench.rect("relu1");
    QVERIFY(moved.top() < start.top() - 80);

    bench.wheel(moved.center(), 2, Qt::ControlModifier);
    QVERIFY(bench.rect("relu1").width() > moved.width() * 1.4);
    QVERIFY((bench.rect("relu1").center() - moved.center()).manhattanLength() <
            4);
    bench.press("zoomLevel");
    bench.press("zoomIn");
    QCOMPARE(bench.panel.findChild<QPushButton *>("zoomLevel")->text(), "125%");
    bench.press("zoomToFit");
    QVERIFY(bench.isInSight("in") && bench.isInSight("join19"));
  }

  void theMinimapAndASelectionLeadFarAway() {
    Bench bench;
    QVERIFY(bench.open(blocks(200)));
    QRect minimap = bench.canvas->findChild<QWidget *>("minimap")->geometry();
    bench.click({minimap.center().x(), minimap.bottom() - 10});
    QVERIFY(bench.isInSight("join199"));
    bench.document.select({bench.op("relu100")});
    QVERIFY(!bench.isInSight("relu100"));
    bench.document.select({bench.op("relu100")}, true);
    QVERIFY(bench.isInSight("relu100"));
  }

  void aFusionLeavesAGhostInLine() {
    Bench bench;
    QVERIFY(bench.open(blocks(20), "tfl-optimize"));
    QVERIFY(bench.goToFusion(bench.op("sum12")));
    QVERIFY(bench.isInSight("sum12") && bench.isInSight("relu12"));
    QVERIFY(bench.card("relu12").isGhost);
    QCOMPARE(bench.card("sum12").change, Change::Changed);
    QCOMPARE(bench.card("sum12").activation, "Relu");
    QCOMPARE(bench.rect("relu12").center().x(),
             bench.rect("sum12").center().x());

    ScenePtr scene = bench.canvas->scene();
    // The edge that now skips the ghost is drawn through it, not beside it.
    QCOMPARE(std::ranges::count(scene->edges,
                                scene->cardOf.at(bench.op("sum12")),
                                &layout::Edge::from),
             1);
    QCOMPARE(scene->callout.title, "fuse-relu");
    QCOMPARE(scene->callout.arrows.size(), 1);
    QVERIFY(scene->cardIndex.within(scene->callout.box).empty());

    QRect fused = bench.rect("sum12");
    bench.document.setViewMode(ViewMode::After);
    QVERIFY(bench.settle());
    QVERIFY(bench.rect("relu12").isNull());
    QCOMPARE(bench.rect("sum12"), fused);
  }

  void aStepInSightLeavesItsSubjectStill() {
    Bench bench;
    QVERIFY(bench.open(blocks(20), "tfl-optimize"));
    bench.document.select({bench.op("sum12")}, true);
    QPoint before = bench.rect("sum12").topLeft();
    QVERIFY(bench.goToFusion(bench.op("sum12")));
    QCOMPARE(bench.rect("sum12").topLeft(), before);
  }

  void aCalloutStaysWholeBesideASelection() {
    Bench bench({420, 620});
    QVERIFY(bench.open(blocks(20), "tfl-optimize"));
    QVERIFY(bench.goToFusion(bench.op("sum12")));
    bench.document.select({bench.op("join11")}, true);
    QVERIFY(bench.isInSight("join11") && bench.isInSight("sum12"));
    QVERIFY(bench.canvas->camera().area().contains(
        bench.canvas->scene()->callout.box));
  }

  void sidesStayLevel() {
    Bench bench;
    QVERIFY(bench.open(blocks(20), "tfl-optimize"));
    bench.document.goTo({1, 0});
    bench.document.setViewMode(ViewMode::SideBySide);
    QVERIFY(bench.settle());
    auto *before = bench.panel.findChild<Canvas *>("beforeCanvas");
    QVERIFY(before->isVisible());
    QCOMPARE(before->scene()->find(bench.op("relu3"))->change, Change::Removed);

    auto middleOf = [](const Canvas *canvas) {
      double y = canvas->camera().area().center().y();
      return std::ranges::min(canvas->scene()->cards, {},
                              [&](const Card &card) {
                                return card.title == "Sub"
                                           ? std::abs(card.box.top() - y)
                                           : INFINITY;
                              })
          .label;
    };
    bench.wheel({100, 300}, -30);
    QVERIFY(!bench.isInSight("join3"));
    QCOMPARE(middleOf(bench.canvas), middleOf(before));
    bench.wheel({100, 300}, 1, Qt::ControlModifier);
    QVERIFY(before->camera().zoom > 1);
    QCOMPARE(bench.canvas->camera().zoom, before->camera().zoom);

    uint64_t selected = bench.op("join12");
    bench.document.select({selected}, /*reveal=*/true);
    QVERIFY(bench.settle());
    auto heightIn = [&](const Canvas *canvas) {
      return qRound(canvas->scene()->find(selected)->box.top() -
                    canvas->camera().top.y());
    };
    QCOMPARE(heightIn(bench.canvas), heightIn(before));
  }

  void entersRegionsAndFunctions() {
    Bench bench;
    QVERIFY(bench.open(nested()));
    const Enclosure &then = *std::ranges::find(
        bench.canvas->scene()->enclosures, "then", &Enclosure::title);
    bench.click(bench.canvas->mapTo(
        &bench.panel, bench.canvas->camera()
                          .transform()
                          .map(then.box.topLeft() + QPointF(20, 10))
                          .toPoint()));
    QVERIFY(bench.settle() && bench.isInSight("call"));
    QVERIFY(bench.rect("branch").isNull());
    bench.click(firstRowOf(bench.rect("call")));
    QVERIFY(bench.settle() && bench.isInSight("negated"));
    QCOMPARE(bench.panel.findChild<QPushButton *>("crumb2")->text(), "helper");
    bench.press("crumb0");
    QVERIFY(bench.settle() && bench.isInSight("branch"));
    QTest::keyClick(bench.panel.findChild<QComboBox *>("functionChooser"), 'h');
    QVERIFY(bench.settle() && bench.isInSight("negated"));
  }

  void aStubLeadsToItsOtherEnd() {
    Bench bench;
    QVERIFY(bench.open(blocks(60).replace("(%x59, %r59)", "(%s0, %r59)")));
    const Tag &tag = *std::ranges::find(bench.canvas->scene()->tags.items,
                                        false, &Tag::incoming);
    QCOMPARE(tag.text, "join59");
    bench.click(
        bench.canvas->camera().transform().map(tag.box.center()).toPoint());
    QCOMPARE(bench.document.selection().op, bench.op("join59"));
    QVERIFY(bench.isInSight("join59"));
  }

  void namesStayText() {
    const QString name = "<b>\"&amp;\\N 名</b>";
    Bench bench;
    QVERIFY(bench.open(blocks(1).replace(
        "loc(\"in\")", "loc(\"<b>\\22&amp;\\\\N\\01名</b>\")")));
    QXmlStreamReader svg(bench.render("svg"));
    QString texts;
    while (!svg.atEnd())
      if (svg.readNext() == QXmlStreamReader::StartElement &&
          svg.name() == u"text")
        texts += svg.readElementText();
    QVERIFY2(!svg.hasError(), qPrintable(svg.errorString()));
    QVERIFY(texts.contains(name) && texts.contains("relu0"));
    QVERIFY(
        QString(bench.render("dot")).contains("<b>\\\"&amp;amp;\\\\N 名</b>"));

    QPoint at =
        bench.panel.cardRect(bench.canvas->scene()->cards[0].op->id).center();
    QHelpEvent hover(QEvent::ToolTip, at, bench.canvas->mapToGlobal(at));
    QApplication::sendEvent(bench.canvas, &hover);
    QVERIFY(QTextDocumentFragment::fromHtml(QToolTip::text())
                .toPlainText()
                .contains(name));
  }

  void picturesNameTheRewrite() {
    Bench bench;
    QVERIFY(bench.open(blocks(2), "tfl-optimize"));
    QVERIFY(bench.goToFusion(bench.op("sum1")));
    const Callout &callout = bench.canvas->scene()->callout;
    for (const char *format : {"svg", "dot"}) {
      QString text = bench.render(format);
      QVERIFY(text.contains("fuse-relu") && text.contains(callout.lines.at(0)));
    }
    QVERIFY(bench.render("svg").contains(">fuse-relu</text>"));
  }

  void anSvgIsSmallAndLooksLikeThePng() {
    Bench bench;
    QVERIFY(bench.open(blocks(3)));
    QImage png = QImage::fromData(bench.render("png")), drawn = png;
    drawn.fill(Qt::black);
    QPainter painter(&drawn);
    QSvgRenderer(bench.render("svg")).render(&painter);
    painter.end();
    int differing = 0;
    for (int y = 0; y < png.height(); ++y)
      for (int x = 0; x < png.width(); ++x)
        differing +=
            std::abs(qGray(png.pixel(x, y)) - qGray(drawn.pixel(x, y))) > 16;
    QCOMPARE_LT(differing, png.width() * png.height() / 20);

    QVERIFY(bench.open(blocks(300)));
    QTRY_COMPARE(bench.canvas->scene()->cards.size(), 902);
    QCOMPARE_LT(bench.render("svg").size(), 902 * 1000);
  }

  void aLongGraphIsScaledDown() {
    Bench bench;
    QVERIFY(bench.open(blocks(300)));
    QImage image = QImage::fromData(bench.render("png"));
    QCOMPARE(image.height(), 32000);
    QVERIFY(!image.copy(0, 31000, image.width(), 1000).allGray());
    QByteArray pdf = bench.render("pdf");
    QVERIFY(pdf.startsWith("%PDF") && pdf.contains(" 14400"));
    QVERIFY_THROWS_EXCEPTION(Error, bench.render("gif"));
  }

  void realModelsAreDrawnCleanly() {
    IRSCOPE_NEEDS_CORPUS();
    QDir folder(QString::fromStdString(test::sharedFile("corpus/tflite")));
    for (const char *name :
         {"blazeface_float", "conformer_float", "llm_kv_cache_float",
          "ssd_mobilenet_uint8", "while_subgraphs"}) {
      Bench bench;
      QVERIFY(bench.openFile(folder.filePath(name).toStdString() + ".tflite"));
      const Scene &scene = *bench.canvas->scene();
      QCOMPARE(std::ranges::count(scene.cards, 0, &Card::holder),
               scene.frame->after->graphs[0]->ops.size());
      QCOMPARE(faultOf(scene), "");
    }
  }

  void everyRewriteIsCleanAndInSight_data() {
    QTest::addColumn<QString>("model");
    QTest::addColumn<QString>("pipeline");
    QTest::newRow("resnet8") << "resnet8" << "int8";
    QTest::newRow("transformer") << "transformer" << "float";
  }
  void everyRewriteIsCleanAndInSight() {
    IRSCOPE_NEEDS_CORPUS();
    QFETCH(QString, model);
    QFETCH(QString, pipeline);
    // What a window of 1280×720 leaves it.
    Bench bench({644, 620});
    QVERIFY(bench.openFile(
        sharedFile("corpus/tensorflow/" + model.toStdString() + "/model.pb"),
        pipeline.toStdString()));
    int steps = 0;
    for (; auto next = bench.document.neighbour(+1, Stride::Rewrite); ++steps) {
      bench.document.goTo(*next);
      QVERIFY(bench.settle());
      const Scene &scene = *bench.canvas->scene();
      QString step = QString::fromStdString(wire::stepText(*next));
      QCOMPARE(step + faultOf(scene), step);
      if (QRect subject = bench.panel.cardRect(scene.subject);
          !subject.isNull())
        QVERIFY2(bench.sight().contains(subject), qPrintable(step));
      if (!scene.callout.box.isNull())
        QVERIFY2(bench.canvas->camera().area().contains(scene.callout.box),
                 qPrintable(step));
    }
    QVERIFY(steps > 50);
  }
};

QTEST_MAIN(GraphPanelTest)
#include "GraphPanelTest.moc"
