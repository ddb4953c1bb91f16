#include "passes/compare/Phrases.h"

#include "model/wire/Describe.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace irscope::comparison {

std::string number(double value) {
  double size = std::abs(value);
  return wire::numberText(value, size >= 1e4 && size < 1e7
                                     ? 7 - (size < 1e6) - (size < 1e5)
                                 : size >= 100 && size < 1e4 ? 4
                                                             : 3);
}

std::string percent(double share) {
  return wire::numberText(100 * share, share > 0.99 ? 3 : 2) + "%";
}

std::string decibelText(double decibels) {
  return std::isfinite(decibels) ? formatv("{0:F1} dB", decibels).str()
         : decibels > 0          ? "everything"
                                 : "nothing";
}

std::string rangeText(double min, double max) {
  std::string low = number(min), high = number(max);
  return low == high ? low : low + " to " + high;
}

std::string rangeText(const ErrorSum::Channel &channel) {
  return rangeText(channel.min, channel.max);
}

std::optional<Outliers> Outliers::of(const ErrorSum &sum) {
  std::vector<std::pair<float, size_t>> order;
  for (auto [index, channel] : llvm::enumerate(sum.channels()))
    if (channel.reach() > 0)
      order.emplace_back(channel.reach(), index);
  std::ranges::sort(order, std::greater());
  // They end at the widest gap among those that are near the widest channel,
  // and leave a fifth of the channels at least.
  size_t count = 0;
  double widest = 0;
  for (size_t i = 1;
       (order.size() - i) * 5 >= order.size() && i < order.size() &&
       order[i - 1].first * kFarWider >= order[0].first;
       ++i)
    if (double gap = order[i - 1].first / order[i].first; gap > widest)
      std::tie(widest, count) = std::pair(gap, i);
  if (!count || order[count].first * kFarWider > order[0].first ||
      sum.axis().areShares)
    return std::nullopt;
  Outliers found{.reach = order[0].first,
                 .areSomeDead = order.size() < sum.channels().size()};
  for (auto [place, entry] : llvm::enumerate(order))
    if (place < count)
      found.channels.push_back(entry.second);
    else
      found.others.push_back(sum.channels()[entry.second]);
  std::ranges::sort(found.channels);
  return found;
}

std::string Outliers::text() const {
  constexpr size_t kMostListed = 4;
  if (channels.size() == 1)
    return formatv("Channel {0} reaches {1}", channels[0], number(reach));
  if (channels.size() > kMostListed)
    return formatv("{0} channels reach up to {1}", channels.size(),
                   number(reach));
  return formatv("Channels {0:$[, ]} and {1} reach up to {2}",
                 llvm::make_range(channels.begin(), channels.end() - 1),
                 channels.back(), number(reach));
}

std::string Outliers::contrast() const {
  return formatv("{0}, and the other {1}{2} at most {3}.", text(),
                 others.size(), areSomeDead ? " that are not always 0" : "",
                 number(others[0].reach()));
}

} // namespace irscope::comparison
