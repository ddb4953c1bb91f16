#include "passes/inspect/Inspector.h"

#include "model/dialect/common/Quantization.h"
#include "model/wire/Describe.h"
#include "passes/inspect/Guarded.h"
#include "passes/inspect/QuantFigures.h"
#include "passes/inspect/Save.h"
#include "passes/inspect/Slice.h"
#include "passes/inspect/Sparsity.h"
#include "passes/inspect/Summary.h"
#include "passes/inspect/Sweep.h"

#include <list>

namespace irscope::inspection {
namespace {

/// Folding reorders float arithmetic, which leaves far less noise than this.
constexpr double kSameValuesDb = 80;
constexpr size_t kSamplesToTellApart = 4;
constexpr size_t kJobsKept = 8;

std::unique_ptr<wire::GridT> gridAt(const Site &quantized) {
  auto grid =
      std::make_unique<wire::GridT>(gridOf(*quantizationOf(quantized.value)));
  grid->step = quantized.step;
  return grid;
}

/// A request that is being answered.
template <class Request, class Reply, class Sum> struct Job {
  Request request;
  /// All that does not come from the samples.
  Reply reply;
  Sum sum;
  std::optional<Sweep> sweep;

  Reply advance() {
    try {
      if (sweep)
        sweep->advance(request.patience, [&](const Tensor &a, const Tensor &b) {
          sum.add(a, b);
        });
    } catch (const Error &error) {
      reply.missing = error.what();
      sweep.reset();
    }
    Reply now = reply;
    if (sweep) {
      now.coverage = sweep->coverage();
      sum.fill(now);
    }
    return now;
  }
};

using SummaryJob =
    Job<wire::GetTensorSummaryT, wire::TensorSummaryT, SummarySum>;
using QuantJob = Job<wire::GetQuantReportT, wire::QuantReportT, QuantSum>;

/// The most recently used job comes first.
template <class AnyJob, class Request, class Begin>
auto resume(std::list<AnyJob> &jobs, const Request &request, Begin begin) {
  auto found = std::ranges::find(jobs, request, &AnyJob::request);
  if (found == jobs.end())
    jobs.push_front(begin());
  else
    jobs.splice(jobs.begin(), jobs, found);
  if (jobs.size() > kJobsKept)
    jobs.pop_back();
  // One that is set aside holds prepared models, so few are kept.
  std::erase_if(jobs, [place = 0](const AnyJob &job) mutable {
    auto coverage = job.sweep ? job.sweep->coverage() : nullptr;
    return place++ >= 2 && coverage && coverage->left > 0;
  });
  return jobs.front().advance();
}

} // namespace

class Inspector::Memory {
public:
  explicit Memory(Timeline &timeline) : m_timeline(timeline) {}

  ValuesPtr valuesOf(const Site &site) {
    return m_source.valuesOf(site, m_timeline.source());
  }
  SummaryJob begin(const wire::GetTensorSummaryT &request);
  QuantJob begin(const wire::GetQuantReportT &request);

  std::list<SummaryJob> summaries;
  std::list<QuantJob> reports;

private:
  ValuesPtr tryValuesOf(const std::optional<Site> &site);
  bool holdSameValues(const Site &a, const Site &b);
  ValuesPtr twinValues(wire::QuantReportT &report, const Site &site,
                       const Site &quantized, const Values &integers);

