# Without MLIR: the window may use these.
add_subdirectory(system)
add_subdirectory(source)
add_subdirectory(wire)
add_subdirectory(tensor)
add_subdirectory(kernels)
add_subdirectory(data)
add_subdirectory(diff)
add_subdirectory(cost)
add_subdirectory(layout)

# With MLIR: the engine only.
add_subdirectory(dialect)
add_subdirectory(formats)
add_subdirectory(interp)
add_subdirectory(capture)
