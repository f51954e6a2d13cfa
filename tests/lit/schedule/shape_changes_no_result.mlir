// MLIR's canonicalizer would change each of these results, or refuse the program, once it is static.

// DEFINE: %{shapes} = --shape @resized:0=2 --shape @carried:0=2 --shape @truncated_index:0=300 \
// DEFINE:   --shape @diagonal:0=3x3 --shape @diagonal:1=3x3 --shape @strided_insert_of_a_pad:0=3 \
// DEFINE:   --shape @slice_of_an_unpack:0=5x2x4 --shape @either:0=2 --shape @times_zero:0=8 \
// DEFINE:   --shape @sum_of_one:0=8x1 --shape @two_outputs:0=4 --shape @other_strides:0=3x3 \
// DEFINE:   --shape @from_a_size:0=3 --shape @tosa_in_a_branch:0=2x4
// RUN: pydps-opt %s %{shapes} | FileCheck %s
// RUN: pydps check %s %{shapes}

// CHECK-LABEL: func.func @resized(%arg0: memref<2xf32>) -> memref<?xf32>
func.func @resized(%x: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%so_far = %x) -> tensor<?xf32> {
    %longer = tensor.concat dim(0) %so_far, %x : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    scf.yield %longer : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}

// CHECK-LABEL: func.func @carried({{.*}} memref<2xf32> {pydps.result = 0
func.func @carried(%x: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%so_far = %x) -> tensor<?xf32> {
    %next = math.tanh %so_far : tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}

func.func @truncated_index(%x: tensor<?xi32>) -> tensor<?xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%x : tensor<?xi32>) {
  ^bb0(%_: i32):
    %index = linalg.index 0 : index
    %byte = arith.index_castui %index : index to i8
    %back = arith.index_castui %byte : i8 to index
    %word = arith.index_cast %back : index to i32
    linalg.yield %word : i32
  } -> tensor<?xi32>
  return %r : tensor<?xi32>
}

#diagonal = affine_map<(i) -> (i, i)>
func.func @diagonal(%x: tensor<?x?xf32>, %y: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = linalg.generic {indexing_maps = [#diagonal, #diagonal], iterator_types = ["parallel"]}
      ins(%x : tensor<?x?xf32>) outs(%y : tensor<?x?xf32>) {
  ^bb0(%element: f32, %_: f32):
    linalg.yield %element : f32
  } -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

func.func @strided_insert_of_a_pad(%x: tensor<?xf32>) -> tensor<10xf32> {
  %rest = arith.constant 1.5 : f32
  %padded = tensor.pad %x low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %rest : f32
  } : tensor<?xf32> to tensor<?xf32>
  %five = tensor.cast %padded : tensor<?xf32> to tensor<5xf32>
  %empty = tensor.empty() : tensor<10xf32>
  %filled = linalg.fill ins(%rest : f32) outs(%empty : tensor<10xf32>) -> tensor<10xf32>
  %r = tensor.insert_slice %five into %filled[0] [5] [2] : tensor<5xf32> into tensor<10xf32>
  return %r : tensor<10xf32>
}

func.func @slice_of_an_unpack(%tiles: tensor<?x2x4xf32>) -> tensor<1x8xf32> {
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %tiles, %c0 : tensor<?x2x4xf32>
  %empty = tensor.empty(%rows) : tensor<?x8xf32>
  %all = linalg.unpack %tiles inner_dims_pos = [1] inner_tiles = [4] into %empty : tensor<?x2x4xf32> -> tensor<?x8xf32>
  %first = tensor.extract_slice %all[0, 0] [1, 8] [1, 1] : tensor<?x8xf32> to tensor<1x8xf32>
  return %first : tensor<1x8xf32>
}

// CHECK-LABEL: func.func @either({{.*}} memref<?xf32> {pydps.result = 0
func.func @either(%x: tensor<?xf32>, %y: tensor<?xf32>, %is_first: i1) -> tensor<?xf32> {
  %r = arith.select %is_first, %x, %y : tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: func.func @times_zero({{.*}} memref<8xf32> {pydps.result = 0
func.func @times_zero(%x: tensor<?xf32>) -> tensor<?xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r = tosa.mul %x, %zero, %shift : (tensor<?xf32>, tensor<1xf32>, tensor<1xi8>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: func.func @sum_of_one({{.*}} memref<8x1xf32> {pydps.result = 0
func.func @sum_of_one(%x: tensor<?x?xf32>) -> tensor<?x1xf32> {
  %zeros = tosa.sub %x, %x : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  %negative = arith.negf %zeros : tensor<?x?xf32>
  %r = tosa.reduce_sum %negative {axis = 1 : i32} : (tensor<?x?xf32>) -> tensor<?x1xf32>
  return %r : tensor<?x1xf32>
}

// CHECK-LABEL: func.func @two_outputs({{.*}} memref<4xf32> {pydps.result = 0
func.func @two_outputs(%x: tensor<?xf32>, %y: tensor<4xf32>, %part: tensor<1xf32>) -> (tensor<?xf32>, tensor<4xf32>) {
  %r:2 = scf.forall (%i) in (2) shared_outs(%first = %x, %second = %y) -> (tensor<?xf32>, tensor<4xf32>) {
    %later = affine.apply affine_map<(i) -> (i + 2)>(%i)
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %second[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
      tensor.parallel_insert_slice %part into %first[%later] [1] [1] : tensor<1xf32> into tensor<?xf32>
    }
  }
  return %r#0, %r#1 : tensor<?xf32>, tensor<4xf32>
}

func.func @other_strides(%x: memref<?x?xf32, strided<[?, 1]>>) -> f32 {
  %c1 = arith.constant 1 : index
  %view = memref.reinterpret_cast %x to offset: [0], sizes: [3, 3], strides: [%c1, 1]
      : memref<?x?xf32, strided<[?, 1]>> to memref<3x3xf32, strided<[?, 1]>>
  %r = memref.load %view[%c1, %c1] : memref<3x3xf32, strided<[?, 1]>>
  return %r : f32
}

// Both operands become constants.
func.func @from_a_size(%x: tensor<?xf32>) -> (f32, tensor<1xi1>) {
  %c0 = arith.constant 0 : index
  %step = arith.constant 0.001 : f32
  %size = tensor.dim %x, %c0 : tensor<?xf32>
  %count = arith.index_cast %size : index to i32
  %float = arith.sitofp %count : i32 to f32
  %small = arith.mulf %float, %step : f32
  %growth = math.expm1 %small : f32
  %one = tensor.from_elements %small : tensor<1xf32>
  %is_set = tosa.cast %one : (tensor<1xf32>) -> tensor<1xi1>
  return %growth, %is_set : f32, tensor<1xi1>
}

func.func @tosa_in_a_branch(%x: tensor<?x4xf32>, %is_summed: i1) -> tensor<?x4xf32> {
  %size = tosa.abs %x : (tensor<?x4xf32>) -> tensor<?x4xf32>
  %r = scf.if %is_summed -> tensor<?x4xf32> {
    %sums = tosa.reduce_sum %size {axis = 1 : i32} : (tensor<?x4xf32>) -> tensor<?x1xf32>
    %rest = tosa.sub %x, %sums : (tensor<?x4xf32>, tensor<?x1xf32>) -> tensor<?x4xf32>
    scf.yield %rest : tensor<?x4xf32>
  } else {
    scf.yield %x : tensor<?x4xf32>
  }
  return %r : tensor<?x4xf32>
}
