// RUN: pydps script -o %t.library
// RUN: not %mlir-opt %s --split-input-file --mlir-print-op-on-diagnostic=false \
// RUN:   --transform-preload-library=transform-library-paths=%t.library --transform-interpreter \
// RUN:   2>%t.errors | not grep func.func
// RUN: FileCheck %s --input-file=%t.errors

func.func private @same(%a: memref<4xf32>) -> memref<4xf32> {
  return %a : memref<4xf32>
}
func.func @call_returns_buffer(%a: memref<4xf32>) {
  // CHECK: refusals.mlir:[[@LINE+2]]:8: remark: pydps script refuses this: the result of a call may alias
  // CHECK: error: {{.*}}refused by pydps script; use pydps-opt
  %r = call @same(%a) : (memref<4xf32>) -> memref<4xf32>
  return
}

// -----

func.func private @first(%a: tensor<4xf32>, %i: index) -> f32 {
  %x = tensor.extract %a[%i] : tensor<4xf32>
  return %x : f32
}
func.func @call_passes_tensor(%a: tensor<4xf32>, %i: index) -> f32 {
  // CHECK: remark: pydps script refuses this: in a module with tensors, calls must
  %x = call @first(%a, %i) : (tensor<4xf32>, index) -> f32
  return %x : f32
}

// -----

func.func @size_is_loaded(%sizes: memref<index>) -> memref<?xf32> {
  %n = memref.load %sizes[] : memref<index>
  %t = memref.alloc(%n) : memref<?xf32>
  // CHECK: remark: pydps script refuses this: the size of a result may depend on data
  return %t : memref<?xf32>
}

// -----

func.func @size_is_chosen_by_data(%flag: memref<i1>, %a: memref<?xf32>, %b: memref<?xf32>) -> memref<?xf32> {
  %which = memref.load %flag[] : memref<i1>
  %r = arith.select %which, %a, %b : memref<?xf32>
  // CHECK: remark: pydps script refuses this: the size of a result may depend on data
  return %r : memref<?xf32>
}

// -----

func.func @address_is_observed() -> (memref<4xf32>, index) {
  // CHECK: remark: pydps script refuses this: this result would be copied out and never freed
  %t = memref.alloc() : memref<4xf32>
  %address = memref.extract_aligned_pointer_as_index %t : memref<4xf32> -> index
  return %t, %address : memref<4xf32>, index
}

// -----

func.func @result_is_captured(%slot: memref<memref<4xf32>>) -> memref<4xf32> {
  // CHECK: remark: pydps script refuses this: this result would be copied out and never freed
  %t = memref.alloc() : memref<4xf32>
  memref.store %t, %slot[] : memref<memref<4xf32>>
  return %t : memref<4xf32>
}

// -----

