#pragma once

#include "ui/timeline/History.h"

class QAction;

namespace irscope {

/// The commands for undo, history, breakpoints, skips and comparisons, as
/// actions of `host`. Those with the property "forSelection" suit the
/// selection's menu.
class TimeActions final : public QObject {
public:
  TimeActions(Document &document, QWidget *host);

  QAction *continueBack, *continueOn, *showHistory, *focusTimeline;

private:
  using Target = std::function<std::optional<wire::StepId>()>;

  QAction *add(const QString &name, const QString &text,
               const QList<QKeySequence> &keys, std::function<void()> run,
               std::function<void(QAction &)> update);
  QAction *addMove(const QString &name, const QString &text, QKeySequence key,
                   const Target &target);
  QAction *addBreak(const QString &name, const QString &text,
                    const QList<QKeySequence> &keys,
                    const std::function<std::optional<Breakpoint>()> &find);
  void addUndo();
  void addHistory();
  void addBreakpoints();
  void addComparisons();
  void update();

  const wire::RewriteT *rewrite() const;
  /// Upstream's patterns cannot be switched off.
  bool isInTracedPass() const;
  /// On the selected op or its kind; with no selection, the rewrite's subject.
  std::optional<Breakpoint> onSelection(Breakpoint::Kind kind) const;

  Document &m_document;
  QWidget *m_host;
  History m_history;
  std::vector<std::function<void()>> m_updates;
};

} // namespace irscope
