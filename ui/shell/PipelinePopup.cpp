#include "ui/shell/PipelinePopup.h"

#include "model/source/OptCommand.h"
#include "ui/document/Document.h"
#include "ui/shell/EntryList.h"
#include "ui/shell/PassBrowser.h"
#include "ui/shell/QuantForm.h"
#include "ui/style/Controls.h"
#include "ui/style/TextLine.h"

#include <QCompleter>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QStringListModel>

namespace irscope {
namespace {

constexpr int kWidth = 580;

TextLine *makeHeading(const QString &text, const QString &aside) {
  return new TextLine({{text, theme().text, uiFont(12, QFont::DemiBold)},
                       {"   " + aside, theme().faintText, uiFont(12)}});
}

} // namespace

PipelinePopup::PipelinePopup(Document &document, QWidget *parent)
    : QFrame(parent, Qt::Popup), m_document(document),
      m_presets(new EntryList("presets", "Presets", 84)),
      m_field(new QLineEdit), m_error(new QLabel),
      m_completer(new QCompleter(this)) {
  setLook(this, "popup");
  setAttribute(Qt::WA_NoMouseReplay);
  setFixedWidth(kWidth);
  m_field->setObjectName("typedPipeline");
  m_field->setAccessibleName("Typed pipeline");
  m_field->setPlaceholderText("canonicalize,cse");
  m_field->setFont(codeFont());
  m_field->setFixedHeight(32);
  m_error->setObjectName("pipelineError");
  m_error->setTextFormat(Qt::PlainText);
  m_error->setWordWrap(true);
  setLook(m_error, "error");
  QPushButton *run = makeButton("runPipeline", "Run", "primary");
  run->setFixedHeight(32);

  QPushButton *browse = makeButton("browsePasses", "All passes…");
  browse->setFixedHeight(32);

  QHBoxLayout *entry = makeRow(nullptr, {}, 8);
  entry->addWidget(m_field, 1);
  entry->addWidget(run);
  entry->addWidget(browse);
  QVBoxLayout *typed = makeColumn(nullptr, {18, 6, 18, 8}, 8);
  typed->addWidget(makeHeading(
      "Your own", "presets and passes, with commas between: pass{option=1}"));
  typed->addLayout(entry);
  typed->addWidget(m_error);
  QVBoxLayout *column = makeColumn(this, {0, 8, 0, 8}, 6);
  column->addWidget(m_presets);
  column->addWidget(makeRule());
  column->addLayout(typed);
  m_error->hide();

  m_completer->setWidget(m_field);
  m_completer->setFilterMode(Qt::MatchContains);
  m_completer->popup()->setAccessibleName("Passes");
  m_completer->popup()->setFont(codeFont());
  connect(m_completer, qOverload<const QString &>(&QCompleter::activated), this,
          &PipelinePopup::insertName);
  connect(m_field, &QLineEdit::textEdited, this, &PipelinePopup::offerNames);
  // While names are on offer, keys reach the field and never its parents.
  connect(m_field, &QLineEdit::returnPressed, this, &PipelinePopup::enter);
  connect(run, &QPushButton::clicked, this, &PipelinePopup::runTyped);
  connect(browse, &QPushButton::clicked, this, [this] {
    hide();
    (new PassBrowser(m_document, parentWidget()->window()))->open();
  });
  connect(m_presets, &QListView::clicked, this,
          [this](const QModelIndex &index) { choosePreset(index.row()); });
  connect(&document, &Document::timelineChanged, this, [this] {
    if (std::exchange(m_isRunning, false)) {
      m_field->setModified(false);
      hide();
    }
  });
  showCatalog({});
}

void PipelinePopup::popUp(QPoint corner) {
  if (m_known.size() == 1)
    m_document.engine().ask<wire::CatalogT>(wire::GetCatalogT(), this,
                                            [this](const auto &answer) {
                                              if (answer.value)
                                                showCatalog(*answer.value);
                                              else
                                                showError(answer.error);
                                            });
  showCurrentPreset();
  if (!m_field->isModified())
    m_field->setText(QString::fromStdString(m_document.source().pipeline));
  move(corner);
  show();
  m_presets->setFocus();
}

void PipelinePopup::showCatalog(const wire::CatalogT &catalog) {
  std::vector<Entry> entries;
  QStringList names;
  m_known.clear();
  for (const auto &preset : catalog.presets) {
    m_known.push_back(*preset);
    names << QString::fromStdString(preset->name);
    entries.push_back({names.back(), QString::fromStdString(preset->summary)});
  }
  m_known.emplace_back();
  entries.push_back({"none", "Show the file as it is"});
  for (const auto &pass : catalog.passes)
    names << QString::fromStdString(pass->name);
  m_completer->setModel(new QStringListModel(names, m_completer));
  m_presets->setEntries(std::move(entries));
  m_presets->setFixedHeight(m_presets->count() * EntryList::kRowHeight);
  showCurrentPreset();
  layout()->activate();
  adjustSize();
}

void PipelinePopup::showCurrentPreset() {
  const std::string &pipeline = m_document.source().pipeline;
  m_presets->setCurrentRow(
      std::ranges::find(m_known, pipeline.substr(0, pipeline.find('{')),
                        &wire::CatalogEntryT::name) -
      m_known.begin());
}

void PipelinePopup::choosePreset(int row) {
  hide();
  m_document.editSource([&](wire::SourceT &source) {
    setPreset(source, m_known[row], m_known[row].name);
  });
}

void PipelinePopup::runTyped() {
  m_completer->popup()->hide();
  showError({});
  m_isRunning = true;
  m_field->setModified(true);
  m_document.editSource([this](wire::SourceT &source) {
    source.pipeline = pipelineOfTyped(m_field->text().toStdString());
  });
}

bool PipelinePopup::takeFailure(const wire::DiagnosticT &diagnostic) {
  if (!std::exchange(m_isRunning, false))
    return false;
  showError(QString::fromStdString(diagnostic.message));
  return isVisible();
}

void PipelinePopup::showError(const QString &message) {
  m_error->setText(message);
  m_error->setHidden(message.isEmpty());
  layout()->activate();
  adjustSize();
}

void PipelinePopup::keyPressEvent(QKeyEvent *event) {
  if (!isEnter(*event))
    QFrame::keyPressEvent(event);
  else if (auto *button = qobject_cast<QPushButton *>(focusWidget()))
    button->click();
}

void PipelinePopup::enter() {
  QAbstractItemView *names = m_completer->popup();
  if (names->isVisible() && names->currentIndex().isValid())
    insertName(names->currentIndex().data().toString());
  else
    runTyped();
}

int PipelinePopup::nameStart() const {
  static const QRegularExpression name("[\\w.-]*$");
  return m_field->text().left(m_field->cursorPosition()).indexOf(name);
}

void PipelinePopup::offerNames() {
  QString before = m_field->text().left(m_field->cursorPosition());
  QString typed = before.mid(nameStart());
  m_completer->setCompletionPrefix(typed);
  bool inOptions = before.count('{') > before.count('}');
  bool isComplete = m_completer->completionCount() == 1 &&
                    m_completer->currentCompletion() == typed;
  if (typed.isEmpty() || inOptions || isComplete)
    m_completer->popup()->hide();
  else
    m_completer->complete();
}

void PipelinePopup::insertName(const QString &name) {
  int start = nameStart();
  m_field->setSelection(start, m_field->cursorPosition() - start);
  m_field->insert(name);
  m_completer->popup()->hide();
}

} // namespace irscope
