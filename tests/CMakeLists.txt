set(IRSCOPE_SHARED ${PROJECT_SOURCE_DIR}/../shared CACHE PATH
  "Corpus and conformance cases; their tests are skipped when it is absent")

add_subdirectory(support)

# irscope_test(NAME PLAIN|MLIR|QT [SOURCES ...] LINK ...) builds NAME.cpp as a QtTest.
# QT tests get a display of their own.
function(irscope_test name flavour)
  irscope_program(${name} ${flavour} SOURCES ${name}.cpp ${ARGN})
  target_link_libraries(${name} PRIVATE irscope_test_support)
  set_target_properties(${name} PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)
  if(flavour STREQUAL "QT")
    add_test(NAME ${name}
      COMMAND xvfb-run --auto-servernum "--server-args=-screen 0 1600x1000x24" $<TARGET_FILE:${name}>)
    set_tests_properties(${name} PROPERTIES RESOURCE_LOCK display)
  else()
    add_test(NAME ${name} COMMAND ${name})
  endif()
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

add_subdirectory(bench)
add_subdirectory(lit)
add_subdirectory(unit)
add_subdirectory(fuzz)
add_subdirectory(gui)
add_subdirectory(page)
add_subdirectory(e2e)
add_subdirectory(manual)
add_subdirectory(faults)
add_subdirectory(package)
