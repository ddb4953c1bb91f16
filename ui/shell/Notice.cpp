#include "ui/shell/Notice.h"

#include "ui/shell/DiagnosticText.h"
#include "ui/style/Controls.h"
#include "ui/style/Icons.h"
#include "ui/style/Theme.h"

#include <QEvent>
#include <QLabel>

namespace irscope {

constexpr int kTextWidth = 560, kTallestText = 220, kTop = 68;
constexpr int kSuccessMilliseconds = 5000;

Notice::Notice(QWidget *parent)
    : QFrame(parent), m_icon(new QLabel),
      m_text(new DiagnosticText("noticeText")) {
  setObjectName("notice");
  QPushButton *dismiss = makeIconButton("dismiss", "close", "Dismiss");
  dismiss->setFixedSize(18, 18);
  QHBoxLayout *row = makeRow(this, {14, 12, 10, 12}, 10);
  row->setSizeConstraint(QLayout::SetFixedSize);
  row->addWidget(m_icon, 0, Qt::AlignTop);
  row->addWidget(m_text);
  row->addWidget(dismiss, 0, Qt::AlignTop);
  m_expiry.setSingleShot(true);
  connect(dismiss, &QPushButton::clicked, this, &QWidget::hide);
  connect(&m_expiry, &QTimer::timeout, this, &QWidget::hide);
  parent->installEventFilter(this);
}

void Notice::showFailure(const wire::DiagnosticT &diagnostic) {
  m_expiry.stop();
  if (diagnostic.severity == wire::Severity::Error)
    present(diagnostic, "error", themedIcon("error", theme().removed));
  else
    present(diagnostic, "warning", themedIcon("warning", theme().changed));
}

void Notice::showProgress(const QString &message) {
  m_expiry.stop();
  present({.message = message.toStdString()}, "card",
          themedIcon("waiting", theme().mutedText));
}

void Notice::showSuccess(const QString &message) {
  m_expiry.start(kSuccessMilliseconds);
  present({.message = message.toStdString()}, "success",
          themedIcon("done", theme().added));
}

void Notice::present(const wire::DiagnosticT &diagnostic, const char *look,
                     const QIcon &icon) {
  setLook(this, look);
  m_icon->setPixmap(icon.pixmap(QSize(16, 16), devicePixelRatio()));
  m_text->setDiagnostic(diagnostic);
  QSize size = m_text->sizeWithin(kTextWidth) + QSize(2, 2);
  int height = size.height();
  m_text->setVerticalScrollBarPolicy(
      height > kTallestText ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
  m_text->setFixedSize(size.width(), std::min(height, kTallestText));
  show();
  raise();
  layout()->activate();
  place();
}

void Notice::place() { move((parentWidget()->width() - width()) / 2, kTop); }

bool Notice::eventFilter(QObject *, QEvent *event) {
  if (event->type() == QEvent::Resize)
    place();
  return false;
}

} // namespace irscope
