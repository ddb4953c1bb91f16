#include "ui/accuracy/AccuracyPanel.h"

#include "model/tensor/Npy.h"
#include "model/tensor/Visit.h"
#include "model/wire/Describe.h"
#include "tests/support/Files.h"
#include "ui/accuracy/CauseCard.h"
#include "ui/accuracy/CoursePlot.h"
#include "ui/document/Marks.h"
#include "ui/parts/ChannelPlot.h"

#include <QSignalSpy>
#include <QTemporaryDir>
#include <QTest>

#include <random>

using namespace irscope;
using namespace irscope::accuracy;

#define SETTLE()                                                               \
  QVERIFY(QTest::qWaitFor(                                                     \
      [this] { return m_document->isSettled() && m_panel->isSettled(); },      \
      60000))

class AccuracyPanelTest : public QObject {
  Q_OBJECT

  std::unique_ptr<Document> m_document;
  std::unique_ptr<AccuracyPanel> m_panel;

  template <class Widget = QWidget> Widget *find(const char *name) {
    auto *widget = m_panel->findChild<Widget *>(name);
    if (!widget)
      qFatal("there is no widget called %s", name);
    return widget;
  }
  void click(QWidget *widget, QPoint point = {}) {
    QVERIFY(widget->isVisible());
    QTest::mouseClick(widget, Qt::LeftButton, {}, point);
  }
  CauseCard *firstCause() { return find<CauseCard>("cause1"); }
  QString prompt() { return find<QLabel>("accuracyPrompt")->text(); }
  QString figure(const char *caption) {
    return find<inspection::Figures>("accuracyFigures")->valueOf(caption);
  }
  /// The last number in "9.6 → 31.1 dB".
  double sqnr() { return figure("SQNR").section(' ', -2, -2).toDouble(); }
  void open(std::vector<std::string> files, const std::string &pipeline,
            const std::string &data) {
    wire::SourceT source;
    source.files = std::move(files);
    source.pipeline = pipeline;
    source.data = data;
    m_document->open(source);
  }
  void openOutlier(const std::string &pipeline, const std::string &data) {
    open({test::projectFile("tests/lit/compare/Inputs/outlier.mlir")}, pipeline,
         data);
  }

private Q_SLOTS:
  void init() {
    m_document = std::make_unique<Document>();
    m_panel = std::make_unique<AccuracyPanel>(*m_document);
    m_panel->resize(300, 1000);
    m_panel->show();
    QVERIFY(QTest::qWaitForWindowExposed(m_panel.get()));
  }
  void cleanup() {
    m_panel.reset();
    m_document.reset();
  }

  void asksForWhatItNeeds() {
    openOutlier("", "");
    SETTLE();
    QSignalSpy wanted(m_panel.get(), &AccuracyPanel::dataWanted);
    click(find("accuracyData"));
    QCOMPARE(wanted.size(), 1);
    click(find("accuracyRandom"));
    SETTLE();
    click(find("accuracyQuantize"));
    SETTLE();
    QCOMPARE(m_document->source().pipeline, "int8");
    QCOMPARE(firstCause()->cause().tensor->title, "wide's result");
    QCOMPARE(m_document->marks().heat()->step, m_document->step());
  }

  void worksOnlyOnShow() {
    m_panel->hide();
    openOutlier("int8", "random");
    SETTLE();
    QVERIFY(!m_document->marks().heat());
    QCOMPARE(m_document->step(), wire::StepId());
    m_panel->show();
    SETTLE();
    QVERIFY(m_document->marks().heat());
  }

  void canBeCancelled() {
    openOutlier("int8", "random");
    QVERIFY(QTest::qWaitFor(
        [this] { return m_panel->findChild<QWidget *>("accuracyCancel"); },
        60000));
    click(find("accuracyCancel"));
    SETTLE();
    QCOMPARE(prompt(), "Stopped before the end.");
    click(find("accuracyRestart"));
    SETTLE();
    QVERIFY(firstCause()->cause().isTried);
  }

