irscope_library(irscope_system PLAIN SOURCES Mapped.cpp OutputFile.cpp Room.cpp TemporaryFolder.cpp)
