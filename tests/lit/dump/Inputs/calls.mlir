#next = affine_map<()[s0] -> (s0 + 1)>
func.func private @same(%a: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %0 = arith.addi %a, %zero : i32
  return %0 : i32
}
func.func @main(%a: i32, %i: index) -> (i32, index) {
  %0 = call @same(%a) : (i32) -> i32
  %1 = arith.muli %0, %0 : i32
  %2 = arith.muli %0, %0 : i32
  %3 = arith.subi %1, %a : i32
  %4 = arith.addi %3, %2 : i32
  %5 = affine.apply #next()[%i]
  return %4, %5 : i32, index
}
