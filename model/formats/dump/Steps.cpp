#include "model/formats/dump/Steps.h"

#include "model/formats/dump/Sameness.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace irscope::dump {
namespace {

constexpr size_t kNone = SIZE_MAX;

/// Works out a dump's steps from the order of its prints.
class Stepper {
public:
  Stepper(const Dump &dump, bool reads)
      : m_dump(dump), m_prints(dump.prints), m_sameness(dump.prints),
        m_reads(reads), m_partners(m_prints.size(), kNone) {
    pairPrints();
    auto top = llvm::find_if(m_prints, [](const Print &print) {
      return print.head.isModule() && print.head.symbol.empty();
    });
    // Nested modules are done with before the one around them.
    for (const Print &print : m_prints)
      if (top == m_prints.end() && print.head.isModule())
        m_topSymbol = print.head.symbol;
  }

  std::vector<Step> run() {
    if (m_reads)
      prepareComparisons();
    addInput();
    for (size_t index = 0; index < m_prints.size(); ++index) {
      Print::When when = m_prints[index].when;
      if (when == Print::Start || when == Print::Before)
        begin(index);
      else if (when != Print::Result)
        end(index);
    }
    addEnding();
    return std::move(m_steps);
  }

private:
  void pairPrints() {
    std::map<std::pair<std::string, std::string>, std::vector<size_t>> open;
    for (auto [index, print] : llvm::enumerate(m_prints)) {
      if (print.when == Print::Start) {
        open.clear();
        continue;
      }
      // A damaged file does not say what it holds.
      std::vector<size_t> &begun =
          open[{print.pass, print.isBare ? "" : print.target}];
      if (print.when == Print::Before) {
        begun.push_back(index);
      } else if (!begun.empty()) {
        m_partners[m_partners[index] = begun.back()] = index;
        begun.pop_back();
      }
    }
  }

  /// Whether the pass that begins here runs others. Passes on other functions
  /// may be printed meanwhile, by other threads.
  bool runsOthers(size_t before) const {
    const Print &print = m_prints[before];
    if (print.opensOthers || print.isAdaptor())
      return true;
    size_t after = m_partners[before];
    return after != kNone &&
           llvm::any_of(m_prints.slice(before + 1, after - before - 1),
                        [&](const Print &within) {
                          return print.head.isModule() ||
                                 within.target == print.target;
                        });
  }

  bool isWhole(size_t index) const {
    const Print &print = m_prints[index];
    return print.head.isModule() &&
           (print.isBare || print.head.symbol == m_topSymbol);
  }

  Piece pieceOf(size_t index) const { return {index, isWhole(index)}; }

  bool areSame(size_t first, size_t second) {
    return !m_reads || m_sameness.areSame(first, second);
  }

  void prepareComparisons() {
    std::vector<Sameness::Pair> pairs;
    llvm::StringMap<size_t> latest;
    for (auto [index, print] : llvm::enumerate(m_prints))
      if (!print.isBare)
        pairs.emplace_back(
            std::exchange(
                latest.try_emplace(print.head.symbol, index).first->second,
                index),
            index);
      else if (print.when == Print::Before && m_partners[index] != kNone &&
               !runsOthers(index))
        pairs.emplace_back(index, m_partners[index]);
    m_sameness.prepare(pairs);
  }

  /// The state at a print: itself, or else the first print of each function
  /// from there to the next of the whole module.
  std::vector<Piece> stateAt(size_t index) const {
    if (isWhole(index))
      return {pieceOf(index)};
    std::vector<Piece> pieces;
    llvm::StringSet<> seen;
    for (; index < m_prints.size() && !isWhole(index); ++index)
      if (seen.insert(m_prints[index].head.symbol).second)
        pieces.push_back(pieceOf(index));
    return pieces;
  }

