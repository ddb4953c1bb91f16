#include "passes/timeline/DumpReader.h"

#include "model/capture/Counting.h"
#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Foreign.h"
#include "model/dialect/common/Names.h"
#include "model/formats/Read.h"
#include "passes/timeline/Diagnostics.h"
#include "passes/timeline/Merges.h"

#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace irscope {
namespace {

/// Both sides of a diff, the input, and a step that is fetched ahead.
constexpr size_t kStatesKept = 5;

void forEachIdentified(ModuleOp module, function_ref<void(Operation *)> visit) {
  module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!isConstantOp(op))
      visit(op);
  });
}

/// Functions that were printed without their module may name absent symbols.
LogicalResult verifyState(ModuleOp module, bool isComplete) {
  if (isViewOnly(module))
    return success();
  if (isComplete)
    return verify(module);
  return success(llvm::all_of(
      *module.getBody(), [](Operation &op) { return succeeded(verify(&op)); }));
}

/// But for their locations. MLIR's own check lets operands change places.
bool areAlike(ModuleOp first, ModuleOp second) {
  DenseMap<Value, Value> partners;
  bool isConsistent = true;
  auto pair = [&](Value a, Value b) {
    return success(isConsistent &=
                   partners.try_emplace(a, b).first->second == b);
  };
  return OperationEquivalence::isEquivalentTo(
             first, second, pair, [&](Value a, Value b) { (void)pair(a, b); },
             OperationEquivalence::IgnoreLocations) &&
         isConsistent;
}

/// "depthwise_conv2d" for tf.DepthwiseConv2dNative.
std::string stemOf(Operation *op) {
  std::string title = titleOf(op);
  StringRef name = StringRef(title).substr(title.rfind('.') + 1);
  if (StringRef bare = name.rtrim("0123456789"); bare.consume_back("V"))
    name = bare;
  name.consume_back("Native");
  std::string stem;
  for (auto [index, letter] : llvm::enumerate(name)) {
    if (index && llvm::isUpper(letter) && llvm::isLower(name[index - 1]) &&
        !name.substr(index - 1).starts_with("tMul"))
      stem += '_';
    stem += llvm::toLower(letter);
  }
  return stem;
}

std::string summaryOf(const dump::Step &step) {
  std::string summary = step.scope.empty() ? "" : "On @" + step.scope + ". ";
  if (step.outcome != dump::Step::Failed)
    summary += step.note;
  return StringRef(summary).trim().str();
}

} // namespace

DumpReader::DumpReader(dump::Dump dump, Inputs &inputs)
    : m_dump(std::move(dump)), m_inputs(inputs),
      m_assembler(m_dump, inputs.context), m_steps(dump::outlineOf(m_dump)) {
  inputs.format = m_dump.format;
  inputs.origin = m_dump.origin;
  wire::StepT &input = inputs.steps.emplace_back().step;
  input.pass = inputs.paths[0];
  input.summary = m_dump.format;
  input.isFile = true;
  list();
  read(0);
  if (!m_steps[0].note.empty())
    inputs.steps[0].diagnostics.push_back(
        {.severity = wire::Severity::Note, .message = m_steps[0].note});
}

void DumpReader::list() {
  m_inputs.steps.resize(1);
  for (const dump::Step &step : llvm::drop_begin(m_steps)) {
    wire::StepT &listed = m_inputs.steps.emplace_back().step;
    listed.pass = printable(step.pass);
    listed.isRecorded = true;
    listed.scope = printable(step.scope);
    listed.summary = printable(summaryOf(step));
  }
}

llvm::Error DumpReader::readThrough(unsigned last,
                                    ArrayRef<uint32_t> fatalSteps,
                                    const Report &report) {
  auto isDone = [](const Checkpoint &checkpoint) {
    return checkpoint.step.status == wire::Status::Done;
  };
  // Without its input, it remains to be seen whether there is anything to show.
  if (!isDone(m_inputs.steps[0]))
    last = UINT32_MAX;
  if (last > 0 && !std::exchange(m_isFinal, true)) {
    m_steps = dump::stepsOf(m_dump);
    list();
  }
  for (unsigned step = m_records.size(); step <= last && step < m_steps.size();
       ++step) {
    if (llvm::is_contained(fatalSteps, step)) {
      m_records.push_back({m_records.back().owner});
      fail(step, "reading this state crashed the engine");
      continue;
    }
    report({.step = step,
            .pass = m_inputs.steps[step].step.pass,
            .done = step,
            .total = uint32_t(m_steps.size()),
            .isRecorded = true});
    read(step);
  }
  if (llvm::none_of(m_inputs.steps, isDone))
    return llvm::make_error<DiagnosticError>(m_inputs.steps[0].diagnostics[0]);
  return llvm::Error::success();
}

