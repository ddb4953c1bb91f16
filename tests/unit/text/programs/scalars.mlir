func.func private @log(i32)

func.func @count(%n: i32, %limit: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %r = scf.for %i = %c0 to %c8 step %c1 iter_args(%s = %n) -> i32 {
    %t = arith.muli %s, %n : i32
    %over = arith.cmpi sgt, %t, %limit : i32
    %u = scf.if %over -> i32 {
      scf.yield %limit : i32
    } else {
      func.call @log(%t) : (i32) -> ()
      scf.yield %t : i32
    }
    scf.yield %u : i32
  }
  return %r : i32
}
