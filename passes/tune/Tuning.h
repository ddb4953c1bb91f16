#pragma once

#include "model/dialect/common/Quantization.h"
#include "passes/rewrite/PassSpec.h"
#include "passes/rewrite/Recorder.h"
#include "passes/scales/ScaleGroups.h"

/// What the tuning passes share.
namespace irscope {

/// Fewer samples say too little to give up any of the room that int8 leaves.
constexpr size_t kEnoughSamples = 8;

/// Which samples tuning learns from, and which it sets aside for its report.
/// Those lie evenly among the others, since data is often sorted.
class SampleSplit {
public:
  explicit SampleSplit(size_t count);

  bool isSetAside(size_t sample) const;
  size_t learnedCount() const { return m_count - m_asideCount; }
  std::vector<size_t> setAside() const;
  /// At most this many of the others, from all parts of the data.
  std::vector<size_t> learned(size_t most) const;

private:
  size_t m_count, m_asideCount;
};

/// Why a function is better left as int8 would leave it; empty if it is not.
std::string reasonNotToTune(mlir::func::FuncOp function,
                            const PassOptions &options);

using Tune = std::function<mlir::LogicalResult(
    mlir::func::FuncOp, const PassOptions &, Recorder &)>;
/// A pass that reads samples, and tunes the function that they are for unless
/// there is a reason not to.
PassSpec tuningPass(std::string name, std::string summary,
                    std::vector<OptionSpec> options,
                    std::vector<Rewrite> rewrites, Tune tune);
OptionSpec perTensorOption();

/// Runs a pass outside the timeline, on a copy of the model. Options that
/// `given` lacks have their defaults.
mlir::LogicalResult runUnrecorded(const PassSpec &pass, mlir::ModuleOp copy,
                                  const PassOptions &given = {});

/// Those tensors of a scale group that have a calibrated range.
struct Ranged {
  explicit Ranged(const ScaleGroup &group);
  void set(mlir::RewriterBase &rewriter, Range to) const;

  llvm::SmallVector<mlir::Value> tensors;
  /// Covers all of theirs.
  Range range;
};

/// The few greatest of the numbers that it is given, one from each sample.
/// Their order does not matter.
class Peaks {
public:
  void add(float peak);

  /// -infinity when there is none.
  float greatest() const { return m_count ? m_peaks[0] : -INFINITY; }
  float least() const { return m_count ? m_peaks[m_count - 1] : -INFINITY; }
  /// By how much a further sample passes the greatest on average, if it does.
  double overshoot() const;

private:
  std::array<float, 8> m_peaks{};
  uint8_t m_count = 0;
};

} // namespace irscope
