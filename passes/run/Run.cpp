#include "passes/run/Run.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Entry.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/common/Quantization.h"
#include "model/dialect/tfgraph/ExecutorOps.h"
#include "model/interp/Keys.h"
#include "model/kernels/Checks.h"
#include "model/kernels/Parallel.h"
#include "model/tensor/NpzWriter.h"
#include "passes/run/Execution.h"
#include "passes/run/Values.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace irscope {
namespace {

using kernels::require;

constexpr size_t kMostValuesSent = 1 << 22;
constexpr size_t kProgressSteps = 500;

/// One array of the result, as its samples come in.
struct Column {
  wire::RunArrayT array;
  size_t samples = 0;
};

class DataRun {
public:
  DataRun(const wire::RunModelT &request, func::FuncOp function,
          const wire::SourceT &source)
      : m_request(request), m_execution(function, source),
        m_count(m_execution.samples().size()),
        m_labels(m_execution.samples().labels()) {
    chooseColumns(function);
    if (!request.path.empty())
      m_writer.emplace(request.path);
  }

  wire::RunReportT run(const Timeline::Report &report) {
    std::atomic<size_t> done = 0;
    parallelFor(m_count, [&](size_t sample) {
      // The earliest failure is the one reported, whatever the timing.
      if (m_request.allTensors || sample < m_firstFailed)
        runSample(sample);
      if (size_t now = ++done; now % (m_count / kProgressSteps + 1) == 0)
        report({.step = m_request.step.pass(),
                .pass = "sample",
                .done = uint32_t(now),
                .total = uint32_t(m_count)});
    });
    return finish();
  }

private:
  /// Outputs come first, then inputs, then each op's results.
  void chooseColumns(func::FuncOp function) {
    DenseMap<Value, std::string> keys = arrayKeys(function);
    llvm::StringSet<> taken;
    auto add = [&](Value value, std::string key) {
      // Resources and variants hold nothing that NumPy could.
      if (!dtypeOf(getElementTypeOrSelf(value)) ||
          llvm::any_of(m_columnsOf[value], [&](size_t column) {
            return m_columns[column].array.name == key;
          }))
        return;
      while (!taken.insert(key).second)
        key += "#" + std::to_string(m_columns.size());
      m_columnsOf[value].push_back(m_columns.size());
      m_columns.emplace_back().array.name = key;
    };

    for (OpOperand &output : function.front().back().getOpOperands()) {
      Value value = executor::unwrapped(output.get());
      while (value.getDefiningOp() && statsRange(value.getDefiningOp()))
        value = value.getDefiningOp()->getOperand(0);
      // A pass may have removed the op that the output is named after.
      std::string name = outputName(function, output.getOperandNumber());
      add(m_outputs.emplace_back(value),
          name.empty() || name == tensorName(value) ? keys[value] : name);
    }
    if (!m_request.allTensors)
      return;
    for (Value input : function.getArguments())
      add(input, keys[input]);
    for (Operation *op : executor::opsWithin(function.front()))
      for (Value result : op->getResults())
        if (!isConstantOp(op) && keys.contains(result))
          add(result, keys[result]);
  }

  void runSample(size_t sample) {
    std::string fault;
    // A variable is seen each time that it is written, and the last one counts.
    std::vector<bool> isSeen(m_columns.size());
    auto take = [&](Value value, const Tensor &tensor) {
      auto found = m_columnsOf.find(value);
      if (found == m_columnsOf.end() || !fault.empty())
        return;
      try {
        for (size_t column : found->second) {
          add(m_columns[column], sample, tensor, !isSeen[column]);
          isSeen[column] = true;
        }
      } catch (const Error &error) {
        fault = error.what();
      }
    };
    llvm::Expected<std::vector<Tensor>> outputs = m_execution.run(sample, take);
    if (outputs) {
      // The observer does not see constants.
      for (auto [value, tensor] : llvm::zip(m_outputs, *outputs))
        if (Operation *op = value.getDefiningOp(); op && isConstantOp(op))
          take(value, tensor);
      if (!outputs->empty())
        score(sample, outputs->front());
    } else {
      noteFailure(sample, llvm::toString(outputs.takeError()));
    }
    if (!fault.empty())
      throw Error(fault);
  }

