#pragma once

#include "model/wire/Timeline_generated.h"

#include <QFrame>
#include <QTimer>

class QLabel;

namespace irscope {

class DiagnosticText;

/// A message that floats at the top of its parent, and stops nothing.
class Notice final : public QFrame {
public:
  explicit Notice(QWidget *parent);

  /// Stays until it is dismissed.
  void showFailure(const wire::DiagnosticT &diagnostic);
  /// Stays until the outcome replaces it.
  void showProgress(const QString &message);
  /// Goes by itself.
  void showSuccess(const QString &message);

protected:
  bool eventFilter(QObject *parent, QEvent *event) override;

private:
  void present(const wire::DiagnosticT &diagnostic, const char *look,
               const QIcon &icon);
  void place();

  QTimer m_expiry;
  QLabel *m_icon;
  DiagnosticText *m_text;
};

} // namespace irscope
