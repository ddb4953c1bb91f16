#include "model/wire/Describe.h"
#include "tests/gui/shell/User.h"
#include "ui/parts/Advisor.h"
#include "ui/shell/SearchField.h"
#include "ui/style/Settings.h"
#include "ui/style/Style.h"

#include <QTest>
#include <QtWidgets>

using namespace irscope;
using test::User;

namespace {

QStringList rowsOf(const QListView &list) {
  QStringList rows;
  for (int row = 0; row < list.model()->rowCount(); ++row)
    rows << list.model()->index(row, 0).data().toString();
  return rows;
}

/// Leaves the results open.
QStringList search(User &user, const QString &query) {
  user.press(Qt::Key_F, Qt::ControlModifier);
  user.type(query);
  auto *field = user.find<SearchField>("search");
  User::waitFor([field] { return !field->isSearching(); }, query);
  return rowsOf(*user.find<QListView>("searchResults"));
}

/// The share of a widget's pixels that are bright.
double brightness(QWidget *widget) {
  QImage image = widget->grab().toImage();
  int bright = 0;
  for (int y = 0; y < image.height(); ++y)
    for (int x = 0; x < image.width(); ++x)
      bright += qGray(image.pixel(x, y)) > 128;
  return double(bright) / (image.width() * image.height());
}

QStringList namelessControls(const QWidget &window) {
  QStringList nameless;
  for (QWidget *widget : window.findChildren<QWidget *>()) {
    bool isControl = widget->focusPolicy() != Qt::NoFocus ||
                     qobject_cast<QAbstractButton *>(widget);
    if (widget->isVisible() && isControl && !widget->focusProxy() &&
        QAccessible::queryAccessibleInterface(widget)
            ->text(QAccessible::Name)
            .trimmed()
            .isEmpty())
      nameless << widget->metaObject()->className() +
                      (' ' + widget->objectName());
  }
  return nameless;
}

constexpr char kMixed[] = R"(
func.func @main(%x: tensor<1x32x32x3xf32>, %n: tensor<132x32xi8>) -> (tensor<1x16x32x3xf32>, tensor<132x32xi8>) {
  %0 = "tfl.max_pool_2d"(%x) {filter_height = 1 : i32, filter_width = 1 : i32, stride_h = 1 : i32, stride_w = 1 : i32, padding = "VALID", fused_activation_function = "NONE"} : (tensor<1x32x32x3xf32>) -> tensor<1x32x32x3xf32> loc("pool_1")
  %1 = "tfl.max_pool_2d"(%0) {filter_height = 2 : i32, filter_width = 1 : i32, stride_h = 2 : i32, stride_w = 1 : i32, padding = "SAME", fused_activation_function = "NONE"} : (tensor<1x32x32x3xf32>) -> tensor<1x16x32x3xf32> loc("pool_12")
  %2 = "tfl.relu"(%1) : (tensor<1x16x32x3xf32>) -> tensor<1x16x32x3xf32> loc("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!")
  %3 = arith.addi %n, %n : tensor<132x32xi8> loc("sum(n")
  return %2, %3 : tensor<1x16x32x3xf32>, tensor<132x32xi8>
})";

} // namespace

class HabitsTest : public QObject {
  Q_OBJECT

  test::Folder m_folder;

private Q_SLOTS:
  void initTestCase() {
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    applyStyle(*qApp);
  }
  void init() {
    usePrivateSettings();
    setThemeChoice(ThemeChoice::Light);
  }

  void searches_data() {
    QTest::addColumn<QString>("query");
    QTest::addColumn<QStringList>("found");
    auto row = [](const char *query, const QStringList &found) {
      QTest::newRow(query) << query << found;
    };
    row("POOL_1", {"pool_1", "pool_12"});
    row("pool_1$", {"pool_1"});
    row("op:maxpool", {"pool_1", "pool_12"});
    row("op:addi|nothing", {"sum(n"});
    row("name:relu", {});
    row("type:int8", {"arg1", "sum(n"});
    row("shape:32x32", {"arg0", "pool_1"});
    row("shape:1x1.*", {"pool_12", QString(48, 'a') + '!'});
    row("stride_h=2", {"pool_12"});
    row("op:pool type:f32 padding=valid", {"pool_1"});
    row("#3", {"sum(n"});
  }

