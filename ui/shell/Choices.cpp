#include "ui/shell/Choices.h"

#include "ui/document/Document.h"
#include "ui/shell/Menus.h"
#include "ui/shell/QuantForm.h"
#include "ui/shell/Recent.h"
#include "ui/shell/SearchField.h"
#include "ui/style/OpSummary.h"
#include "ui/style/Theme.h"

#include <set>

namespace irscope {
namespace {

using Choices = std::vector<Choice>;

QString text(const std::string &utf8) { return QString::fromStdString(utf8); }

void addActions(Choices &choices, const QList<QAction *> &actions,
                const QString &section, const QString &prefix = {}) {
  for (QAction *action : actions) {
    if (action->isSeparator() || !action->isVisible())
      continue;
    QString title = prefix + action->iconText().section('\t', 0, 0);
    if (QMenu *menu = action->menu()) {
      addActions(choices, menu->actions(), section, title + ": ");
      continue;
    }
    QStringList keys;
    for (const QKeySequence &key : action->shortcuts())
      keys << key.toString(QKeySequence::NativeText);
    bool explains = !action->toolTip().startsWith(action->iconText());
    choices.push_back(
        {{.title = title,
          .detail = section + (explains ? " · " + action->toolTip() : ""),
          .tag = keys.join("  or  "),
          .icon = action->isChecked() ? "tick" : "",
          .color = theme().accent,
          .isEnabled = action->isEnabled()},
         [action = QPointer(action)] {
           if (action)
             action->trigger();
         }});
  }
}

void addTimeline(Choices &choices, Document &document) {
  const auto &steps = document.timeline()->steps;
  for (uint32_t pass = 1; pass < steps.size(); ++pass)
    if (steps[pass]->status == wire::Status::Done)
      choices.push_back(
          {{"Go to " + text(steps[pass]->pass), text(steps[pass]->summary),
            "step " + QString::number(pass)},
           [&document, pass] { document.goTo({pass, 0}); }});

  std::set<std::string> seen;
  auto addSwitch = [&](const std::string &name, const std::string &summary,
                       bool isOn, const char *kind) {
    if (seen.insert(name).second)
      choices.push_back(
          {{(isOn ? "Switch off " : "Switch on ") + text(name), text(summary),
            kind},
           [&document, name, isOn] { document.setEnabled(name, !isOn); }});
  };
  for (const auto &step : steps) {
    if (!step->isFile && !step->isRecorded)
      addSwitch(step->pass, step->summary, step->enabled, "pass");
    for (const auto &each : step->switches)
      addSwitch(each->name, each->summary, each->enabled, "rewrite");
  }
}

void addKinds(Choices &choices, const wire::SnapshotT &snapshot,
              SearchField *search) {
  std::set<std::string> names;
  for (const auto &kind : snapshot.kinds)
    names.insert(kind->name);
  for (const std::string &name : names)
    choices.push_back({{"Find " + text(name), opSummary(name), "op"},
                       [search, name] { search->find("op:" + text(name)); }});
}

} // namespace

Choices choicesIn(const QWidget &window, Document &document,
                  const wire::CatalogT &catalog) {
  Choices choices;
  for (const Section &section : sectionsOf(window))
    addActions(choices, section.actions, section.title);
  for (const wire::SourceT &source : recentSources()) {
    choices.push_back(
        {entryFor(source), [&document, source] { document.open(source); }});
    choices.back().entry.title.prepend("Open recent ");
  }
  if (!document.frame())
    return choices;

  auto toRun = [&document](std::string pipeline) {
    return [&document, pipeline] {
      document.editSource(
          [&](wire::SourceT &source) { source.pipeline = pipeline; });
    };
  };
  for (const auto &preset : catalog.presets)
    choices.push_back({{"Run pipeline " + text(preset->name),
                        text(preset->summary), "preset"},
                       [&document, chosen = *preset] {
                         document.editSource([&](wire::SourceT &source) {
                           setPreset(source, chosen, chosen.name);
                         });
                       }});
  addTimeline(choices, document);
  addKinds(choices, *document.frame()->after,
           window.findChild<SearchField *>());
  const std::string &pipeline = document.source().pipeline;
  for (const auto &pass : catalog.passes)
    choices.push_back(
        {{"Add pass " + text(pass->name), text(pass->summary), "pass"},
         toRun(pipeline + (pipeline.empty() ? "" : ",") + pass->name)});
  return choices;
}

} // namespace irscope
