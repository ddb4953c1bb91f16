set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/package)
set(CPACK_PACKAGE_CONTACT "irscope developers <developers@irscope.invalid>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "time-travel debugger for ML compilers")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"irscope opens a TFLite model, a TensorFlow model, MLIR or a compiler's IR dump,
and draws its op graph. It steps through fusion and quantization passes one
rewrite at a time, in either direction. It says why an op was not fused, where
accuracy was lost, and which pass broke a model.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/AddPolicyFiles.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
# This also covers what is loaded at run time: Qt's xcb and SVG plugins, Graphviz's dot layout and
# MLIR's runner utilities are each in the package of a library that the programs link.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-inter, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, qt6-wayland")

include(CPack)