  void add(Column &column, size_t sample, const Tensor &tensor, bool isNew) {
    wire::RunArrayT &array = column.array;
    std::unique_lock lock(m_mutex);
    if (isNew && column.samples++ == 0)
      describe(array, tensor);
    require(tensor.shape() == array.shape, "'", array.name,
            "' changes shape from one sample to another; run one at a time");
    lock.unlock();

    if (sample < array.samples.size())
      array.samples[sample] = std::make_unique<wire::SampleValuesT>(
          firstValues(tensor, m_request.mostValues));
    if (m_writer) {
      Shape stacked = tensor.shape();
      stacked.insert(stacked.begin(), m_count);
      m_writer->write(array.name, stacked, sample * tensor.size(), tensor);
    }
  }

  void describe(wire::RunArrayT &array, const Tensor &tensor) {
    array.type = nameOf(tensor.dtype());
    array.shape = tensor.shape();
    if (const Quantization *grid = tensor.quantization();
        grid && grid->scales.size() == 1) {
      array.scale = grid->scales[0];
      array.zeroPoint = grid->zeroPoints[0];
    }
    size_t sent = std::min<size_t>(m_count, m_request.mostSamples);
    m_valuesSent +=
        sent * std::min<size_t>(tensor.size(), m_request.mostValues);
    require(m_valuesSent <= kMostValuesSent,
            "there are too many values to print; write them with -o FILE.npz");
    array.samples.resize(sent);
  }

  void score(size_t sample, const Tensor &output) {
    size_t items = m_labels.size() / m_count;
    for (auto [item, found] :
         llvm::enumerate(labelledClassesOf(output, items))) {
      ++m_labelled;
      m_correct += found == m_labels[sample * items + item];
    }
  }

  void noteFailure(size_t sample, const std::string &cause) {
    std::lock_guard lock(m_mutex);
    if (sample > m_firstFailed)
      return;
    m_firstFailed = sample;
    m_failure =
        sample ? "sample " + std::to_string(sample) + ": " + cause : cause;
  }

  wire::RunReportT finish() {
    wire::RunReportT report;
    report.samples = m_count;
    report.failure = m_failure;
    std::vector<std::string> names;
    for (Column &column : m_columns)
      if (column.samples == m_count) {
        names.push_back(column.array.name);
        report.arrays.push_back(
            std::make_unique<wire::RunArrayT>(std::move(column.array)));
      }
    if (!m_failure.empty() && (!m_request.allTensors || names.empty()))
      throw Error(m_failure);
    if (m_labelled == m_labels.size()) {
      report.correct = m_correct;
      report.labelled = m_labelled;
    }
    if (m_writer)
      m_writer->commit(names);
    return report;
  }

  const wire::RunModelT &m_request;
  Execution m_execution;
  size_t m_count;
  std::vector<int64_t> m_labels;
  std::vector<Value> m_outputs;
  std::vector<Column> m_columns;
  DenseMap<Value, SmallVector<size_t, 1>> m_columnsOf;
  std::optional<NpzWriter> m_writer;

  std::mutex m_mutex;
  size_t m_valuesSent = 0;
  std::string m_failure;
  std::atomic<size_t> m_firstFailed = SIZE_MAX, m_correct = 0, m_labelled = 0;
};

} // namespace

llvm::Expected<wire::RunReportT> runModel(const wire::RunModelT &request,
                                          const State &state,
                                          const wire::SourceT &source,
                                          const Timeline::Report &report) try {
  func::FuncOp function = chosenFunction(state.module(), source.signature);
  require(bool(function), "there is no function to run");
  return DataRun(request, function, source).run(report);
} catch (const Error &error) {
  return llvm::createStringError(Twine(error.what()));
}

} // namespace irscope