bool DumpReader::isBehind(const dump::Step &step) const {
  return m_behind.contains("") || m_behind.contains(step.scope) ||
         (!m_behind.empty() && step.pieces.back().isWhole);
}

void DumpReader::fail(unsigned step, const std::string &message) {
  Checkpoint &checkpoint = m_inputs.steps[step];
  checkpoint.step.status = wire::Status::Failed;
  if (!message.empty())
    checkpoint.diagnostics.push_back({.severity = wire::Severity::Error,
                                      .message = printable(message),
                                      .step = step});
  if (!m_steps[step].pieces.empty())
    m_behind.insert(m_steps[step].scope);
}

void DumpReader::read(unsigned step) {
  const dump::Step &told = m_steps[step];
  Checkpoint &checkpoint = m_inputs.steps[step];
  m_records.push_back({step ? m_records.back().owner : 0});
  checkpoint.step.status = wire::Status::Done;
  if (step > 0) {
    checkpoint.step.ops = m_inputs.steps[step - 1].step.ops;
    checkpoint.step.viewOnly = m_inputs.steps[step - 1].step.viewOnly;
  }
  if (told.outcome == dump::Step::Failed)
    return fail(step, told.note);
  if (told.outcome == dump::Step::Missing)
    checkpoint.step.status = wire::Status::Missing;
  if (told.outcome == dump::Step::Missing ||
      (told.outcome == dump::Step::Same && !isBehind(told)))
    return;

  StatePtr before;
  if (step > 0)
    if (llvm::Error error = state(step - 1, Detail::Outline).moveInto(before))
      return fail(step, llvm::toString(std::move(error)));
  DiagnosticLog log(m_inputs.context, m_assembler.printNames(), step);
  bool hasWhole = llvm::any_of(told.pieces, std::mem_fn(&dump::Piece::isWhole));
  OwningOpRef<ModuleOp> module = m_assembler.assemble(
      before && !hasWhole ? OwningOpRef(before->module().clone())
                          : emptyModule(),
      told.pieces);
  bool isSound =
      module && succeeded(verifyState(*module, m_isComplete || hasWhole));
  checkpoint.diagnostics = log.take(nullptr);
  for (wire::DiagnosticT &diagnostic : checkpoint.diagnostics)
    place(diagnostic);
  if (!isSound)
    return fail(step,
                checkpoint.diagnostics.empty() ? "its IR is not valid" : "");

  bool wasBehind = isBehind(told);
  m_isComplete |= hasWhole;
  m_behind.erase(told.scope);
  if (hasWhole)
    m_behind.clear();
  settle(*module);
  if (before && areAlike(*module, before->module()))
    return;
  if (wasBehind)
    checkpoint.step.summary +=
        (checkpoint.step.summary.empty() ? "" : " ") +
        std::string("It is shown with the changes of an earlier step, whose "
                    "state cannot be read.");
  accept(step, {std::move(module)}, before.get());
}

void DumpReader::accept(unsigned step, Draft draft, const State *before) {
  if (before)
    identifyByStructure(draft, *before, Kinship::AfterPass, m_inputs.viewpoint,
                        step);
  else
    identifyAfresh(draft, step);
  label(draft);
  Record &record = m_records[step];
  record.owner = step;
  forEachIdentified(*draft.module, [&](Operation *op) {
    record.lineages.push_back(draft.lineages.at(op));
  });
  auto state = std::make_shared<State>(std::move(draft), m_inputs.viewpoint);
  Checkpoint &checkpoint = m_inputs.steps[step];
  checkpoint.step.ops = countOps(state->module());
  checkpoint.step.viewOnly = isViewOnly(state->module());
  checkpoint.measure = measureOf(state->capture(), 0);
  if (before) {
    checkpoint.step.changed = true;
    noteDifferences(*before, *state, checkpoint.step);
    noteMerges(*before, *state, checkpoint.step);
  }
  keep(step, std::move(state));
}

