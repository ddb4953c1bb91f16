#pragma once

#include "model/capture/Descriptions.h"
#include "model/data/Preprocess.h"
#include "model/wire/Course_generated.h"
#include "model/wire/Requests_generated.h"
#include "passes/timeline/Identify.h"

#include "llvm/Support/Error.h"

namespace irscope {

namespace dump {
class ScratchFile;
} // namespace dump
class DumpReader;

/// An outline serves to draw and list a state; its weights may have no data.
enum class Detail : bool { Outline, Weights };

using Report = std::function<void(const wire::ProgressT &)>;

/// One step that has been run or read.
struct Checkpoint {
  /// Null unless the step is Done, and in a dump, whose states come and go.
  StatePtr state;
  wire::StepT step;
  std::vector<wire::DiagnosticT> diagnostics;
  /// Covers all that its result depends on, apart from the step before.
  uint64_t recipe = 0;
  /// The long job that it used, if any.
  std::optional<wire::JobResultT> job;
  /// Of a dump's state, so that plotting it does not parse it again.
  std::optional<wire::Measure> measure;
  /// The state as the user's tool printed it, if it has.
  std::shared_ptr<dump::ScratchFile> printed;
};

wire::Measure measureOf(const Capture &capture, uint32_t rewrite);

/// Differs once a file has been replaced or written to.
uint64_t stampOf(const std::string &path);
/// The same for data, which covers each image and how it becomes a tensor.
uint64_t stampOf(const std::string &data, const ImageOptions &options);
ImageOptions imageOptionsOf(const wire::SourceT &source);

/// A source's files, or the states of its dump, read into a context of their
/// own.
class Inputs {
public:
  /// `isCompared`: with other files, so that weights must be told apart by
  /// their bytes. The ops that match those of `twin` get their identities.
  static llvm::Expected<std::unique_ptr<Inputs>>
  read(const wire::SourceT &source, const Report &report, bool isCompared,
       const Inputs *twin = nullptr);

  /// Whether reading `source` now would give the same.
  bool isCurrent(const wire::SourceT &source, bool isCompared) const;
  /// Of the ops of `last`.
  const OpNames &names() const;

  /// Only a dump has steps that read() leaves for this. `last` is set once all
  /// are read, if `goesOn`.
  llvm::Error readThrough(const wire::LoadT &request, bool goesOn,
                          const Report &report);
  /// A step of a dump that has no state gives that of the step before.
  llvm::Expected<StatePtr> state(unsigned step, Detail detail) const;

  Inputs(const wire::SourceT &source, bool isCompared, bool readsWeights);
  ~Inputs();

  mlir::MLIRContext context;
  Descriptions descriptions;
  Viewpoint viewpoint;
  std::vector<std::string> paths;
  /// What is read in place of the first of them, if anything.
  std::string editedText;
  uint64_t stamp;
  /// One for each file; or for a dump's input, and each of its passes.
  std::vector<Checkpoint> steps;
  /// What a pipeline starts from.
  StatePtr last;
  std::string format, offeredPipeline;
  /// Of a dump: whose passes it tells of.
  std::string origin;
  unsigned chunks = 1;

private:
  llvm::Error readFile(const wire::SourceT &source, unsigned step,
                       const Inputs *twin);

  std::unique_ptr<DumpReader> m_dump;
  mutable std::optional<OpNames> m_names;
};

} // namespace irscope
