func.func @vectors(%a: memref<8x8xf32>, %b: memref<8xf32>, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %m = vector.transfer_read %a[%c0, %i], %pad {in_bounds = [true, false]} : memref<8x8xf32>, vector<2x4xf32>
  %v = vector.load %b[%i] : memref<8xf32>, vector<4xf32>
  %acc = vector.broadcast %pad : f32 to vector<2xf32>
  %p = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"], kind = #vector.kind<add>} %m, %v, %acc : vector<2x4xf32>, vector<4xf32> into vector<2xf32>
  %row = vector.extract %m[1] : vector<4xf32> from vector<2x4xf32>
  %mix = vector.shuffle %row, %v [0, 5, 2, 7] : vector<4xf32>, vector<4xf32>
  %f = vector.fma %mix, %v, %row : vector<4xf32>
  vector.transfer_write %f, %b[%c0] : vector<4xf32>, memref<8xf32>
  %s = vector.reduction <add>, %p : vector<2xf32> into f32
  vector.print %s : f32
  return %s : f32
}

func.func @kernel(%data: memref<256xf32>, %scale: f32) {
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c16, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c16, %sy = %c1, %sz = %c1) {
    %base = arith.muli %bx, %sx : index
    %at = arith.addi %base, %tx : index
    %x = memref.load %data[%at] : memref<256xf32>
    gpu.barrier
    %y = arith.mulf %x, %scale : f32
    memref.store %y, %data[%at] : memref<256xf32>
    gpu.terminator
  }
  return
}

func.func @threads(%data: memref<?xf32>, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %copy = memref.alloc(%n) {alignment = 64 : i64} : memref<?xf32>
  memref.copy %data, %copy : memref<?xf32> to memref<?xf32>
  %sum = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%zero) -> f32 {
    %x = memref.load %copy[%i] : memref<?xf32>
    scf.reduce(%x : f32) {
    ^bb0(%l: f32, %r: f32):
      %s = arith.addf %l, %r : f32
      scf.reduce.return %s : f32
    }
  }
  %token, %later = async.execute -> !async.value<f32> {
    %z = complex.create %sum, %zero : complex<f32>
    %size = complex.abs %z : complex<f32>
    async.yield %size : f32
  }
  %done = async.execute [%token] (%later as %got: !async.value<f32>) {
    memref.store %got, %copy[%c0] : memref<?xf32>
    async.yield
  }
  %result = async.await %later : !async.value<f32>
  memref.dealloc %copy : memref<?xf32>
  return %result : f32
}
