#pragma once

#include <QWidget>

class QLabel;
class QPushButton;

namespace irscope {

class Document;

/// Stands in for the rows of a timeline on which no passes have run. It offers
/// the pipeline that the file names, if there is one.
class PipelineHint : public QWidget {
  Q_OBJECT
public:
  explicit PipelineHint(Document &document, QWidget *parent = nullptr);

Q_SIGNALS:
  void pipelineWanted();

private:
  void refresh();

  Document &m_document;
  QLabel *m_text, *m_pipeline;
  QPushButton *m_run, *m_choose;
};

} // namespace irscope
