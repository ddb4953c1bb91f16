#include "model/cost/Cost.h"

#include "model/Hash.h"
#include "model/cost/Macs.h"
#include "model/wire/Describe.h"

#include <cmath>
#include <unordered_set>

namespace irscope {
namespace {

/// Rounding can take a huge count below 0.
int64_t bounded(double count) {
  return int64_t(std::clamp(count, 0.0, kMostCounted));
}
void addTo(int64_t &sum, double count) { sum = bounded(double(sum) + count); }

double bytesOf(const wire::TypeT &type) {
  return std::ceil(elementsOf(type) * type.bits / 8);
}

bool isDynamic(const wire::TypeT &type) {
  return type.form == wire::Form::Unranked ||
         std::ranges::count(type.shape, -1) > 0;
}

class Accountant {
public:
  explicit Accountant(const wire::SnapshotT &snapshot)
      : m_snapshot(snapshot), m_graphs(snapshot.graphs.size()),
        m_isWeight(snapshot.values.size()), m_lastUse(snapshot.values.size()) {
    m_costs.ops.resize(snapshot.ops.size());
  }

  Costs run() {
    for (uint32_t graph = 0; graph < m_graphs.size(); ++graph)
      costOfGraph(graph);
    if (!m_graphs.empty())
      m_costs.total = *m_graphs.front();
    // Signatures share weights as separate constants with one name and content.
    std::unordered_set<uint64_t> seen;
    for (uint32_t index = 0; index < m_snapshot.values.size(); ++index) {
      const wire::ValueT &value = *m_snapshot.values[index];
      if (value.kind == wire::ValueKind::Constant &&
          (value.name.empty() ||
           seen.insert(Hash().add(value.name).add(value.fingerprint)).second))
        addConstant(m_costs.total, index);
    }
    return std::move(m_costs);
  }

private:
  void addConstant(Cost &cost, uint32_t index) const {
    const wire::ValueT &value = *m_snapshot.values[index];
    const wire::TypeT &type = *m_snapshot.types[value.type];
    if (value.isState)
      return;
    // TensorFlow's quantizer keeps weights as plain i8.
    if (type.channels || type.element == "i8" ||
        type.element.starts_with('f') || type.element.starts_with("bf"))
      addTo(cost.parameters, elementsOf(type));
    addTo(cost.weightBytes,
          value.storedBytes ? value.storedBytes : bytesOf(type));
  }

  /// What is computed from constants alone is a weight, and no activation.
  void findLifetimes(const std::vector<uint32_t> &ops) {
    for (size_t time = 0; time < ops.size(); ++time) {
      const wire::OpT &op = *m_snapshot.ops[ops[time]];
      bool isFromWeights = !op.operands.empty();
      for (uint32_t value : op.operands) {
        const wire::ValueT &operand = *m_snapshot.values[value];
        isFromWeights &=
            m_isWeight[value] ||
            (operand.kind != wire::ValueKind::Computed && !operand.isState);
        m_lastUse[value] = time;
      }
      for (uint32_t value : op.results) {
        m_isWeight[value] = isFromWeights;
        m_lastUse[value] = time;
      }
    }
  }

  const Cost &costOfGraph(uint32_t graph) {
    if (m_graphs[graph])
      return *m_graphs[graph];
    m_graphs[graph].emplace(); // A function that calls itself counts once.
    const std::vector<uint32_t> &ops = m_snapshot.graphs[graph]->ops;
    findLifetimes(ops);

    Cost total;
    double alive = 0;
    std::vector<double> freedAfter(ops.size());
    for (size_t time = 0; time < ops.size(); ++time) {
      const wire::OpT &op = *m_snapshot.ops[ops[time]];
      Cost &cost = m_costs.ops[ops[time]];
      cost.macs = bounded(macsOf(m_snapshot, op));
      for (uint32_t value : op.operands)
        if (m_snapshot.values[value]->kind == wire::ValueKind::Constant)
          addConstant(cost, value);
      for (uint32_t value : op.results) {
        const wire::TypeT &type = typeOf(m_snapshot, value);
        cost.hasDynamicSizes |= isDynamic(type);
        double bytes = m_isWeight[value] ? 0 : bytesOf(type);
        alive += bytes;
        freedAfter[std::clamp(m_lastUse[value], time, ops.size() - 1)] += bytes;
      }
      int64_t inside = addSubgraphs(op, cost);
      cost.activationBytes = bounded(alive + double(inside));
      alive -= freedAfter[time];

      addTo(total.macs, cost.macs);
      total.hasDynamicSizes |= cost.hasDynamicSizes;
      if (op.position >= 0 && cost.activationBytes > total.activationBytes) {
        total.activationBytes = cost.activationBytes;
        if (graph == 0)
          m_costs.peakOp = int(ops[time]);
      }
    }
    return *(m_graphs[graph] = total);
  }

  /// Adds their MACs to `cost`, and returns the most memory that one needs.
  int64_t addSubgraphs(const wire::OpT &op, Cost &cost) {
    std::string_view title = kindOf(m_snapshot, op).title;
    bool runsOnlyOne = title.ends_with("If") || title.ends_with("Case");
    int64_t macs = 0, memory = 0;
    for (uint32_t subgraph : op.subgraphs) {
      Cost inner = costOfGraph(subgraph);
      macs =
          runsOnlyOne ? std::max(macs, inner.macs) : bounded(macs + inner.macs);
      memory = std::max(memory, inner.activationBytes);
      cost.hasDynamicSizes |= inner.hasDynamicSizes;
    }
    addTo(cost.macs, macs);
    return memory;
  }

  const wire::SnapshotT &m_snapshot;
  Costs m_costs;
  std::vector<std::optional<Cost>> m_graphs;
  std::vector<bool> m_isWeight;
  std::vector<size_t> m_lastUse;
};

std::string scaled(double number, double base,
                   std::initializer_list<const char *> units) {
  const auto *unit = units.begin();
  for (; number >= 999.5 && unit + 1 != units.end(); ++unit)
    number /= base;
  return wire::numberText(number, 3) + *unit;
}

} // namespace

Costs costsOf(const wire::SnapshotT &snapshot) {
  return Accountant(snapshot).run();
}

std::vector<std::pair<std::string, int>>
opCounts(const wire::SnapshotT &snapshot) {
  std::map<std::string, int> counts;
  for (const auto &op : snapshot.ops)
    if (op->position >= 0)
      ++counts[kindOf(snapshot, *op).name];
  std::vector<std::pair<std::string, int>> sorted(counts.begin(), counts.end());
  std::ranges::sort(sorted, {}, [](const auto &entry) {
    return std::pair(-entry.second, std::string_view(entry.first));
  });
  return sorted;
}

std::string countText(int64_t count) {
  return scaled(count, 1000, {"", " k", " M", " G", " T", " P"});
}

std::string bytesText(int64_t bytes) {
  return scaled(bytes, 1024, {" B", " KiB", " MiB", " GiB", " TiB", " PiB"});
}

} // namespace irscope
