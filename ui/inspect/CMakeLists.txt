irscope_library(irscope_ui_inspect QT
  SOURCES AccountView.cpp ChannelTable.cpp CostSection.cpp HeatMap.cpp HistogramPlot.cpp
    InspectorPanel.cpp NumberTable.cpp OpPage.cpp OpRows.cpp OriginSection.cpp OutputView.cpp
    Overview.cpp PageStack.cpp QuantPage.cpp SampleChooser.cpp SliceView.cpp SparseSection.cpp
    SymbolRows.cpp TensorChooser.cpp TensorPage.cpp TermTable.cpp ValueTable.cpp
  LINK irscope_ui_parts)