  void plotsTheSteps() {
    openOutlier("int8", "random");
    SETTLE();
    auto *plot = find<CoursePlot>("accuracyCourse");
    auto drop = std::ranges::find_if(
        plot->points(), [](const auto &point) { return point.sqnrDb < 80; });
    QVERIFY(drop != plot->points().end());
    QCOMPARE(drop->name, "tfl-prepare-quantize");
    unsigned pass = drop->pass;
    click(plot, plot->placeOf(drop - plot->points().begin()).toPoint());
    SETTLE();
    QCOMPARE(m_document->step().pass(), pass);
    QCOMPARE(firstCause()->cause().kind, "outlier-channel");
  }

  void triesAFixAndUndoesIt() {
    std::mt19937 random(1);
    std::vector<float> values(256);
    std::ranges::generate(values,
                          [&] { return float(random() % 200) / 100 - 1; });
    QTemporaryDir folder;
    std::string data = folder.filePath("data.npz").toStdString();
    writeNpz(data, std::array{NamedTensor{"x", tensorFrom(values, {64, 4})}});
    openOutlier("int8", data);
    SETTLE();
    double before = sqnr();
    click(firstCause()->findChild<QWidget *>("fix1"));
    SETTLE();
    QCOMPARE(m_document->source().fixes,
             std::vector<std::string>{"equalize@wide"});
    QVERIFY(figure("SQNR").startsWith(QString::number(before, 'f', 1) + " → "));
    QVERIFY(sqnr() > before + 15);
    click(find("accuracyUndo"));
    SETTLE();
    QVERIFY(m_document->source().fixes.empty());
    QCOMPARE(sqnr(), before);
  }

  void findsAndFixesALoss_data() {
    QTest::addColumn<QString>("tensor");
    QTest::addColumn<int>("position");
    QTest::addColumn<int>("groupSize");
    QTest::addColumn<int>("channels");
    QTest::newRow("outlier-activation-channel")
        << "conv2's result" << 1 << 1 << 16;
    QTest::newRow("per-tensor-outlier-channel")
        << "depthwise's weights" << 1 << 2 << 8;
    QTest::newRow("concat-boxes-and-scores")
        << "scores/Sigmoid's result, requantized" << 5 << 3 << 3;
  }
  void findsAndFixesALoss() {
    IRSCOPE_NEEDS_CORPUS();
    QFETCH(QString, tensor);
    QFETCH(int, position);
    QFETCH(int, groupSize);
    QFETCH(int, channels);
    std::string folder =
        test::sharedFile("corpus/cases/") + QTest::currentDataTag();
    open({folder + "/float.tflite", folder + "/int8.tflite"}, "",
         folder + "/inputs.npz");
    SETTLE();
    QCOMPARE(firstCause()->cause().tensor->title, tensor.toStdString());
    click(firstCause(), {40, 12});
    SETTLE();
    const wire::SnapshotT &snapshot = *m_document->frame()->after;
    QCOMPARE(snapshot.ops[wire::findOp(snapshot, m_document->selection().op)]
                 ->position,
             position);
    QCOMPARE(m_document->marks().highlight().tensors.size(), groupSize);
    QCOMPARE(find<inspection::ChannelPlot>("accuracyChannelPlot")
                 ->content()
                 .values.size(),
             channels);

    click(firstCause()->findChild<QWidget *>("fix1"));
    SETTLE();
    QCOMPARE(m_document->source().files.size(), 1);
    QVERIFY2(figure("Worst channel").section(' ', -2, -2).toDouble() > 25,
             qPrintable(figure("Worst channel") + prompt()));
    m_document->undoStack().undo();
    SETTLE();
    QCOMPARE(m_document->source().files.size(), 2);
    QCOMPARE(firstCause()->cause().tensor->title, tensor.toStdString());
  }
};

QTEST_MAIN(AccuracyPanelTest)
#include "AccuracyPanelTest.moc"