  Timeline &m_timeline;
  ValueSource m_source;
};

ValuesPtr Inspector::Memory::tryValuesOf(const std::optional<Site> &site) try {
  return site ? valuesOf(*site) : nullptr;
} catch (const Error &) {
  return nullptr;
}

bool Inspector::Memory::holdSameValues(const Site &a, const Site &b) {
  ValuesPtr first = tryValuesOf(a), second = tryValuesOf(b);
  if (!first || !second)
    return false;
  ErrorSum error;
  for (size_t sample = 0;
       sample < std::min({first->samples(), second->samples(),
                          first == second ? 0 : kSamplesToTellApart});
       ++sample) {
    Tensor p = first->at(sample).tensor, q = second->at(sample).tensor;
    if (!p || !q || p.shape() != q.shape())
      return false;
    if (!isSameArray(p, q))
      error.add({p, false}, {q, false});
  }
  return error.result().sqnrDb > kSameValuesDb;
}

SummaryJob Inspector::Memory::begin(const wire::GetTensorSummaryT &request) {
  Site site = siteOf(m_timeline, request.step, request.port);
  SummaryJob job{request, {}, SummarySum(request.stored)};
  try {
    ValuesPtr values = valuesOf(site), before;
    if (request.before != request.step)
      before = tryValuesOf(counterpart(m_timeline, site, request.before));
    job.sweep.emplace(values, before, request.sample);
  } catch (const Error &error) {
    job.reply.missing = error.what();
  }
  std::optional<Site> quantized = quantizedTwin(m_timeline, site);
  if (!quantized)
    return job;
  if (quantized->step != site.step) {
    std::optional<Site> twin = floatTwin(m_timeline, *quantized);
    if (!job.sweep || !twin || !holdSameValues(site, *twin))
      return job;
  }
  job.reply.grid = gridAt(*quantized);
  return job;
}

/// Null when there is no float twin; the report then says why.
ValuesPtr Inspector::Memory::twinValues(wire::QuantReportT &report,
                                        const Site &site, const Site &quantized,
                                        const Values &integers) {
  std::optional<Site> twin = floatTwin(m_timeline, quantized);
  if (!twin) {
    report.missing = "No step holds this tensor in float. Open the float model "
                     "with this one to see the error.";
    return nullptr;
  }
  ValuesPtr floats = tryValuesOf(twin);
  Seen first = floats ? floats->at(0) : Seen();
  std::string step = wire::stepText(twin->step);
  if (!floats || !first.failure.empty()) {
    report.missing = "Its float form at step " + step +
                     " has no values, so the error is unknown.";
    return nullptr;
  }
  // Stands unless every sample turns out to have a twin of its shape.
  report.missing = "The float tensor at step " + step +
                   " has other values or another layout, so the error is "
                   "unknown.";
  if (integers.isWeight() && twin->state != quantized.state &&
      !(first.tensor && couldBeTwins(integers.tensorAt(0), first.tensor)))
    return nullptr;
  report.twinStep = twin->step;
  report.changesFirst =
      quantized.step != site.step && !holdSameValues(site, *twin);
  return floats;
}

QuantJob Inspector::Memory::begin(const wire::GetQuantReportT &request) {
  Site site = siteOf(m_timeline, request.step, request.port);
  std::optional<Site> quantized = quantizedTwin(m_timeline, site);
  QuantJob job{
      request,
      {},
      QuantSum(quantized && isWeight(quantized->value), request.channel)};
  if (!quantized)
    return job;
  job.reply.grid = gridAt(*quantized);
  try {
    if (!request.gridOnly) {
      ValuesPtr integers = valuesOf(*quantized);
      job.sweep.emplace(integers,
                        twinValues(job.reply, site, *quantized, *integers), -1);
    }
  } catch (const Error &error) {
    job.reply.missing = error.what();
  }
  return job;
}

Inspector::Inspector(Timeline &timeline) : m_timeline(timeline) { forget(); }
Inspector::~Inspector() = default;

void Inspector::forget() { m_memory = std::make_unique<Memory>(m_timeline); }

ValuesPtr Inspector::valuesOf(const Site &site) {
  return m_memory->valuesOf(site);
}

llvm::Expected<wire::TensorSummaryT>
Inspector::summarize(const wire::GetTensorSummaryT &request) {
  return guarded([&] {
    return resume(m_memory->summaries, request,
                  [&] { return m_memory->begin(request); });
  });
}

llvm::Expected<wire::QuantReportT>
Inspector::quantReport(const wire::GetQuantReportT &request) {
  return guarded([&] {
    return resume(m_memory->reports, request,
                  [&] { return m_memory->begin(request); });
  });
}

llvm::Expected<wire::SliceT> Inspector::slice(const wire::GetSliceT &request) {
  return guarded([&] {
    Site site = siteOf(m_timeline, request.step, request.port);
    return sliceOf(
        {m_memory->valuesOf(site)->tensorAt(request.sample), request.stored},
        request);
  });
}

llvm::Expected<wire::SparsityT>
Inspector::sparsity(const wire::GetSparsityT &request) {
  return guarded([&] {
    return sparsityOf(siteOf(m_timeline, request.step, request.port).value,
                      request);
  });
}

llvm::Expected<wire::DoneT> Inspector::save(const wire::SaveTensorT &request) {
  return guarded([&] {
    Site site = siteOf(m_timeline, request.step, request.port);
    saveValues(m_memory->valuesOf(site), request);
    return wire::DoneT();
  });
}

} // namespace irscope::inspection
