#include "ui/inspect/InspectorPanel.h"

#include "model/wire/Describe.h"
#include "tests/support/Files.h"
#include "ui/document/Document.h"
#include "ui/inspect/ChannelTable.h"
#include "ui/inspect/HeatMap.h"
#include "ui/inspect/HistogramPlot.h"
#include "ui/inspect/ValueTable.h"
#include "ui/parts/ChannelPlot.h"
#include "ui/parts/Rows.h"
#include "ui/parts/Subject.h"
#include "ui/style/Style.h"

#include <QAbstractItemModelTester>
#include <QTest>
#include <QtWidgets>

#include <set>

using namespace irscope;
using namespace irscope::inspection;

#define SETTLE()                                                               \
  QVERIFY(QTest::qWaitFor(                                                     \
      [this] { return m_document->isSettled() && m_panel->isSettled(); },      \
      60000))

class InspectorPanelTest : public QObject {
  Q_OBJECT

  std::unique_ptr<Document> m_document;
  std::unique_ptr<InspectorPanel> m_panel;
  QTemporaryDir m_folder;

  template <class Widget = QWidget> Widget *find(const char *name) {
    auto *widget = m_panel->findChild<Widget *>(name);
    if (!widget)
      qFatal("there is no widget called %s", name);
    return widget;
  }
  QString line(const char *name) { return find(name)->accessibleName(); }
  QString figure(const char *name, const char *caption) {
    return find<Figures>(name)->valueOf(caption);
  }
  Row row(const char *list, const QString &name) {
    const auto &rows = find<Rows>(list)->rows();
    auto found = std::ranges::find(rows, name, &Row::name);
    return found == rows.end() ? Row() : *found;
  }
  void click(QWidget *widget, QPoint point = {}) {
    QVERIFY(widget->isVisible());
    QTest::mouseClick(widget, Qt::LeftButton, {}, point);
  }
  void clickRow(const char *list, const QString &name) {
    auto *rows = find<Rows>(list);
    auto found = std::ranges::find(rows->rows(), name, &Row::name);
    QVERIFY2(found != rows->rows().end(), qPrintable(name));
    click(rows, rows->rowRect(found - rows->rows().begin()).center());
  }
  void clickTab(InspectorPanel::Tab tab) {
    auto *tabs = find<QTabBar>("inspectorTabs");
    click(tabs, tabs->tabRect(tab).center());
  }

  void open(std::vector<std::string> files, const char *pipeline = "",
            std::string data = "") {
    wire::SourceT source;
    source.files = std::move(files);
    source.pipeline = pipeline;
    source.data = std::move(data);
    m_document->open(source, {unsigned(source.files.size() - 1), 0});
    SETTLE();
  }
  void openDensePair() {
    open({test::projectFile("tests/data/dense-float.mlir"),
          test::projectFile("tests/data/dense-int8.mlir")});
    QVERIFY(m_document->selectNamed("dense"));
    SETTLE();
  }
  void openText(const QByteArray &text, const char *pipeline = "") {
    QFile file(
        m_folder.filePath(QTest::currentTestFunction() + QString(".mlir")));
    QVERIFY(file.open(QIODevice::WriteOnly));
    file.write(text);
    file.close();
    open({file.fileName().toStdString()}, pipeline);
  }
  void openAtFirstReluFusion() {
    open({test::projectFile("resources/examples/tiny_cnn.pb")}, "int8",
         test::projectFile("resources/examples/tiny_cnn.npz"));
    QVERIFY(m_document->timeline());
    const auto &steps = m_document->timeline()->steps;
    for (unsigned pass = 0; pass < steps.size(); ++pass)
      for (unsigned i = 0; i < steps[pass]->rewrites.size(); ++i)
        if (steps[pass]->rewrites[i]->name == "fuse-relu") {
          m_document->goTo({pass, i + 1});
          SETTLE();
          return;
        }
    QFAIL("no Relu was fused");
  }

private Q_SLOTS:
  void initTestCase() {
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    applyStyle(*qApp);
  }

