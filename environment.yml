# Builds and tests irscope on conda-forge's libraries; see docs/install.md.
name: irscope
channels:
  - conda-forge
  - nodefaults
dependencies:
  - mlir 21.*
  - llvmdev 21.*
  - clangxx 21.*
  - lld 21.*
  - lit
  - cmake >=3.25
  - ninja
  - pkg-config
  - help2man
  - python
  - qt6-main
  - libgl-devel
  - graphviz
  - flatbuffers
  - libprotobuf
  - leveldb
  - isa-l
  - libarchive
  - libzip
  - libhwy
  - tbb-devel
  - cli11
  - eigen
  - libpng
  - libjpeg-turbo
  - mimalloc
  - zlib
