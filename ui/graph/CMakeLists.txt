irscope_library(irscope_ui_graph QT
  SOURCES Actions.cpp Annotate.cpp BandIndex.cpp Bars.cpp Boxes.cpp Breadcrumb.cpp Camera.cpp
    Canvas.cpp Card.cpp Close.cpp Diagram.cpp DotFile.cpp Fold.cpp GraphPanel.cpp GroupCard.cpp
    Labeller.cpp Legend.cpp Linkage.cpp Look.cpp Minimap.cpp Motion.cpp Narrow.cpp Navigator.cpp PaintBox.cpp
    PaintCard.cpp PaintOverview.cpp PaintScene.cpp Pencil.cpp Pick.cpp Render.cpp Scene.cpp
    SceneThread.cpp Shading.cpp SideTitle.cpp Spots.cpp Svg.cpp
  LINK irscope_cost irscope_layout irscope_ui_document irscope_ui_style)
