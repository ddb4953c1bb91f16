irscope_library(irscope_ui_workspace QT
  SOURCES Fingerprint.cpp Guide.cpp Headings.cpp Notebook.cpp Recovery.cpp StepName.cpp
    Temporary.cpp Workspace.cpp WorkspaceFile.cpp
  LINK irscope_ui_document irscope_ui_style)
