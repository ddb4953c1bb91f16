#pragma once

#include "model/wire/Timeline_generated.h"

#include <QWidget>

class QPushButton;
class QScrollArea;

namespace irscope {

class Document;
class RowView;
class TextLine;

/// One pass's switches and options. It hides when there are neither.
class PassSettings final : public QWidget {
public:
  explicit PassSettings(Document &document, QWidget *parent = nullptr);

  /// Also brings it up to date with the document's timeline.
  void showPass(unsigned pass);
  /// Its height is in whole rows, so that none is cut in half.
  void setRowCount(int rows);

private:
  void showPage();
  void buildForm(const wire::StepT &step);

  Document &m_document;
  unsigned m_pass = 0;
  bool m_prefersOptions = false;
  /// The step and pass that the form was built for.
  std::pair<unsigned, std::string> m_formFor;
  TextLine *m_title;
  QPushButton *m_rewritesTab, *m_optionsTab;
  RowView *m_switches;
  QScrollArea *m_form;
};

} // namespace irscope
