irscope_library(irscope_ui_workspace QT
  SOURCES Fingerprint.cpp Guide.cpp Notebook.cpp Recovery.cpp StepName.cpp Workspace.cpp
    WorkspaceFile.cpp
  LINK irscope_ui_document)
