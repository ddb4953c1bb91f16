#include "model/formats/dump/Sameness.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/xxhash.h"

namespace irscope::dump {

Sameness::Sameness(llvm::ArrayRef<Print> prints)
    : m_prints(prints), m_digests(prints.size()) {
  // A pass starts from what was printed last, if that was the same op.
  for (auto [index, print] : llvm::enumerate(prints))
    m_originals.push_back(index > 0 && print.isBare &&
                                  print.when == Print::Before &&
                                  print.head == prints[index - 1].head &&
                                  print.text.size == prints[index - 1].text.size
                              ? m_originals.back()
                              : index);
}

std::optional<bool> Sameness::atSight(size_t first, size_t second) const {
  const Print &a = m_prints[first], &b = m_prints[second];
  if (m_originals[first] == m_originals[second])
    return true;
  if (a.head != b.head || (a.isBare && a.text.size != b.text.size))
    return false;
  return std::nullopt;
}

uint64_t Sameness::digestOf(size_t index) {
  index = m_originals[index];
  std::optional<uint64_t> &digest = m_digests[index];
  if (digest)
    return *digest;
  const Print &print = m_prints[index];
  auto buffer = llvm::expectedToOptional(print.text.read());
  // It then differs from all others, and its step reports the fault.
  if (!buffer)
    return digest.emplace(index);
  llvm::StringRef text = (*buffer)->getBuffer();
  if (print.isBare)
    return digest.emplace(llvm::xxh3_64bits(text));
  Body body = bodyOf(text, print.stamp, Weights::SetAside);
  return digest.emplace(llvm::xxh3_64bits(llvm::StringRef(body.ir).trim()));
}

void Sameness::prepare(llvm::ArrayRef<Pair> pairs) {
  llvm::SetVector<size_t> needed;
  for (auto [first, second] : pairs)
    if (!atSight(first, second))
      needed.insert_range(std::array{m_originals[first], m_originals[second]});
  llvm::parallelForEach(needed, [this](size_t print) { digestOf(print); });
}

bool Sameness::areSame(size_t first, size_t second) {
  std::optional<bool> known = atSight(first, second);
  return known ? *known : digestOf(first) == digestOf(second);
}

} // namespace irscope::dump
