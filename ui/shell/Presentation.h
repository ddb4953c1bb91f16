#pragma once

#include <QPointer>
#include <QWidget>

namespace irscope {

class Document;

/// While it lives, its window fills the screen and follows a clicker's keys.
class Presentation final : public QObject {
public:
  Presentation(Document &document, QWidget *window);
  ~Presentation() override;

protected:
  bool eventFilter(QObject *watched, QEvent *event) override;

private:
  /// By note, or by rewrite when there are no notes.
  void advance(int by);
  void toggleBlank();

  Document &m_document;
  QPointer<QWidget> m_window, m_blank;
  Qt::WindowStates m_earlierState;
};

} // namespace irscope
