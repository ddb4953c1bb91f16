#pragma once

#include "ui/graph/Camera.h"
#include "ui/graph/PaintScene.h"
#include "ui/graph/Pick.h"

#include <QVariantAnimation>
#include <QWidget>

namespace irscope::graph {

class Minimap;

/// Shows one scene, and turns the pointer into pans, zooms and picks.
class Canvas : public QWidget {
  Q_OBJECT
public:
  explicit Canvas(QWidget *parent = nullptr);

  const ScenePtr &scene() const { return m_scene; }
  /// Leaves the camera alone. `notice` is shown while there are no cards.
  void setScene(ScenePtr scene, const QString &notice = {});
  const Emphasis &emphasis() const { return m_emphasis; }
  void setEmphasis(const Emphasis &emphasis, const Highlight &highlight);

  const Camera &camera() const { return m_camera; }
  void setCamera(Camera camera);
  /// Changes the camera now, and again after each resize until it is moved.
  void aim(std::function<void(Camera &)> aim);
  void zoomTo(double zoom);
  void setMinimapWanted(bool wanted);

  /// Plays the way to the scene and camera that it already has, so nothing
  /// waits for it. Any other change ends it.
  void play(Motion motion);
  /// Null while nothing moves.
  const Motion *motion() const { return m_motion ? &*m_motion : nullptr; }

Q_SIGNALS:
  void cameraChanged();
  void picked(const irscope::graph::Pick &pick);
  void activated(const irscope::graph::Pick &pick);
  void menuRequested(QPoint onScreen);

protected:
  bool event(QEvent *event) override;
  void paintEvent(QPaintEvent *) override;
  void resizeEvent(QResizeEvent *) override;
  void wheelEvent(QWheelEvent *event) override;
  void mousePressEvent(QMouseEvent *event) override;
  void mouseDoubleClickEvent(QMouseEvent *event) override;
  void contextMenuEvent(QContextMenuEvent *event) override;
  void mouseMoveEvent(QMouseEvent *event) override;
  void mouseReleaseEvent(QMouseEvent *event) override;

private:
  void apply(Camera camera);
  void placeMinimap();
  void endMotion();
  void pan(QPointF pixels);
  void zoomAt(QPointF pixel, double zoom);
  Pick pickAt(QPointF pixel) const;

  ScenePtr m_scene;
  QString m_notice;
  Emphasis m_emphasis;
  Spots m_spots;
  Camera m_camera;
  std::function<void(Camera &)> m_aim;
  Minimap *m_minimap;
  bool m_wantsMinimap = true;
  std::optional<Motion> m_motion;
  QVariantAnimation m_clock;
  /// Where the pointer was last, while a button is down.
  std::optional<QPointF> m_grip;
  bool m_dragging = false;
  Pick m_clicked;
};

} // namespace irscope::graph
