memref.global "private" constant @table : memref<4xi32> = dense<[1, 2, 4, 8]>
func.func private @report(i32)

func.func @sum(%data: memref<?xf32>, %limit: f32) -> (f32, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %n = memref.dim %data, %c0 : memref<?xf32>
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%s = %zero, %k = %c0) -> (f32, index) {
    %x = memref.load %data[%i] : memref<?xf32>
    %big = arith.cmpf ogt, %x, %limit : f32
    %y, %j = scf.if %big -> (f32, index) {
      %next = arith.addi %k, %c1 : index
      scf.yield %limit, %next : f32, index
    } else {
      %root = math.sqrt %x fastmath<fast> : f32
      scf.yield %root, %k : f32, index
    }
    %t = arith.addf %s, %y : f32
    scf.yield %t, %j : f32, index
  }
  return %r#0, %r#1 : f32, index
}

func.func @collatz(%start: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %table = memref.get_global @table : memref<4xi32>
  %r:2 = scf.while (%n = %start, %steps = %c0) : (i32, i32) -> (i32, i32) {
    %go = arith.cmpi sgt, %n, %c1 : i32
    scf.condition(%go) %n, %steps : i32, i32
  } do {
  ^bb0(%n: i32, %steps: i32):
    %bit = arith.andi %n, %c1 : i32
    %which = arith.index_cast %bit : i32 to index
    %next = scf.index_switch %which -> i32
    case 0 {
      %half = arith.shrsi %n, %c1 : i32
      scf.yield %half : i32
    }
    default {
      %low, %high = arith.mulsi_extended %n, %c3 : i32
      %step = memref.load %table[%which] : memref<4xi32>
      %odd = arith.addi %low, %step overflow<nsw> : i32
      scf.yield %odd : i32
    }
    func.call @report(%next) : (i32) -> ()
    %more = arith.addi %steps, %c1 : i32
    scf.yield %next, %more : i32, i32
  }
  return %r#1 : i32
}

func.func @blur(%in: memref<16x16xf32>, %out: memref<16x16xf32>, %n: index) -> f32 {
  %half = arith.constant 0.5 : f32
  affine.for %i = 1 to 15 {
    affine.for %j = max affine_map<(d) -> (1, d - 4)>(%i) to min affine_map<()[s] -> (15, s)>()[%n] step 2 {
      %a = affine.load %in[%i - 1, %j] : memref<16x16xf32>
      %k = affine.apply affine_map<(d) -> (d + 1)>(%j)
      %b = affine.load %in[%i, %k] : memref<16x16xf32>
      %s = math.fma %a, %half, %b : f32
      affine.if affine_set<(d, e) : (d - e >= 0)>(%i, %j) {
        affine.store %s, %out[%i, %j] : memref<16x16xf32>
      } else {
        affine.store %a, %out[%j, %i] : memref<16x16xf32>
      }
    }
  }
  %total = affine.parallel (%i, %j) = (0, 0) to (16, symbol(%n)) reduce ("addf") -> f32 {
    %x = affine.load %out[%i, %j] : memref<16x16xf32>
    affine.yield %x : f32
  }
  return %total : f32
}

func.func @branches(%x: i32, %flag: i1) -> i32 {
  cf.assert %flag, "not {set} // at all"
  cf.switch %x : i32, [
    default: ^done(%x : i32),
    1: ^twice(%x, %x : i32, i32),
    2: ^check
  ]
^check:
  %neg = arith.muli %x, %x : i32
  cf.cond_br %flag, ^twice(%neg, %x : i32, i32), ^done(%neg : i32)
^twice(%a: i32, %b: i32):
  %sum = arith.addi %a, %b : i32
  %pick = arith.select %flag, %sum, %a : i32
  cf.br ^done(%pick : i32)
^done(%r: i32):
  return %r : i32
}
