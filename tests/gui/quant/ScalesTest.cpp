#include "model/wire/Describe.h"
#include "tests/gui/shell/User.h"
#include "tests/support/Files.h"
#include "ui/document/Marks.h"
#include "ui/inspect/AccountView.h"
#include "ui/inspect/InspectorPanel.h"
#include "ui/inspect/TermTable.h"
#include "ui/inspect/ValueTable.h"
#include "ui/parts/Parts.h"
#include "ui/style/Style.h"

#include <QAbstractItemModelTester>
#include <QTest>
#include <QtWidgets>

using namespace irscope;
using namespace irscope::inspection;

namespace {

const std::string kTiny = test::projectFile("resources/examples/tiny_cnn");

struct Reader : test::User {
  Reader(const std::string &file, const char *pipeline, std::string data = "")
      : User({1280, 720}) {
    wire::SourceT source;
    source.files = {file};
    source.pipeline = pipeline;
    source.data = std::move(data);
    document.open(source);
    settle();
    document.goTo(document.lastStep());
    settle();
  }

  void select(const char *name) {
    require(document.selectNamed(name), QString("there is no ") + name);
    settle();
  }
  void showTab(InspectorPanel::Tab tab) {
    auto *tabs = find<QTabBar>("inspectorTabs");
    QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(tab).center());
    settle();
  }
  QString text(const char *account) const {
    auto *view = find<QTextBrowser>(account);
    require(view->isVisible(), QString(account) + " is hidden");
    return view->toPlainText().simplified();
  }
  void followLink(const char *account, const QString &words) {
    auto *view = find<QTextBrowser>(account);
    QTextCursor found = view->document()->find(words);
    require(!found.isNull(), "there is no link " + words);
    found.setPosition(found.selectionStart() + 1);
    QTest::mouseClick(view->viewport(), Qt::LeftButton, {},
                      view->cursorRect(found).center());
    settle();
  }
  QString figure(const char *caption) const {
    return find<Figures>("outputFigures")->valueOf(caption);
  }
  uint64_t idOf(const char *name) const {
    return wire::findTensor(*document.frame()->after, name)->op();
  }
};

} // namespace

class ScalesTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void initTestCase() { applyStyle(*qApp); }

  void leadsToTheRangeAndTheStepThatSetAScale() {
    Reader user(test::projectFile("tests/data/two-heads.mlir"),
                "tfl-prepare-quantize{post-training-quantize=true "
                "quantize-signed=true},tfl-quantize");
    user.select("scores");
    user.showTab(InspectorPanel::Quant);
    user.document.select(
        {user.idOf("scores"), {{user.idOf("scores"), 0, true}}});
    user.settle();
    QVERIFY2(
        user.text("originAccount").contains("(5.72 − (−7.03)) / 255 = 0.05"),
        qPrintable(user.text("originAccount")));
    const Highlight &lit = user.document.marks().highlight();
    QCOMPARE(lit.cause, user.idOf("joined"));
    QVERIFY(std::ranges::count(lit.tensors,
                               wire::Port(user.idOf("boxes"), 0, true)));

    user.followLink("originAccount", "joined's result");
    QCOMPARE(user.selectedLabel(), "joined");
    QVERIFY(user.text("originAccount").startsWith("From its range"));

    user.followLink("originAccount", "step 1.");
    wire::StepId step = user.document.step();
    QVERIFY(user.document.timeline()
                ->steps.at(step.pass())
                ->rewrites.at(step.rewrite() - 1)
                ->caption.starts_with("Gave joined's result"));

    user.showTab(InspectorPanel::Op);
    QCOMPARE(lit, Highlight());
  }

  void namesStayPlainText() {
    test::Folder folder;
    QByteArray model = test::contentsOf(QString::fromStdString(
        test::projectFile("tests/data/dense-int8.mlir")));
    model.replace("\"dense\"", "\"<b>a&amp\"");
    Reader user(folder.write("odd.mlir", model).toStdString(), "");
    user.select("<b>a&amp");
    user.showTab(InspectorPanel::Quant);
    QVERIFY(user.text("originAccount").contains("<b>a&amp's weights"));
  }

  void worksOutAChosenElement() {
    Reader user(kTiny + ".pb", "int8", kTiny + ".npz");
    user.select("conv2d_2");
    user.showTab(InspectorPanel::Quant);
    user.click("quantViewOneoutput");
    QAbstractItemModel *terms = user.find<QTableView>("termTable")->model();
    QAbstractItemModelTester tester(terms);
    QCOMPARE(terms->rowCount(), 3 * 3 * 24);
    QVERIFY(!user.figure("float value").isEmpty());

    QString before = user.text("outputAccount");
    user.find("outputSample")->setFocus();
    user.press(Qt::Key_Up);
    QCOMPARE(user.find<QSpinBox>("outputSample")->value(), 1);
    QVERIFY(user.text("outputAccount") != before);

    for (const char *axis : {"outputAxis1", "outputAxis2"}) {
      auto *box = user.find<QSpinBox>(axis);
      box->selectAll();
      QTest::keyClicks(box, "0");
      user.settle();
    }
    QCOMPARE(terms->index(0, TermModel::Place).data(), "padding");
    QString sum =
        terms->index(terms->rowCount() - 1, TermModel::Sum).data().toString();
    QVERIFY(user.text("outputAccount").contains("sum " + sum + " bias"));

    user.select("add");
    QVERIFY(user.find("termTable")->isHidden());
    QVERIFY(user.text("outputAccount").contains("Bring them to one scale"));
    user.select("softmax");
    QVERIFY(user.find<QLabel>("outputStatus")->text().startsWith("Only"));
  }

  void worksOutAClickedCell() {
    Reader user(kTiny + ".pb", "int8", kTiny + ".npz");
    uint64_t conv = user.idOf("conv2d_1");
    user.document.select({conv, {{conv, 0, true}}});
    user.showTab(InspectorPanel::Tensor);
    user.click("tensorFormStored");
    auto *table = user.find<ValueTable>("valueTable");
    QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                      table->cellRect(2, 1).center());
    QCOMPARE(user.find<QPushButton>("workOutCell")->text(),
             "Work out [0,2,1,0] in integers");
    user.click("workOutCell");
    QCOMPARE(user.find<QSpinBox>("outputAxis1")->value(), 2);
    QCOMPARE(user.find<QSpinBox>("outputAxis2")->value(), 1);
    QCOMPARE(user.figure("stored"), table->textAt(2, 1));
  }

  void asksForData() {
    Reader user(test::projectFile("tests/data/dense-int8.mlir"), "");
    user.select("dense");
    user.showTab(InspectorPanel::Quant);
    user.click("quantViewOneoutput");
    QVERIFY(user.find<QLabel>("outputStatus")->text().contains("Choose data"));
    QVERIFY(user.find("outputWork")->isHidden());
  }
};

QTEST_MAIN(ScalesTest)
#include "ScalesTest.moc"
