# The programs find each other in their own folder, and their files in ../share/irscope. So the
# folders are fixed, and an installed tree can move.
set(programs irscope irscope-engine irscope-jit irscope-opt)
set(app_id invalid.irscope.irscope)

# MLIR's libraries and Graphviz's layout lie outside the dynamic linker's path.
set_target_properties(${programs} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${programs} DESTINATION bin)
install(DIRECTORY ../resources/examples ../resources/lessons DESTINATION share/irscope
  PATTERN make_*.py EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES ../README.md ../CHANGELOG.md DESTINATION share/doc/irscope)
install(DIRECTORY ../docs DESTINATION share/doc/irscope
  FILES_MATCHING PATTERN *.md PATTERN *.png PATTERN *.svg)

install(FILES desktop/irscope.desktop DESTINATION share/applications)
install(FILES desktop/irscope.xml DESTINATION share/mime/packages)
install(FILES desktop/${app_id}.metainfo.xml DESTINATION share/metainfo)
install(FILES ../resources/icons/irscope.svg DESTINATION share/icons/hicolor/scalable/apps)

install(FILES completion/irscope.bash DESTINATION share/bash-completion/completions RENAME irscope)
install(FILES completion/irscope-opt.bash DESTINATION share/bash-completion/completions
  RENAME irscope-opt)
install(FILES completion/irscope.fish DESTINATION share/fish/vendor_completions.d)
install(FILES completion/irscope.zsh DESTINATION share/zsh/vendor-completions RENAME _irscope)

find_program(HELP2MAN help2man REQUIRED)
set(pages ${CMAKE_CURRENT_BINARY_DIR}/man1)
add_custom_command(OUTPUT ${pages}/irscope.1.gz
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/man/generate
    ${HELP2MAN} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${pages}
  DEPENDS irscope irscope-opt man/generate man/irscope.h2m man/irscope-opt.man
  VERBATIM)
install(DIRECTORY ${pages} DESTINATION share/man)

# All that an install needs.
add_custom_target(product ALL DEPENDS ${pages}/irscope.1.gz)
add_dependencies(product ${programs})

include(debian/Package.cmake)

# For packaging/lint, which alone needs Clang's headers.
add_library(TidyScope MODULE EXCLUDE_FROM_ALL TidyScope.cpp)
target_include_directories(TidyScope SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
