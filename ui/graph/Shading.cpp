#include "ui/graph/Shading.h"

#include "model/cost/Cost.h"
#include "model/wire/Describe.h"
#include "ui/style/Theme.h"

#include <set>

namespace irscope::graph {
namespace {

constexpr size_t kMostRanked = 100;
constexpr int kCategories = std::tuple_size_v<decltype(Theme::categories)>;
/// Where each heat but the coolest begins, as a share of the costliest card.
constexpr std::array kHeatShares{0.01, 0.05, 0.2, 0.6};

void shadeByFamily(Scene &scene) {
  std::set<wire::Family> families;
  for (const Card &card : scene.cards)
    if (!card.group && !card.isGhost && !card.isBoundary())
      families.insert(card.family);
  for (wire::Family family : families)
    scene.legend.push_back(
        {shadeOf(family), QString(wire::EnumNameFamily(family)).toLower()});
}

/// What a card's first result holds; an output shows what it is given.
QString elementOf(const Card &card) {
  const auto &values =
      card.op->results.empty() ? card.op->operands : card.op->results;
  if (values.empty())
    return {};
  const wire::TypeT &type = wire::typeOf(*card.snapshot, values[0]);
  return printable(type.element) + (type.channels ? " quantized" : "");
}

void shadeByType(Scene &scene) {
  // The usual types keep their colours from one model and step to the next.
  QStringList known{"f32", "i32", "i8 quantized", "u8 quantized", "f16"};
  std::map<int, QString> used;
  for (Card &card : scene.cards) {
    std::map<QString, int> counts;
    for (const Card &op : card.ops())
      ++counts[elementOf(op)];
    QString type = std::ranges::max_element(counts, {}, [](auto &each) {
                     return each.second;
                   })->first;
    if (counts.size() > 1)
      card.addRow({"mostly", type});
    if (!type.isEmpty() && !known.contains(type) && known.size() < kCategories)
      known << type;
    int index = known.indexOf(type);
    card.shade = {index < 0 ? Shade::Blank : Shade::Category, index};
    used[index < 0 ? kCategories : index] = index < 0 ? "other" : type;
  }
  for (const auto &[index, text] : used)
    scene.legend.push_back(
        {{index < kCategories ? Shade::Category : Shade::Blank, index}, text});
}

struct Measure {
  const char *name;
  int64_t Cost::*field;
  std::string (*text)(int64_t);
};

void shadeByCost(Scene &scene, const Measure &measure) {
  const Frame &frame = *scene.frame;
  std::vector<int64_t> amounts;
  std::vector<std::tuple<int64_t, int, uint64_t>> ranked;
  for (const Card &card : scene.cards) {
    int64_t &sum = amounts.emplace_back();
    for (const Card &op : card.ops()) {
      if (op.isGhost || op.isBoundary())
        continue;
      const Costs &costs =
          op.snapshot == frame.after.get() ? frame.costs : frame.costsBefore;
      int64_t amount = costs.ops[op.index].*measure.field;
      // Activations are alive in turn, so a group needs as much as its worst
      // op.
      sum = measure.field == &Cost::activationBytes
                ? std::max(sum, amount)
                : sum + std::min(amount, INT64_MAX - sum);
      if (amount > 0)
        ranked.emplace_back(-amount, op.index, op.id);
    }
  }
  std::ranges::sort(ranked);
  for (auto [amount, index, op] : ranked | std::views::take(kMostRanked))
    scene.costliest.push_back(op);

  double most = ranked.empty() ? 0 : std::ranges::max(amounts);
  auto startOf = [&](double share) { return int64_t(std::ceil(most * share)); };
  auto text = [&](int64_t amount) { return printable(measure.text(amount)); };
  for (size_t i = 0; i < amounts.size(); ++i) {
    Card &card = scene.cards[i];
    if (amounts[i] > 0) {
      card.shade = {Shade::Heat,
                    int(std::ranges::count_if(kHeatShares, [&](double share) {
                      return amounts[i] >= startOf(share);
                    }))};
      card.addRow({measure.name, text(amounts[i])});
    } else if (!card.isBoundary()) {
      card.shade = {Shade::Blank};
    }
  }
  scene.legend.push_back({{Shade::Blank}, QString("no ") + measure.name});
  for (int heat = 0; most > 0 && heat <= kHeatShares.size(); ++heat)
    scene.legend.push_back({{Shade::Heat, heat},
                            heat ? "≥ " + text(startOf(kHeatShares[heat - 1]))
                                 : "< " + text(startOf(kHeatShares[0]))});
}

void shadeByStep(Scene &scene, const SceneRequest &request) {
  const Frame &frame = *scene.frame;
  std::vector<wire::StepId> steps;
  std::set<unsigned, std::greater<>> passes;
  for (const Card &card : scene.cards) {
    wire::StepId &last = steps.emplace_back();
    for (const Card &op : card.ops())
      if (int index = op.snapshot == frame.after.get() ? op.index : -1;
          size_t(index) < frame.lastChanged.size())
        last = std::ranges::max(last, frame.lastChanged[index], {},
                                [](wire::StepId step) {
                                  return std::pair(step.pass(), step.rewrite());
                                });
    passes.insert(last.pass());
  }
  passes.erase(0);
  // The last colour serves all of the earlier passes that have none to
  // themselves.
  std::map<unsigned, int> colours;
  for (unsigned pass : passes)
    colours.emplace(pass, std::min<int>(colours.size(), kCategories - 1));
  scene.legend.push_back({{Shade::Blank}, "as in the input"});
  for (auto [pass, colour] : colours) {
    bool isShared = colour == kCategories - 1 && colours.size() > kCategories;
    if (!isShared)
      scene.legend.push_back(
          {{Shade::Category, colour},
           QString("%1 %2").arg(pass).arg(request.passNames.value(pass))});
    else if (pass == colours.begin()->first)
      scene.legend.push_back({{Shade::Category, colour}, "earlier passes"});
  }
  for (size_t i = 0; i < steps.size(); ++i) {
    Card &card = scene.cards[i];
    if (card.isBoundary())
      continue;
    card.shade = {Shade::Blank};
    if (unsigned pass = steps[i].pass()) {
      card.shade = {Shade::Category, colours[pass]};
      card.addRow({"last step", printable(wire::stepText(steps[i]))});
    }
  }
}

/// A group is as bad as its worst op.
void shadeByError(Scene &scene, const Heat &heat) {
  constexpr int kHeats = kHeatShares.size() + 1;
  for (Card &card : scene.cards) {
    const Heat::Figure *worst = nullptr;
    for (const Card &op : card.ops())
      if (auto found = heat.figures.find(op.id);
          found != heat.figures.end() && !op.isGhost &&
          (!worst || found->second.degree > worst->degree))
        worst = &found->second;
    if (card.isBoundary())
      continue;
    card.shade = {Shade::Blank};
    if (!worst)
      continue;
    card.shade = {Shade::Heat,
                  std::clamp(int(worst->degree * kHeats), 0, kHeats - 1)};
    card.addRow({printable(heat.title).toLower(), printable(worst->text)});
  }
  scene.legend = {{{Shade::Blank}, "not measured"},
                  {{Shade::Heat, 0}, printable(heat.best)}};
  for (int between = 1; between < kHeats - 1; ++between)
    scene.legend.push_back({{Shade::Heat, between}, ""});
  scene.legend.push_back({{Shade::Heat, kHeats - 1}, printable(heat.worst)});
}

} // namespace

void shade(Scene &scene, const SceneRequest &request) {
  switch (scene.view.colouring) {
  case Colouring::Family:
    return shadeByFamily(scene);
  case Colouring::Type:
    return shadeByType(scene);
  case Colouring::Macs:
    return shadeByCost(scene, {"MACs", &Cost::macs, countText});
  case Colouring::Weights:
    return shadeByCost(scene, {"weights", &Cost::weightBytes, bytesText});
  case Colouring::Activations:
    return shadeByCost(scene, {"memory", &Cost::activationBytes, bytesText});
  case Colouring::Step:
    return shadeByStep(scene, request);
  case Colouring::Error:
    if (const auto &heat = scene.view.heat;
        heat && heat->step == scene.frame->step)
      return shadeByError(scene, *heat);
    return shadeByFamily(scene);
  }
}

} // namespace irscope::graph
