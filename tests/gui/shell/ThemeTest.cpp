#include "ui/style/Theme.h"
#include "tests/gui/Vision.h"

#include <QTest>

using namespace irscope;
using namespace irscope::test;

class ThemeTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void initTestCase_data() {
    QTest::addColumn<bool>("isDark");
    QTest::newRow("light") << false;
    QTest::newRow("dark") << true;
  }
  void init() {
    QFETCH_GLOBAL(bool, isDark);
    useTheme(isDark ? darkTheme() : lightTheme());
  }

  void coloursStayApart() {
    const Theme &t = theme();
    QCOMPARE(confusions(std::array{t.added, t.changed, t.removed}, 20), "");
    QCOMPARE(confusions(std::array{t.added, t.changed, t.removed, t.accent,
                                   t.quantized},
                        12),
             "");
    QCOMPARE(confusions(std::array{t.edge, t.quantized}, 20), "");
  }

  void textCanBeRead() {
    const Theme &t = theme();
    std::vector<std::pair<QColor, QColor>> pairs{
        {t.added, t.addedWash},     {t.changedText, t.changedWash},
        {t.removed, t.removedWash}, {t.quantized, t.quantizedWash},
        {t.spot, t.spotWash},       {t.accent, t.accentWash},
        {t.canvas, t.accent}};
    for (QColor ground : {t.canvas, t.panel})
      for (QColor ink : {t.text, t.mutedText, t.faintText, t.accent, t.added,
                         t.changedText, t.removed, t.quantized})
        pairs.emplace_back(ink, ground);
    for (QColor wash :
         {t.hover, t.accentWash, t.addedWash, t.changedWash, t.removedWash})
      for (QColor ink : {t.text, t.mutedText})
        pairs.emplace_back(ink, wash);
    for (auto [ink, ground] : pairs)
      QVERIFY2(contrast(ink, ground) >= 4.5,
               qPrintable(ink.name() + " on " + ground.name()));
    for (QColor line : {t.changed, t.edge})
      QVERIFY(contrast(line, t.canvas) >= 3);
  }

  void keptColoursFollowButPaperStaysLight() {
    for (const Theme *from : {&lightTheme(), &darkTheme()}) {
      QCOMPARE(inTheme(from->text), theme().text);
      QCOMPARE(inTheme(from->canvas), theme().canvas);
    }
    ForPaper paper;
    QVERIFY(!theme().isDark);
  }
};

QTEST_APPLESS_MAIN(ThemeTest)
#include "ThemeTest.moc"
