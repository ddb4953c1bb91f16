#include "ui/graph/GroupCard.h"

#include "model/Hash.h"
#include "ui/style/Marks.h"
#include "ui/style/TextLine.h"

namespace irscope::graph {
namespace {

using layout::Part;

constexpr size_t kMostKinds = 2;
constexpr qsizetype kLongestName = 24;

/// "layer", of "layer_0" to "layer_11".
QString stemOf(const QString &first, const QString &last) {
  auto end = std::ranges::mismatch(first, last).in1;
  QString stem = first.left(end - first.begin());
  while (!stem.isEmpty() && !stem.back().isLetter())
    stem.chop(1);
  return stem.size() < 3 ? "block" : stem;
}

/// The kinds of op that say most about a group: heavy ones, then frequent ones.
void addKinds(Card &card, std::span<const Card> members) {
  std::map<QString, std::pair<int, int>> kinds;
  for (const Card &member : members) {
    auto &[rank, count] = kinds[member.title];
    rank = isHeavy(member.family) ? 2 : member.family != wire::Family::Shape;
    ++count;
  }
  std::vector<std::pair<std::pair<int, int>, QString>> ranked;
  for (const auto &[title, weight] : kinds)
    ranked.emplace_back(weight, title);
  std::ranges::sort(ranked, std::greater());
  QStringList shown;
  for (const auto &[weight, title] : ranked | std::views::take(kMostKinds))
    shown << (weight.second > 1 ? grouped(weight.second) + " " : "") + title;
  if (ranked.size() > kMostKinds)
    shown << "…";
  card.rows.push_back({shown.join(", ")});
}

} // namespace

void addChanges(Card &card, const std::vector<Card> &members) {
  for (Change change : {Change::Added, Change::Changed, Change::Removed})
    if (auto count = std::ranges::count(members, change, &Card::change)) {
      card.change = count == members.size() ? change : Change::Changed;
      card.rows.push_back({.name = wordFor(change),
                           .value = counted(count, "op", "ops"),
                           .change = change});
    }
}

QString titleOf(const Part &part) {
  if (part.kind != Part::Scope)
    return part.kind == Part::Section ? "section" : "block";
  // PyTorch's scopes are class names with their whole package.
  QStringList segments = printable(part.name).split('/');
  for (QString &segment : segments)
    if (segment.size() > kLongestName && !segment.endsWith('.'))
      segment = segment.section('.', -1);
  return segments.join('/');
}

Card makeGroupCard(std::span<const Part> turns, std::vector<Card> members) {
  const Part &first = turns.front();
  Card card{members[0].snapshot, members[0].op, members[0].index,
            Hash().add(first.key).add(turns.size() > 1)};
  card.shade = {Shade::Group};
  card.title = titleOf(first);
  card.label = counted(first.size(), "op", "ops");
  if (turns.size() > 1) {
    card.title =
        grouped(turns.size()) + " × " +
        (first.kind == Part::Op ? members[0].title
                                : stemOf(card.title, titleOf(turns.back())));
    card.label += " each";
  }
  if (first.kind != Part::Op)
    addKinds(card, std::span(members).first(first.size()));
  if (first.kind != Part::Scope)
    card.rows.push_back(
        {members.front().name() + " … " + members.back().name()});
  else if (turns.size() > 1)
    card.rows.push_back({titleOf(first) + " … " + titleOf(turns.back())});
  addChanges(card, members);
  for (const Card &member : members)
    if (isHeavy(member.family))
      card.family = member.family;
  card.group = std::make_shared<Group>(
      Group{std::move(members), int(turns.size()), printable(first.name)});
  card.fit(kCardWidth + 2 * kWidthStep);
  return card;
}

} // namespace irscope::graph
