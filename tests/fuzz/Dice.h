#pragma once

#include <random>

namespace irscope::fuzz {

class Dice {
public:
  explicit Dice(unsigned seed) : m_random(seed) {}

  /// 0 when `count` is.
  size_t below(size_t count) { return count ? m_random() % count : 0; }
  bool oneIn(size_t count) { return below(count) == 0; }
  decltype(auto) pick(auto &&items) { return items[below(std::size(items))]; }
  /// Mostly small, and now and then at the edge of a type.
  int64_t number() {
    constexpr int64_t kEdges[] = {
        255,       256,           65536,     1000000000, INT32_MAX, INT32_MIN,
        INT64_MAX, INT64_MIN + 1, INT64_MIN, UINT32_MAX, 1LL << 32, 1LL << 62};
    return oneIn(6) ? pick(kEdges) : int64_t(below(9)) - 2;
  }

private:
  std::mt19937 m_random;
};

} // namespace irscope::fuzz
