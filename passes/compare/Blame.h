#pragma once

#include "passes/compare/Bench.h"
#include "passes/compare/Rounding.h"
#include "passes/compare/Weights.h"
#include "passes/scales/ScaleGroups.h"

namespace irscope::comparison {

/// One thing in the later state that makes it differ from the earlier.
struct Suspect {
  enum Kind {
    /// The rounding of tensors that share a scale, by need or by calibration.
    Activations,
    /// The rounding of one op's constants.
    Weights,
    /// What an op's kernel loses beyond rounding its result.
    Arithmetic,
    /// An op that computes something else, quantized or not.
    Difference
  };

  Kind kind;
  llvm::SmallVector<mlir::Value> tensors;

  const RoundedWeights *weights = nullptr;
  /// Of a Difference: the tensor's partner.
  mlir::Value earlier;
  /// Of the last two kinds: the error that arises there, measured against what
  /// was expected, and against what was found.
  ErrorSum local, reversed;
  /// Empty unless it has been tried.
  Bench::Effect effect;
};

/// Finds what each suspect does to the outputs on its own. Roundings are tried
/// in the later state's float twin, which is that state with none of them; what
/// then still differs from the earlier state is tried in the earlier state.
class Blame {
public:
  struct Verdict {
    const Suspect *suspect;
    /// Relative to the outputs when tried, else a guess from the tensor itself.
    double noise;
    bool isTried;
  };

  /// Both must outlive this.
  Blame(const Duet &duet, const Pairing &pairing);

  /// Measures each suspect where it is, which gives a rough ranking.
  void survey(llvm::ArrayRef<size_t> samples);
  /// Picks those to be tried, by that ranking. No survey may follow.
  void choose(size_t most);
  void tryOn(size_t sample);

  /// Worst first, without those that do nothing.
  std::vector<Verdict> ranking() const;
  /// Null for a tensor that was not surveyed.
  const Rounding *roundingOf(mlir::Value value) const;
  llvm::ArrayRef<RoundedWeights> weights() const { return m_weights; }
  const ScaleGroups &groups() const { return m_groups; }
  bool isUnpaired(mlir::Value value) const {
    return m_unpaired.contains(value);
  }
  /// Whether a Difference is known not to come from rounding.
  bool tellsRoundingApart() const { return m_twin.has_value(); }
  bool areBothRounded() const { return m_areBothRounded; }
  /// Sentences on what the ranking leaves out.
  std::vector<std::string> notes() const;

private:
  struct Findings;

  void makeTwin();
  void addWeights();
  void addActivations();
  /// A rounding that the earlier state has too, as after training with fake
  /// quantization, makes no difference between them.
  void dropSharedRoundings(const Pairing &pairing);
  Findings examine(size_t sample) const;
  void absorb(const Findings &findings);
  void noteLocal(Suspect::Kind kind, mlir::Value value,
                 const LocalError &error);
  LocalErrors arithmeticErrors(const Duet::Inputs &inputs) const;
  LocalErrors differences(const Duet::Inputs &inputs,
                          Bench::Effect &residual) const;
  bool isChosen(Suspect::Kind kind) const;
  double residualNoise() const;
  Interpreter::Changes faultOf(const Suspect &suspect) const;
  double noiseOf(const Suspect &suspect) const;
  bool isUndoneLater(const Suspect &suspect) const;

  const Duet &m_duet;
  ScaleGroups m_groups;
  std::vector<RoundedWeights> m_weights;
  /// Absent unless the later state is rounded, and the earlier computes in
  /// float.
  std::optional<Interpreter> m_twin;
  /// The twin with its weights rounded, while arithmetic errors are wanted.
  std::optional<Interpreter> m_roundedTwin;
  std::optional<Bench> m_twinBench, m_earlierBench;
  std::string m_twinFailure;
  bool m_areBothRounded = false;
  size_t m_sharedRoundings = 0;
  /// The later partners of earlier tensors.
  llvm::DenseMap<mlir::Value, mlir::Value> m_partners;

  llvm::DenseSet<mlir::Value> m_unpaired;

  std::vector<Suspect> m_suspects;
  llvm::DenseMap<mlir::Value, size_t> m_localSuspects;
  llvm::DenseMap<mlir::Value, Rounding> m_roundings;
  std::vector<size_t> m_chosen;
  /// How the outputs differ without any rounding.
  Bench::Effect m_residual;
};

/// The float input that `op` quantizes as it runs, for the sake of its integer
/// weights; or null.
mlir::Value quantizedOnTheFly(mlir::Operation *op);

} // namespace irscope::comparison
