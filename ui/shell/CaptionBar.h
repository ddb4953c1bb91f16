#pragma once

#include <QTimer>
#include <QWidget>

class QProgressBar;
class QPushButton;

namespace irscope {

class Document;
class TextLine;

/// The window's last line: the step and its caption, and the work in progress.
class CaptionBar final : public QWidget {
public:
  explicit CaptionBar(Document &document, QWidget *parent = nullptr);

  /// Checked while the diagnostics are wanted.
  QPushButton *diagnosticsButton() const { return m_diagnostics; }
  /// Lines the caption up with the graph above it.
  void setIndent(int pixels);
  /// For a presentation.
  void setLarge(bool large);

private:
  void showCaption();
  void showTimeline();
  void showActivity();
  void buildProgress();

  Document &m_document;
  /// Work that ends at once is not worth a flicker.
  QTimer m_patience;
  bool m_isLarge = false;
  TextLine *m_position, *m_caption, *m_activity = nullptr;
  QPushButton *m_diagnostics;
  QWidget *m_progress = nullptr;
  QProgressBar *m_bar = nullptr;
};

} // namespace irscope
