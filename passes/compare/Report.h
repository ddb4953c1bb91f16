#pragma once

#include "model/wire/Compare_generated.h"
#include "passes/compare/Diagnosis.h"
#include "passes/compare/Fixable.h"
#include "passes/compare/Measurement.h"

namespace irscope::comparison {

/// Puts what has been found so far into a report.
class Reporter {
public:
  /// `isFile`: the later state is a finished file, and not a pipeline's. Ops
  /// are given as in `shown`, for which the duet's later state may stand in.
  Reporter(const Duet &duet, const Pairing &pairing,
           const Measurement &measurement, const Blame &blame, bool isFile,
           const State &shown);

  /// `outputs` is the measurement of the state that is shown.
  wire::LossReportT report(const Measurement &outputs) const;
  wire::ChannelErrorsT channelErrors(wire::Port port) const;

private:
  struct Place {
    wire::Port port;
    int op = -1;
  };

  void addPlaces(const State &state, const State &shown);
  std::unique_ptr<wire::TensorRefT> refOf(mlir::Value value) const;
  std::unique_ptr<wire::TensorErrorT> errorOf(mlir::Value value,
                                              const ErrorSum &sum) const;
  std::unique_ptr<wire::LossCauseT>
  causeOf(const Blame::Verdict &verdict) const;
  std::string nameForFix(mlir::Value value) const;
  mlir::Value partnerOf(mlir::Value later) const;
  llvm::SmallVector<mlir::Value> subjectsOfFix(llvm::StringRef kind,
                                               const Diagnosis &diagnosis,
                                               const Suspect &suspect) const;
  void suggest(const Diagnosis &diagnosis, const Suspect &suspect,
               wire::LossCauseT &cause) const;
  void addErrors(wire::LossReportT &report, const Measurement &outputs) const;
  void addInputRanges(wire::LossReportT &report) const;
  void addCauses(wire::LossReportT &report) const;

  const Duet &m_duet;
  const Pairing &m_pairing;
  const Measurement &m_measurement;
  const Blame &m_blame;
  bool m_isFile;
  /// Empty unless the later state's activations are quantized.
  std::string m_preset;
  Fixable m_fixable;
  int64_t m_earlierBytes, m_laterBytes;
  llvm::DenseMap<mlir::Value, Place> m_places;
  llvm::DenseMap<mlir::Value, size_t> m_pairOf;
  /// The later state's, and the tensors that they are casts of.
  llvm::DenseSet<mlir::Value> m_outputs;
  /// How many of the earlier state's tensors have each name, and how many
  /// computed ones have it among those that a fusion joined.
  llvm::StringMap<int> m_nameCounts, m_partCounts;
};

} // namespace irscope::comparison
