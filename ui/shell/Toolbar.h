#pragma once

#include "model/wire/Timeline_generated.h"

#include <QWidget>

class QMenu;
class QPushButton;

namespace irscope {

class ChoiceButton;
class Commands;
class Document;
class PipelinePopup;
class QuantForm;

class Toolbar final : public QWidget {
public:
  Toolbar(Document &document, const Commands &commands,
          QWidget *parent = nullptr);

  void choosePipeline();
  /// Whether it showed the failure itself, beside a typed pipeline.
  bool takeFailure(const wire::DiagnosticT &diagnostic);

  void setExportMenu(QMenu *menu) { m_exportMenu = menu; }

protected:
  void resizeEvent(QResizeEvent *) override;

private:
  QWidget *makeOpenButtons(const Commands &commands);
  QWidget *makeMenuButton(const Commands &commands);
  QPushButton *makeExportButton(QAction *command);
  QPushButton *makeQuantButton();
  void chooseData();
  void showSource();

  Document &m_document;
  ChoiceButton *m_pipeline, *m_data;
  PipelinePopup *m_pipelinePopup = nullptr;
  QuantForm *m_quantForm = nullptr;
  QPushButton *m_quantize, *m_export;
  QMenu *m_exportMenu = nullptr;
};

} // namespace irscope
