#pragma once

#include <QGraphicsView>

namespace irscope {

/// Shows a panel larger than it is, and passes all input on to it.
class Magnifier final : public QGraphicsView {
public:
  explicit Magnifier(double factor);

  /// Takes a panel that has no parent.
  void hold(QWidget *panel);
  /// Gives it back, without a parent.
  QWidget *release();

protected:
  void resizeEvent(QResizeEvent *event) override;

private:
  QGraphicsProxyWidget *m_proxy = nullptr;
};

} // namespace irscope
