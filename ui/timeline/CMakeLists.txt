irscope_library(irscope_ui_timeline QT
  SOURCES Caption.cpp BisectCard.cpp Bisector.cpp BreakpointList.cpp CompareBar.cpp Course.cpp History.cpp
    HistoryPanel.cpp Moves.cpp OptionForm.cpp PassSettings.cpp PipelineHint.cpp RowDelegate.cpp RowMenu.cpp RowModel.cpp
    RowView.cpp Rows.cpp Scrubber.cpp TimeActions.cpp TimelinePanel.cpp ToolActions.cpp
  LINK irscope_ui_document irscope_ui_style)
