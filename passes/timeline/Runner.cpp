#include "passes/timeline/Runner.h"

#include "model/Hash.h"
#include "model/capture/Counting.h"
#include "model/dialect/common/Foreign.h"
#include "passes/timeline/Diagnostics.h"
#include "passes/timeline/Identify.h"
#include "passes/timeline/Merges.h"
#include "passes/timeline/UpstreamPass.h"
#include "passes/timeline/patterns/PatternRecorder.h"

#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace irscope {
namespace {

/// Differs once anything in the module is another object. MLIR's own
/// OperationFingerPrint covers the same, with SHA-1, which takes much longer.
uint64_t footprintOf(ModuleOp module) {
  Hash hash;
  auto add = [&](const void *part) {
    hash.add(reinterpret_cast<uintptr_t>(part));
  };
  module->walk([&](Operation *op) {
    add(op);
    add(op->getBlock());
    add(op->getName().getAsOpaquePointer());
    add(op->getRawDictionaryAttrs().getAsOpaquePointer());
    add(op->getLoc().getAsOpaquePointer());
    hash.add(size_t(op->hashProperties()));
    for (Region &region : op->getRegions())
      for (Block &block : region) {
        add(&block);
        for (Value argument : block.getArguments())
          add(argument.getAsOpaquePointer());
      }
    for (Value operand : op->getOperands())
      add(operand.getAsOpaquePointer());
    for (Block *successor : op->getSuccessors())
      add(successor);
    for (Type type : op->getResultTypes())
      add(type.getAsOpaquePointer());
  });
  return hash;
}

} // namespace

uint64_t recipeOf(const PlannedPass &pass) {
  Hash hash = Hash().add(pass.written.text()).add(pass.dataStamp);
  hash.add(pass.step.enabled).add(uint64_t(pass.step.tracing));
  if (pass.written.part)
    hash.add(pass.written.part->pipeline.text());
  for (const auto &rewrite : pass.step.switches)
    hash.add(rewrite->enabled);
  for (const auto &[key, site] : pass.skips)
    hash.add(key).add(site);
  return hash;
}

LogicalResult Runner::runOurs(Draft &draft, Checkpoint &into,
                              RunSettings settings, const Report &report) {
  settings.step = m_step;
  settings.skips = m_pass.skips;
  for (const auto &rewrite : m_pass.step.switches)
    if (!rewrite->enabled)
      settings.disabled.insert(rewrite->name);
  settings.job = [&](Recorder::Compute compute) -> Recorder::Numbers {
    uint64_t key = Hash()
                       .add(m_inputs.stamp)
                       .add(m_before->fingerprint())
                       .add(m_pass.jobText)
                       .add(m_pass.dataStamp);
    if (!m_jobs.results.contains(key)) {
      if (m_jobs.defer) {
        into.step.status = wire::Status::Waiting;
        return failure();
      }
      Recorder::Numbers numbers = compute([&](size_t done, size_t total) {
        report({.step = m_step,
                .pass = m_pass.written.name,
                .done = uint32_t(done),
                .total = uint32_t(total)});
      });
      if (failed(numbers))
        return failure();
      m_jobs.results[key] = std::move(*numbers);
    }
    into.job = {.key = key, .numbers = m_jobs.results[key]};
    return into.job->numbers;
  };

  PassRun run(*draft.module, draft.lineages, std::move(settings));
  if (failed(run.run(m_pass.phases)))
    return failure();
  into.step.changed = run.changed();
  for (wire::RewriteT &rewrite : run.applications())
    into.step.rewrites.push_back(
        std::make_unique<wire::RewriteT>(std::move(rewrite)));
  for (StandingRefusal &standing : run.refusals())
    into.step.refusals.push_back(
        std::make_unique<wire::RefusalT>(std::move(standing.refusal)));
  return success();
}

LogicalResult Runner::runUpstream(Draft &draft, Checkpoint &into) {
  ModuleOp module = *draft.module;
  uint64_t before = footprintOf(module);
  std::unique_ptr<Follower> follower =
      isTraced() ? std::make_unique<PatternRecorder>(draft, m_step, into.step)
                 : std::make_unique<Follower>(draft, m_step);
  if (failed(runRegistered(m_pass.written, module)))
    return failure();
  follower->finish();
  into.step.changed = footprintOf(module) != before;
  if (!into.step.changed) {
    into.step.rewrites.clear();
    into.step.events.clear();
  }
  return success();
}

LogicalResult Runner::runInTool(Draft &draft, Checkpoint &into) {
  MLIRContext &context = m_inputs.context;
  if (!m_printed)
    if (llvm::Error error = m_tool->print(*draft.module).moveInto(m_printed))
      return emitError(UnknownLoc::get(&context),
                       llvm::toString(std::move(error)));
  into.printed = m_tool->run(m_pass.written, m_printed, into.step, context);
  into.step.changed = into.printed && into.printed != m_printed;
  if (into.step.changed)
    draft = {Tool::read(into.printed, context)};
  into.step.viewOnly = draft.module && isViewOnly(*draft.module);
  return success(into.printed && draft.module);
}

