#include "ui/inspect/TensorChooser.h"

#include "model/wire/Describe.h"
#include "ui/parts/Wording.h"
#include "ui/style/Controls.h"

#include <QWheelEvent>

namespace irscope::inspection {
namespace {

class ChoiceBox : public QComboBox {
  void wheelEvent(QWheelEvent *event) override { event->ignore(); }
};

class NumberBox : public QSpinBox {
public:
  using QSpinBox::QSpinBox;

private:
  void wheelEvent(QWheelEvent *event) override {
    if (hasFocus())
      QSpinBox::wheelEvent(event);
    else
      event->ignore();
  }
  /// The window steps with the arrow keys, unless a widget claims them.
  bool event(QEvent *event) override {
    if (event->type() == QEvent::ShortcutOverride)
      if (int key = static_cast<QKeyEvent *>(event)->key();
          key == Qt::Key_Up || key == Qt::Key_Down) {
        event->accept();
        return true;
      }
    return QSpinBox::event(event);
  }
};

} // namespace

QComboBox *makeChoice(const QString &name) {
  auto *box = new ChoiceBox;
  box->setObjectName(name);
  box->setFocusPolicy(Qt::TabFocus);
  box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  box->setMinimumHeight(28);
  return box;
}

QSpinBox *makeSpinBox(const QString &name, QWidget *parent) {
  auto *box = new NumberBox(parent);
  box->setObjectName(name);
  box->setFocusPolicy(Qt::StrongFocus);
  box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  box->setMinimumHeight(28);
  return box;
}

TensorChooser::TensorChooser(Document &document, const QString &name)
    : m_document(document), m_heading(new Heading(name + "Heading")),
      m_box(makeChoice(name + "Chooser")),
      m_inset(makeColumn(nullptr, {kMargin, 0, kMargin, 10}, 6)) {
  m_box->setAccessibleName("Tensor");
  m_inset->addWidget(m_box);
  m_inset->addWidget(m_name);
  QVBoxLayout *column = makeColumn(this);
  column->addWidget(m_heading);
  column->addLayout(m_inset);
  connect(m_box, &QComboBox::activated, this, [this](int index) {
    m_document.select({m_ports[index].op(), m_ports[index]});
  });
}

std::optional<TensorChooser::Choice> TensorChooser::follow(bool resultOnly) {
  const Selection &selection = m_document.selection();
  auto subject = Subject::find(m_document.frame(), selection.op);
  m_ports = subject ? subject->tensors() : std::vector<wire::Port>();
  if (resultOnly && !m_ports.empty())
    m_ports = {subject->result().value_or(m_ports.front())};
  m_box->setHidden(m_ports.empty() || resultOnly);
  m_name->setHidden(m_ports.empty());
  if (m_ports.empty()) {
    m_heading->set("No tensor", subject        ? "The selected op has none."
                                : selection.op ? "The selected op is not in "
                                                 "this step."
                                               : "Select an op, an edge or a "
                                                 "weight in the graph.");
    return std::nullopt;
  }

  auto chosen = m_ports.begin();
  for (std::optional<wire::Port> wish :
       {subject->result(), subject->mainWeight(), selection.tensor})
    if (auto found = std::ranges::find(m_ports, wish); found != m_ports.end())
      chosen = found;
  QStringList items;
  for (wire::Port port : m_ports)
    items << qt(subject->roleOf(port) + "  ·  " +
                wire::typeText(subject->typeAt(port)));
  m_box->clear();
  m_box->addItems(items);
  m_box->setCurrentIndex(chosen - m_ports.begin());

  m_heading->set(qt(displayName(subject->snapshot(), subject->op())), {},
                 subject->change());
  QString name = qt(subject->valueAt(*chosen).name);
  m_name->setSpans({{name, theme().mutedText, uiFont(12)}});
  m_name->setHidden(name.isEmpty() || resultOnly);
  return Choice{*subject, *chosen};
}

} // namespace irscope::inspection
