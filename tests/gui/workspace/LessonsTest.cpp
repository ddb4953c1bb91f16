#include "ui/lessons/Lessons.h"
#include "tests/gui/workspace/Measures.h"
#include "tests/support/Files.h"
#include "ui/graph/GraphPanel.h"
#include "ui/shell/Files.h"
#include "ui/shell/Recent.h"
#include "ui/style/Settings.h"
#include "ui/style/Style.h"
#include "ui/workspace/Notebook.h"

#include <QTest>
#include <QtWidgets>

using namespace irscope;
using test::User;

namespace {

constexpr QSize kSmallScreen(1280, 720);

QString qt(const std::string &text) { return QString::fromStdString(text); }

std::vector<Lesson> lessons() { return lessonsIn(bundledPath("lessons")); }

struct Quoted {
  double value, lastDigit;
};

/// Digits within a name, as in "int8", are no number; nor is the word "one".
std::vector<Quoted> numbersIn(const QString &text) {
  static const QStringList kWords{"two", "three",  "four",  "five",
                                  "six", "seven",  "eight", "nine",
                                  "ten", "eleven", "twelve"};
  static const QRegularExpression kNumber(
      R"((?<![\w.])−?\d+(?:,\d{3})*(?:\.(\d+))?|\b(?:)" + kWords.join('|') +
          R"()\b)",
      QRegularExpression::CaseInsensitiveOption);
  std::vector<Quoted> numbers;
  for (const QRegularExpressionMatch &match : kNumber.globalMatch(text)) {
    QString number = match.captured().toLower().remove(',').replace("−", "-");
    numbers.push_back({kWords.contains(number)
                           ? double(kWords.indexOf(number) + 2)
                           : number.toDouble(),
                       std::pow(10.0, -match.capturedLength(1))});
  }
  return numbers;
}

bool holds(const QString &phrase, const std::vector<double> &measured) {
  return std::ranges::equal(
      numbersIn(phrase), measured, [&](Quoted quoted, double value) {
        if (phrase.contains("under "))
          return value < quoted.value;
        double slack =
            phrase.contains("about ") ? std::abs(quoted.value) / 10 : 0;
        return std::abs(value - quoted.value) <=
               std::max(slack, quoted.lastDigit / 2);
      });
}

/// The words that can be seen, apart from the note's.
QString wordsOnShow(const User &user) {
  QStringList words;
  for (QWidget *widget : user.window.findChildren<QWidget *>()) {
    if (widget->visibleRegion().isEmpty() ||
        user.find("noteBar")->isAncestorOf(widget))
      continue;
    words << widget->accessibleName() << widget->accessibleDescription()
          << widget->property("text").toString()
          << widget->property("plainText").toString();
  }
  return words.join('\n');
}

/// The lines of lesson-figures.txt, by the title of their note.
QHash<QString, QStringList> claimsOf(const Lesson &lesson) {
  QHash<QString, QStringList> claims;
  QString file, note;
  for (const QString &line : QString(test::contentsOf(qt(test::projectFile(
                                         "tests/data/lesson-figures.txt"))))
                                 .split('\n', Qt::SkipEmptyParts))
    if (line.startsWith("    ")) {
      if (file == QFileInfo(lesson.path).fileName())
        claims[note] << line.trimmed();
    } else {
      (line.startsWith("  ") ? note : file) = line.trimmed();
    }
  return claims;
}

QStringList untrueFigures(User &user, const Note &note,
                          const QStringList &claims) {
  QStringList faults;
  QString unchecked = qt(note.title + '\n' + note.text);
  for (const QString &claim : claims) {
    QString phrase = claim.section(" | ", 0, 0),
            check = claim.section(" | ", 1);
    if (check == "shown") {
      if (!wordsOnShow(user).contains(phrase))
        faults << "“" + phrase + "” is not on show";
      continue;
    }
    if (!unchecked.contains(phrase))
      faults << "it does not say “" + phrase + "”";
    unchecked.replace(phrase, " ");
    if (check == "constant")
      continue;
    try {
      std::vector<double> measured = test::measure(user, check.split(' '));
      if (!holds(phrase, measured))
        QDebug(&faults.emplace_back()) << phrase << "is really" << measured;
    } catch (const std::exception &error) {
      faults << claim + ": " + error.what();
    }
  }
  for (Quoted number : numbersIn(unchecked))
    if (number.value != 0)
      faults << "nothing checks " + QString::number(number.value);
  return faults;
}

QStringList faultsOfView(User &user, const Note &note) {
  QStringList faults;
  auto want = [&](bool isSo, const QString &otherwise) {
    if (!isSo)
      faults << otherwise;
  };
  want(user.notice().isEmpty(), user.notice());
  for (const auto &diagnostic : user.document.timeline()->diagnostics)
    want(diagnostic->severity == wire::Severity::Note, qt(diagnostic->message));
  want(Notebook::of(user.document).isAtNote(), "its step is not on show");
  want(user.window.size() == kSmallScreen, "the window grew");
  auto *text = user.find<QLabel>("noteText");
  want(text->text() == qt(note.text), "another note is on show");
  want(text->visibleRegion() == text->rect(), "its text must be scrolled");
  const Look &look = note.place.look;
  for (const std::string &heading : {look.panelHeading, look.tabHeading})
    want(wordsOnShow(user).contains(qt(heading)), "no heading " + qt(heading));
  auto *graph = user.window.findChild<GraphPanel *>();
  if (uint64_t op = user.document.selection().op; op && look.textShare < 1)
    want(graph->rect().intersects(graph->cardRect(op)),
         "its selection is out of sight");
  want(look.quant.element ==
           Notebook::of(user.document).lookOnShow().quant.element,
       "another element is on show");
  return faults;
}

} // namespace

class LessonsTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void initTestCase() { applyStyle(*qApp, ThemeChoice::Light); }
  void init() { usePrivateSettings(); }

  void everyNoteIsTrue_data() {
    QTest::addColumn<int>("index");
    for (int index = 0; const Lesson &lesson : lessons())
      QTest::newRow(qPrintable(QFileInfo(lesson.path).baseName())) << index++;
  }
  void everyNoteIsTrue() {
    QFETCH(int, index);
    const Lesson lesson = lessons()[index];
    User user(kSmallScreen);
    user.clickRow("lessons", lesson.title);
    const std::vector<Note> notes = Notebook::of(user.document).notes();
    QVERIFY(notes.size() >= 5);
    QHash<QString, QStringList> claims = claimsOf(lesson);
    QStringList faults;
    for (const Note &note : notes) {
      if (&note != &notes.front())
        user.click("nextNote");
      for (const QString &fault :
           faultsOfView(user, note) +
               untrueFigures(user, note, claims.take(qt(note.title))))
        faults << qt(note.title) + ": " + fault;
    }
    for (const QString &title : claims.keys())
      faults << "there is no note " + title;
    for (size_t back = notes.size() - 1; back-- > 0;) {
      user.click("previousNote");
      for (const QString &fault : faultsOfView(user, notes[back]))
        faults << "going back to " + qt(notes[back].title) + ": " + fault;
    }
    for (const QString &fault : faults)
      qWarning().noquote() << fault;
    QVERIFY(faults.isEmpty());
    QVERIFY(recentSources().empty());
  }

  void aFigureThatIsWrongOrUncheckedIsCaught() {
    User user;
    user.clickRow("lessons", lessons()[0].title);
    Note note{.text = "It has 3 ops, in int8, and two more."};
    QStringList faults = untrueFigures(user, note, {"3 ops | ops"});
    QCOMPARE(faults.size(), 2);
    QVERIFY(faults[0].contains("is really"));
    QCOMPARE(faults[1], "nothing checks 2");
  }

  void theStartPageShowsThemAllBesideTheRecentFiles() {
    QVERIFY(lessons().size() >= 11);
    for (const Lesson &lesson : lessons())
      rememberWorkspace(lesson.path);
    User user(kSmallScreen);
    QCOMPARE(user.window.size(), kSmallScreen);
    QCOMPARE(user.find<QListView>("lessons")->verticalScrollBar()->maximum(),
             0);
    QVERIFY(user.find("recentFiles")->height() >= 3 * EntryList::kRowHeight);
  }

  void copyingFromAListWithNoCurrentRowCopiesNothing() {
    User user(kSmallScreen);
    auto *list = user.find<QListView>("lessons");
    list->selectionModel()->clear();
    QApplication::clipboard()->clear();
    QTest::keySequence(list, QKeySequence::Copy);
    QCOMPARE(QApplication::clipboard()->text(), "");
  }

  void theMenuOpensOneAndItsEndOffersTheNext() {
    std::vector<Lesson> all = lessons();
    const Lesson &last = all.back(), &before = all[all.size() - 2];
    User user;
    user.click("openExample");
    user.command(before.title);
    Notebook &notebook = Notebook::of(user.document);
    QCOMPARE(notebook.path(), before.path);
    for (size_t note = 1; note < notebook.notes().size(); ++note)
      user.click("nextNote");
    QCOMPARE(user.line("nextLesson"), "Next: " + last.title);
    user.click("nextNote");
    QCOMPARE(notebook.path(), last.path);
    QCOMPARE(notebook.current(), 0);
    notebook.goToNote(int(notebook.notes().size()) - 1);
    user.settle();
    QVERIFY(!user.find("nextNote")->isEnabled());
  }

  void theyAreSmall() {
    qint64 bytes = 0;
    for (QDirIterator files(bundledPath(""), QDir::Files,
                            QDirIterator::Subdirectories);
         files.hasNext();)
      bytes += files.nextFileInfo().size();
    QVERIFY(bytes > 0 && bytes < 2'000'000);
  }
};

QTEST_MAIN(LessonsTest)
#include "LessonsTest.moc"
