#pragma once

#include "ui/parts/FindingView.h"

namespace irscope {

/// A finding and its repeats. A click leads to the op of the one on show.
class FindingCard : public QWidget {
  Q_OBJECT
public:
  /// `group` keeps its explanation alive.
  FindingCard(Document &document,
              std::shared_ptr<const wire::FindingGroupT> group);

  const wire::FindingT &finding() const { return *m_group->findings[m_shown]; }

protected:
  void paintEvent(QPaintEvent *) override;
  void mousePressEvent(QMouseEvent *event) override;
  void mouseReleaseEvent(QMouseEvent *) override {}
  void keyPressEvent(QKeyEvent *event) override;

private:
  void showFinding(size_t index);
  void follow();
  void listRepeats(bool isOpen);

  Document &m_document;
  std::shared_ptr<const wire::FindingGroupT> m_group;
  size_t m_shown = 0;
  inspection::FindingView *m_view;
  inspection::LinkList *m_repeats;
};

} // namespace irscope
