#pragma once

#include "ui/document/Document.h"
#include "ui/parts/Parts.h"
#include "ui/parts/Subject.h"

#include <QComboBox>
#include <QSpinBox>

namespace irscope::inspection {

/// A combo box that lets the wheel scroll the page, and its text be cut short.
QComboBox *makeChoice(const QString &name);
QSpinBox *makeSpinBox(const QString &name, QWidget *parent);

/// The top of the Tensor and Quant tabs: the selected op, and which of its
/// tensors is selected.
class TensorChooser : public QWidget {
public:
  struct Choice {
    Subject subject;
    wire::Port port;
  };

  TensorChooser(Document &document, const QString &name);

  /// Shows the document's selection, and says which tensor that is.
  std::optional<Choice> follow(bool resultOnly = false);
  /// Puts a control under the list.
  void add(QWidget *control) { m_inset->addWidget(control); }

private:
  Document &m_document;
  Heading *m_heading;
  QComboBox *m_box;
  QVBoxLayout *m_inset;
  TextLine *m_name = new TextLine;
  std::vector<wire::Port> m_ports;
};

} // namespace irscope::inspection
