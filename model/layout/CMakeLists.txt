find_library(GVC_DOT_PLUGIN gvplugin_dot_layout HINTS ${GVC_LIBDIR}/graphviz REQUIRED)

irscope_library(irscope_layout PLAIN
  SOURCES Dot.cpp Grid.cpp Hold.cpp Layout.cpp Nests.cpp Outline.cpp Pieces.cpp Plan.cpp Routes.cpp
    Scopes.cpp Untangle.cpp)
target_link_libraries(irscope_layout PRIVATE PkgConfig::GVC ${GVC_DOT_PLUGIN})