OwningOpRef<ModuleOp> DumpReader::emptyModule() const {
  return ModuleOp::create(UnknownLoc::get(&m_inputs.context));
}

/// Where in a print an op stood says nothing about the op.
void DumpReader::settle(ModuleOp module) const {
  auto kept = [&](Location location) -> Location {
    auto spot = dyn_cast<FileLineColLoc>(location);
    if (spot && m_assembler.printNamed(spot.getFilename()))
      return UnknownLoc::get(&m_inputs.context);
    return location;
  };
  module->walk([&](Operation *op) {
    op->setLoc(kept(op->getLoc()));
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (BlockArgument argument : block.getArguments())
          argument.setLoc(kept(argument.getLoc()));
  });
  adoptModule(module);
}

void DumpReader::label(Draft &draft) {
  forEachIdentified(*draft.module, [&](Operation *op) {
    if (!isCounted(op) || !isa<UnknownLoc>(op->getLoc()))
      return;
    LocationAttr &label = m_labels[draft.lineages.at(op).id];
    if (!label) {
      std::string stem = stemOf(op);
      label = NameLoc::get(StringAttr::get(
          &m_inputs.context, stem + "_" + Twine(++m_labelCounts[stem])));
    }
    op->setLoc(label);
  });
}

void DumpReader::place(wire::DiagnosticT &diagnostic) const {
  if (const dump::Print *print = m_assembler.printNamed(diagnostic.file)) {
    diagnostic.file = printable(print->file);
    diagnostic.line += print->linesBefore;
  }
}

llvm::Expected<StatePtr> DumpReader::parseAgain(unsigned step) {
  // The latest print of each function, back to that of the whole module. A
  // function keeps the place that its first print gave it.
  std::vector<dump::Piece> pieces;
  llvm::StringMap<size_t> places;
  for (unsigned each = 0; each <= step; ++each) {
    if (m_records[each].lineages.empty())
      continue;
    for (const dump::Piece &piece : m_steps[each].pieces) {
      const dump::Head &head = piece.only.kind.empty()
                                   ? m_dump.prints[piece.print].head
                                   : piece.only;
      if (piece.isWhole)
        pieces.clear();
      if (piece.isWhole || head.isModule() || head.symbol.empty())
        places.clear();
      size_t at = places.try_emplace(head.symbol, pieces.size()).first->second;
      pieces.resize(std::max(pieces.size(), at + 1));
      pieces[at] = piece;
    }
  }
  DiagnosticLog log(m_inputs.context, {}, step);
  Draft draft{m_assembler.assemble(emptyModule(), pieces)};
  const std::vector<Lineage> &lineages = m_records[step].lineages;
  size_t count = 0;
  if (draft.module)
    forEachIdentified(*draft.module, [&](Operation *op) {
      if (count++ < lineages.size())
        draft.lineages[op] = lineages[count - 1];
    });
  if (pieces.empty())
    identifyAfresh(draft, step);
  else if (count != lineages.size())
    return llvm::createStringError("the dump changed after it was opened");
  settle(*draft.module);
  label(draft);
  return std::make_shared<State>(std::move(draft), m_inputs.viewpoint);
}

void DumpReader::keep(unsigned step, StatePtr state) {
  std::erase_if(m_kept, [&](const auto &kept) { return kept.first == step; });
  m_kept.emplace_front(step, std::move(state));
  if (m_kept.size() > kStatesKept)
    m_kept.pop_back();
}

llvm::Expected<StatePtr> DumpReader::state(unsigned step, Detail detail) {
  step = m_records[step].owner;
  auto kept = llvm::find_if(
      m_kept, [&](const auto &each) { return each.first == step; });
  llvm::Expected<StatePtr> state =
      kept == m_kept.end() ? parseAgain(step) : kept->second;
  if (!state)
    return state;
  keep(step, *state);
  if (detail == Detail::Weights)
    if (llvm::Error error = m_assembler.loadWeights((*state)->module()))
      return llvm::createFileError(m_inputs.paths[0], std::move(error));
  return state;
}

} // namespace irscope
