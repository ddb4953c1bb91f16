// A log or an archive; or a bundle, which is opened as a folder.

#include "model/formats/dump/Assembler.h"
#include "passes/timeline/Timeline.h"
#include "tests/fuzz/Bundle.h"
#include "tests/fuzz/Harness.h"
#include "tests/fuzz/Mutator.h"

#include "llvm/Support/xxhash.h"

namespace irscope::fuzz {
namespace {

/// Far faster than a timeline, which has a context of its own.
void assembleEachStep(const std::string &path) {
  auto opened = llvm::expectedToOptional(dump::openDump(path));
  if (!opened || !*opened)
    return;
  mlir::MLIRContext &shared = context();
  dump::Assembler assembler(**opened, shared);
  dump::outlineOf(**opened);
  mlir::OwningOpRef state =
      mlir::ModuleOp::create(mlir::UnknownLoc::get(&shared));
  for (const dump::Step &step : dump::stepsOf(**opened))
    if (step.outcome == dump::Step::MayDiffer)
      if (auto next = assembler.assemble(state->clone(), step.pieces))
        state = std::move(next);
  llvm::consumeError(assembler.loadWeights(*state));
}

} // namespace

std::string mutate(std::string bytes, Dice &dice) {
  // An archive's parts must stay where they are.
  if (bytes.find('\0') != std::string::npos && !dice.oneIn(10)) {
    std::string changed = mutateText(bytes, dice);
    return changed.size() == bytes.size() ? changed : mutate(bytes, dice);
  }
  return mutateText(std::move(bytes), dice);
}

void testOne(std::string_view bytes) {
  wire::LoadT request;
  request.source = std::make_unique<wire::SourceT>();
  request.source->files = {bytes.starts_with("\n=== ")
                               ? scratchFolderOf(unbundle(bytes))
                               : scratchFile("dump", bytes)};
  Dice dice(llvm::xxh3_64bits(bytes));
  if (!dice.oneIn(8))
    return assembleEachStep(request.source->files[0]);
  if (dice.oneIn(8))
    return useSource(*request.source, dice.below(100));
  registerPassesOnce();
  Timeline timeline;
  if (!llvm::expectedToOptional(timeline.load(request, [](const auto &) {})))
    return;
  // Early states have been let go by now, and are put together again.
  for (unsigned step : {size_t(0), dice.below(timeline.lastPass() + 1)}) {
    llvm::consumeError(timeline.outline({step, 0}).takeError());
    if (auto state = llvm::expectedToOptional(timeline.state({step, 0})))
      useModule((*state)->module());
  }
}

} // namespace irscope::fuzz
