#pragma once

#include "model/interp/Samples.h"
#include "passes/rewrite/PassSpec.h"
#include "passes/rewrite/Recorder.h"

namespace irscope {

/// The options of a pass that reads samples. A pipeline fills them in from
/// --data, --signature, --resize, --mean and --scale.
std::vector<OptionSpec> dataOptions();

/// The function that the data is for. These three fail after a diagnostic.
mlir::FailureOr<mlir::func::FuncOp>
functionToSample(mlir::ModuleOp module, const PassOptions &options);
/// At least one sample.
mlir::FailureOr<Samples> loadSamples(mlir::func::FuncOp function,
                                     const PassOptions &options);

/// As an Interpreter's observer. Several threads call it at once, for samples
/// in any order.
using SampleObserver =
    llvm::function_ref<void(size_t sample, mlir::Value, const Tensor &)>;
/// Runs each sample once, on all cores, and keeps none; a model with an LSTM or
/// an SVDF gets them in order, and keeps its state between them. The first
/// sample that holds a NaN or an infinity, or cannot be run, is named.
mlir::LogicalResult observeSamples(mlir::func::FuncOp function,
                                   const PassOptions &options,
                                   Recorder::Progress progress,
                                   SampleObserver observer);

} // namespace irscope
