#include "ui/diff/Subsequence.h"
#include "ui/diff/TextView.h"

#include <QTest>

#include <random>

using namespace irscope;

namespace {

/// A line of an op with this id, or of a constant with this data that the op
/// `id` reads.
struct Listed {
  std::string text;
  uint64_t id = 0, data = 0;
};

std::pair<SnapshotPtr, TextPtr> state(const std::vector<Listed> &lines) {
  auto snapshot = std::make_shared<wire::SnapshotT>();
  auto text = std::make_shared<wire::TextT>();
  snapshot->types.push_back(std::make_unique<wire::TypeT>());
  snapshot->kinds.push_back(std::make_unique<wire::OpKindT>());
  std::map<uint64_t, std::vector<uint32_t>> operands;
  for (const Listed &line : lines) {
    text->text += line.text + "\n";
    text->lineOps.push_back(line.id && !line.data ? snapshot->ops.size() : -1);
    text->lineValues.push_back(line.data ? snapshot->values.size() : -1);
    if (line.data) {
      operands[line.id].push_back(snapshot->values.size());
      snapshot->values.push_back(std::make_unique<wire::ValueT>(wire::ValueT{
          .kind = wire::ValueKind::Constant, .fingerprint = line.data}));
    } else if (line.id) {
      wire::OpT &op =
          *snapshot->ops.emplace_back(std::make_unique<wire::OpT>());
      op.id = line.id;
      op.operands = operands[line.id];
    }
  }
  return {snapshot, text};
}

TextDiff compare(const std::vector<Listed> &before,
                 const std::vector<Listed> &after) {
  auto [oldSnapshot, oldText] = state(before);
  auto [snapshot, text] = state(after);
  return diffTexts(
      std::make_shared<Frame>(Frame{{1, 0},
                                    {},
                                    snapshot,
                                    oldSnapshot,
                                    oldSnapshot,
                                    diffSnapshots(*oldSnapshot, *snapshot)}),
      oldText, text);
}

/// A character a line; 'w' is what a changed line was.
QString outline(const TextDiff &diff) {
  QString signs;
  for (const DiffLine &line : diff.lines)
    signs += line.isOld && line.change == Change::Changed
                 ? 'w'
                 : ".+~-"[int(line.change)];
  return signs;
}

QStringList marked(const DiffLine &line) {
  QStringList pieces;
  for (Range mark : line.marks)
    pieces << QString::fromUtf8(line.text.data() + mark.start,
                                mark.end - mark.start);
  return pieces;
}

} // namespace

class TextDiffTest : public QObject {
  Q_OBJECT
private Q_SLOTS:
  void renumberingIsNoChange() {
    TextDiff diff = compare({{"%0 = a.neg %arg0", 1},
                             {"%1 = a.neg %0", 2},
                             {"%2:2 = a.split %1, %cst_3", 3},
                             {"^bb2(%x: f32):"},
                             {"cf.br ^bb2(%2#1 : f32)", 4}},
                            {{"%0 = a.neg %arg0", 2},
                             {"%1:2 = a.split %0, %cst", 3},
                             {"^bb1(%y: f32):"},
                             {"cf.br ^bb1(%1#1 : f32)", 4}});
    QCOMPARE(outline(diff), "-....");
  }

  void marksOnlyWhatDiffersInALine() {
    TextDiff diff = compare(
        {{R"(%7 = "a.b"(%6) {act = "NONE", s = "%1"} : tensor<1x8x3xf32>)", 1}},
        {{R"(%5 = "a.b"(%4) {act = "RELU", s = "%2"} : tensor<1x4x3xf32>)",
          1}});
    QCOMPARE(outline(diff), "w~");
    QCOMPARE(marked(diff.lines[0]), QStringList({"\"NONE\"", "\"%1\"", "8"}));
    QCOMPARE(marked(diff.lines[1]), QStringList({"\"RELU\"", "\"%2\"", "4"}));
  }

  void elidedDataCounts() {
    std::string weight = "%c = a.const dense_resource<__elided__>";
    TextDiff diff = compare(
        {{weight, 1, 10}, {weight, 2, 20}, {"a.f %c", 1}, {"a.f %c", 2}},
        {{"%d = a.const dense_resource<blob_2>", 2, 20},
         {weight, 1, 11},
         {"a.f %c", 1},
         {"a.f %c", 2}});
    QCOMPARE(outline(diff), ".~~.");
    QCOMPARE(diff.lines[1].note, "its values changed");
  }

  void lostLinesStayInPlace() {
    TextDiff diff = compare(
        {{"func {"}, {"a.x", 1}, {"a.y", 2}, {"a.z", 3}, {"}"}},
        {{"func {"}, {"a.x", 1}, {"b.y", 5}, {"a.z", 3}, {"stats"}, {"}"}});
    QCOMPARE(outline(diff), "..-+.+.");
  }

