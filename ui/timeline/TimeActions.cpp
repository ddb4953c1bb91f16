#include "ui/timeline/TimeActions.h"

#include "model/wire/Describe.h"
#include "ui/style/MenuText.h"
#include "ui/timeline/Moves.h"

#include <QAction>
#include <QUndoStack>

namespace irscope {
namespace {

void offerForSelection(QAction *action) {
  action->setProperty("forSelection", true);
}

} // namespace

TimeActions::TimeActions(Document &document, QWidget *host)
    : QObject(host), m_document(document), m_host(host),
      m_history(document, nullptr) {
  addUndo();
  addHistory();
  addBreakpoints();
  add(
      "skip", "Skip this application of the rewrite", {Qt::Key_X},
      [this] { m_document.setEnabled(std::string(rewrite()->site), false); },
      [this](QAction &action) {
        action.setEnabled(rewrite() && !isInTracedPass());
      })
      ->setAutoRepeat(false);
  addComparisons();
  focusTimeline = add(
      "focus", "Work in the timeline by keyboard", {Qt::CTRL | Qt::Key_T},
      [] {}, [](QAction &) {});

  for (auto signal : {&Document::stepChanged, &Document::frameChanged,
                      &Document::graphChanged, &Document::comparisonChanged,
                      &Document::breakpointsChanged})
    connect(&document, signal, this, &TimeActions::update);
  connect(&document, &Document::selectionChanged, this, &TimeActions::update);
  connect(&document.undoStack(), &QUndoStack::indexChanged, this,
          &TimeActions::update);
  update();
}

QAction *TimeActions::add(const QString &name, const QString &text,
                          const QList<QKeySequence> &keys,
                          std::function<void()> run,
                          std::function<void(QAction &)> update) {
  auto *action = new QAction(text, this);
  action->setObjectName("time." + name);
  action->setShortcuts(keys);
  action->setShortcutVisibleInContextMenu(true);
  m_host->addAction(action);
  connect(action, &QAction::triggered, this, std::move(run));
  m_updates.push_back(
      [action, update = std::move(update)] { update(*action); });
  return action;
}

QAction *TimeActions::addMove(const QString &name, const QString &text,
                              QKeySequence key, const Target &target) {
  return add(
      name, text, {key},
      [this, target] { m_document.goTo(target().value_or(m_document.step())); },
      [target](QAction &action) { action.setEnabled(target().has_value()); });
}

QAction *
TimeActions::addBreak(const QString &name, const QString &text,
                      const QList<QKeySequence> &keys,
                      const std::function<std::optional<Breakpoint>()> &find) {
  QAction *action = add(
      name, text, keys, [this, find] { toggle(m_document, *find()); },
      [this, find](QAction &action) {
        std::optional<Breakpoint> breakpoint = find();
        action.setEnabled(breakpoint.has_value());
        action.setChecked(breakpoint && isSet(m_document, *breakpoint));
      });
  action->setCheckable(true);
  return action;
}

void TimeActions::addUndo() {
  QUndoStack *stack = &m_document.undoStack();
  auto describe = [](QAction &action, const QString &verb,
                     const QString &edit) {
    action.setEnabled(!edit.isEmpty());
    action.setText(edit.isEmpty() ? verb : menuText(verb + ": " + edit));
  };
  add(
      "undo", "Undo", {Qt::CTRL | Qt::Key_Z}, [stack] { stack->undo(); },
      [=](QAction &action) { describe(action, "Undo", stack->undoText()); });
  add(
      "redo", "Redo", {Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y},
      [stack] { stack->redo(); },
      [=](QAction &action) { describe(action, "Redo", stack->redoText()); });

  for (int direction : {-1, 1})
    add(
        direction < 0 ? "back" : "forward",
        direction < 0 ? "Back to the earlier selection"
                      : "Forward to the later selection",
        {Qt::ALT | (direction < 0 ? Qt::Key_Left : Qt::Key_Right)},
        [this, direction] { m_document.travel(direction); },
        [this, direction](QAction &action) {
          action.setEnabled(m_document.canTravel(direction));
        });
}

void TimeActions::addHistory() {
  showHistory =
      add("history", "Show its history", {Qt::Key_H}, [] {}, [](QAction &) {});
  for (QAction *action :
       {showHistory,
        addMove("made", "Go to the step that made it", Qt::Key_BraceLeft,
                [this] { return m_history.stepThat(Change::Added); }),
        addMove("previousChange", "Go to its previous change",
                Qt::Key_BracketLeft,
                [this] { return m_history.neighbour(-1); }),
        addMove("nextChange", "Go to its next change", Qt::Key_BracketRight,
                [this] { return m_history.neighbour(1); }),
        addMove("removed", "Go to the step that removed it", Qt::Key_BraceRight,
                [this] { return m_history.stepThat(Change::Removed); })})
    offerForSelection(action);
}

void TimeActions::addBreakpoints() {
  offerForSelection(addBreak("breakOnOp", "Break on this op",
                             {Qt::Key_B, Qt::Key_F9},
                             [this] { return onSelection(Breakpoint::Op); }));
  offerForSelection(
      addBreak("breakOnKind", "Break on this kind of op", {Qt::Key_K},
               [this] { return onSelection(Breakpoint::OpKind); }));
  addBreak("breakOnRewrite", "Break on this rewrite", {Qt::Key_R}, [this] {
    return rewrite() ? std::optional<Breakpoint>(
                           {Breakpoint::Rewrite, rewrite()->name})
                     : std::nullopt;
  });
  add(
      "clearBreakpoints", "Clear all breakpoints",
      {Qt::CTRL | Qt::SHIFT | Qt::Key_B},
      [this] { m_document.setBreakpoints({}); },
      [this](QAction &action) {
        action.setEnabled(!m_document.breakpoints().empty());
      });
  auto nextHit = [this](int direction) {
    return wire::nextAmong(m_document.hits(), m_document.step(), direction);
  };
  continueOn = addMove("continue", "Continue to the next breakpoint",
                       Qt::Key_F5, std::bind_front(nextHit, 1));
  continueBack = addMove("continueBack", "Go back to the previous breakpoint",
                         Qt::SHIFT | Qt::Key_F5, std::bind_front(nextHit, -1));
}

void TimeActions::addComparisons() {
  // A key ends its kind of comparison from any step.
  auto addKind = [this](
                     const QString &name, const QString &text, Qt::Key key,
                     Comparison::Kind kind,
                     const std::function<std::optional<Comparison>()> &find) {
    auto isOn = [this, kind] { return m_document.comparison().kind == kind; };
    add(
        name, text, {key},
        [=, this] {
          toggle(m_document, isOn() ? m_document.comparison() : *find());
        },
        [=](QAction &action) {
          action.setEnabled(isOn() || find());
          action.setChecked(isOn());
        })
        ->setCheckable(true);
  };
  using Found = std::optional<Comparison>;
  addKind("pin", "Pin this step as the base of the diff", Qt::Key_P,
          Comparison::Pinned,
          [this] { return Found({Comparison::Pinned, m_document.step()}); });
  addKind("withAndWithout", "Compare with and without this pass or rewrite",
          Qt::Key_T, Comparison::Toggled, [this]() -> Found {
            const auto &step =
                *m_document.timeline()->steps[m_document.step().pass()];
            if (step.isFile || step.isRecorded)
              return std::nullopt;
            return withAndWithout(
                rewrite() && !isInTracedPass() ? rewrite()->name : step.pass);
          });
  addKind("earlierVersion", "Compare with the file’s earlier version",
          Qt::Key_V, Comparison::EarlierVersion, [this] {
            return m_document.hasEarlierVersion()
                       ? Found({Comparison::EarlierVersion})
                       : std::nullopt;
          });
}

void TimeActions::update() {
  if (m_document.timeline())
    for (const auto &update : m_updates)
      update();
}

const wire::RewriteT *TimeActions::rewrite() const {
  return rewriteAt(*m_document.timeline(), m_document.step());
}

bool TimeActions::isInTracedPass() const {
  return m_document.timeline()->steps[m_document.step().pass()]->tracing ==
         wire::Tracing::On;
}

std::optional<Breakpoint>
TimeActions::onSelection(Breakpoint::Kind kind) const {
  uint64_t id = m_document.selection().op;
  if (!id && rewrite())
    id = rewrite()->subject;
  FramePtr frame = m_document.frame();
  for (const SnapshotPtr &snapshot : {frame->after, frame->before})
    if (int index = id ? wire::findOp(*snapshot, id) : -1; index >= 0) {
      const wire::OpT &op = *snapshot->ops[index];
      return kind == Breakpoint::Op
                 ? Breakpoint{kind, nameOf(*snapshot, op), id}
                 : Breakpoint{kind, kindOf(*snapshot, op).name};
    }
  return std::nullopt;
}

} // namespace irscope
