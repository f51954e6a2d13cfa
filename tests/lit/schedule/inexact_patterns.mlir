// In a group's loop, MLIR's canonicalizer would change what these ops compute. They join no group.

// RUN: pydps-opt %s --minimize-memory -o %t 2>&1 | count 0
// RUN: FileCheck %s < %t
// RUN: pydps check %s %t --dim 9

#each = affine_map<(i) -> (i)>

// CHECK-LABEL: func.func @truncated_index
// CHECK: arith.index_cast {{.*}} : index to i8
func.func @truncated_index(%x: tensor<64xi32>) -> tensor<64xi32> {
  %empty = tensor.empty() : tensor<64xi64>
  %wide = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%x : tensor<64xi32>) outs(%empty : tensor<64xi64>) {
  ^bb0(%n: i32, %_: i64):
    %index = arith.index_cast %n : i32 to index
    %c1000 = arith.constant 1000 : index
    %large = arith.addi %index, %c1000 : index
    %byte = arith.index_cast %large : index to i8
    %word = arith.extsi %byte : i8 to i32
    %back = arith.index_cast %word : i32 to index
    %long = arith.index_cast %back : index to i64
    linalg.yield %long : i64
  } -> tensor<64xi64>
  %r = arith.trunci %wide : tensor<64xi64> to tensor<64xi32>
  return %r : tensor<64xi32>
}

// This loop's index fits its 8 bits, so nothing is lost.
// CHECK-LABEL: func.func @small_index
// CHECK: scf.for
func.func @small_index() -> tensor<64xi32> {
  %empty = tensor.empty() : tensor<64xi64>
  %wide = linalg.generic {indexing_maps = [#each], iterator_types = ["parallel"]} outs(%empty : tensor<64xi64>) {
  ^bb0(%_: i64):
    %index = linalg.index 0 : index
    %byte = arith.index_cast %index : index to i8
    %back = arith.index_cast %byte : i8 to index
    %long = arith.index_cast %back : index to i64
    linalg.yield %long : i64
  } -> tensor<64xi64>
  %r = arith.trunci %wide : tensor<64xi64> to tensor<64xi32>
  return %r : tensor<64xi32>
}

// 2^60 + 2^36 + 1 rounds down in two steps, and up in one.
// CHECK-LABEL: func.func @rounded_twice
// CHECK: arith.truncf
func.func @rounded_twice(%x: tensor<64xi1>) -> tensor<64xf32> {
  %base = arith.constant dense<1152921573326323713> : tensor<64xi64>
  %bit = arith.extui %x : tensor<64xi1> to tensor<64xi64>
  %sum = arith.addi %bit, %base : tensor<64xi64>
  %empty = tensor.empty() : tensor<64xf32>
  %r = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%sum : tensor<64xi64>) outs(%empty : tensor<64xf32>) {
  ^bb0(%n: i64, %_: f32):
    %double = arith.sitofp %n : i64 to f64
    %single = arith.truncf %double : f64 to f32
    linalg.yield %single : f32
  } -> tensor<64xf32>
  return %r : tensor<64xf32>
}

// CHECK-LABEL: func.func @unsigned_difference
// CHECK: index.sub
func.func @unsigned_difference(%x: tensor<64xi8>) -> tensor<64xi1> {
  %wide = arith.extui %x : tensor<64xi8> to tensor<64xi64>
  %empty = tensor.empty() : tensor<64xi1>
  %r = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%wide : tensor<64xi64>) outs(%empty : tensor<64xi1>) {
  ^bb0(%n: i64, %_: i1):
    %zero = index.constant 0
    %place = linalg.index 0 : index
    %index = index.casts %n : i64 to index
    %difference = index.sub %place, %index
    %differs = index.cmp ugt(%difference, %zero)
    linalg.yield %differs : i1
  } -> tensor<64xi1>
  return %r : tensor<64xi1>
}

func.func @strided_insert_of_a_pad(%x: tensor<16x4xf32>) -> tensor<16x12xf16> {
  %rest = arith.constant 1.5 : f32
  %padded = tensor.pad %x low[0, 1] high[0, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %rest : f32
  } : tensor<16x4xf32> to tensor<16x6xf32>
  %empty = tensor.empty() : tensor<16x12xf32>
  %filled = linalg.fill ins(%rest : f32) outs(%empty : tensor<16x12xf32>) -> tensor<16x12xf32>
  %spread = tensor.insert_slice %padded into %filled[0, 0] [16, 6] [1, 2] : tensor<16x6xf32> into tensor<16x12xf32>
  %r = arith.truncf %spread : tensor<16x12xf32> to tensor<16x12xf16>
  return %r : tensor<16x12xf16>
}

func.func @insert_with_stride_zero(%x: tensor<16x32xf32>, %row: tensor<1x32xf32>) -> tensor<16x32xf16> {
  %twice = arith.addf %x, %x : tensor<16x32xf32>
  %updated = tensor.insert_slice %row into %twice[3, 0] [1, 32] [0, 1] : tensor<1x32xf32> into tensor<16x32xf32>
  %r = arith.truncf %updated : tensor<16x32xf32> to tensor<16x32xf16>
  return %r : tensor<16x32xf16>
}

