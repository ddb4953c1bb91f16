#include "ui/shell/PassBrowser.h"

#include "ui/client/Plugins.h"
#include "ui/document/Document.h"
#include "ui/shell/EntryList.h"
#include "ui/style/Controls.h"
#include "ui/style/TextLine.h"
#include "ui/timeline/OptionForm.h"

#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QScrollArea>

namespace irscope {
namespace {

enum Likeness { SameName, InName, InSummary, InOptions, Unlike };

QString text(const std::string &utf8) { return QString::fromStdString(utf8); }

Likeness likenessOf(const wire::CatalogEntryT &pass, const QStringList &words) {
  QString searched = text(pass.name);
  auto hasAll = [&] {
    return std::ranges::all_of(words, [&](const QString &word) {
      return searched.contains(word, Qt::CaseInsensitive);
    });
  };
  if (hasAll())
    return searched == words.join('-') ? SameName : InName;
  searched += ' ' + text(pass.summary);
  if (hasAll())
    return InSummary;
  for (const auto &option : pass.passOptions)
    searched += ' ' + text(option->name) + ' ' + text(option->help);
  return hasAll() ? InOptions : Unlike;
}

QString tagOf(const wire::CatalogEntryT &pass) {
  if (std::string plugin = pluginOfPass(pass.name); !plugin.empty())
    return text(plugin);
  return pass.isPipeline   ? "MLIR pipeline"
         : pass.isUpstream ? "MLIR"
                           : "irscope";
}

} // namespace

PassBrowser::PassBrowser(Document &document, QWidget *parent)
    : QDialog(parent), m_document(document), m_search(new QLineEdit),
      m_list(new EntryList("passes", "Passes")), m_name(new TextLine),
      m_chosen(new TextLine), m_summary(makeParagraph("", 12)),
      m_options(new QScrollArea),
      m_add(makeButton("addPass", "Add to the pipeline", "primary")) {
  setWindowTitle("All passes");
  setAttribute(Qt::WA_DeleteOnClose);
  resize(1000, 600);
  m_search->setObjectName("passSearch");
  m_search->setAccessibleName("Search the passes");
  m_search->setPlaceholderText("Search names, summaries and options");
  m_search->setFixedHeight(32);
  m_chosen->setObjectName("chosenPass");
  m_add->setFixedHeight(32);

  QHBoxLayout *top = makeRow(nullptr, {14, 12, 14, 6});
  top->addWidget(m_search);
  QVBoxLayout *left = makeColumn(nullptr);
  left->addLayout(top);
  left->addWidget(m_list, 1);
  QHBoxLayout *sides = makeRow(nullptr);
  sides->addLayout(left, 1);
  sides->addWidget(makeRule(Qt::Vertical));
  sides->addWidget(makeDetails());
  QHBoxLayout *bottom = makeRow(nullptr, {18, 10, 14, 10}, 12);
  bottom->addWidget(m_chosen, 1);
  bottom->addWidget(m_add);
  QVBoxLayout *column = makeColumn(this);
  column->addLayout(sides, 1);
  column->addWidget(makeRule());
  column->addLayout(bottom);
  m_search->setFocus();

  connect(m_search, &QLineEdit::textChanged, this, &PassBrowser::filter);
  connect(m_list->selectionModel(), &QItemSelectionModel::currentChanged, this,
          &PassBrowser::showCurrent);
  connect(m_list, &QListView::activated, this, &PassBrowser::addChosen);
  connect(m_add, &QPushButton::clicked, this, &PassBrowser::addChosen);
  document.engine().ask<wire::CatalogT>(
      wire::GetCatalogT{.withPassOptions = true}, this,
      [this](const auto &answer) {
        m_catalog = answer.value;
        filter();
        if (!m_catalog)
          m_summary->setText(answer.error);
      });
  showCurrent();
}

QWidget *PassBrowser::makeDetails() {
  setLook(m_options, "bare");
  m_options->setWidgetResizable(true);
  m_options->setFocusPolicy(Qt::NoFocus);
  m_options->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  QVBoxLayout *heading = makeColumn(nullptr, {18, 16, 14, 10}, 6);
  heading->addWidget(m_name);
  heading->addWidget(m_summary);
  auto *details = new QWidget;
  details->setFixedWidth(400);
  QVBoxLayout *column = makeColumn(details);
  column->addLayout(heading);
  column->addWidget(m_options, 1);
  return details;
}

void PassBrowser::filter() {
  if (!m_catalog)
    return;
  QStringList words = m_search->text().split(' ', Qt::SkipEmptyParts);
  std::multimap<Likeness, const wire::CatalogEntryT *> ranked;
  for (const auto &pass : m_catalog->passes)
    if (Likeness likeness = likenessOf(*pass, words); likeness != Unlike)
      ranked.emplace(likeness, pass.get());
  m_listed.clear();
  std::vector<Entry> entries;
  for (const auto &[likeness, pass] : ranked) {
    m_listed.push_back(pass);
    entries.push_back(
        {text(pass->name), text(pass->summary).simplified(), tagOf(*pass)});
  }
  m_list->setEntries(std::move(entries));
  m_list->setCurrentRow(0);
  showCurrent();
}

void PassBrowser::showCurrent() {
  size_t row = m_list->currentRow();
  m_current = row < m_listed.size() ? m_listed[row] : nullptr;
  m_values.clear();
  m_add->setEnabled(m_current && m_document.timeline());
  m_name->setSpans({{m_current ? text(m_current->name) : "", theme().text,
                     uiFont(14, QFont::DemiBold)}});
  showChosenText();
  if (!m_current) {
    m_summary->setText(m_catalog ? "No pass has these words." : "Listing…");
    return m_options->setWidget(new QWidget);
  }
  m_summary->setText(
      text(m_current->summary).simplified() +
      (m_current->passOptions.empty() ? "\n\nIt has no options." : ""));
  m_options->setWidget(
      new OptionForm(m_current->passOptions, OptionForm::Help::Shown,
                     [this](const std::string &name, const std::string &value) {
                       m_values[name] = value;
                       showChosenText();
                     }));
}

std::string PassBrowser::chosenText() const {
  std::string options;
  for (const auto &option : m_current->passOptions)
    if (auto found = m_values.find(option->name);
        found != m_values.end() && found->second != option->defaultValue) {
      const std::string &value = found->second;
      options +=
          (options.empty() ? "" : " ") + option->name + "=" +
          (value.find(' ') == std::string::npos ? value : "{" + value + "}");
    }
  return m_current->name + (options.empty() ? "" : "{" + options + "}");
}

void PassBrowser::showChosenText() {
  m_chosen->setSpans(
      {{m_current ? text(chosenText()) : "", theme().text, codeFont()}});
}

void PassBrowser::addChosen() {
  if (!m_add->isEnabled())
    return;
  // A field hands over what was typed when it loses the focus.
  m_search->setFocus();
  m_document.editSource([this](wire::SourceT &source) {
    source.pipeline += (source.pipeline.empty() ? "" : ",") + chosenText();
  });
  accept();
}

void PassBrowser::keyPressEvent(QKeyEvent *event) {
  if (!isEnter(*event)) {
    if (!m_list->steer(*event))
      QDialog::keyPressEvent(event);
  } else if (m_search->hasFocus()) {
    addChosen();
  }
}

} // namespace irscope
