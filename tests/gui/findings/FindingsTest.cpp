#include "ui/findings/FindingsPanel.h"

#include "model/wire/Describe.h"
#include "tests/support/Files.h"
#include "ui/document/Marks.h"
#include "ui/findings/FindingCard.h"
#include "ui/inspect/InspectorPanel.h"
#include "ui/parts/Advisor.h"
#include "ui/style/Style.h"

#include <QTest>
#include <QtWidgets>

using namespace irscope;
using namespace irscope::inspection;

namespace {

constexpr char kTwoRelus[] = R"(!t = tensor<4xf32>
  func.func @main(%x: !t) -> !t {
    %a = "tfl.add"(%x, %x) {fused_activation_function = "NONE"} : (!t, !t) -> !t loc("<b>sum")
    %b = "tfl.relu"(%a) : (!t) -> !t loc("relu1")
    %c = "tfl.mul"(%b, %x) {fused_activation_function = "NONE"} : (!t, !t) -> !t loc("product")
    %d = "tfl.relu"(%c) : (!t) -> !t loc("relu2")
    return %d : !t
  })";

} // namespace

class FindingsTest : public QObject {
  Q_OBJECT

  std::unique_ptr<Document> m_document;
  std::unique_ptr<FindingsPanel> m_panel;
  std::unique_ptr<InspectorPanel> m_inspector;
  QTemporaryDir m_folder;

  bool settle() {
    return QTest::qWaitFor(
        [this] {
          return m_document->isSettled() && m_panel->isSettled() &&
                 m_inspector->isSettled();
        },
        60000);
  }
  bool open(const std::string &file, const char *pipeline = "",
            std::vector<std::string> disabled = {}) {
    wire::SourceT source;
    source.files = {file};
    source.pipeline = pipeline;
    source.disabled = std::move(disabled);
    m_document->open(source, {*pipeline ? 1U : 0U, 0});
    return settle();
  }
  std::string twoRelus() {
    QFile file(m_folder.filePath("relus.mlir"));
    if (!file.exists() && file.open(QIODevice::WriteOnly))
      file.write(kTwoRelus);
    return file.fileName().toStdString();
  }
  QList<FindingCard *> cards() {
    return m_panel->findChildren<FindingCard *>();
  }
  void clickCard(FindingCard *card) {
    QTest::mouseClick(card, Qt::LeftButton, {}, {card->width() / 2, 16});
  }
  static QString text(QWidget *parent, const char *name) {
    auto *label = parent->findChild<QLabel *>(name);
    return label && label->isVisible() ? label->text() : "";
  }
  int positionOf(uint64_t id) {
    const wire::SnapshotT &snapshot = *m_document->frame()->after;
    int index = wire::findOp(snapshot, id);
    return index < 0 ? -1 : snapshot.ops[index]->position;
  }
  static std::string corpusCase(const QString &file) {
    return test::sharedFile("corpus/cases/" + file.toStdString());
  }

private Q_SLOTS:
  void initTestCase() { applyStyle(*qApp); }

  void init() {
    m_document = std::make_unique<Document>();
    m_panel = std::make_unique<FindingsPanel>(*m_document);
    m_inspector = std::make_unique<InspectorPanel>(*m_document);
    for (QWidget *widget :
         std::array<QWidget *, 2>{m_panel.get(), m_inspector.get()}) {
      widget->resize(300, 700);
      widget->show();
      QVERIFY(QTest::qWaitForWindowExposed(widget));
    }
  }

  void cleanup() {
    m_inspector.reset();
    m_panel.reset();
    m_document.reset();
  }

  void aLargeFileWaitsUntilTheyAreWanted() {
    QFile file(m_folder.filePath("large.mlir"));
    QVERIFY(file.open(QIODevice::WriteOnly));
    file.write("!t = tensor<4xf32>\nfunc.func @main(%v0: !t) -> !t {\n");
    for (int op = 0; op < 5001; ++op)
      file.write(QString("%v%1 = \"tfl.abs\"(%v%2) : (!t) -> !t\n")
                     .arg(op + 1)
                     .arg(op)
                     .toUtf8());
    file.write("return %v5001 : !t\n}");
    file.close();
    cleanup();
    m_document = std::make_unique<Document>();
    m_panel = std::make_unique<FindingsPanel>(*m_document);
    m_inspector = std::make_unique<InspectorPanel>(*m_document);
    QVERIFY(open(file.fileName().toStdString()));
    QVERIFY(!Advisor::of(*m_document).explanation());
    m_panel->show();
    QVERIFY(settle());
    QVERIFY(Advisor::of(*m_document).explanation());
  }