  /// Where a pass's result was not printed, the next print of its op shows it.
  std::vector<Piece> resultOf(size_t before) const {
    for (size_t index = before + 1; index < m_prints.size(); ++index) {
      if (isWhole(before))
        return stateAt(index);
      if (isWhole(index))
        return {{index, false, m_prints[before].head}};
      if (m_prints[index].head == m_prints[before].head)
        return {pieceOf(index)};
    }
    return {};
  }

  void addInput() {
    size_t first = 0;
    while (first + 1 < m_prints.size() && m_prints[first].head.kind.empty())
      ++first;
    Step input{.outcome = Step::MayDiffer, .pieces = stateAt(first)};
    if (m_prints[first].when > Print::Before)
      input.note = "The input was not printed, so this is the state after " +
                   m_prints[first].pass + ".";
    else if (!isWhole(first))
      input.note = "Only the functions that were printed are here.";
    add(std::move(input));
  }

  Step stepFor(size_t index) const {
    const Print &print = m_prints[index];
    return {print.pass, print.argument,
            print.head.isModule() && print.target == print.head.symbol &&
                    isWhole(index)
                ? ""
                : print.target};
  }

  void add(Step step) {
    if (step.outcome == Step::MayDiffer)
      for (const Piece &piece : step.pieces) {
        if (piece.isWhole)
          m_shown.clear();
        m_whole = piece.isWhole ? piece.print : kNone;
        if (piece.only.kind.empty())
          m_shown[m_prints[piece.print].head.symbol] = piece.print;
        else
          m_shown.erase(piece.only.symbol);
      }
    m_steps.push_back(std::move(step));
  }

  /// Whether the state is known to hold what this print does.
  bool isShown(size_t index) {
    if (isWhole(index))
      return m_whole != kNone && areSame(m_whole, index);
    auto shown = m_shown.find(m_prints[index].head.symbol);
    return shown != m_shown.end() && areSame(shown->second, index);
  }

  /// A compiler may change its IR between two runs of passes. That goes with
  /// the next pass if that changes anything, and is else a step of its own.
  void addPass(Step step) {
    if (size_t gap = std::exchange(m_gap, kNone); gap != kNone) {
      if (step.outcome == Step::MayDiffer) {
        step.pieces.insert(step.pieces.begin(), pieceOf(gap));
        step.note = "The IR also changed just before it, outside any pass "
                    "that was printed.";
      } else {
        add({.pass = "(between passes)",
             .outcome = Step::MayDiffer,
             .pieces = {pieceOf(gap)},
             .note = "The IR changed outside any pass that was printed."});
      }
    }
    add(std::move(step));
  }

  void begin(size_t index) {
    const Print &print = m_prints[index];
    bool isStart = print.when == Print::Start;
    if (isStart)
      failOpenPass();
    if (isWhole(index) &&
        (isStart || (!print.isBare && m_open.empty() && m_whole != kNone)) &&
        !isShown(index))
      m_gap = index;
    if (isStart)
      return;
    if (runsOthers(index))
      m_open.emplace_back(index, m_steps.size());
    else if (m_partners[index] == kNone)
      addUnended(index);
  }

  void addUnended(size_t before) {
    Step step = stepFor(before);
    bool isLast = before + 1 == m_prints.size() ||
                  m_prints[before + 1].when == Print::Start;
    if (isLast && (m_prints[before].isBare || !m_dump.crash.empty())) {
      m_open.clear();
      return addFailure(std::move(step), m_dump.crash);
    }
    step.pieces = resultOf(before);
    if (step.pieces.empty()) {
      step.outcome = Step::Missing;
      step.note = "Its result was not printed.";
    } else if (step.pieces.size() > 1 ||
               !areSame(before, step.pieces[0].print)) {
      step.outcome = Step::MayDiffer;
    }
    addPass(std::move(step));
  }

  void addFailure(Step step, const std::string &complaint) {
    step.outcome = Step::Failed;
    step.note = !complaint.empty() ? complaint
                                   : "the dump ends within this pass, so the "
                                     "compiler failed or was stopped there";
    addPass(std::move(step));
  }