  void searches() {
    QFETCH(QString, query);
    QFETCH(QStringList, found);
    User user;
    user.drop({m_folder.write("mixed.mlir", kMixed)});
    QCOMPARE(search(user, query), found);
  }

  void searchExplainsItselfAndItsFaults() {
    User user;
    user.drop({m_folder.write("mixed.mlir", kMixed)});
    QVERIFY(search(user, "").contains("type:i8"));
    user.clickRow("searchResults", "type:i8");
    QCOMPARE(user.find<QLineEdit>("search")->text(), "type:i8");

    QCOMPARE(search(user, "sum("), QStringList{"sum(n"});
    QVERIFY(user.line("searchOutcome").contains("closing parenthesis"));
    search(user, "^(a+)+$");
    QVERIFY(user.line("searchOutcome").contains("takes too long"));
    search(user, "pool");
    user.press(Qt::Key_Down);
    user.press(Qt::Key_Return);
    QCOMPARE(user.selectedLabel(), "pool_12");
  }

  void searchLeadsToTheStepThatRemovedAnOp() {
    User user;
    user.click("openExample");
    user.press(Qt::Key_End);
    user.searchFor("op:tf.Relu");
    QTabBar *tabs = user.find<QTabBar>("inspectorTabs");
    QCOMPARE(tabs->tabText(tabs->currentIndex()), "History");
    user.command("step that removed it");
    QVERIFY(user.line("caption").startsWith("Fused activation into"));
  }

  void theOverviewLeadsToTheCostliestOp() {
    User user;
    user.click("openExample");
    while (!user.find("modelCostTable")->hasFocus())
      user.press(Qt::Key_Tab);
    user.press(Qt::Key_Down);
    user.press(Qt::Key_Return);
    const Frame &frame = *user.document.frame();
    int op = wire::findOp(*frame.after, user.document.selection().op);
    QVERIFY(op >= 0);
    for (const Cost &cost : frame.costs.ops)
      QVERIFY(cost.macs <= frame.costs.ops[op].macs);
    QCOMPARE(user.line("opFullName").toStdString(), frame.after->ops[op]->name);
  }

  void paletteRunsCommandsAndPasses() {
    User user;
    user.click("openExample");
    user.command("last step");
    QCOMPARE(user.countOps("tfl.quantize"), 1);
    user.command("run pipeline float");
    QCOMPARE(user.document.source().pipeline, "float");
    user.command("go to tfl-optimize");
    QCOMPARE(user.countOps("tfl.relu"), 0);
    user.command("off fuse-relu");
    QVERIFY(user.countOps("tfl.relu") > 0);
    user.command("add pass cse");
    QCOMPARE(user.document.source().pipeline, "float,cse");

    user.press(Qt::Key_K, Qt::ControlModifier);
    user.type("find tfl.relu");
    QCOMPARE(user.find<QLabel>("commandHelp")->text(),
             "Replaces negative values with 0.");
    user.press(Qt::Key_Escape);
    QVERIFY(!QApplication::activePopupWidget());
  }

  void everyKeyIsListedAndHasOneMeaning() {
    User user;
    user.click("openExample");
    QSet<QAction *> listed;
    std::function<void(const QList<QAction *> &)> list = [&](const auto &all) {
      for (QAction *action : all) {
        listed << action;
        if (action->menu())
          list(action->menu()->actions());
      }
    };
    user.press(Qt::Key_F10);
    auto *menu = qobject_cast<QMenu *>(QApplication::activePopupWidget());
    QVERIFY(menu);
    list(menu->actions());
    user.press(Qt::Key_Escape);

    QHash<QKeySequence, QString> meanings;
    for (QAction *action : user.window.findChildren<QAction *>())
      for (const QKeySequence &key : action->shortcuts()) {
        QVERIFY2(listed.contains(action) || action->text() == "Menu" ||
                     action->text() == "Export",
                 qPrintable(action->text()));
        QCOMPARE(meanings.value(key), "");
        meanings[key] = action->text();
      }
    QVERIFY(meanings.size() > 25);
  }

