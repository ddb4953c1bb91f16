#pragma once

#include "model/wire/Tensors_generated.h"
#include "passes/inspect/ValueSource.h"

namespace irscope::inspection {

/// Answers the requests about a timeline's tensors. A summary or report of a
/// tensor without values is no failure, and says why in `missing`. One whose
/// samples take long is left unfinished, and goes on when it is asked again.
class Inspector {
public:
  explicit Inspector(Timeline &timeline);
  ~Inspector();

  /// Lets go of the timeline's states; call it before each load.
  void forget();

  Timeline &timeline() const { return m_timeline; }
  /// Throws a sentence that says why there are none.
  ValuesPtr valuesOf(const Site &site);

  llvm::Expected<wire::TensorSummaryT>
  summarize(const wire::GetTensorSummaryT &request);
  llvm::Expected<wire::SliceT> slice(const wire::GetSliceT &request);
  llvm::Expected<wire::QuantReportT>
  quantReport(const wire::GetQuantReportT &request);
  llvm::Expected<wire::SparsityT> sparsity(const wire::GetSparsityT &request);
  llvm::Expected<wire::DoneT> save(const wire::SaveTensorT &request);

private:
  class Memory;

  Timeline &m_timeline;
  std::unique_ptr<Memory> m_memory;
};

} // namespace irscope::inspection
