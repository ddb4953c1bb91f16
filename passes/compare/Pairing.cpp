#include "passes/compare/Pairing.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/common/Quantization.h"
#include "model/interp/Input.h"
#include "passes/inspect/Site.h"
#include "passes/quant/Casts.h"

#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace irscope::comparison {
namespace {

bool isCastOrRange(Operation *op) {
  return op && (isQuantizingCast(op) || statsRange(op) || isFakeQuant(op));
}

/// What one run shows of a state's tensors.
struct Probe {
  struct Sighting {
    Shape shape;
    ChannelAxis axis;
    size_t order = 0, times = 0;
    /// Integers with no scale are not comparable with real values.
    bool isReal = false;
    /// A few of its values, which tell it from another tensor of its shape.
    SmallVector<float, 0> sample;
  };

  Probe(const Side &side, ArrayRef<Tensor> inputs, bool findsAxes) {
    side.run(inputs, [&](Value value, const Tensor &tensor) {
      Operation *op = value.getDefiningOp();
      if (op ? inspection::isWeight(value)
             : value.getParentBlock()->getParentOp() != side.function)
        return;
      Sighting &sighting = seen[value];
      if (sighting.times++)
        return;
      sighting.order = seen.size();
      sighting.shape = tensor.shape();
      sighting.isReal = isFloat(tensor.dtype()) || tensor.quantization();
      Tensor numbers = numbersOf(tensor);
      if (findsAxes)
        sighting.axis = ChannelAxis::of(numbers);
      constexpr int64_t kSampleSize = 61;
      for (int64_t i = 0; i < kSampleSize && numbers.size() > 0; ++i)
        sighting.sample.push_back(
            numbers.values<float>()[i * numbers.size() / kSampleSize]);
    });
  }

  llvm::MapVector<Value, Sighting> seen;
};

bool areAlike(const Shape &first, const Shape &second) {
  auto squeezed = [](Shape shape) {
    std::erase(shape, 1);
    return shape;
  };
  return squeezed(first) == squeezed(second);
}

class Pairer {
public:
  explicit Pairer(const Duet &duet, const Duet::Inputs &inputs)
      : m_duet(duet), m_was(duet.earlier(), inputs.earlier, true),
        m_is(duet.later(), inputs.later, false) {}

  Pairing run() {
    pairByIdentity();
    pairByFusedName();
    pairBoundary();
    pairByReaders();
    return collect();
  }

private:
  const Lineage *lineageOf(const Side &side, Value value) const {
    auto found = side.state->lineages().find(value.getDefiningOp());
    return found == side.state->lineages().end() ? nullptr : &found->second;
  }

  /// Of several candidates, the one computed last wins.
  void offer(Value is, Value was) {
    if (!isCastOrRange(was.getDefiningOp()))
      is = uncast(is);
    Value &partner = m_partners[is];
    if (!partner || m_was.seen[partner].order < m_was.seen[was].order)
      partner = was;
    m_absorbed.insert(was);
    m_offers.emplace_back(was, is);
  }

  void pairByIdentity() {
    // An op's work is done by the op that has its identity, else by the last
    // that was made from it.
    DenseMap<uint64_t, Operation *> heirs;
    for (bool isOwn : {false, true})
      for (Value is : llvm::make_first_range(m_is.seen))
        if (const Lineage *lineage = lineageOf(m_duet.later(), is))
          for (uint64_t id :
               isOwn ? ArrayRef(lineage->id) : ArrayRef(lineage->sources))
            if (isOwn || !isCastOrRange(is.getDefiningOp()))
              heirs[id] = is.getDefiningOp();
    for (Value was : llvm::make_first_range(m_was.seen))
      if (const Lineage *lineage = lineageOf(m_duet.earlier(), was))
        if (Operation *heir = heirs.lookup(lineage->id))
          if (unsigned port = llvm::cast<OpResult>(was).getResultNumber();
              port < heir->getNumResults())
            offer(heir->getResult(port), was);
  }

  /// The converter joins the names of fused ops, starting with the last.
  void pairByFusedName() {
    llvm::StringMap<Value> named;
    for (Value was : llvm::make_first_range(m_was.seen))
      if (auto [entry, isNew] = named.try_emplace(tensorName(was), was); !isNew)
        entry->second = nullptr;
    for (const auto &[is, sighting] : m_is.seen) {
      std::string name = tensorName(is);
      Value was = named.lookup(StringRef(name).split(';').first);
      if (was && !named.contains(name) && !isCastOrRange(is.getDefiningOp()) &&
          areAlike(m_was.seen[was].shape, sighting.shape))
        offer(is, was);
    }
  }

  void pairBoundary() {
    const Side &earlier = m_duet.earlier(), &later = m_duet.later();
    for (auto [index, partner] : llvm::enumerate(m_duet.outputPartners()))
      if (partner >= 0 && m_was.seen.contains(earlier.output(partner))) {
        m_partners[later.output(index)] = earlier.output(partner);
        m_partners[uncast(later.output(index))] = earlier.output(partner);
      }
    std::vector<interp::Input> inputs = interp::inputsOf(earlier.function);
    for (auto [input, partner] :
         llvm::zip(interp::inputsOf(later.function), m_duet.inputPartners()))
      m_partners[input.value] = inputs[partner].value;
  }