  void tabGoesRoundInReadingOrder() {
    User user;
    user.click("openExample");
    user.press(Qt::Key_End);
    user.find("open")->setFocus();
    QStringList trail;
    do {
      user.press(Qt::Key_Tab);
      QWidget *focus = QApplication::focusWidget();
      QVERIFY(focus && focus->isVisible() && trail.size() < 100);
      QVERIFY2(focus->findChild<QWidget *>("focusRing") ||
                   qobject_cast<QLineEdit *>(focus) ||
                   qobject_cast<QAbstractSpinBox *>(focus),
               qPrintable(focus->objectName()));
      trail << focus->objectName();
    } while (trail.back() != "open");
    qsizetype at = -1;
    for (const char *name : {"pipeline", "data", "play", "search", "menu",
                             "timeline", "inspectorTabs", "showDiagnostics"}) {
      at = trail.indexOf(name, at + 1);
      QVERIFY2(at >= 0, qPrintable(name + (" in " + trail.join(' '))));
    }

    // The tabs now have the arrow keys, until Esc hands them back.
    wire::StepId step = user.document.step();
    while (!user.find("inspectorTabs")->hasFocus())
      user.press(Qt::Key_Tab, Qt::ShiftModifier);
    user.press(Qt::Key_Right);
    QCOMPARE(user.find<QTabBar>("inspectorTabs")->currentIndex(), 1);
    user.press(Qt::Key_Left);
    QVERIFY(user.document.step() == step);
    user.press(Qt::Key_Escape);
    user.press(Qt::Key_Left);
    QVERIFY(user.document.step() != step);
  }

  void everyControlHasAName() {
    User user;
    QStringList nameless = namelessControls(user.window);
    user.click("openExample");
    user.press(Qt::Key_End);
    user.click("showDiagnostics");
    user.click("optionsTab");
    user.press(Qt::Key_3);
    nameless << namelessControls(user.window);
    user.press(Qt::Key_4);
    user.searchFor("op:conv_2d");
    auto *tabs = user.find<QTabBar>("inspectorTabs");
    for (int tab = 0; tab < tabs->count(); ++tab) {
      tabs->setCurrentIndex(tab);
      user.settle();
      nameless << namelessControls(user.window);
    }
    for (const char *door : {"pipeline", "search"}) {
      user.click(door);
      nameless << namelessControls(user.window);
      user.press(Qt::Key_Escape);
    }
    nameless.removeDuplicates();
    QVERIFY2(nameless.empty(), qPrintable(nameless.join(", ")));
  }

  void recentFilesKeepTheirPipelineAndData() {
    QString other = m_folder.write("a&b.mlir", kMixed);
    {
      User user;
      QVERIFY(!user.window.findChild<QWidget *>("recentFiles"));
      user.click("openExample");
      user.drop({other});
      user.drop({m_folder.write("bad.mlir", "}")});
    }
    User user;
    QCOMPARE(rowsOf(*user.find<QListView>("recentFiles")),
             (QStringList{"a&b.mlir", "tiny_cnn.pb"}));
    user.clickRow("recentFiles", "tiny_cnn.pb");
    QCOMPARE(user.document.source().pipeline, "int8");
    QVERIFY(user.document.timeline()->samples > 0);
    user.chooseFromMenu("openRecent",
                        QFileInfo(other).dir().dirName() + "/a&&b.mlir");
    QCOMPARE(user.countOps("arith.addi"), 1);
    user.chooseFromMenu("openRecent", "Forget");
    QVERIFY(!QSettings().contains("recent"));
    QVERIFY(QSettings().fileName().startsWith(QDir::tempPath()));
  }

