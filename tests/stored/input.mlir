!t = tensor<?x4xf32>
func.func @dynamic(%a: !t, %w: tensor<4x4xf32>) -> !t {
  %e = math.exp %a : !t
  %n = arith.negf %a : !t
  %m = linalg.matmul ins(%e, %w : !t, tensor<4x4xf32>) outs(%n : !t) -> !t
  return %m : !t
}
func.func @in_place(%a: tensor<4xf32> {bufferization.writable = true}) -> tensor<4xf32> {
  %r = linalg.add ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}
!m = memref<4xf32>
func.func @aligned(%a: !m) -> !m {
  %t = memref.alloc() {alignment = 64} : !m
  %u = memref.assume_alignment %t, 64 : !m
  linalg.exp ins(%a : !m) outs(%u : !m)
  return %t : !m
}
func.func @staged(%a: !m, %o: !m) {
  %in = memref.alloca() : !m
  %unread = memref.alloc() : !m
  memref.copy %a, %unread : !m to !m
  linalg.copy ins(%a : !m) outs(%in : !m)
  %out = memref.alloc() : !m
  linalg.mul ins(%in, %in : !m, !m) outs(%out : !m)
  memref.copy %out, %o : !m to !m
  memref.dealloc %out : !m
  memref.dealloc %unread : !m
  return
}
func.func private @declared(%x: !m) -> !m {
  %y = memref.alloc() : !m
  "accel.relu"(%x, %y) : (!m, !m) -> ()
  return %y : !m
}