  void init() {
    m_document = std::make_unique<Document>();
    m_panel = std::make_unique<InspectorPanel>(*m_document);
    m_panel->resize(400, 950);
    m_panel->show();
    QVERIFY(QTest::qWaitForWindowExposed(m_panel.get()));
  }

  void cleanup() {
    m_panel.reset();
    m_document.reset();
  }

  void explainsAFusion() {
    openAtFirstReluFusion();
    Row relus = row("kindTable", "tfl.relu");
    QCOMPARE(relus.before.toInt(), relus.value.toInt() + 1);

    clickRow("changeList", "activation");
    SETTLE();
    QCOMPARE(find("opHeading")->accessibleDescription(), "removed");
    clickRow("absorbedBy", "conv2d");
    SETTLE();
    QCOMPARE(line("opHeadingTitle"), "conv2d");
    Row activation = row("opFields", "activation");
    QCOMPARE(activation.before + " " + activation.value, "NONE RELU");
    QCOMPARE(activation.mark, Change::Changed);
    QCOMPARE(row("opFields", "padding").mark, Change::None);

    const auto &histogram = find<HistogramPlot>("opHistogram")->content();
    QVERIFY(histogram.remark.join(' ').endsWith("now clamped to 0"));
    QCOMPARE(histogram.levels.value().zeroPoint, -128);
    QVERIFY(figure("opFigures", "range after").startsWith("0 …"));
    QVERIFY(line("opValuesNote").contains("32 samples"));
    QCOMPARE(find<ChannelPlot>("opScalePlot")->content().values.size(), 16);
    QVERIFY(line("opScalesNote").startsWith("once quantized"));

    QCOMPARE(row("sources", "tf.Relu").mark, Change::Added);
    QCOMPARE(row("sources", "tf.Conv2D").value, "model/conv2d/Conv2D");
    QCOMPARE(row("sources", "tf.Conv2D").mark, Change::None);
    clickRow("sources", "tf.BiasAdd");
    SETTLE();
    QCOMPARE(m_document->step(), wire::StepId());
    QVERIFY(find<QLabel>("opHeadingDetail")->text().startsWith("tf.BiasAdd"));
  }

  void drawsNoGridOverValuesThatWillChange() {
    openAtFirstReluFusion();
    m_document->goTo({});
    SETTLE();
    QVERIFY(m_document->selectNamed("model/conv2d/Conv2D"));
    SETTLE();
    QVERIFY(find("opHistogram")->isVisible());
    QVERIFY(!find<HistogramPlot>("opHistogram")->content().levels);
    clickTab(InspectorPanel::Quant);
    SETTLE();
    QVERIFY(find<QLabel>("quantStatus")->text().contains("values change"));
  }

