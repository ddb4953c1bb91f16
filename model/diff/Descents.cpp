#include "model/diff/Descents.h"

#include "model/wire/Describe.h"

#include <unordered_map>

namespace irscope {
namespace {

/// Null for an op without results.
const wire::TypeT *resultOf(const MatchSide &side, int op) {
  const wire::SnapshotT &snapshot = side.snapshot;
  const auto &results = snapshot.ops[op]->results;
  return results.empty()
             ? nullptr
             : snapshot.types[snapshot.values[results[0]]->type].get();
}

/// But for what one of them leaves open. With `mayRound`, `b` may be quantized
/// where `a` is float.
bool areAlike(const wire::TypeT *a, const wire::TypeT *b, bool mayRound) {
  return a && b &&
         (a->element == b->element ||
          (mayRound && a->element == "f32" && b->channels)) &&
         (a->form != b->form ||
          std::ranges::equal(a->shape, b->shape, [](int64_t x, int64_t y) {
            return x == y || x < 0 || y < 0;
          }));
}

/// Tries each way of telling an op's heir, the surest first.
class Heirs {
public:
  Heirs(const MatchSide &earlier, const MatchSide &later)
      : m_old(earlier), m_new(later), m_heirs(earlier.partner.size(), -1),
        m_isPlaced(earlier.partner.size()) {
    for (int was = 0; was < m_heirs.size(); ++was) {
      int is = m_old.partner[was];
      m_isPlaced[was] = is >= 0 || oldOp(was).position < 0;
      if (is >= 0 && oldOp(was).position >= 0 &&
          m_old.key(was, Likeness::Exact) != m_new.key(is, Likeness::Exact))
        m_heirs[was] = is;
    }
  }

  std::vector<Matching::Descent> run() {
    byName();
    for (int is = 0; is < m_new.partner.size(); ++is)
      byPlace(is);
    intoProducers();
    for (int was = int(m_heirs.size()) - 1; was >= 0; --was)
      intoConsumer(was);
    return std::move(m_found);
  }

private:
  const wire::OpT &oldOp(int was) const { return *m_old.snapshot.ops[was]; }

  void place(int was, int heir) {
    m_isPlaced[was] = true;
    m_heirs[was] = heir;
    m_found.push_back({was, heir});
  }

  /// The new ops that bear its name.
  void byName() {
    std::unordered_map<uint64_t, std::vector<int>> added;
    for (int is = 0; is < m_new.partner.size(); ++is)
      if (m_new.partner[is] < 0 && m_new.names[is])
        added[m_new.names[is]].push_back(is);
    for (int was = 0; was < m_heirs.size(); ++was)
      if (!m_isPlaced[was])
        if (auto heirs = added.extract(m_old.names[was])) {
          m_isPlaced[was] = true;
          for (int heir : heirs.mapped())
            m_found.push_back({was, heir});
        }
  }

  /// A lone new op took the place of the ops that led to its reader before.
  void byPlace(int is) {
    auto isNew = [&](int op) {
      return m_new.partner[op] < 0 && m_new.isFed[op];
    };
    if (!isNew(is) || m_new.snapshot.ops[is]->position < 0 ||
        std::ranges::any_of(m_new.producers[is], isNew))
      return;
    auto reader = std::ranges::find_if(
        m_new.consumers[is], [&](int op) { return m_new.partner[op] >= 0; });
    if (reader == m_new.consumers[is].end())
      return;
    const std::vector<int> &now = m_new.producers[*reader];
    const std::vector<int> &then = m_old.producers[m_new.partner[*reader]];
    if (now.size() != then.size())
      return;
    for (std::vector pending{then[std::ranges::find(now, is) - now.begin()]};
         !pending.empty();) {
      int was = pending.back();
      pending.pop_back();
      if (m_isPlaced[was] || !m_old.isFed[was])
        continue;
      place(was, is);
      pending.insert(pending.end(), m_old.producers[was].begin(),
                     m_old.producers[was].end());
    }
  }

  /// The heir that all of the fed ops among `ops` have, or -1.
  int commonHeir(const std::vector<int> &ops) const {
    std::optional<int> heir;
    for (int op : ops)
      if (m_old.isFed[op] || ops.size() == 1)
        heir = heir.value_or(m_heirs[op]) == m_heirs[op] ? m_heirs[op] : -1;
    return heir.value_or(-1);
  }

  /// An op that changed took in the ops after it, as far as the last whose
  /// result is like its own.
  void intoProducers() {
    int count = m_heirs.size();
    for (int was = 0; was < count; ++was)
      if (!m_isPlaced[was])
        m_heirs[was] = commonHeir(m_old.producers[was]);
    for (int was = count - 1; was >= 0; --was) {
      if (m_isPlaced[was] || m_heirs[was] < 0)
        continue;
      int heir = std::exchange(m_heirs[was], -1);
      // A Dequantize belongs to the op that reads it.
      bool isCast = kindOf(m_old.snapshot, oldOp(was)).family ==
                    wire::Family::Quantization;
      if (areAlike(resultOf(m_old, was), resultOf(m_new, heir), !isCast) ||
          std::ranges::any_of(m_old.consumers[was], [&](int next) {
            return m_old.partner[next] < 0 && m_heirs[next] == heir;
          }))
        place(was, heir);
    }
  }

  /// The op after it, if that changed.
  void intoConsumer(int was) {
    if (m_isPlaced[was] || !m_old.isFed[was])
      return;
    if (int heir = commonHeir(m_old.consumers[was]); heir >= 0)
      place(was, heir);
  }

  const MatchSide &m_old, &m_new;
  /// For each earlier op: the later op that it changed into or went into.
  std::vector<int> m_heirs;
  std::vector<bool> m_isPlaced;
  std::vector<Matching::Descent> m_found;
};

} // namespace

std::vector<Matching::Descent> descentsOf(const MatchSide &earlier,
                                          const MatchSide &later) {
  return Heirs(earlier, later).run();
}

} // namespace irscope
