irscope_library(irscope_ui_shell QT
  SOURCES CaptionBar.cpp ChoiceButton.cpp Choices.cpp ChunkBar.cpp
    CommandLine.cpp Commands.cpp DiagnosticText.cpp DiagnosticsPanel.cpp EntryList.cpp Files.cpp
    ImageForm.cpp Keyboard.cpp MainWindow.cpp Menus.cpp Notice.cpp Palette.cpp PassBrowser.cpp PipelinePopup.cpp
    QuantForm.cpp Query.cpp Recent.cpp Search.cpp SearchField.cpp ShareCommands.cpp Sharing.cpp SidePanel.cpp
    StartPage.cpp
    Toolbar.cpp Windows.cpp Panels.cpp Presentation.cpp Saving.cpp
  LINK irscope_data irscope_ui_accuracy irscope_ui_findings
    irscope_ui_lessons irscope_ui_page irscope_ui_diff irscope_ui_graph irscope_ui_inspect
    irscope_ui_program irscope_ui_timeline)
