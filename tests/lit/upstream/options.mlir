// This pass's default is not among its choices, so MLIR cannot print it.
// REQUIRES: mlir-22
// RUN: irscope steps %s --pipeline llvm-use-default-visibility | FileCheck %s --check-prefix=DEFAULT
// RUN: irscope steps %s --pipeline 'llvm-use-default-visibility{visibility=hidden}' | FileCheck %s --check-prefix=HIDDEN
// DEFAULT: llvm-use-default-visibility{{.*}} no change
// HIDDEN: llvm-use-default-visibility{{.*}} changed
llvm.func @f()