  void eachCaseGetsItsAnswerFirst_data() {
    QTest::addColumn<QString>("kind");
    QTest::addColumn<int>("op");
    QTest::addColumn<int>("cause");
    QTest::addColumn<QString>("message");
    QTest::addColumn<QString>("fix");
    for (const char *file : {"batchnorm-after-relu/float.tflite",
                             "batchnorm-after-relu/int8.tflite"})
      QTest::newRow(file) << "not-fused" << 2 << 1 << "conv2 applies ReLU first"
                          << "needs retraining";
    QTest::newRow("relu-with-shared-input/float.tflite")
        << "not-fused" << 1 << 4 << "conv1's result is also read"
        << "needs retraining";
    QTest::newRow("dilated-conv-dynamic-shape/float.tflite")
        << "not-fused" << 23 << 15 << "at run time, by 21 more ops"
        << "fixed input shape. That keeps";
    QTest::newRow("elu-float-island/int8.tflite")
        << "float-island" << 3 << -1 << "does not quantize Elu"
        << "needs retraining";
    QTest::newRow("concat-boxes-and-scores/int8.tflite")
        << "requantize" << 5 << 6 << "round to 0" << "outside the model";
    QTest::newRow("outlier-activation-channel/int8.tflite")
        << "wide-range" << 1 << 2 << "Channel 11" << "Equalize";
    QTest::newRow("per-tensor-outlier-channel/int8.tflite")
        << "few-levels" << 1 << -1 << "Channel 5" << "a scale of its own";
  }

  void eachCaseGetsItsAnswerFirst() {
    IRSCOPE_NEEDS_CORPUS();
    QFETCH(QString, message);
    QFETCH(QString, fix);
    QVERIFY(open(corpusCase(QTest::currentDataTag())));
    QVERIFY(!cards().isEmpty());
    FindingCard *first = cards().front();
    QTEST(QString::fromStdString(first->finding().kind), "kind");
    QVERIFY(text(first, "findingMessage").contains(message));
    QVERIFY(text(first, "findingFix").contains(fix));
    clickCard(first);
    QVERIFY(settle());
    QTEST(positionOf(m_document->selection().op), "op");
    QTEST(positionOf(m_document->marks().highlight().cause), "cause");
    QVERIFY((text(m_inspector.get(), "whyNotMessage") +
             text(m_inspector.get(), "opFindingMessage"))
                .contains(message));
  }

  void aChainLeadsToItsFirstCause() {
    IRSCOPE_NEEDS_CORPUS();
    QVERIFY(open(corpusCase("dilated-conv-dynamic-shape/float.tflite")));
    QVERIFY(m_document->selectNamed("#25"));
    QVERIFY(settle());
    QVERIFY(text(m_inspector.get(), "whyNotMessage")
                .contains("padding is computed"));
    QCOMPARE(positionOf(m_document->marks().highlight().cause), 23);
    auto *links = m_inspector->findChild<Rows *>("whyNotLinks");
    QTest::mouseClick(links, Qt::LeftButton, {}, links->rowRect(0).center());
    QCOMPARE(positionOf(m_document->selection().op), 23);
  }

  void repeatsShareACard() {
    QVERIFY(open(twoRelus()));
    QCOMPARE(cards().size(), 1);
    FindingCard *card = cards().front();
    QVERIFY(text(card, "findingMessage").contains("into <b>sum"));
    QCOMPARE(card->findChild<QLabel *>("findingMessage")->textFormat(),
             Qt::PlainText);
    QTest::mouseClick(card->findChild<QPushButton *>("findingMore"),
                      Qt::LeftButton);
    auto *repeats = card->findChild<Rows *>("findingRepeats");
    QCOMPARE(repeats->rows().size(), 2);
    QTRY_VERIFY(repeats->height() > repeats->rowRect(1).center().y());
    QTest::mouseClick(repeats, Qt::LeftButton, {},
                      repeats->rowRect(1).center());
    QCOMPARE(positionOf(m_document->selection().op), 3);
    QVERIFY(text(card, "findingMessage").startsWith("relu2"));
  }

  void anOfferAddsTheRewrite() {
    QVERIFY(open(twoRelus()));
    QVERIFY(m_document->selectNamed("relu1"));
    QVERIFY(settle());
    QTest::mouseClick(m_inspector->findChild<QPushButton *>("whyNotOffer"),
                      Qt::LeftButton);
    QTRY_COMPARE(m_document->frame()->after->opCount, 2);
    QVERIFY(settle());
    QCOMPARE(m_document->source().pipeline, "fuse-relu");
    QVERIFY(cards().isEmpty());

    // The findings follow the step.
    m_document->goTo({0, 0});
    QTRY_COMPARE(cards().size(), 1);
    QCOMPARE(cards().front()->finding().kind, "pending");
  }

  void anOfferSwitchesARewriteOn() {
    QVERIFY(open(twoRelus(), "tfl-optimize", {"fuse-relu", "fuse-pad"}));
    QCOMPARE(cards().size(), 1);
    QTest::mouseClick(cards().front()->findChild<QPushButton *>("findingOffer"),
                      Qt::LeftButton);
    QTRY_VERIFY(cards().isEmpty());
    QCOMPARE(m_document->source().disabled,
             std::vector<std::string>{"fuse-pad"});
    QCOMPARE(m_document->source().pipeline, "tfl-optimize");
  }
};

QTEST_MAIN(FindingsTest)
#include "FindingsTest.moc"
