#include "ui/timeline/PassSettings.h"

#include "ui/document/Document.h"
#include "ui/style/Controls.h"
#include "ui/style/TextLine.h"
#include "ui/timeline/OptionForm.h"
#include "ui/timeline/RowDelegate.h"
#include "ui/timeline/RowView.h"

#include <QScrollArea>

namespace irscope {
namespace {

/// A tool tells of a pass's options only once that has run.
std::pair<unsigned, std::string> formKey(unsigned pass,
                                         const wire::StepT &step) {
  std::string key = step.pass;
  for (const auto &option : step.options)
    key += " " + option->name;
  return {pass, key};
}

} // namespace

PassSettings::PassSettings(Document &document, QWidget *parent)
    : QWidget(parent), m_document(document), m_title(new TextLine),
      m_rewritesTab(makeButton("rewritesTab", "Rewrites", "flat")),
      m_optionsTab(makeButton("optionsTab", "Options", "flat")),
      m_switches(new RowView(document)), m_form(new QScrollArea) {
  m_switches->setObjectName("switches");
  m_switches->setAccessibleName("The pass's rewrites");
  setLook(m_form, "bare");
  m_form->setWidgetResizable(true);
  m_form->setFocusPolicy(Qt::NoFocus);
  m_form->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

  QHBoxLayout *header = makeRow(nullptr, {18, 8, 10, 4}, 2);
  header->addWidget(m_title, 1);
  for (QPushButton *tab : {m_rewritesTab, m_optionsTab}) {
    tab->setCheckable(true);
    tab->setFont(uiFont(12));
    header->addWidget(tab);
    connect(tab, &QPushButton::clicked, this, [this, tab] {
      m_prefersOptions = tab == m_optionsTab;
      showPage();
    });
  }
  QVBoxLayout *column = makeColumn(this, {0, 0, 0, 4});
  column->addWidget(makeRule());
  column->addLayout(header);
  column->addWidget(m_switches);
  column->addWidget(m_form);
}

void PassSettings::setRowCount(int rows) {
  m_switches->setFixedHeight(rows * RowDelegate::kRowHeight);
  m_form->setFixedHeight(rows * RowDelegate::kRowHeight);
}

void PassSettings::showPass(unsigned pass) {
  auto timeline = m_document.timeline();
  const wire::StepT *step = timeline && pass < timeline->steps.size()
                                ? timeline->steps[pass].get()
                                : nullptr;
  if (!step || (step->switches.empty() && step->options.empty())) {
    m_switches->setRows({});
    hide();
    return;
  }
  m_switches->setRows(switchRows(*timeline, pass));
  if (std::exchange(m_pass, pass) != pass)
    m_switches->scrollToTop();
  m_title->setSpans({{QString::fromStdString(step->pass), theme().text,
                      uiFont(13, QFont::DemiBold)}});
  m_rewritesTab->setHidden(step->switches.empty());
  m_optionsTab->setHidden(step->options.empty());
  showPage();
  show();
}

void PassSettings::showPage() {
  const wire::StepT &step = *m_document.timeline()->steps[m_pass];
  bool options =
      step.switches.empty() || (m_prefersOptions && !step.options.empty());
  if (options) {
    if (m_formFor != formKey(m_pass, step))
      buildForm(step);
    static_cast<OptionForm *>(m_form->widget())->showValues(step.options);
  }
  m_rewritesTab->setChecked(!options);
  m_optionsTab->setChecked(options);
  m_switches->setHidden(options);
  m_form->setHidden(!options);
}

void PassSettings::buildForm(const wire::StepT &step) {
  m_formFor = formKey(m_pass, step);
  // One of the old form's fields may be what led here.
  if (QWidget *old = m_form->takeWidget())
    old->deleteLater();
  m_form->setWidget(new OptionForm(
      step.options,
      step.tracing == wire::Tracing::Impossible ? OptionForm::Help::InTips
                                                : OptionForm::Help::Shown,
      std::bind_front(&Document::setOption, &m_document, m_pass)));
}

} // namespace irscope