  void end(size_t after) {
    const Print &print = m_prints[after];
    size_t before = m_partners[after];
    if (before != kNone && runsOthers(before))
      return endOuter(before, after);
    if (print.isAdaptor())
      return;
    Step step = stepFor(before == kNone ? after : before);
    if (print.when == Print::AfterFailure)
      return addFailure(std::move(step), print.complaint.empty()
                                             ? "the pass reported a failure"
                                             : print.complaint);
    if (after + 1 == m_prints.size() && m_dump.isLastBroken &&
        !m_dump.crash.empty())
      return addFailure(std::move(step), m_dump.crash);
    step.pieces = {{after, isWhole(before == kNone ? after : before)}};
    if (before == kNone ? !isShown(after) : !areSame(before, after))
      step.outcome = Step::MayDiffer;
    else if (before == kNone &&
             llvm::any_of(m_steps[0].pieces, [&](const Piece &piece) {
               return piece.print == after;
             }))
      step.note = "The state before it was not printed.";
    addPass(std::move(step));
  }

  /// What a pass does around those that it runs goes with the last of them that
  /// changed anything. If none did, it is a step itself.
  void endOuter(size_t before, size_t after) {
    auto open = llvm::find_if(
        m_open, [&](const auto &each) { return each.first == before; });
    if (open == m_open.end())
      return;
    auto inner = llvm::MutableArrayRef(m_steps).drop_front(open->second);
    m_open.erase(open);
    const Print &print = m_prints[after];
    if (print.when == Print::AfterFailure) {
      if (!llvm::is_contained(
              llvm::map_range(inner, std::mem_fn(&Step::outcome)),
              Step::Failed))
        addFailure(stepFor(before), print.complaint);
      return;
    }
    auto last = std::ranges::find(inner.rbegin(), inner.rend(), Step::MayDiffer,
                                  &Step::outcome);
    if (last == inner.rend()) {
      if (!print.isAdaptor() && !areSame(before, after)) {
        Step step = stepFor(before);
        step.outcome = Step::MayDiffer;
        step.pieces = {pieceOf(after)};
        addPass(std::move(step));
      }
    } else if (isWhole(after)) {
      if (!print.isAdaptor() && !isShown(after))
        last->note = "It ran within " + print.pass +
                     ", whose own changes are shown here too.";
      last->pieces = {pieceOf(after)};
      m_whole = after;
      m_shown.clear();
    }
  }

  void failOpenPass() {
    for (auto [before, firstInner] : llvm::reverse(m_open))
      if (!m_prints[before].isAdaptor()) {
        addFailure(stepFor(before), m_dump.crash);
        break;
      }
    m_open.clear();
  }

  void addEnding() {
    failOpenPass();
    if (!m_dump.crash.empty() && m_steps.back().outcome != Step::Failed)
      addFailure({.pass = "(the next pass)"}, m_dump.crash);
  }

  const Dump &m_dump;
  llvm::ArrayRef<Print> m_prints;
  Sameness m_sameness;
  bool m_reads;
  /// For a pass's print before, its print after; and the other way round.
  std::vector<size_t> m_partners;
  std::string m_topSymbol;

  std::vector<Step> m_steps;
  /// The passes that are running others, each with its first inner step.
  std::vector<std::pair<size_t, size_t>> m_open;
  /// The prints that the state so far equals, as a whole and by symbol.
  size_t m_whole = kNone;
  llvm::StringMap<size_t> m_shown;
  size_t m_gap = kNone;
};

} // namespace

std::vector<Step> outlineOf(const Dump &dump) {
  return Stepper(dump, /*reads=*/false).run();
}

std::vector<Step> stepsOf(const Dump &dump) {
  return Stepper(dump, /*reads=*/true).run();
}

} // namespace irscope::dump