  void panelsAndSizeAreRemembered() {
    int width;
    {
      User user({1400, 800});
      user.click("openExample");
      QSplitterHandle *handle = user.find<QSplitter>("workspace")->handle(2);
      QPoint grip = handle->rect().center();
      int before = user.find("inspector")->width();
      QTest::mousePress(handle, Qt::LeftButton, {}, grip);
      QTest::mouseMove(handle, grip - QPoint(70, 0));
      QTest::mouseRelease(handle, Qt::LeftButton);
      user.press(Qt::Key_1, Qt::ControlModifier);
      QVERIFY(!user.find("timeline")->isVisible());
      width = user.find("inspector")->width();
      QVERIFY(width > before + 60);
      user.press(Qt::Key_W, Qt::ControlModifier);
      QVERIFY(!user.window.isVisible());
    }
    User user{QSize()};
    user.click("openExample");
    QCOMPARE(user.window.size(), QSize(1400, 800));
    QVERIFY(!user.find("timeline")->isVisible());
    QCOMPARE(user.find("inspector")->width(), width);
    user.command("timeline panel");
    QVERIFY(user.find("timeline")->width() > 200);
  }

  void eachWindowHasItsOwnEngines() {
    User user;
    user.click("openExample");
    auto engines = [] {
      int count = 0;
      for (const QFileInfo &thread :
           QDir("/proc/self/task")
               .entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot))
        count += test::contentsOf(thread.filePath() + "/children").count(' ');
      return count;
    };
    // The last of its engines starts a moment after the first frame.
    User::waitFor(
        [&] { return inspection::Advisor::of(user.document).isSettled(); },
        "the findings");
    int before = engines();
    user.press(Qt::Key_N, Qt::ControlModifier);
    QPointer<MainWindow> second;
    for (QWidget *widget : QApplication::topLevelWidgets())
      if (widget != &user.window && qobject_cast<MainWindow *>(widget))
        second = static_cast<MainWindow *>(widget);
    QVERIFY(second && QTest::qWaitForWindowExposed(second));
    QTest::mouseClick(second->findChild<QWidget *>("openExample"),
                      Qt::LeftButton);
    User::waitFor([&] { return second->isSettled(); }, "the second window");
    QTest::mouseClick(second->findChild<QWidget *>("lastStep"), Qt::LeftButton);
    User::waitFor([&] { return second->isSettled(); }, "its last step");
    QCOMPARE(user.line("position"), "Input");
    QVERIFY(engines() > before);

    second->close();
    QTRY_VERIFY(!second);
    QVERIFY(engines() <= before);
    user.click("nextStep");
    QVERIFY(user.line("position") != "Input");
  }

  void aLiveSwitchEqualsAFreshStart_data() {
    QTest::addColumn<int>("tab");
    for (int tab = 0; tab < 4; ++tab)
      QTest::addRow("tab %d", tab) << tab;
  }

  void aLiveSwitchEqualsAFreshStart() {
    QFETCH(int, tab);
    auto picture = [tab](bool switches) {
      User user;
      user.click("openExample");
      user.press(Qt::Key_End);
      user.press(Qt::Key_4);
      user.searchFor("op:conv_2d");
      user.window.showTab(tab);
      user.settle();
      if (switches) {
        User::require(brightness(&user.window) > 0.8, "it is not light");
        user.command("theme dark");
      }
      User::require(brightness(&user.window) < 0.2, "it is not dark");
      return user.steadyPicture();
    };
    QImage switched = picture(true), fresh = picture(false);
    QCOMPARE(QSettings().value("theme").toInt(), int(ThemeChoice::Dark));
    QCOMPARE(switched, fresh);
  }
};

QTEST_MAIN(HabitsTest)
#include "HabitsTest.moc"
