qt_add_resources(compiled resources.qrc)
add_library(irscope_resources STATIC ${compiled})
target_link_libraries(irscope_resources PRIVATE Qt6::Core)

# The engine maps its files, so the examples and lessons lie beside the programs and not in them.
file(GLOB bundled RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS
  examples/*.pb examples/*.npz examples/*.log lessons/*.irscope lessons/models/*)
set(folder ${PROJECT_BINARY_DIR}/share/irscope)
# A lesson that was renamed would otherwise be listed twice.
file(GLOB stale RELATIVE ${folder} ${folder}/lessons/*.irscope)
list(REMOVE_ITEM stale ${bundled})
foreach(file ${stale})
  file(REMOVE ${folder}/${file})
endforeach()
foreach(file ${bundled})
  configure_file(${file} ${folder}/${file} COPYONLY)
endforeach()
