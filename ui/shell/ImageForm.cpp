#include "ui/shell/ImageForm.h"

#include "ui/document/Document.h"
#include "ui/style/Controls.h"

#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QRegularExpressionValidator>

namespace irscope {
namespace {

QLabel *makeWords(const QString &text) {
  auto *label = new QLabel(text);
  label->setWordWrap(true);
  setLook(label, "muted");
  return label;
}

/// Takes one number or three, each perhaps a fraction, or nothing.
QLineEdit *makeNumbers(const QString &name, const std::string &text,
                       const QString &hint) {
  static const QRegularExpression pattern(
      QString("(%1(/%1)?((,%1(/%1)?){2})?)?")
          .arg(R"( *-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)? *)"));
  auto *field = new QLineEdit(QString::fromStdString(text));
  field->setObjectName(name);
  field->setPlaceholderText(hint);
  field->setValidator(new QRegularExpressionValidator(pattern, field));
  field->setMinimumHeight(30);
  return field;
}

class ImageForm final : public QDialog {
public:
  ImageForm(Document &document, QWidget *window)
      : QDialog(window),
        m_mean(makeNumbers("imageMean", document.source().mean,
                           "0   (or 127.5, or 123.7, 116.3, 103.5)")),
        m_scale(makeNumbers("imageScale", document.source().scale,
                            "1   (or 1/255, or 1/127.5)")) {
    setObjectName("imageForm");
    setWindowTitle("Image options");
    setAttribute(Qt::WA_DeleteOnClose);
    m_resize->setObjectName("imageResize");
    m_resize->setMinimumHeight(30);
    m_resize->addItem("Stretch to the input’s size", "");
    m_resize->addItem("Crop the centre, then resize", "crop");
    m_resize->setCurrentIndex(document.source().resize == "crop");

    auto *fields = new QFormLayout;
    fields->addRow("&Resize", m_resize);
    fields->addRow("&Mean", m_mean);
    fields->addRow("&Scale", m_scale);
    QPushButton *cancel = makeButton("cancelImageOptions", "Cancel");
    cancel->setAutoDefault(false);
    m_apply->setDefault(true);
    QHBoxLayout *buttons = makeRow(nullptr, {}, 8);
    buttons->addStretch();
    buttons->addWidget(cancel);
    buttons->addWidget(m_apply);
    QVBoxLayout *column = makeColumn(this, {20, 18, 20, 16}, 12);
    column->addWidget(makeWords(
        "The model gets (pixel − mean) × scale, where pixels are RGB from 0 to "
        "255. Give one number, or one for each channel."));
    column->addLayout(fields);
    column->addWidget(makeWords(
        "With neither, a float input is normalized as the model’s metadata "
        "says, or else gets 0 to 255. An 8-bit input takes the pixels as its "
        "own levels."));
    column->addLayout(buttons);
    setFixedSize(440, column->totalHeightForWidth(440));

    for (QLineEdit *field : {m_mean, m_scale})
      connect(field, &QLineEdit::textChanged, this, [this] {
        m_apply->setEnabled(m_mean->hasAcceptableInput() &&
                            m_scale->hasAcceptableInput());
      });
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_apply, &QPushButton::clicked, this, &QDialog::accept);
    connect(this, &QDialog::accepted, &document, [this, &document] {
      document.editSource([this](wire::SourceT &source) {
        source.resize = m_resize->currentData().toString().toStdString();
        source.mean = m_mean->text().toStdString();
        source.scale = m_scale->text().toStdString();
      });
    });
  }

private:
  QComboBox *m_resize = new QComboBox;
  QLineEdit *m_mean, *m_scale;
  QPushButton *m_apply = makeButton("applyImageOptions", "Apply", "primary");
};

} // namespace

void askForImageOptions(Document &document, QWidget *window) {
  (new ImageForm(document, window))->open();
}

} // namespace irscope
