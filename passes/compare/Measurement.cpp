#include "passes/compare/Measurement.h"

#include "model/kernels/Parallel.h"
#include "passes/run/Values.h"

using namespace mlir;

namespace irscope::comparison {
namespace {

double noiseOf(ArrayRef<ErrorSum> outputs) {
  double noise = 0;
  for (const ErrorSum &output : outputs)
    noise += output.whole().noise;
  return noise;
}

} // namespace

Measurement::Measurement(const Duet &duet, std::vector<TensorPair> pairs)
    : m_duet(duet), m_pairs(std::move(pairs)), m_labels(duet.labels()) {
  for (auto [index, pair] : llvm::enumerate(m_pairs)) {
    m_references.insert(pair.earlier);
    m_pairOf[pair.later] = index;
  }
  std::vector<Tensor> outputs = duet.earlier().run(duet.inputsAt(0).earlier);
  for (int partner : duet.outputPartners())
    m_outputAxes.push_back(partner < 0
                               ? ChannelAxis()
                               : ChannelAxis::of(numbersOf(outputs[partner])));
  m_sums = emptySums();
}

Measurement::Sums Measurement::emptySums() const {
  Sums sums;
  for (ChannelAxis axis : m_outputAxes)
    sums.outputs.emplace_back(axis);
  for (const TensorPair &pair : m_pairs)
    sums.tensors.emplace_back(pair.axis);
  return sums;
}

Measurement::Sums Measurement::measure(size_t sample) const {
  Duet::Inputs inputs = m_duet.inputsAt(sample);
  DenseMap<Value, Tensor> references, repeated;
  std::vector<Tensor> was = m_duet.earlier().run(
      inputs.earlier, [&](Value value, const Tensor &tensor) {
        if (m_references.contains(value))
          references[value] = tensor;
      });

  Sums sums = emptySums();
  auto add = [&](size_t pair, const Tensor &tensor) {
    if (Tensor reference = references.lookup(m_pairs[pair].earlier))
      sums.tensors[pair].add(numbersOf(reference), numbersOf(tensor));
  };
  std::vector<Tensor> is =
      m_duet.later().run(inputs.later, [&](Value value, const Tensor &tensor) {
        auto found = m_pairOf.find(value);
        if (found == m_pairOf.end())
          return;
        if (m_pairs[found->second].isRepeated)
          repeated[value] = tensor;
        else
          add(found->second, tensor);
      });
  for (const auto &[value, tensor] : repeated)
    add(m_pairOf.at(value), tensor);

  for (auto [index, partner] : llvm::enumerate(m_duet.outputPartners())) {
    if (partner < 0)
      continue;
    sums.outputs[index].add(numbersOf(was[partner]), numbersOf(is[index]));
    if (partner == 0)
      sums.classes = classify(sample, was[0], is[index]);
  }
  return sums;
}

Measurement::Classes Measurement::classify(size_t sample, const Tensor &was,
                                           const Tensor &is) const {
  size_t labelled = m_labels.size() / m_duet.samples();
  std::vector<int64_t> earlier =
                           labelledClassesOf(was, labelled ? labelled : 1),
                       later = classesOf(is, earlier.size());
  Classes classes{.items = later.size()};
  for (auto [item, found] : llvm::enumerate(later)) {
    classes.agreeing += found == earlier[item];
    if (!labelled)
      continue;
    int64_t label = m_labels[sample * labelled + item];
    ++classes.labelled;
    classes.earlierCorrect += earlier[item] == label;
    classes.laterCorrect += found == label;
  }
  return classes;
}

void Measurement::merge(const Sums &part) {
  for (auto [sum, more] : llvm::zip(m_sums.outputs, part.outputs))
    sum.merge(more);
  for (auto [sum, more] : llvm::zip(m_sums.tensors, part.tensors))
    sum.merge(more);
  for (auto count : {&Classes::items, &Classes::agreeing, &Classes::labelled,
                     &Classes::earlierCorrect, &Classes::laterCorrect})
    m_sums.classes.*count += part.classes.*count;
  if (double noise = noiseOf(part.outputs); noise > m_worstNoise)
    std::tie(m_worstNoise, m_worstSample) = std::pair(noise, m_done);
  ++m_done;
}

void Measurement::advance(size_t count) {
  size_t end = m_done + std::min(count, m_duet.samples() - m_done);
  size_t batch = 8 * std::max(std::thread::hardware_concurrency(), 1u);
  while (m_done < end) {
    std::vector<Sums> parts(std::min(batch, end - m_done));
    parallelFor(parts.size(),
                [&](size_t index) { parts[index] = measure(m_done + index); });
    for (const Sums &part : parts)
      merge(part);
  }
}

double Measurement::sqnrDb() const {
  double signal = 0, noise = noiseOf(m_sums.outputs);
  for (const ErrorSum &output : m_sums.outputs)
    signal += output.whole().signal;
  return noise == 0 ? INFINITY : decibels(noise / signal);
}

double Measurement::relativeNoise() const {
  double total = 0, paired = 0;
  for (const ErrorSum &output : m_sums.outputs) {
    total += output.relativeNoise();
    paired += !output.channels().empty();
  }
  return paired ? total / paired : 0;
}

} // namespace irscope::comparison