Checkpoint Runner::run(Spare &spare, const Report &report) {
  Checkpoint result{
      .step = m_pass.step, .recipe = recipeOf(m_pass), .printed = m_printed};
  result.step.status = wire::Status::Failed;
  DiagnosticLog log(m_inputs.context, m_inputs.paths, m_step,
                    m_inputs.editedText);
  // Only the user's tool can go on from it, and only from its own text.
  result.step.viewOnly = !spare.survey && isViewOnly(m_before->module());
  if (m_pass.step.enabled && result.step.viewOnly && !(m_tool && m_printed)) {
    emitError(UnknownLoc::get(&m_inputs.context), kViewOnlyRefusal);
    result.diagnostics = log.take(nullptr);
    return result;
  }
  if (m_pass.step.enabled) {
    report({.step = m_step, .pass = m_pass.written.name});
    // A replay must find even the order of each value's uses the same.
    if (isTraced())
      spare = {};
    auto [draft, survey] = std::exchange(spare, {});
    if (!draft.module)
      draft = m_before->draft();
    if (failed(m_pass.spec ? runOurs(draft, result,
                                     {.names = &m_inputs.names(),
                                      .record = &result.step,
                                      .survey = &survey},
                                     report)
               : m_tool    ? runInTool(draft, result)
                           : runUpstream(draft, result)) ||
        (result.step.changed && !result.step.viewOnly &&
         failed(verify(*draft.module)))) {
      result.step.rewrites.clear();
      result.step.skipped.clear();
      result.step.events.clear();
      result.step.changed = false;
      result.diagnostics = log.take(m_before.get());
      if (result.step.status == wire::Status::Failed &&
          !std::ranges::count(result.diagnostics, wire::Severity::Error,
                              &wire::DiagnosticT::severity))
        result.diagnostics.push_back(
            {.severity = wire::Severity::Error,
             .message = m_pass.written.name + " failed without giving a reason",
             .step = m_step});
      return result;
    }
    if (!result.step.changed) {
      spare = {std::move(draft), std::move(survey)};
    } else {
      if (!m_pass.spec)
        restoreConstantNames(*draft.module, m_before->module());
      if (m_tool)
        identifyByStructure(draft, *m_before, Kinship::AfterPass,
                            m_inputs.viewpoint, m_step);
      else if (!m_pass.spec)
        noteAbsorptions(*m_before, draft);
      result.state =
          std::make_shared<State>(std::move(draft), m_inputs.viewpoint);
      if (!m_pass.spec && result.step.rewrites.empty())
        noteDifferences(*m_before, *result.state, result.step);
      if (m_tool)
        noteMerges(*m_before, *result.state, result.step);
    }
  }
  if (!result.state)
    result.state = m_before;
  result.step.status = wire::Status::Done;
  result.step.ops =
      spare.survey ? spare.survey->ops : countOps(result.state->module());
  result.diagnostics = log.take(result.state.get());
  return result;
}

llvm::Error Runner::replay(const wire::StepT &recorded,
                           ArrayRef<uint32_t> rewrites, Visit visit) {
  DiagnosticLog log(m_inputs.context, m_inputs.paths, m_step);
  Draft draft = m_before->draft();
  Checkpoint unused;
  if (m_pass.spec) {
    RunSettings settings{.stopAfter = rewrites.back()};
    settings.afterRewrite = [&](size_t done) {
      if (std::ranges::binary_search(rewrites.drop_back(), done))
        visit(done, draft.clone());
    };
    if (failed(
            runOurs(draft, unused, std::move(settings), [](const auto &) {})))
      return log.takeError("");
    visit(rewrites.back(), std::move(draft));
    return llvm::Error::success();
  }

  // An upstream pass cannot be stopped, and may yet take a rewrite back.
  PatternRecorder::Copies copies;
  for (uint32_t rewrite : rewrites)
    copies.try_emplace(recorded.rewrites[rewrite - 1]->site);
  if (PatternRecorder recorder(draft, m_step, unused.step, &copies);
      failed(runRegistered(m_pass.written, *draft.module)))
    return log.takeError("");
  for (uint32_t rewrite : rewrites) {
    Draft &copy = copies[recorded.rewrites[rewrite - 1]->site];
    if (!copy.module)
      return llvm::createStringError(
          m_pass.written.name + " does not do the same when it runs again");
    restoreConstantNames(*copy.module, m_before->module());
    visit(rewrite, std::move(copy));
  }
  return llvm::Error::success();
}

} // namespace irscope
