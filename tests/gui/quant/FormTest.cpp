#include "tests/gui/shell/User.h"
#include "tests/support/Files.h"
#include "ui/shell/CommandLine.h"

#include <QApplication>
#include <QPushButton>
#include <QUndoStack>
#include <QtTest>

using namespace irscope;
using test::User;

namespace {

/// A window on the example, with the form open.
struct Filler : User {
  explicit Filler(const std::string &pipeline, bool integerIo = false) {
    wire::SourceT source;
    source.files = {test::projectFile("resources/examples/tiny_cnn.pb")};
    source.data = test::projectFile("resources/examples/tiny_cnn.npz");
    source.pipeline = pipeline;
    source.integerIo = integerIo;
    document.open(source);
    settle();
    click("quantize");
    waitFor([this] { return offers("mode=int8"); }, "the presets");
  }

  void pick(const QString &name) {
    click(name);
    document.goTo(document.lastStep());
    settle();
  }
  bool offers(const QString &name) const {
    auto *button = window.findChild<QPushButton *>(name);
    return button && button->isVisible();
  }
  bool shows(const QString &name) const {
    return find<QPushButton>(name)->isChecked();
  }
  QString pipeline() const {
    return QString::fromStdString(document.source().pipeline);
  }
  std::vector<uint64_t> jobs() const {
    std::vector<uint64_t> keys;
    for (const auto &job : document.timeline()->jobResults)
      keys.push_back(job->key);
    return keys;
  }
};

} // namespace

class FormTest : public QObject {
  Q_OBJECT
private Q_SLOTS:
  void eachChoiceRerunsAndCanBeUndone() {
    Filler user("float");
    QVERIFY(user.shows("mode=float"));
    user.pick("mode=int8");
    QCOMPARE(user.countOps("tfl.quantize"), 1);
    user.pick("io=int8");
    QCOMPARE(user.countOps("tfl.quantize"), 0);
    user.pick("per-tensor=true");
    QCOMPARE(user.pipeline(), "int8{per-tensor=true io=int8}");
    QVERIFY(commandLineOf(user.document.source())
                .contains("--pipeline 'int8{per-tensor=true io=int8}'"));

    user.document.undoStack().undo();
    user.settle();
    QCOMPARE(user.pipeline(), "int8{io=int8}");
    QVERIFY(user.shows("per-tensor=false") && user.shows("io=int8"));
  }

  void offersOnlyWhatTheModeHas() {
    Filler user("int8{per-tensor}", /*integerIo=*/true);
    QVERIFY(user.shows("io=int8") && user.shows("per-tensor=true"));
    user.pick("mode=int16x8");
    QCOMPARE(user.pipeline(), "int16x8{per-tensor=true io=int16}");
    QVERIFY(!user.offers("io=int8") && !user.offers("weight-only=true"));
    user.pick("mode=dynamic");
    QCOMPARE(user.pipeline(), "dynamic{per-tensor=true}");
    QVERIFY(user.offers("weight-only=true") && !user.offers("io=float"));
    user.pick("mode=fp16");
    QVERIFY(!user.offers("per-tensor=true"));
    QVERIFY(user.countOps("tfl.dequantize") > 1);
    QCOMPARE(user.notice(), "");
  }

  void measuresOnceForAllChoices() {
    Filler user("int8{calibration=percentile}");
    std::vector<uint64_t> jobs = user.jobs();
    QCOMPARE(jobs.size(), 2);
    for (const char *choice : {"calibration=least-error", "per-tensor=true",
                               "io=uint8", "mode=uint8"}) {
      user.pick(choice);
      QCOMPARE(user.jobs(), jobs);
    }
    user.pick("calibration=min-max");
    QCOMPARE(user.jobs(), std::vector{jobs.front()});
  }

  void keepsThePassesAfterAPreset() {
    Filler user("int8,cse");
    user.pick("per-tensor=true");
    QCOMPARE(user.pipeline(), "int8{per-tensor=true},cse");
  }

  void showsNoModeForATypedPipeline() {
    Filler user("float,cse");
    QVERIFY(!user.shows("mode=float") && !user.offers("io=float"));
  }
};

QTEST_MAIN(FormTest)
#include "FormTest.moc"
