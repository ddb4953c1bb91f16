#pragma once

#include "passes/compare/Pairing.h"

namespace irscope::comparison {

/// How the later state's values differ from the earlier one's, summed over
/// samples. They run on all cores, and the figures do not depend on the timing.
class Measurement {
public:
  /// Of the first output's top class.
  struct Classes {
    /// 0 when that output gives no classes.
    size_t items = 0, agreeing = 0;
    /// 0 without labels that fit.
    size_t labelled = 0, earlierCorrect = 0, laterCorrect = 0;
  };
  struct Sums {
    /// For each output of the later state; empty for one with no partner.
    std::vector<ErrorSum> outputs;
    /// For each pair.
    std::vector<ErrorSum> tensors;
    Classes classes;
  };

  /// With no pairs, only the outputs are compared. `duet` must outlive this.
  explicit Measurement(const Duet &duet, std::vector<TensorPair> pairs = {});

  /// Runs the next samples, as far as there are any. Throws when a state
  /// cannot be run.
  void advance(size_t count = SIZE_MAX);
  size_t samplesDone() const { return m_done; }
  bool isDone() const { return m_done == m_duet.samples(); }

  const std::vector<TensorPair> &pairs() const { return m_pairs; }
  const Sums &sums() const { return m_sums; }
  /// Over all outputs' values; infinite when they are equal.
  double sqnrDb() const;
  /// The mean of the outputs' ErrorSum::relativeNoise().
  double relativeNoise() const;
  /// The sample with the greatest output error so far.
  size_t worstSample() const { return m_worstSample; }

private:
  Sums emptySums() const;
  Sums measure(size_t sample) const;
  Classes classify(size_t sample, const Tensor &was, const Tensor &is) const;
  void merge(const Sums &part);

  const Duet &m_duet;
  std::vector<TensorPair> m_pairs;
  llvm::DenseSet<mlir::Value> m_references;
  llvm::DenseMap<mlir::Value, size_t> m_pairOf;
  std::vector<int64_t> m_labels;
  std::vector<ChannelAxis> m_outputAxes;
  Sums m_sums;
  size_t m_done = 0, m_worstSample = 0;
  double m_worstNoise = 0;
};

} // namespace irscope::comparison
