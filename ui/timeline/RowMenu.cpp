#include "ui/timeline/RowMenu.h"

#include "model/wire/Events.h"
#include "ui/document/Variants.h"
#include "ui/style/MenuText.h"
#include "ui/timeline/Moves.h"

#include <QMenu>

#include <set>

namespace irscope {
namespace {

/// A rewrite may touch ops of many kinds.
constexpr size_t kMostKinds = 4;

struct MenuWriter {
  QMenu &menu;
  Document &document;

  QAction *add(const std::string &text, std::function<void()> run) {
    return menu.addAction(menuText(QString::fromStdString(text)), &document,
                          std::move(run));
  }

  void addSwitch(const std::string &name, const std::string &off,
                 const std::string &on) {
    bool isOn = isInEffect(document.source(), name);
    add(isOn ? off : on, [&document = document, name, isOn] {
      document.setEnabled(name, !isOn);
    });
  }

  template <class Setting>
  void addToggle(const std::string &text, const Setting &setting, bool isOn) {
    QAction *action = add(
        text, [&document = document, setting] { toggle(document, setting); });
    action->setCheckable(true);
    action->setChecked(isOn);
  }
  void addBreak(const Breakpoint &breakpoint) {
    addToggle("Break on " + breakpoint.text(), breakpoint,
              isSet(document, breakpoint));
  }
  void addComparison(const std::string &text, const Comparison &comparison) {
    addToggle(text, comparison, document.comparison() == comparison);
  }

  void addBreaksOnOps(const wire::TimelineT &timeline, wire::StepId step) {
    if (auto onSubject = onSubjectOf(*rewriteAt(timeline, step)))
      addBreak(*onSubject);
    std::set<std::string> kinds;
    for (const wire::Event &event : eventsAt(timeline, step))
      if (kinds.size() < kMostKinds)
        kinds.insert(timeline.steps[step.pass()]->kinds[event.kind()]);
    for (const std::string &kind : kinds)
      addBreak({Breakpoint::OpKind, kind});
  }
};

} // namespace

void fillRowMenu(QMenu &menu, Document &document, const RowModel &model,
                 const Row &row) {
  if (row.kind == Row::Fold || row.kind == Row::Merge ||
      row.kind == Row::NoPatterns)
    return;
  MenuWriter writer{menu, document};
  const std::string &name = model.nameOf(row), &toggled = model.switchOf(row);
  bool isApplication = row.kind == Row::Rewrite || row.kind == Row::Skipped;
  if (model.isCheckable(row))
    writer.addSwitch(name, "Switch off " + name, "Switch on " + name);
  if (isApplication && model.isCheckable(row))
    writer.addSwitch(toggled, "Skip this application",
                     "Restore this application");

  menu.addSeparator();
  if (isApplication || row.kind == Row::Switch)
    writer.addBreak({Breakpoint::Rewrite, name});
  if (row.kind == Row::Rewrite)
    writer.addBreaksOnOps(model.timeline(), row.step());

  menu.addSeparator();
  if (row.isStep() && model.stepOf(row).status == wire::Status::Done)
    writer.addComparison("Pin as the base of the diff",
                         {Comparison::Pinned, row.step()});
  if (model.isCheckable(row))
    writer.addComparison("Compare with and without " + name,
                         withAndWithout(name));
  if (isApplication && model.isCheckable(row))
    writer.addComparison("Compare with and without this application",
                         withAndWithout(toggled));
}

} // namespace irscope
