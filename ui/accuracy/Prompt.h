#pragma once

#include "ui/parts/Parts.h"

class QProgressBar;
class QPushButton;

namespace irscope::accuracy {

/// What the panel is doing or what it needs, with the buttons that help.
class Prompt : public QWidget {
public:
  struct Offer {
    /// The button's object name, and its text.
    QString name, text;
    std::function<void()> action;
  };
  struct Content {
    QString text;
    /// At most two.
    std::vector<Offer> offers;
    /// Done and total, while at work; 0 of 0 when the amount is unknown.
    std::optional<std::pair<int, int>> progress;
  };

  Prompt();
  void set(Content content);

private:
  Content m_content;
  inspection::Paragraph *m_text;
  QProgressBar *m_bar;
  std::array<QPushButton *, 2> m_buttons{};
};

} // namespace irscope::accuracy
