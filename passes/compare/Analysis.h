#pragma once

#include "model/wire/Compare_generated.h"
#include "passes/timeline/Timeline.h"

namespace irscope::comparison {

/// Answers requests about the loss between two steps. It keeps the comparison
/// that is under way, so that each request takes it further.
class Analysis {
public:
  explicit Analysis(Timeline &timeline);
  ~Analysis();

  llvm::Expected<wire::LossReportT> findLoss(const wire::FindLossT &request,
                                             const Timeline::Report &report);
  /// Must come before the timeline is loaded again.
  void forget();
  wire::ChannelErrorsT
  channelErrors(const wire::GetChannelErrorsT &request) const;
  llvm::Expected<wire::OutputErrorT>
  compareOutputs(const wire::CompareOutputsT &request);

private:
  class Job;

  Timeline &m_timeline;
  std::unique_ptr<Job> m_job;
};

} // namespace irscope::comparison
