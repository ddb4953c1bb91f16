#include "passes/timeline/Inputs.h"

#include "model/Hash.h"
#include "model/capture/Counting.h"
#include "model/cost/Cost.h"
#include "model/data/ImageFolder.h"
#include "model/dialect/common/Entry.h"
#include "model/dialect/common/Foreign.h"
#include "model/formats/Read.h"
#include "model/source/Companions.h"
#include "passes/catalog/Dialects.h"
#include "passes/timeline/Diagnostics.h"
#include "passes/timeline/DumpReader.h"
#include "passes/timeline/Tool.h"

#include "llvm/Support/FileSystem.h"

using namespace mlir;

namespace irscope {
namespace {

/// Seeds the ids of ops that only an earlier version of a file has.
constexpr unsigned kTwinSteps = 1 << 30;

uint64_t stampOf(const wire::SourceT &source, bool isCompared) {
  Hash hash = Hash().add(isCompared).add(source.chunk).add(source.signature);
  for (const std::string &path : source.files)
    for (const std::string &file : filesOfModel(path))
      hash.add(irscope::stampOf(file));
  hash.add(irscope::stampOf(source.debugInfo)).add(source.optTool);
  hash.add(source.editedText);
  for (const auto *names : {&source.inputNodes, &source.outputNodes}) {
    hash.add(names->size());
    for (const std::string &name : *names)
      hash.add(name);
  }
  for (const auto &input : source.inputShapes) {
    hash.add(input->name);
    for (int64_t size : input->shape)
      hash.add(size);
  }
  return hash;
}

const DialectRegistry &allDialects() {
  static const DialectRegistry registry = [] {
    DialectRegistry all;
    addAllDialects(all);
    return all;
  }();
  return registry;
}

bool isEdited(const wire::SourceT &source, unsigned step) {
  return step == 0 && !source.editedText.empty();
}

Printed scratchOf(StringRef text) {
  return llvm::expectedToOptional(dump::ScratchFile::holding(text))
      .value_or(nullptr);
}

/// Has the user's tool read what irscope could not, or could only guess at.
/// Returns what the tool is given next.
Printed readWithTool(const wire::SourceT &source, unsigned step,
                     ReadResult &read, MLIRContext &context) {
  if (source.optTool.empty() ||
      (read.module ? read.originalText.empty() : source.chunk))
    return nullptr;
  Printed text = read.module              ? scratchOf(read.originalText)
                 : isEdited(source, step) ? scratchOf(source.editedText)
                                          : nullptr;
  std::optional<Tool> tool =
      llvm::expectedToOptional(Tool::find(source.optTool));
  std::optional<Printed> printed;
  if (tool)
    printed = llvm::expectedToOptional(
        tool->print(text ? text->path() : source.files[step]));
  ScopedDiagnosticHandler quiet(&context, [](Diagnostic &) {});
  OwningOpRef<ModuleOp> module =
      printed ? Tool::read(*printed, context) : nullptr;
  if (!module)
    return text;
  read.module = std::move(module);
  read.format = "MLIR text";
  return *printed;
}

llvm::Error refuse(const std::string &file, const std::string &cause) {
  return llvm::make_error<DiagnosticError>(wire::DiagnosticT{
      .severity = wire::Severity::Error, .message = cause, .file = file});
}

} // namespace

wire::Measure measureOf(const Capture &capture, uint32_t rewrite) {
  Cost total = costsOf(capture.snapshot).total;
  return {rewrite, total.weightBytes, total.macs};
}

uint64_t stampOf(const std::string &path) {
  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(path, status))
    return Hash().add(path);
  return Hash()
      .add(path)
      .add(status.getUniqueID().getFile())
      .add(status.getSize())
      .add(status.getLastModificationTime().time_since_epoch().count());
}

uint64_t stampOf(const std::string &data, const ImageOptions &options) {
  Hash hash = Hash().add(stampOf(data));
  hash.add(options.resize).add(options.mean).add(options.scale);
  try {
    if (holdsImages(data))
      for (const std::string &file : listImages(data).files)
        hash.add(stampOf(file));
  } catch (const Error &error) {
    hash.add(error.what());
  }
  return hash;
}

ImageOptions imageOptionsOf(const wire::SourceT &source) {
  return {source.resize, source.mean, source.scale, hasIntegerIo(source)};
}

// Going back in time is a replay, so passes must not race.
Inputs::Inputs(const wire::SourceT &source, bool isCompared, bool readsWeights)
    : context(allDialects(), MLIRContext::Threading::DISABLED),
      descriptions(readsWeights), viewpoint{descriptions, source.signature},
      paths(source.files), editedText(source.editedText),
      stamp(stampOf(source, isCompared)) {
  context.allowUnregisteredDialects();
  context.printOpOnDiagnostic(false);
  DialectRegistry ours;
  addOurDialects(ours);
  for (StringRef name : ours.getDialectNames())
    context.getOrLoadDialect(name);
}

Inputs::~Inputs() = default;

bool Inputs::isCurrent(const wire::SourceT &source, bool isCompared) const {
  return stamp == stampOf(source, isCompared);
}

