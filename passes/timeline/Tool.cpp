#include "passes/timeline/Tool.h"

#include "model/formats/Read.h"
#include "model/formats/dump/Body.h"
#include "passes/timeline/Inputs.h"
#include "passes/timeline/Process.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace mlir;
using llvm::createStringError;

namespace irscope {
namespace {

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
textOf(const Printed &printed) {
  return dump::Extent{printed->path(), 0, printed->size()}.read();
}

bool areSame(const Printed &first, const Printed &second) {
  auto a = llvm::expectedToOptional(textOf(first));
  auto b = llvm::expectedToOptional(textOf(second));
  return a && b && (*a)->getBuffer() == (*b)->getBuffer();
}

void listOptions(const PassText::Options &options, const PassText &written,
                 wire::StepT &step) {
  step.options.clear();
  for (const auto &[name, value] : options)
    step.options.push_back(
        std::make_unique<wire::PassOptionT>(wire::PassOptionT{
            .name = name,
            .value = value,
            .defaultValue = written.options.contains(name) ? "" : value,
            .isFlag = value == "true" || value == "false"}));
}

/// The op that the tool's complaint says a pass must be nested under, if any.
std::string anchorWantedBy(StringRef complaint) {
  if (complaint.contains("unable to schedule pass"))
    return "any";
  return complaint.split("restricted to '").second.split('\'').first.str();
}

} // namespace

llvm::Expected<Tool> Tool::find(const std::string &name) {
  auto path = llvm::sys::findProgramByName(name);
  if (!path || !llvm::sys::fs::can_execute(*path))
    return createStringError("there is no program '" + name + "' to run");
  return Tool(*path);
}

std::string Tool::name() const {
  return llvm::sys::path::filename(m_path).str();
}

llvm::Expected<Plan> Tool::plan(const wire::SourceT &source) const {
  if (source.integerIo || !source.fixes.empty() || !source.skips.empty())
    return createStringError("--io, --fix and --skip are for irscope's own "
                             "passes, and not for those of " +
                             name());
  llvm::Expected<std::vector<PassText>> passes = splitPipeline(source.pipeline);
  if (!passes)
    return passes.takeError();
  Plan plan;
  for (PassText &pass : *passes) {
    for (const auto &option : source.options)
      if (option->step == source.files.size() + plan.passes.size())
        pass.options[option->name] = quotedOption(option->value);
    PlannedPass &planned = plan.passes.emplace_back(pass);
    planned.step.pass = pass.name;
    planned.step.summary = "Run by " + name();
    planned.step.enabled = !llvm::is_contained(source.disabled, pass.name);
    // A tool that has been built again runs again.
    planned.dataStamp = stampOf(m_path);
    listOptions(pass.options, pass, planned.step);
  }
  return plan;
}

llvm::Expected<Tool::Answer> Tool::ask(const std::string &passes,
                                       const std::string &input) const {
  // Generic form can be read whatever its dialects, and locations tell which op
  // became which.
  llvm::Expected<Finished> finished =
      runProgram(m_path,
                 {"--pass-pipeline=builtin.module(" + passes + ")",
                  "--dump-pass-pipeline", "--allow-unregistered-dialect",
                  "--mlir-print-op-generic", "--mlir-print-debuginfo"},
                 input);
  if (!finished)
    return finished.takeError();
  auto [earlier, listing] =
      StringRef(finished->messages).split("Pass Manager with ");
  auto [pipeline, later] = listing.split('\n').second.split("\n\n");
  Answer answer{nullptr, pipeline.str(),
                StringRef((earlier + later).str()).trim().str()};
  auto fail = [&](const std::string &cause) {
    return createStringError(name() + " " + cause +
                             (answer.messages.empty() ? "" : ":\n") +
                             answer.messages);
  };
  if (!finished->failure.empty())
    return fail(finished->failure);
  auto output = textOf(finished->output);
  if (!output)
    return output.takeError();
  // A pass may print more than the IR.
  dump::Body body =
      dump::bodyOf((*output)->getBuffer(), "", dump::Weights::InPlace);
  if (!body.isClosed)
    return fail("printed no complete IR");
  if (llvm::Error error = dump::ScratchFile::holding(StringRef(body.ir).trim())
                              .moveInto(answer.printed))
    return error;
  return answer;
}

llvm::Expected<Printed> Tool::print(const std::string &file) const {
  llvm::Expected<Answer> answer = ask("", file);
  if (!answer)
    return answer.takeError();
  return answer->printed;
}

llvm::Expected<Printed> Tool::print(ModuleOp module) const {
  std::string text;
  llvm::raw_string_ostream out(text);
  module.print(out, OpPrintingFlags().enableDebugInfo());
  llvm::Expected<Printed> ours = dump::ScratchFile::holding(text);
  return ours ? print((*ours)->path()) : ours.takeError();
}

Printed Tool::run(const PassText &pass, const Printed &input, wire::StepT &step,
                  MLIRContext &context) const {
  Location nowhere = UnknownLoc::get(&context);
  llvm::Expected<Answer> answer = ask(pass.text(), input->path());
  if (!answer) {
    std::string complaint = llvm::toString(answer.takeError());
    std::string anchor = anchorWantedBy(complaint);
    // A bare pass is nested for the user, as it is when given as a flag.
    if (!anchor.empty() && pass.anchors.empty())
      return run({{anchor}, pass.name, pass.options}, input, step, context);
    emitError(nowhere, complaint);
    return nullptr;
  }
  if (!answer->messages.empty())
    emitRemark(nowhere, answer->messages);
  if (auto ran = llvm::expectedToOptional(splitPipeline(answer->pipeline));
      ran && ran->size() == 1 && ran->front().name == pass.name)
    listOptions(ran->front().options, pass, step);
  return areSame(input, answer->printed) ? input : answer->printed;
}

OwningOpRef<ModuleOp> Tool::read(const Printed &printed, MLIRContext &context) {
  auto text = textOf(printed);
  if (text)
    return readModel(std::move(*text), context, {}).module;
  emitError(UnknownLoc::get(&context), llvm::toString(text.takeError()));
  return {};
}

} // namespace irscope
