// DEFINE: %{source} = %s --pipeline canonicalize,cse,convert-scf-to-cf,convert-to-llvm
// RUN: irscope steps %{source} --rewrites > %t.first
// RUN: FileCheck %s < %t.first
// RUN: irscope steps %{source} --rewrites | diff - %t.first

// CHECK:      1 canonicalize 7 3 rewrites
// CHECK-NEXT: 1.1 no pattern 8 Removed arith.muli.
// CHECK-NEXT: 1.2 AddIAddConstant 8 Rebuilt arith.addi.
// CHECK-NEXT: 1.3 {{.*}} 7 Removed arith.addi.
// CHECK-NEXT: 2 cse 6 changed, but not by patterns
// CHECK-NEXT: 3 convert-scf-to-cf
// CHECK-NEXT: 3.1 ForLowering {{.*}} Replaced scf.for with arith.addi, 2 cf.br, arith.cmpi and cf.cond_br.
// CHECK:      FuncOpConversion {{.*}} Replaced func.func with llvm.func.
// CHECK:      Replaced arith.muli with llvm.mul.

// Nothing is recorded unless it is asked for.
// RUN: irscope steps %{source} | not grep rewrite

// RUN: irscope diff %{source} --from 1.1 --step 1.2 --json > %t.diff || true
// RUN: FileCheck %s --check-prefix=DIFF < %t.diff
// DIFF:      "added": [
// DIFF-NEXT: ],
// DIFF-NEXT: "changed": [
// DIFF:      "kind": "arith.addi"
// DIFF:      "removed": [
// DIFF-NEXT: ],

// RUN: irscope run %{source} --step 1.2 | FileCheck %s --check-prefix=RESULT
// RUN: irscope run %{source} --step 3.1 | FileCheck %s --check-prefix=RESULT
// RESULT: @main returned 216

// Halfway through a conversion, a state is drawn but not run.
// RUN: irscope render %{source} --step 4.4 -o %t.svg
// RUN: not irscope run %{source} --step 4.4 2>&1 | FileCheck %s --check-prefix=HALF
// HALF: this state is halfway through a pass

// RUN: not irscope inspect %{source} --step 2.1 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: there is no step 2.1: cse made 0 rewrites

func.func @work(%x: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %same = arith.muli %x, %c1 : i32
  %a = arith.addi %same, %c1 : i32
  %b = arith.addi %a, %c2 : i32
  %c0 = arith.constant 0 : i32
  %sum = scf.for %i = %c0 to %x step %c1 iter_args(%s = %c0) -> i32 : i32 {
    %p = arith.muli %b, %b : i32
    %q = arith.muli %b, %b : i32
    %r = arith.addi %p, %q : i32
    %t = arith.addi %s, %r : i32
    scf.yield %t : i32
  }
  return %sum : i32
}

func.func @main() -> i32 {
  %c3 = arith.constant 3 : i32
  %0 = call @work(%c3) : (i32) -> i32
  return %0 : i32
}