llvm::Error Inputs::readFile(const wire::SourceT &source, unsigned step,
                             const Inputs *twin) {
  const std::string &path = paths[step];
  ReadOptions options{.chunk = source.chunk,
                      .inputNodes = source.inputNodes,
                      .outputNodes = source.outputNodes,
                      .signature = source.signature,
                      .debugInfo = source.debugInfo};
  for (const auto &input : source.inputShapes)
    options.inputShapes[input->name] = input->shape;

  DiagnosticLog log(context, paths, step, editedText);
  ReadResult read =
      isEdited(source, step)
          ? readModel(llvm::MemoryBuffer::getMemBuffer(source.editedText, path),
                      context, options)
          : readModel(path, context, options);
  llvm::Error fault =
      read.module ? llvm::Error::success() : log.takeError(path);
  Checkpoint file{.printed = readWithTool(source, step, read, context)};
  if (!read.module)
    return fault;
  llvm::consumeError(std::move(fault));
  if (!source.signature.empty() &&
      !findSignature(*read.module, source.signature)) {
    emitError(UnknownLoc::get(&context))
        << noSuchSignature(*read.module, source.signature);
    return log.takeError(path);
  }

  file.step.pass = path;
  file.step.summary = read.format;
  file.step.isFile = true;
  file.step.viewOnly = isViewOnly(*read.module);
  if (isEdited(source, step))
    file.step.summary += ", edited";
  if (file.step.viewOnly)
    file.step.summary += ", view-only";
  file.step.status = wire::Status::Done;
  file.step.ops = countOps(*read.module);
  Draft draft{std::move(read.module)};
  if (step == 0) {
    format = read.format;
    chunks = read.chunks;
    offeredPipeline = read.offeredPipeline;
  }
  if (twin && step < twin->steps.size() && twin->steps[step].state)
    identifyByStructure(draft, *twin->steps[step].state, Kinship::AnotherFile,
                        viewpoint, kTwinSteps + step);
  else if (step > 0)
    identifyByStructure(draft, *last, Kinship::AnotherFile, viewpoint, step);
  else
    identifyAfresh(draft, step);
  file.state = std::make_shared<State>(std::move(draft), viewpoint);
  file.step.changed =
      step > 0 && noteDifferences(*last, *file.state, file.step);
  file.diagnostics = log.take(file.state.get());
  if (!read.originalText.empty() && !file.step.viewOnly)
    std::erase_if(file.diagnostics, [](const wire::DiagnosticT &said) {
      return said.message.starts_with("view-only");
    });
  last = file.state;
  steps.push_back(std::move(file));
  return llvm::Error::success();
}

llvm::Expected<std::unique_ptr<Inputs>>
Inputs::read(const wire::SourceT &source, const Report &report, bool isCompared,
             const Inputs *twin) {
  if (source.files.empty())
    return llvm::createStringError("no file was given");
  for (auto [step, path] : llvm::enumerate(source.files)) {
    report({.step = uint32_t(step), .pass = path});
    if (isEdited(source, step))
      continue;
    llvm::Expected<std::optional<dump::Dump>> dump = dump::openDump(path);
    if (!dump)
      return refuse(path, llvm::toString(dump.takeError()));
    if (!*dump)
      continue;
    if (source.files.size() > 1)
      return refuse(path, "a dump is opened alone; to compare one of its "
                          "states with a file, write it with irscope convert");
    if (source.chunk || !source.inputShapes.empty() ||
        !source.inputNodes.empty() || !source.outputNodes.empty())
      return refuse(path, "--chunk, --input-shape, --inputs and --outputs do "
                          "not apply to a dump");
    // A dump's weights are named after their bytes.
    auto inputs = std::make_unique<Inputs>(source, isCompared, false);
    inputs->m_dump = std::make_unique<DumpReader>(std::move(**dump), *inputs);
    return inputs;
  }
  auto inputs = std::make_unique<Inputs>(
      source, isCompared,
      isCompared || source.files.size() > 1 || !source.optTool.empty());
  for (unsigned step = 0; step < source.files.size(); ++step) {
    report({.step = step, .pass = source.files[step]});
    if (llvm::Error error = inputs->readFile(source, step, twin))
      return error;
  }
  return inputs;
}

llvm::Error Inputs::readThrough(const wire::LoadT &request, bool goesOn,
                                const Report &report) {
  if (!m_dump)
    return llvm::Error::success();
  if (llvm::Error error =
          m_dump->readThrough(request.runThrough, request.fatalSteps, report))
    return error;
  if (!goesOn || last || !m_dump->isRead())
    return llvm::Error::success();
  return state(steps.size() - 1, Detail::Weights).moveInto(last);
}

llvm::Expected<StatePtr> Inputs::state(unsigned step, Detail detail) const {
  return m_dump ? m_dump->state(step, detail) : steps[step].state;
}

const OpNames &Inputs::names() const {
  if (!m_names)
    m_names = namesOf(*last);
  return *m_names;
}

} // namespace irscope