  /// Infinite unless both were seen, with one shape.
  double distance(Value was, Value is) const {
    const auto *earlier = m_was.seen.find(was), *later = m_is.seen.find(is);
    if (earlier == m_was.seen.end() || later == m_is.seen.end() ||
        !areAlike(earlier->second.shape, later->second.shape))
      return INFINITY;
    double sum = 0;
    for (auto [a, b] : llvm::zip(earlier->second.sample, later->second.sample))
      sum += std::pow(double(a) - b, 2);
    return sum;
  }

  /// An op that replaced another has no partner by identity, and one that moved
  /// past another has the wrong one. Its reader's partner shows which tensor it
  /// stands for.
  void pairByReaders() {
    constexpr double kFarNearer = 100;
    SmallVector<std::pair<Value, Value>> implied;
    for (Value result : llvm::make_first_range(m_is.seen)) {
      Value partner = m_partners.lookup(result);
      Operation *is = uncast(result).getDefiningOp(),
                *was = partner ? uncast(partner).getDefiningOp() : nullptr;
      if (was && is && was->getName() == is->getName() &&
          was->getNumOperands() == is->getNumOperands())
        for (auto [earlier, later] :
             llvm::zip(was->getOperands(), is->getOperands()))
          implied.emplace_back(uncast(earlier), uncast(later));
    }
    DenseMap<Value, Value> claimed;
    auto takeIfNearer = [&](Value was, Value is) {
      if (distance(was, is) * kFarNearer < distance(m_partners.lookup(is), is))
        m_partners[is] = was;
    };
    for (auto [was, is] : implied) {
      takeIfNearer(was, is);
      if (m_partners.lookup(is) == was)
        claimed[was] = is;
    }
    // An op that seemed to have absorbed such a tensor's has not.
    for (auto [was, is] : m_offers)
      if (Value rival = claimed.lookup(uncast(m_partners.lookup(is)));
          rival && rival != uncast(is))
        takeIfNearer(was, is);
  }

  Pairing collect() {
    Pairing pairing;
    DenseSet<Value> taken;
    for (const auto &[is, sighting] : m_is.seen) {
      Operation *op = is.getDefiningOp();
      if (op && statsRange(op))
        continue;
      Value was = m_partners.lookup(is);
      if (!was)
        was = m_partners.lookup(uncast(is));
      if (!m_was.seen.contains(was)) {
        pairing.unpaired.push_back({is, true, "no partner"});
        continue;
      }
      const Probe::Sighting &partner = m_was.seen[was];
      taken.insert(uncast(was));
      if (!areAlike(partner.shape, sighting.shape))
        pairing.unpaired.push_back(
            {is, true, "its partner is " + shapeText(partner.shape)});
      else if (partner.isReal != sighting.isReal)
        pairing.unpaired.push_back(
            {is, true, "it or its partner holds integers with no scale"});
      else if (partner.times != sighting.times)
        pairing.unpaired.push_back(
            {is, true, "its partner is not computed as often"});
      else
        pairing.tensors.push_back({was, is, partner.axis, partner.times > 1});
    }
    for (Value was : llvm::make_first_range(m_was.seen))
      if (was == uncast(was) && !taken.contains(was) && !was.use_empty())
        pairing.unpaired.push_back({was, false,
                                    m_absorbed.contains(was)
                                        ? "fused into another op"
                                        : "no partner"});
    return pairing;
  }

  const Duet &m_duet;
  Probe m_was, m_is;
  /// From later values to earlier ones.
  DenseMap<Value, Value> m_partners;
  /// The earlier values whose ops went into a later one.
  DenseSet<Value> m_absorbed;
  /// Each earlier value, with the later one that it was a candidate for.
  std::vector<std::pair<Value, Value>> m_offers;
};

} // namespace

bool isFakeQuant(Operation *op) {
  StringRef kind = op->getName().getStringRef();
  return op->getNumOperands() > 0 && op->getNumResults() == 1 &&
         (kind == "tfl.fake_quant" || kind.starts_with("tf.FakeQuantWith"));
}

Value uncast(Value value) {
  // The bound is for graph regions, in which ops may form a cycle.
  for (int hops = 0; hops < 64 && isCastOrRange(value.getDefiningOp()); ++hops)
    value = value.getDefiningOp()->getOperand(0);
  return value;
}

std::string called(Value value) {
  // A constant goes by its reader, which is found from its last cast on.
  if (!constantAttr(uncast(value)))
    return mentionTensor(uncast(value));
  while (value.hasOneUse() && isCastOrRange(*value.user_begin()))
    value = value.user_begin()->getResult(0);
  if (constantAttr(originOf(value)) || value.use_empty())
    return mentionTensor(value);
  return mention(*value.user_begin()) + "'s constant";
}

Pairing pairTensors(const Duet &duet) {
  return Pairer(duet, duet.inputsAt(0)).run();
}

} // namespace irscope::comparison