  void subsequencesAreCommonAndInOrder() {
    std::mt19937 random(1);
    for (size_t size : {0, 1, 5, 60, 5000}) {
      std::vector<size_t> before(size), after(size * 2 / 3);
      for (auto *each : {&before, &after})
        std::ranges::generate(*each, [&] { return random() % 4; });
      std::vector<int> partners = commonSubsequence(before, after);
      int last = -1;
      size_t paired = 0;
      for (size_t i = 0; i < size; ++i)
        if (partners[i] >= 0) {
          QVERIFY(partners[i] > std::exchange(last, partners[i]));
          QCOMPARE(before[i], after[last]);
          ++paired;
        }
      QVERIFY(paired >= after.size() / 3);
    }
  }

  void shortSubsequencesAreTheLongest() {
    std::mt19937 random(3);
    for (int round = 0; round < 3000; ++round) {
      std::vector<size_t> before(random() % 14), after(random() % 14);
      for (auto *each : {&before, &after})
        std::ranges::generate(*each, [&] { return random() % 4; });
      std::array<std::array<int, 14>, 14> longest{};
      for (size_t i = 0; i < before.size(); ++i)
        for (size_t j = 0; j < after.size(); ++j)
          longest[i + 1][j + 1] =
              before[i] == after[j]
                  ? longest[i][j] + 1
                  : std::max(longest[i][j + 1], longest[i + 1][j]);
      std::vector<int> partners = commonSubsequence(before, after);
      std::erase(partners, -1);
      QCOMPARE(int(partners.size()), longest[before.size()][after.size()]);
    }
  }

  void tokensCoverAnyLine() {
    std::mt19937 random(2);
    std::string_view alphabet = "%^\"\\@!#?*x1.e-+ a<}\xc3";
    for (int round = 0; round < 2000; ++round) {
      std::string line(random() % 12, ' '), rebuilt = line;
      std::ranges::generate(
          line, [&] { return alphabet[random() % alphabet.size()]; });
      for (const Token &token : tokenize(line))
        rebuilt.replace(token.start, token.length, token.in(line));
      QCOMPARE(rebuilt, line);
    }
  }

  void cutsListsShortButCopiesThemWhole() {
    auto line = [](const char *last) {
      std::string text = "a.b : !q<{";
      for (int i = 0; i < 31; ++i)
        text += "1.5E-4:-3,";
      return text + last + "}>";
    };
    auto diff = std::make_shared<TextDiff>(
        compare({{line("1.0:0"), 1}}, {{line("2.0:0"), 1}}));
    const Brief &brief = diff->lines[1].brief;
    QCOMPARE(brief.text, "a.b : !q<{1.5E-4:-3, +31 more}>");
    QCOMPARE(brief.marks.size(), 1);
    QCOMPARE(brief.text.substr(brief.marks[0].start), " +31 more}>");
    TextView view;
    view.setDiff(diff);
    QTest::keyClick(&view, Qt::Key_A, Qt::ControlModifier);
    QCOMPARE(view.selectedText().toStdString(), line("2.0:0"));
  }

  void showsManyLinesAndLongOnes() {
    std::string numbers;
    for (int i = 0; i < 200'000; ++i)
      numbers += "@f" + std::to_string(i) + ", ";
    std::vector<Listed> before{{"a.table [" + numbers + "1]", 1}};
    for (uint64_t id = 2; id <= 50'000; ++id)
      before.push_back({"%1 = a.neg %0 : tensor<4xf32>", id});
    std::vector<Listed> after = before;
    after.front().text = "a.table [" + numbers + "2]";
    after.erase(after.begin() + 40'000);

    auto diff = std::make_shared<TextDiff>(compare(before, after));
    QCOMPARE(marked(diff->lines[1]), QStringList{"2"});
    QCOMPARE(outline(*diff).indexOf('-'), 40'001);
    TextView view;
    view.resize(800, 600);
    view.setDiff(diff);
    view.show();
    QVERIFY(QTest::qWaitForWindowExposed(&view));
    QVERIFY(view.rect().contains(view.lineRect(2)));

    // The last row of a long line unfolds it.
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {},
                      view.lineRect(2).topLeft() + QPoint(200, -5));
    QVERIFY(!view.rect().contains(view.lineRect(2)));
    view.revealLine(40'001);
    QVERIFY(view.rect().contains(view.lineRect(40'001)));
    QTest::keyClick(&view, Qt::Key_A, Qt::ControlModifier);
    QCOMPARE(view.selectedText().toStdString() + "\n", diff->after->text);
  }
};

QTEST_MAIN(TextDiffTest)
#include "TextDiffTest.moc"
