#include "ui/shell/Magnifier.h"

#include <QGraphicsProxyWidget>

namespace irscope {

Magnifier::Magnifier(double factor) {
  setObjectName("magnifier");
  setScene(new QGraphicsScene(this));
  setFrameShape(NoFrame);
  setAlignment(Qt::AlignLeft | Qt::AlignTop);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setViewportUpdateMode(FullViewportUpdate);
  setRenderHint(QPainter::SmoothPixmapTransform);
  scale(factor, factor);
}

void Magnifier::hold(QWidget *panel) {
  setMinimumWidth(qCeil(panel->minimumWidth() * transform().m11()));
  m_proxy = scene()->addWidget(panel);
  m_proxy->setPos(0, 0);
  panel->show();
  resizeEvent(nullptr);
}

QWidget *Magnifier::release() {
  QWidget *panel = m_proxy->widget();
  panel->hide();
  m_proxy->setWidget(nullptr);
  return panel;
}

void Magnifier::resizeEvent(QResizeEvent *) {
  QRectF room({}, QSizeF(size()) / transform().m11());
  setSceneRect(room);
  if (m_proxy)
    m_proxy->resize(qCeil(room.width()), qCeil(room.height()));
}

} // namespace irscope