func.func @tensors_beside_deallocs(%a: tensor<4xf32>, %old: memref<4xf32>) -> tensor<4xf32> {
  // CHECK: remark: pydps script refuses this: this op may free or keep a buffer
  memref.dealloc %old : memref<4xf32>
  %r = arith.addf %a, %a : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @address_is_taken() -> (memref<4xf32>, i1) {
  %t = memref.alloc() : memref<4xf32>
  %flag = arith.constant true
  return %t, %flag : memref<4xf32>, i1
}
func.func @taker() -> (() -> (memref<4xf32>, i1)) {
  // CHECK: remark: pydps script refuses this: a function whose address is taken
  %f = constant @address_is_taken : () -> (memref<4xf32>, i1)
  return %f : () -> (memref<4xf32>, i1)
}

// -----

module {
  // CHECK: remark: pydps script refuses this: MLIR's passes skip the functions of a nested module
  module @inner {
    func.func @nested() {
      return
    }
  }
}

// -----

func.func @scripts_own_attribute() {
  // CHECK: remark: pydps script refuses this: the attribute pydps.movable
  %t = memref.alloc() {pydps.movable} : memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}

// -----

func.func @one_row_is_written(%a: tensor<2x2xf32>, %row: vector<2xf32>) -> tensor<2x2xf32> {
  %c0 = arith.constant 0 : index
  // CHECK: remark: pydps script refuses this: MLIR may take this write for a whole one
  %r = vector.transfer_write %row, %a[%c0, %c0] {in_bounds = [true]} : vector<2xf32>, tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

// -----

func.func @the_diagonal_is_written(%a: tensor<2x2xf32>, %x: f32) -> tensor<2x2xf32> {
  // CHECK: remark: pydps script refuses this: MLIR may take this write for a whole one
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]} outs(%a : tensor<2x2xf32>) {
  ^bb0(%old: f32):
    linalg.yield %x : f32
  } -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

// -----

func.func @regions_beside_branches(%flag: i1, %x: f32, %y: f32) -> f32 {
  %t = memref.alloc() : memref<f32>
  // CHECK: remark: pydps script refuses this: MLIR's deallocation goes wrong
  %r = scf.if %flag -> f32 {
    memref.store %x, %t[] : memref<f32>
    scf.yield %x : f32
  } else {
    scf.yield %y : f32
  }
  cf.br ^exit
^exit:
  return %r : f32
}

// -----

func.func @mask_operand(%a: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<7.0> : vector<4xf32>
  %m = vector.constant_mask [2] : vector<4xi1>
  // CHECK: remark: pydps script refuses this: MLIR may take this write for a whole one
  %r = vector.transfer_write %v, %a[%c0], %m {in_bounds = [true]} : vector<4xf32>, tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @mask_region(%a: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<7.0> : vector<4xf32>
  %m = vector.constant_mask [2] : vector<4xi1>
  // CHECK: remark: pydps script refuses this: MLIR may take this write for a whole one
  %r = vector.mask %m { vector.transfer_write %v, %a[%c0] {in_bounds = [true]} : vector<4xf32>, tensor<4xf32> } : vector<4xi1> -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @empty_reduction(%a: tensor<4x0xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  // CHECK: remark: pydps script refuses this: MLIR may take this write for a whole one
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]} ins(%a : tensor<4x0xf32>) outs(%b : tensor<4xf32>) {
  ^bb0(%x: f32, %o: f32):
    linalg.yield %x : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @loop_of_blocks(%a: tensor<4xf32>, %o: memref<3xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %true = arith.constant true
  %e = math.exp %a : tensor<4xf32>
  cf.br ^loop(%c0 : index)
^loop(%i: index):
  scf.if %true {
    %x = tensor.extract %e[%c0] : tensor<4xf32>
    %y = arith.addf %x, %x : f32
    %u = tensor.insert %y into %e[%c0] : tensor<4xf32>
    %z = tensor.extract %u[%c0] : tensor<4xf32>
    memref.store %z, %o[%i] : memref<3xf32>
  }
  %next = arith.addi %i, %c1 : index
  %more = arith.cmpi ult, %next, %c3 : index
  cf.cond_br %more, ^loop(%next : index), ^done
^done:
  return
}
func.func private @lends_its_buffer(%m: memref<4xf32>, %x: f32) {
  // CHECK: remark: pydps script refuses this: MLIR is not known to update this buffer safely
  %t = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  %f = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  bufferization.materialize_in_destination %f in writable %m : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// -----

ml_program.global private mutable @prev(dense<0.25> : tensor<8xf32>) : tensor<8xf32>
func.func @global_tensor(%x: tensor<8xf32>) -> tensor<8xf32> {
  // CHECK: remark: pydps script refuses this: this tensor meets an op that is not known to bufferize safely
  %p = ml_program.global_load @prev : tensor<8xf32>
  ml_program.global_store @prev = %x : tensor<8xf32>
  %e = tensor.empty() : tensor<8xf32>
  %d = linalg.sub ins(%x, %p : tensor<8xf32>, tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %d : tensor<8xf32>
}

// -----

// CHECK: remark: pydps script refuses this: its llvm.readnone may stop being true
func.func @twice(%x: tensor<4xf32>) -> tensor<4xf32> attributes {llvm.readnone, passthrough = ["noinline", "nounwind", "willreturn"]} {
  %r = arith.addf %x, %x : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// CHECK: remark: pydps script refuses this: its passthrough may stop being true
func.func @passthrough() -> memref<4xf32> attributes {passthrough = ["readonly"]} {
  %t = memref.alloc() : memref<4xf32>
  return %t : memref<4xf32>
}

// -----

// CHECK: remark: pydps script refuses this: MLIR may take this mutable global for a constant
memref.global "private" @state : memref<4xf32> = dense<0.0> {alignment = 64 : i64}
func.func @constant_like_a_variable(%x: f32) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %m = memref.get_global @state : memref<4xf32>
  memref.store %x, %m[%c0] : memref<4xf32>
  %zero = arith.constant dense<0.0> : tensor<4xf32>
  return %zero : tensor<4xf32>
}

// -----

func.func @larger_than_its_loops(%a: tensor<2xf32>, %b: tensor<?xf32>, %n: index) -> (f32, f32) {
  %e = tensor.empty(%n) : tensor<?xf32>
  // CHECK: refusals.mlir:[[@LINE+1]]:10: remark: pydps script refuses this: MLIR may take the size of this result
  %odd = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i * 2)>], iterator_types = ["parallel"]} ins(%a : tensor<2xf32>) outs(%e : tensor<?xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  } -> tensor<?xf32>
  %r = arith.addf %odd, %b : tensor<?xf32>
  %c2 = arith.constant 2 : index
  %x = tensor.extract %odd[%c2] : tensor<?xf32>
  %y = tensor.extract %r[%c2] : tensor<?xf32>
  return %x, %y : f32, f32
}

// -----

func.func @masked_write_of_a_read(%a: tensor<4xf32>, %b: tensor<4xf32>, %x: f32, %m: vector<4xi1>) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %b[%c0], %x {in_bounds = [true]} : tensor<4xf32>, vector<4xf32>
  // CHECK: refusals.mlir:[[@LINE+1]]:{{.*}} remark: pydps script refuses this: MLIR may take this write for a whole one
  %r = vector.mask %m { vector.transfer_write %v, %a[%c0] {in_bounds = [true]} : vector<4xf32>, tensor<4xf32> } : vector<4xi1> -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @main(%x: f32, %y: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %fives = arith.constant dense<5.0> : tensor<3xf32>
  %empty = tensor.empty() : tensor<2x2xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} may fold its padding away
  %packed = linalg.pack %fives padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [2]
      into %empty : tensor<3xf32> -> tensor<2x2xf32>
  %sum = tosa.add %packed, %y : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %sum : tensor<2x2xf32>
}
