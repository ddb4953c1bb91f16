irscope_library(irscope_ui_inspect QT
  SOURCES Advisor.cpp FindingText.cpp FindingView.cpp
    AccountView.cpp ChannelTable.cpp ChannelPlot.cpp CostSection.cpp HeatMap.cpp HistogramPlot.cpp
    InspectorPanel.cpp OpPage.cpp OpRows.cpp Page.cpp PageStack.cpp Parts.cpp Plot.cpp QuantPage.cpp
    Rows.cpp SampleChooser.cpp SliceView.cpp Subject.cpp TensorChooser.cpp TensorPage.cpp
    NumberTable.cpp OriginSection.cpp OutputView.cpp Overview.cpp TermTable.cpp ValueTable.cpp
    SparseSection.cpp SymbolRows.cpp Wording.cpp
  LINK irscope_ui_document irscope_ui_style)
