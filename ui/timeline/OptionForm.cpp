#include "ui/timeline/OptionForm.h"

#include "ui/style/Controls.h"
#include "ui/style/TextLine.h"

#include <QCheckBox>
#include <QLabel>
#include <QLineEdit>

namespace irscope {
namespace {

QString fieldName(const wire::PassOptionT &option) {
  return "option:" + QString::fromStdString(option.name);
}

QString helpOf(const wire::PassOptionT &option) {
  QString help = QString::fromStdString(option.help).simplified();
  if (!help.isEmpty())
    help += help.endsWith('.') ? " " : ". ";
  return help + "Default: " +
         QString::fromStdString(
             option.defaultValue.empty() ? "none" : option.defaultValue);
}

QWidget *makeField(const wire::PassOptionT &option,
                   const OptionForm::Apply &apply) {
  if (option.isFlag) {
    auto *box = new QCheckBox;
    QObject::connect(box, &QCheckBox::clicked, box,
                     [apply, name = option.name](bool on) {
                       apply(name, on ? "true" : "false");
                     });
    return box;
  }
  auto *edit = new QLineEdit;
  edit->setFixedWidth(80);
  edit->setFont(uiFont(12));
  QObject::connect(edit, &QLineEdit::editingFinished, edit,
                   [apply, edit, name = option.name] {
                     if (!edit->isModified())
                       return;
                     edit->setModified(false);
                     edit->clearFocus();
                     apply(name, edit->text().toStdString());
                   });
  return edit;
}

} // namespace

OptionForm::OptionForm(const Options &options, Help help, const Apply &apply) {
  QVBoxLayout *column = makeColumn(this, {18, 2, 14, 2}, 3);
  for (const auto &option : options) {
    QString name = QString::fromStdString(option->name);
    QWidget *field = makeField(*option, apply);
    field->setObjectName(fieldName(*option));
    field->setAccessibleName(name);
    field->setAccessibleDescription(helpOf(*option));

    auto *line = new QWidget;
    line->setMinimumHeight(23);
    line->setToolTip(plainTip(name + "\n" + helpOf(*option)));
    QHBoxLayout *row = makeRow(line, {}, 8);
    row->addWidget(new TextLine({{name, theme().text, uiFont(12)}}), 1);
    row->addWidget(field);
    column->addWidget(line);
    if (help == Help::Shown) {
      column->addWidget(makeParagraph(helpOf(*option), 11));
      column->addSpacing(4);
    }
  }
  column->addStretch();
  showValues(options);
}

void OptionForm::showValues(const Options &options) {
  for (const auto &option : options) {
    auto *field = findChild<QWidget *>(fieldName(*option));
    if (auto *box = qobject_cast<QCheckBox *>(field)) {
      box->setChecked(option->value == "true");
    } else if (auto *edit = qobject_cast<QLineEdit *>(field);
               edit && !edit->isModified()) {
      edit->setText(QString::fromStdString(option->value));
      edit->setCursorPosition(0);
    }
  }
}

QLabel *makeParagraph(const QString &text, int pixels) {
  auto *label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  label->setWordWrap(true);
  label->setFont(uiFont(pixels));
  // A long word must not widen it.
  label->setMinimumWidth(1);
  setLook(label, "muted");
  return label;
}

} // namespace irscope