  void aRefusalLeadsToItsCulprit() {
    openText(R"(!t = tensor<4xf32>
      func.func @main(%x: !t) -> (!t, !t) {
        %sum = "tfl.add"(%x, %x) {fused_activation_function = "NONE"} : (!t, !t) -> !t loc("sum")
        %relu = "tfl.relu"(%sum) : (!t) -> !t loc("relu")
        %other = "tfl.tanh"(%sum) : (!t) -> !t loc("other")
        return %relu, %other : !t, !t
      })",
             "tfl-optimize");
    QVERIFY(m_document->selectNamed("relu"));
    SETTLE();
    QVERIFY(!row("refusals", "fuse-relu").note.isEmpty());
    clickRow("refusals", "fuse-relu");
    SETTLE();
    QCOMPARE(line("opHeadingTitle"), "other");
  }

  void aWeightsRowLeadsToItsValues() {
    openDensePair();
    clickRow("opFields", "filter");
    SETTLE();
    auto *table = find<ValueTable>("valueTable");
    QVERIFY(table->isVisible());
    QCOMPARE(table->textAt(1, 1), "−3.969");
    QCOMPARE(figure("changeFigures", "by at most"), "1.03");

    click(find("tensorFormStored"));
    SETTLE();
    QCOMPARE(table->textAt(1, 1), "−127");
    QCOMPARE(figure("tensorFigures", "max"), "127");
    auto *map = find<HeatMap>("heatMap");
    QPoint cell(map->width() / 2 + 5, 20);
    QMouseEvent move(QEvent::MouseMove, cell, map->mapToGlobal(cell), {}, {},
                     {});
    QApplication::sendEvent(map, &move);
    QCOMPARE(map->readout(), "row 0, column 2:  1");

    QTest::keyClick(find("sliceRows"), Qt::Key_Down);
    SETTLE();
    QCOMPARE(table->textAt(0, 1), "64");

    QTest::keyClick(find("tensorChooser"), Qt::Key_Down);
    SETTLE();
    QVERIFY(m_document->selection().tensor->isResult());
    QVERIFY(find<QLabel>("tensorMissing")->text().contains("Choose data"));
    QVERIFY(!table->isVisible());
  }

  void showsOneSampleOrAll() {
    open({test::projectFile("resources/examples/tiny_cnn.pb")}, "",
         test::projectFile("resources/examples/tiny_cnn.npz"));
    QVERIFY(m_document->selectNamed("Identity"));
    clickTab(InspectorPanel::Tensor);
    SETTLE();
    QVERIFY(line("tensorValuesNote").startsWith("32 samples"));
    QCOMPARE(figure("tensorFigures", "values"), "128");
    QString first = find<ValueTable>("valueTable")->textAt(0, 0, 9);

    click(find("samplesOne"));
    SETTLE();
    QCOMPARE(figure("tensorFigures", "values"), "4");
    QCOMPARE(find<ValueTable>("valueTable")->textAt(0, 0, 9), first);
    click(find("samplesAllsamples"));
    QTest::keyClick(find("sampleNumber"), Qt::Key_Up);
    SETTLE();
    QVERIFY(line("tensorValuesNote").startsWith("sample 1"));
    QCOMPARE(line("sliceTitle"), "Slice of sample 1");
    QVERIFY(find<ValueTable>("valueTable")->textAt(0, 0, 9) != first);
  }

  void saysWhichIterationItShows() {
    open({test::projectFile("tests/data/doubling-loop.mlir")}, "", "random");
    QVERIFY(m_document->selectNamed("doubled"));
    clickTab(InspectorPanel::Tensor);
    SETTLE();
    click(find("samplesOne"));
    SETTLE();
    QCOMPARE(find<QLabel>("tensorMissing")->text(),
             "These values are from the last of 3 iterations.");
  }

  void thePeakLeadsToItsOpAndItsCost() {
    open({test::projectFile("tests/data/dense-float.mlir"),
          test::projectFile("tests/data/dense-int8.mlir")});
    QCOMPARE(row("modelCostTable", "MACs").value, "8");
    QCOMPARE(row("modelCostTable", "constants").mark, Change::Changed);
    clickRow("modelCostTable", "peak memory");
    SETTLE();
    QCOMPARE(row("opCostTable", "activations").note, "The model’s peak.");
    QVERIFY(m_document->selectNamed("dense"));
    SETTLE();
    QCOMPARE(row("opCostTable", "MACs").value, "8, 100% of all");
    Row memory = row("opCostTable", "activations");
    QCOMPARE(memory.before + " to " + memory.value, "24 B to 6 B");
  }

  void theTableFetchesWhatScrollsIntoView() {
    QByteArrayList numbers;
    for (int i = 0; i < 500; ++i)
      numbers << QByteArray::number(i * i);
    openText("func.func @main() -> tensor<500xi32> {\n"
             "%c = arith.constant dense<[" +
             numbers.join(",") +
             "]> : tensor<500xi32> loc(\"<b>squares\")\n"
             "return %c : tensor<500xi32> }");
    QVERIFY(m_document->selectNamed("<b>squares"));
    clickTab(InspectorPanel::Tensor);
    SETTLE();
    auto *table = find<ValueTable>("valueTable");
    QCOMPARE(table->textAt(499, 0), "");
    QTest::keyClick(table->verticalScrollBar(), Qt::Key_End);
    SETTLE();
    QCOMPARE(table->textAt(499, 0), "249001");
  }

  void savesTheTensor() {
    openDensePair();
    clickTab(InspectorPanel::Tensor);
    SETTLE();
    click(find("saveTensor"));
    auto *name =
        find("saveTensorDialog")->findChild<QLineEdit *>("fileNameEdit");
    QCOMPARE(name->text(), "dense_filter.npy");
    name->setText(m_folder.filePath("filter"));
    QTest::keyClick(name, Qt::Key_Return);
    QTRY_COMPARE(find<QLabel>("tensorSaved")->text(), "Saved filter.npy.");
    QFile file(m_folder.filePath("filter.npy"));
    QVERIFY(file.open(QIODevice::ReadOnly));
    QVERIFY(file.readAll().contains("(2, 4"));
  }

  void listsAndPlotsEachChannel() {
    clickTab(InspectorPanel::Quant);
    QAbstractItemModel *model = find<QTableView>("quantTable")->model();
    QAbstractItemModelTester tester(model);
    openDensePair();
    SETTLE();
    QCOMPARE(figure("gridFigures", "storage"), "int8");
    QCOMPARE(figure("fitFigures", "clipped"), "25%");
    QCOMPARE(figure("fitFigures", "levels used"), "8 of 255");
    QCOMPARE(model->rowCount(), 2);
    QCOMPARE(model->index(0, ChannelModel::Scale).data(), "0.25");

    auto *errors = find<ChannelPlot>("errorPlot");
    click(errors, errors->centreOf(1));
    SETTLE();
    QCOMPARE(figure("fitFigures", "clipped"), "50%");
    QCOMPARE(find<HistogramPlot>("quantHistogram")->content().levels->scale,
             0.03125);
    click(find("plotRealrange"));
    QCOMPARE(find<ChannelPlot>("parameterPlot")->content().starts.at(0),
             -31.75);

    m_document->goTo({});
    SETTLE();
    QCOMPARE(line("quantGridTitle"), "Once quantized");
  }

  void aStaleAnswerIsDropped() {
    openDensePair();
    clickTab(InspectorPanel::Quant);
    QVERIFY(!m_panel->isSettled());
    QVERIFY(m_document->selectNamed("quantize"));
    SETTLE();
    QCOMPARE(figure("gridFigures", "scale"), "0.5");
    // That tab was never shown.
    QVERIFY(!m_panel->findChild<QWidget *>("tensorFigures"));
  }

  void everyTensorShowsFiguresOrAReason_data() {
    QTest::addColumn<QString>("model");
    for (const char *model :
         {"blockwise_int4_fc", "gather_strings", "kws_fp16", "kws_int16x8",
          "mnist_lstm_int8", "nested_while", "sparse_conv_fc"})
      QTest::newRow(model) << model;
  }

  void everyTensorShowsFiguresOrAReason() {
    IRSCOPE_NEEDS_CORPUS();
    QFETCH(QString, model);
    open({test::sharedFile("corpus/tflite/" + model.toStdString() + ".tflite")},
         "", "random");
    FramePtr frame = m_document->frame();
    QVERIFY(frame);
    std::set<uint32_t> kinds;
    for (const auto &op : frame->after->ops) {
      if (!kinds.insert(op->kind).second)
        continue;
      for (wire::Port port : Subject::find(frame, op->id)->tensors()) {
        m_document->select({op->id, port});
        for (auto tab : {InspectorPanel::Op, InspectorPanel::Quant,
                         InspectorPanel::Tensor}) {
          clickTab(tab);
          SETTLE();
          m_panel->repaint();
        }
        QVERIFY(find("tensorFigures")->isVisible() !=
                find("tensorMissing")->isVisible());
        QCOMPARE(find<QLabel>("sliceFailure")->text(), "");
      }
    }
  }

  void fitsANarrowColumn() {
    m_panel->resize(320, 600);
    openDensePair();
    for (auto tab :
         {InspectorPanel::Op, InspectorPanel::Tensor, InspectorPanel::Quant}) {
      clickTab(tab);
      SETTLE();
      QCOMPARE(m_panel->size(), QSize(320, 600));
      for (auto *page : m_panel->findChildren<QScrollArea *>())
        if (page->isVisible())
          QTRY_COMPARE(page->widget()->width(), page->viewport()->width());
    }
  }
};

QTEST_MAIN(InspectorPanelTest)
#include "InspectorPanelTest.moc"
