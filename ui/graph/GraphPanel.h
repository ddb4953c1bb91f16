#pragma once

#include "ui/document/Document.h"
#include "ui/graph/Linkage.h"
#include "ui/graph/Navigator.h"
#include "ui/graph/SceneThread.h"

#include <QElapsedTimer>
#include <QWidget>

namespace irscope {

namespace graph {
class Actions;
class Canvas;
class FilterBar;
class SideTitle;
class ViewBar;
} // namespace graph

/// The document's current graph: alone, overlaid on the step before, or beside
/// it. Its commands are its actions().
class GraphPanel : public QWidget {
  Q_OBJECT
public:
  explicit GraphPanel(Document &document, QWidget *parent = nullptr);

  /// Whether the current frame is wholly laid out and shown.
  bool isLaidOut() const;
  /// In the panel's coordinates; null when the op has no card.
  QRect cardRect(uint64_t op) const;
  /// What is on show; side by side, after the step. Null before the first
  /// frame.
  graph::ScenePtr scene() const;
  /// The selected op, or the ops of the selected group.
  std::vector<uint64_t> selectedOps() const;

  const graph::View &view() const { return m_navigator.view(); }
  double zoom() const;
  /// A zoom of 0 leaves it as it is.
  void restore(graph::Colouring colouring, bool collapsed, double zoom);

public Q_SLOTS:
  void zoomIn();
  void zoomOut();
  void zoomToFit();
  void resetZoom();

Q_SIGNALS:
  void laidOut();

private:
  /// What decides the scenes.
  struct Subject {
    FramePtr frame;
    uint64_t graph = 0;
    ViewMode mode = ViewMode::Overlay;
    graph::View view;
    bool operator==(const Subject &) const = default;
  };

  void refresh();
  void present(const std::vector<graph::ScenePtr> &scenes,
               const QString &error);
  /// Gives the camera that shows in `scene` what was in sight in `old`, if any.
  std::optional<graph::Camera> aimAt(const graph::ScenePtr &scene,
                                     const graph::ScenePtr &old);
  void showCursor(bool reveal);
  /// Fits the graph, unless nothing could then be read.
  void showOverview();
  void restoreZoom();
  void showMenu(QPoint onScreen);
  void link(graph::Canvas *leader);

  Document &m_document;
  /// Side by side, `m_main` is the side after the step.
  graph::Canvas *m_main, *m_before;
  QWidget *m_beforePane;
  graph::SideTitle *m_beforeTitle, *m_afterTitle;
  graph::Navigator m_navigator;
  graph::Actions *m_actions;
  graph::FilterBar *m_filterBar;
  graph::ViewBar *m_viewBar;

  Subject m_wanted, m_shown;
  graph::Navigator::Aim m_aim = graph::Navigator::Aim::Stay;
  /// Since the last scene came.
  QElapsedTimer m_sincePresented;
  /// The zoom to go to once the graph is laid out, or 0.
  double m_zoomWanted = 0;
  bool m_revealPending = false, m_linking = false;
  /// Where the user was in each graph of this source that they have left.
  std::unordered_map<uint64_t, graph::Camera> m_visited;
  bool m_isNewSource = true;
  graph::Linkage m_linkage;
  graph::SceneThread m_thread;
};

} // namespace irscope
