#pragma once

#include "ui/workspace/Workspace.h"

#include <QSplitter>
#include <QTimer>

namespace irscope {

class ChunkBar;
class Document;
class GraphPanel;
class InspectorPanel;
class SidePanel;
class TextPanel;
class TimelinePanel;

/// The panels of an open document: timeline, graph and text, and inspectors.
class Panels final : public QSplitter {
  Q_OBJECT
public:
  Panels(Document &document, int width, QWidget *parent);

  TimelinePanel *timeline() const;
  GraphPanel *graph() const { return m_graph; }
  /// The inspector's, as InspectorPanel::Tab.
  int tab() const;
  void showTab(int tab);
  /// The one at the left, as SidePanel::Tab.
  int panel() const;
  void showPanel(int panel);
  Look look() const;
  void setLook(const Look &look);
  /// The graph and the inspector are larger, and a panel shows only when a note
  /// points at it.
  void setPresenting(bool presenting);
  /// Keeps the panels' sizes for the next window.
  void remember() const;
  /// Whether the graph and the text show the document's frame.
  bool isDrawn() const;
  /// Whether the inspectors do too.
  bool isSettled() const;

Q_SIGNALS:
  void rearranged();

private:
  void addToggle(int place, const QString &text, Qt::Key key);
  double presentationZoom() const;
  /// A factor of 1 puts it back as it was.
  void magnifyInspector(double factor);
  bool arePanelsFilled() const;
  void scrollOnceFilled();
  double textShare() const;
  void setTextShare(double share);
  void showViewMode();
  void offerChunks();

  Document &m_document;
  QSplitter *m_centre;
  /// First, so that it lays out its graph while the others are being built.
  GraphPanel *m_graph;
  SidePanel *m_side;
  InspectorPanel *m_inspector;
  /// For the panel at each place that can be hidden.
  std::array<QAction *, 3> m_toggles{};
  TextPanel *m_text = nullptr;
  ChunkBar *m_chunks = nullptr;
  /// Until then, the panels' widths follow from the window's.
  bool m_wasDragged = false;
  /// While presenting, what to go back to.
  std::optional<Look> m_beforePresenting;
  /// The last one set, whose headings are scrolled to once they are there.
  Look m_wanted;
  QTimer m_scrollDue;
  int m_scrollsLeft = 0;
};

} // namespace irscope
