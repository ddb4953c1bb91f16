add_subdirectory(engine)
add_subdirectory(opt)
add_subdirectory(jit)
add_subdirectory(cli)

irscope_program(irscope QT SOURCES main.cpp LINK irscope_cli)
add_dependencies(irscope irscope-engine)
