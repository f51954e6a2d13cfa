// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// Elements of the target share memory, so nothing can be computed there.
// >>> overlapping_strides(out := zeros(7)); out.tolist()
// [2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0]
func.func @overlapping_strides(%o: memref<7xf32>) {
  %one = arith.constant 1.0 : f32
  %w = memref.reinterpret_cast %o to offset: [0], sizes: [4, 4], strides: [1, 1] : memref<7xf32> to memref<4x4xf32, strided<[1, 1]>>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.fill ins(%one : f32) outs(%t : memref<4x4xf32>)
  linalg.add ins(%t, %t : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
  memref.copy %t, %w : memref<4x4xf32> to memref<4x4xf32, strided<[1, 1]>>
  memref.dealloc %t : memref<4x4xf32>
  return
}

// >>> stride_zero([0, 5, 5, 5], [1, 2, 3, 4])
// [2.0, 3.0, 4.0, 5.0]
func.func @stride_zero(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %e = math.exp %a : tensor<4xf32>
  %s = tensor.extract_slice %e[0] [4] [0] : tensor<4xf32> to tensor<4xf32>
  %r = linalg.add ins(%s, %b : tensor<4xf32>, tensor<4xf32>) outs(%s : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @past_its_type(
// CHECK: memref.alloc() : memref<64xi8>
// >>> past_its_type([0] * 16, out := zeros()); out.tolist()
// 16.0
func.func @past_its_type(%a: memref<16xf32>, %o: memref<f32>) {
  %c0 = arith.constant 0 : index
  %bytes = memref.alloc() : memref<64xi8>
  %head = memref.view %bytes[%c0][] : memref<64xi8> to memref<1xf32>
  %all = memref.reinterpret_cast %head to offset: [0], sizes: [16], strides: [1] : memref<1xf32> to memref<16xf32>
  linalg.exp ins(%a : memref<16xf32>) outs(%all : memref<16xf32>)
  linalg.dot ins(%all, %all : memref<16xf32>, memref<16xf32>) outs(%o : memref<f32>)
  memref.dealloc %bytes : memref<64xi8>
  return
}

// The load runs on into the next row of %t.
// >>> load_past_a_row(np.arange(32, dtype=np.float32).reshape(4, 8), out := zeros(8)); out.tolist()
// [0.0, 1.0, 2.0, 3.0, 8.0, 9.0, 10.0, 11.0]
func.func @load_past_a_row(%a: memref<4x8xf32>, %o: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %t = memref.alloc() : memref<4x4xf32>
  %s = memref.subview %a[0, 0] [4, 4] [1, 1] : memref<4x8xf32> to memref<4x4xf32, strided<[8, 1]>>
  memref.copy %s, %t : memref<4x4xf32, strided<[8, 1]>> to memref<4x4xf32>
  %r = memref.subview %t[0, 0] [1, 4] [1, 1] : memref<4x4xf32> to memref<4xf32, strided<[1]>>
  %rr = memref.cast %r : memref<4xf32, strided<[1]>> to memref<4xf32>
  %v = vector.load %rr[%c0] : memref<4xf32>, vector<8xf32>
  vector.store %v, %o[%c0] : memref<8xf32>, vector<8xf32>
  memref.dealloc %t : memref<4x4xf32>
  return
}

// LLVM packs the vector into one byte.
// CHECK-LABEL: func.func @vector_of_bits(
// CHECK: memref.copy
func.func @vector_of_bits(%a: memref<8xi1>, %v: i1, %o: memref<8xi1>) {
  %c0 = arith.constant 0 : index
  %t = memref.alloc() : memref<8xi1>
  memref.copy %a, %t : memref<8xi1> to memref<8xi1>
  %w = vector.broadcast %v : i1 to vector<8xi1>
  vector.store %w, %t[%c0] : memref<8xi1>, vector<8xi1>
  memref.copy %t, %o : memref<8xi1> to memref<8xi1>
  memref.dealloc %t : memref<8xi1>
  return
}

// The caller reads the window by its pointer.
// CHECK-LABEL: func.func private @col(
// CHECK-SAME: -> memref<4xf32
func.func private @col(%x: f32) -> memref<4xf32, strided<[?], offset: ?>> {
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<8xf32>)
  %c1 = arith.constant 1 : index
  %y = arith.negf %x : f32
  memref.store %y, %t[%c1] : memref<8xf32>
  %s = memref.subview %t[1] [4] [2] : memref<8xf32> to memref<4xf32, strided<[2], offset: 1>>
  %c = memref.cast %s : memref<4xf32, strided<[2], offset: 1>> to memref<4xf32, strided<[?], offset: ?>>
  return %c : memref<4xf32, strided<[?], offset: ?>>
}
func.func @reads_by_pointer(%x: f32) -> f32 {
  %v = call @col(%x) : (f32) -> memref<4xf32, strided<[?], offset: ?>>
  %p = memref.extract_aligned_pointer_as_index %v : memref<4xf32, strided<[?], offset: ?>> -> index
  %i = arith.index_cast %p : index to i64
  %q = llvm.inttoptr %i : i64 to !llvm.ptr
  %e = llvm.getelementptr %q[7] : (!llvm.ptr) -> !llvm.ptr, f32
  %r = llvm.load %e : !llvm.ptr -> f32
  memref.dealloc %v : memref<4xf32, strided<[?], offset: ?>>
  return %r : f32
}