func.func @converting_copy_of_a_fill(%x: i8) -> tensor<64xi16> {
  %bytes = tensor.empty() : tensor<64xi8>
  %filled = linalg.fill ins(%x : i8) outs(%bytes : tensor<64xi8>) -> tensor<64xi8>
  %words = tensor.empty() : tensor<64xi32>
  %wide = linalg.copy ins(%filled : tensor<64xi8>) outs(%words : tensor<64xi32>) -> tensor<64xi32>
  %r = arith.trunci %wide : tensor<64xi32> to tensor<64xi16>
  return %r : tensor<64xi16>
}

// The size of %spread is that of %room, and not twice that of its loop.
func.func @size_beyond_the_loops(%x: tensor<64xf32>, %few: tensor<4xf32>, %room: tensor<?xf32>) -> (tensor<64xf16>, index) {
  %twice = arith.addf %x, %x : tensor<64xf32>
  %r = arith.truncf %twice : tensor<64xf32> to tensor<64xf16>
  %spread = linalg.generic {indexing_maps = [#each, affine_map<(i) -> (i * 2)>], iterator_types = ["parallel"]}
      ins(%few : tensor<4xf32>) outs(%room : tensor<?xf32>) {
  ^bb0(%element: f32, %_: f32):
    linalg.yield %element : f32
  } -> tensor<?xf32>
  %c0 = arith.constant 0 : index
  %size = tensor.dim %spread, %c0 : tensor<?xf32>
  return %r, %size : tensor<64xf16>, index
}

#both = affine_map<(i, j) -> (i, j)>
func.func @pad_behind_an_op_that_folds(%x: tensor<16x14xf32>) -> tensor<16xf32> {
  %rest = arith.constant 1.5 : f32
  %room = tensor.empty() : tensor<16x14xf32>
  %twice = linalg.add ins(%x, %x : tensor<16x14xf32>, tensor<16x14xf32>) outs(%room : tensor<16x14xf32>) -> tensor<16x14xf32>
  %padded = tensor.pad %twice low[0, 1] high[0, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %rest : f32
  } : tensor<16x14xf32> to tensor<16x16xf32>
  %narrow = tensor.empty() : tensor<16x16xf32>
  %same = linalg.generic {indexing_maps = [#both, #both], iterator_types = ["parallel", "parallel"]}
      ins(%padded : tensor<16x16xf32>) outs(%narrow : tensor<16x16xf32>) {
  ^bb0(%element: f32, %_: f32):
    %one = arith.constant 1.0 : f32
    %product = arith.mulf %element, %one : f32
    linalg.yield %product : f32
  } -> tensor<16x16xf32>
  %empty = tensor.empty() : tensor<16x32xf32>
  %filled = linalg.fill ins(%rest : f32) outs(%empty : tensor<16x32xf32>) -> tensor<16x32xf32>
  %spread = tensor.insert_slice %same into %filled[0, 0] [16, 16] [1, 2] : tensor<16x16xf32> into tensor<16x32xf32>
  %rows = tensor.empty() : tensor<16xf32>
  %start = linalg.fill ins(%rest : f32) outs(%rows : tensor<16xf32>) -> tensor<16xf32>
  %r = linalg.reduce ins(%spread : tensor<16x32xf32>) outs(%start : tensor<16xf32>) dimensions = [1]
      (%element: f32, %so_far: f32) {
    %next = arith.subf %element, %so_far : f32
    linalg.yield %next : f32
  }
  return %r : tensor<16xf32>
}

func.func @generated_before_a_store(%buffer: memref<64xf32>, %new: f32) -> tensor<64xf16> {
  %old = tensor.generate {
  ^bb0(%i: index):
    %element = memref.load %buffer[%i] : memref<64xf32>
    tensor.yield %element : f32
  } : tensor<64xf32>
  %c0 = arith.constant 0 : index
  memref.store %new, %buffer[%c0] : memref<64xf32>
  %empty = tensor.empty() : tensor<64xf64>
  %wide = linalg.generic {indexing_maps = [#each], iterator_types = ["parallel"]} outs(%empty : tensor<64xf64>) {
  ^bb0(%_: f64):
    %i = linalg.index 0 : index
    %element = tensor.extract %old[%i] : tensor<64xf32>
    %double = arith.extf %element : f32 to f64
    linalg.yield %double : f64
  } -> tensor<64xf64>
  %r = arith.truncf %wide : tensor<64xf64> to tensor<64xf16>
  return %r : tensor<64xf16>
}

// MLIR rounds expm1 of a constant in another way.
func.func @element_of_a_fill() -> tensor<64xf32> {
  %small = arith.constant 0.003 : f32
  %singles = tensor.empty() : tensor<64xf32>
  %filled = linalg.fill ins(%small : f32) outs(%singles : tensor<64xf32>) -> tensor<64xf32>
  %empty = tensor.empty() : tensor<64xf64>
  %wide = linalg.generic {indexing_maps = [#each], iterator_types = ["parallel"]} outs(%empty : tensor<64xf64>) {
  ^bb0(%_: f64):
    %i = linalg.index 0 : index
    %element = tensor.extract %filled[%i] : tensor<64xf32>
    %growth = math.expm1 %element : f32
    %double = arith.extf %growth : f32 to f64
    linalg.yield %double : f64
  } -> tensor<64xf64>
  %r = arith.truncf %wide : tensor<64xf64> to tensor<64xf32>
  return %r : tensor<64xf32>
}
