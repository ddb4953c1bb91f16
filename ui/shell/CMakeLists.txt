irscope_library(irscope_ui_shell QT
  SOURCES CaptionBar.cpp ChoiceButton.cpp Choices.cpp ChunkBar.cpp
    CommandLine.cpp Commands.cpp DiagnosticText.cpp DiagnosticsPanel.cpp EntryList.cpp Files.cpp
    ImageForm.cpp Keyboard.cpp Magnifier.cpp MainWindow.cpp Menus.cpp Notice.cpp Palette.cpp PassBrowser.cpp PipelinePopup.cpp
    QuantForm.cpp Query.cpp Recent.cpp Search.cpp SearchField.cpp ShareCommands.cpp Sharing.cpp SidePanel.cpp
    StartPage.cpp
    Toolbar.cpp Windows.cpp Panels.cpp Presentation.cpp Saving.cpp Screenshot.cpp
  LINK irscope_data irscope_opt_command irscope_ui_accuracy irscope_ui_findings
    irscope_ui_lessons irscope_ui_page irscope_ui_diff irscope_ui_graph irscope_ui_inspect
    irscope_ui_program irscope_ui_timeline PkgConfig::IMAGES)

# A large graph is millions of small allocations, which glibc's heap makes a third slower to draw and
# is slow to give back. The sanitizers bring an allocator of their own.
if(NOT IRSCOPE_SANITIZE)
  find_package(mimalloc CONFIG REQUIRED)
  target_link_libraries(irscope_ui_shell PUBLIC mimalloc)
endif()
