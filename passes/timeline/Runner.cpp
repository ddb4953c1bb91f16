#include "passes/timeline/Runner.h"

#include "model/Hash.h"
#include "model/capture/Counting.h"
#include "passes/catalog/CatalogPass.h"
#include "passes/timeline/Diagnostics.h"
#include "passes/timeline/Identify.h"
#include "passes/timeline/Merges.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace irscope {

uint64_t recipeOf(const PlannedPass &pass) {
  Hash hash = Hash().add(pass.written.text()).add(pass.dataStamp);
  hash.add(pass.step.enabled);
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
  PassManager manager(&m_inputs.context, ModuleOp::getOperationName(),
                      OpPassManager::Nesting::Implicit);
  manager.enableVerifier(false);
  OpPassManager *nested = &manager;
  for (const std::string &anchor : m_pass.written.anchors)
    nested = anchor == OpPassManager::getAnyOpAnchorName()
                 ? &nested->nestAny()
                 : &nested->nest(anchor);
  auto complain = [&](const Twine &message) -> LogicalResult {
    return emitError(UnknownLoc::get(&m_inputs.context), message);
  };
  if (failed(
          findRegistered(m_pass.written.name)
              ->addToPipeline(*nested, m_pass.written.optionsText(), complain)))
    return failure();

  OperationFingerPrint before(module);
  if (failed(manager.run(module)))
    return failure();
  into.step.changed = OperationFingerPrint(module) != before;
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
  return success(into.printed && draft.module);
}

Checkpoint Runner::run(Draft &spare, const Report &report) {
  Checkpoint result{
      .step = m_pass.step, .recipe = recipeOf(m_pass), .printed = m_printed};
  result.step.status = wire::Status::Failed;
  DiagnosticLog log(m_inputs.context, m_inputs.paths, m_step);
  if (m_pass.step.enabled) {
    report({.step = m_step, .pass = m_pass.written.name});
    Draft draft = spare.module ? std::move(spare) : m_before->draft();
    if (failed(m_pass.spec ? runOurs(draft, result,
                                     {.names = &m_inputs.names(),
                                      .record = &result.step},
                                     report)
               : m_tool    ? runInTool(draft, result)
                           : runUpstream(draft, result)) ||
        (result.step.changed && failed(verify(*draft.module)))) {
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
      spare = std::move(draft);
    } else {
      if (!m_pass.spec) {
        restoreConstantNames(*draft.module, m_before->module());
        identifyByStructure(draft, *m_before, Kinship::AfterPass,
                            m_inputs.viewpoint, m_step);
      }
      result.state =
          std::make_shared<State>(std::move(draft), m_inputs.viewpoint);
      if (!m_pass.spec)
        noteDifferences(*m_before, *result.state, result.step);
      if (m_tool)
        noteMerges(*m_before, *result.state, result.step);
    }
  }
  if (!result.state)
    result.state = m_before;
  result.step.status = wire::Status::Done;
  result.step.ops = countOps(result.state->module());
  result.diagnostics = log.take(result.state.get());
  return result;
}

llvm::Expected<StatePtr> Runner::replay(unsigned rewrites, const Visit &visit) {
  DiagnosticLog log(m_inputs.context, m_inputs.paths, m_step);
  Draft draft = m_before->draft();
  Checkpoint unused;
  RunSettings settings{.stopAfter = rewrites};
  if (visit)
    settings.afterRewrite = [&](size_t done) { visit(done, draft); };
  if (failed(runOurs(draft, unused, std::move(settings), [](const auto &) {})))
    return log.takeError("");
  return std::make_shared<State>(std::move(draft), m_inputs.viewpoint);
}

} // namespace irscope
