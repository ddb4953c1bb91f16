irscope_library(irscope_companions PLAIN SOURCES Companions.cpp)
irscope_library(irscope_opt_command PLAIN SOURCES OptCommand.cpp)
