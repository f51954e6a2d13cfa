// RUN: pydps-opt %s -o %t
// RUN: pydps check %s %t

// Each op takes %old as its destination, and %old is returned too, so it must keep its value.
!t = tensor<4xf32>

// >>> insert([1, 2, 3, 4])
// ([2.0, 4.0, 6.0, 8.0], [2.0, 9.0, 6.0, 8.0])
func.func @insert(%a: !t) -> (!t, !t) {
  %old = arith.addf %a, %a : !t
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9.0 : f32
  %new = tensor.insert %nine into %old[%c1] : !t
  return %old, %new : !t, !t
}

// >>> insert_own_slice([1, 2, 3, 4])
// ([2.0, 4.0, 6.0, 8.0], [2.0, 2.0, 4.0, 6.0])
func.func @insert_own_slice(%a: !t) -> (!t, !t) {
  %old = arith.addf %a, %a : !t
  %head = tensor.extract_slice %old[0] [3] [1] : !t to tensor<3xf32>
  %new = tensor.insert_slice %head into %old[1] [3] [1] : tensor<3xf32> into !t
  return %old, %new : !t, !t
}

// >>> fill([1, 2, 3, 4])
// ([2.0, 4.0, 6.0, 8.0], [9.0, 9.0, 9.0, 9.0])
func.func @fill(%a: !t) -> (!t, !t) {
  %old = arith.addf %a, %a : !t
  %nine = arith.constant 9.0 : f32
  %new = linalg.fill ins(%nine : f32) outs(%old : !t) -> !t
  return %old, %new : !t, !t
}

// >>> map([1, 2, 3, 4])
// ([2.0, 4.0, 6.0, 8.0], [-2.0, -4.0, -6.0, -8.0])
func.func @map(%a: !t) -> (!t, !t) {
  %old = arith.addf %a, %a : !t
  %new = linalg.map { arith.negf } ins(%old : !t) outs(%old : !t)
  return %old, %new : !t, !t
}

// >>> reverse([1, 2, 3, 4])
// ([2.0, 4.0, 6.0, 8.0], [8.0, 6.0, 4.0, 2.0])
func.func @reverse(%a: !t) -> (!t, !t) {
  %old = arith.addf %a, %a : !t
  %new = linalg.generic {indexing_maps = [affine_map<(i) -> (3 - i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%old : !t) outs(%old : !t) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> !t
  return %old, %new : !t, !t
}

// >>> matmul_of_itself([1, 2, 3, 4])
// ([2.0, 4.0, 6.0, 8.0], [30.0, 44.0, 66.0, 96.0])
func.func @matmul_of_itself(%a: !t) -> (!t, !t) {
  %old = arith.addf %a, %a : !t
  %m = tensor.expand_shape %old [[0, 1]] output_shape [2, 2] : !t into tensor<2x2xf32>
  %p = linalg.matmul ins(%m, %m : tensor<2x2xf32>, tensor<2x2xf32>) outs(%m : tensor<2x2xf32>) -> tensor<2x2xf32>
  %new = tensor.collapse_shape %p [[0, 1]] : tensor<2x2xf32> into !t
  return %old, %new : !t, !t
}

// >>> transpose([1, 2, 3, 4])
// ([2.0, 4.0, 6.0, 8.0], [2.0, 6.0, 4.0, 8.0])
func.func @transpose(%a: !t) -> (!t, !t) {
  %old = arith.addf %a, %a : !t
  %m = tensor.expand_shape %old [[0, 1]] output_shape [2, 2] : !t into tensor<2x2xf32>
  %p = linalg.transpose ins(%m : tensor<2x2xf32>) outs(%m : tensor<2x2xf32>) permutation = [1, 0]
  %new = tensor.collapse_shape %p [[0, 1]] : tensor<2x2xf32> into !t
  return %old, %new : !t, !t
}

// >>> reduce_into_a_slice([1, 2, 3, 4])
// ([2.0, 4.0, 6.0, 8.0], [2.0, 4.0, 6.0, 22.0])
func.func @reduce_into_a_slice(%a: !t) -> (!t, !t) {
  %old = arith.addf %a, %a : !t
  %first = tensor.extract_slice %old[0] [1] [1] : !t to tensor<f32>
  %sum = linalg.reduce { arith.addf } ins(%old : !t) outs(%first : tensor<f32>) dimensions = [0]
  %new = tensor.insert_slice %sum into %old[3] [1] [1] : tensor<f32> into !t
  return %old, %new : !t, !t
}

// >>> transfer_write([1, 2, 3, 4])
// ([2.0, 4.0, 6.0, 8.0], [2.0, 4.0, 2.0, 4.0])
func.func @transfer_write(%a: !t) -> (!t, !t) {
  %old = arith.addf %a, %a : !t
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %nine = arith.constant 9.0 : f32
  %v = vector.transfer_read %old[%c0], %nine : !t, vector<4xf32>
  %new = vector.transfer_write %v, %old[%c2] : vector<4xf32>, !t
  return %old, %new : !t, !t
}

// >>> scatter([1, 2, 3, 4])
// ([2.0, 4.0, 6.0, 8.0], [2.0, 4.0, 6.0, 9.0])
func.func @scatter(%a: !t) -> (!t, !t) {
  %old = arith.addf %a, %a : !t
  %c0 = arith.constant 0 : index
  %at = arith.constant dense<[3, 0]> : vector<2xi32>
  %v = arith.constant dense<9.0> : vector<2xf32>
  %m = vector.constant_mask [1] : vector<2xi1>
  %new = vector.scatter %old[%c0] [%at], %m, %v : !t, vector<2xi32>, vector<2xi1>, vector<2xf32> -> !t
  return %old, %new : !t, !t
}

// >>> materialize([1, 2, 3, 4])
// ([2.0, 4.0, 6.0, 8.0], [1.0, 2.0, 3.0, 4.0])
func.func @materialize(%a: !t) -> (!t, !t) {
  %old = arith.addf %a, %a : !t
  %new = bufferization.materialize_in_destination %a in %old : (!t, !t) -> !t
  return %old, %new : !t, !t
}

// >>> for_loop([1, 2, 3, 4])
// ([2.0, 4.0, 6.0, 8.0], [2.0, 2.0, 4.0, 6.0])
func.func @for_loop(%a: !t) -> (!t, !t) {
  %old = arith.addf %a, %a : !t
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %new = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %old) -> !t {
    %x = tensor.extract %old[%i] : !t
    %j = arith.addi %i, %c1 : index
    %u = tensor.insert %x into %t[%j] : !t
    scf.yield %u : !t
  }
  return %old, %new : !t, !t
}

// >>> forall([1, 2, 3, 4])
// ([2.0, 4.0, 6.0, 8.0], [4.0, 2.0, 6.0, 8.0])
func.func @forall(%a: !t) -> (!t, !t) {
  %old = arith.addf %a, %a : !t
  %new = scf.forall (%i) in (2) shared_outs(%t = %old) -> !t {
    %j = affine.apply affine_map<(i) -> (1 - i)>(%i)
    %x = tensor.extract_slice %old[%j] [1] [1] : !t to tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %x into %t[%i] [1] [1] : tensor<1xf32> into !t
    }
  }
  return %old, %new : !t, !t
}

// >>> select([1, 2, 3, 4], True)
// ([2.0, 4.0, 6.0, 8.0], [9.0, 4.0, 6.0, 8.0])
func.func @select(%a: !t, %p: i1) -> (!t, !t) {
  %old = arith.addf %a, %a : !t
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9.0 : f32
  %either = arith.select %p, %old, %a : !t
  %new = tensor.insert %nine into %either[%c0] : !t
  return %old, %new : !t, !t
}

// >>> switch([1, 2, 3, 4], 2)
// ([2.0, 4.0, 6.0, 8.0], [9.0, 4.0, 6.0, 8.0])
func.func @switch(%a: !t, %n: index) -> (!t, !t) {
  %old = arith.addf %a, %a : !t
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9.0 : f32
  %either = scf.index_switch %n -> !t
  case 2 { scf.yield %old : !t }
  default { scf.yield %a : !t }
  %new = tensor.insert %nine into %either[%c0] : !t
  return %old, %new : !t, !t
}

// >>> reshape([1, 2, 3, 4])
// ([2.0, 4.0, 6.0, 8.0], [9.0, 4.0, 6.0, 8.0])
func.func @reshape(%a: !t) -> (!t, !t) {
  %old = arith.addf %a, %a : !t
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9.0 : f32
  %shape = arith.constant dense<4> : tensor<1xindex>
  %same = tensor.reshape %old(%shape) : (!t, tensor<1xindex>) -> !t
  %new = tensor.insert %nine into %same[%c0] : !t
  return %old, %new : !t, !t
}

// >>> concat_of_slices([1, 2, 3, 4])
// ([2.0, 4.0, 6.0, 8.0], [4.0, 6.0, 8.0, 2.0])
func.func @concat_of_slices(%a: !t) -> (!t, !t) {
  %old = arith.addf %a, %a : !t
  %head = tensor.extract_slice %old[0] [1] [1] : !t to tensor<1xf32>
  %tail = tensor.extract_slice %old[1] [3] [1] : !t to tensor<3xf32>
  %new = tensor.concat dim(0) %tail, %head : (tensor<3xf32>, tensor<1xf32>) -> !t
  return %old, %new : !t, !t
}

// >>> pad_from_its_source([1, 2, 3, 4])
// ([2.0, 4.0, 6.0, 8.0], [8.0, 2.0, 4.0, 6.0])
func.func @pad_from_its_source(%a: !t) -> (!t, !t) {
  %old = arith.addf %a, %a : !t
  %c3 = arith.constant 3 : index
  %head = tensor.extract_slice %old[0] [3] [1] : !t to tensor<3xf32>
  %new = tensor.pad %head low[1] high[0] {
  ^bb0(%i: index):
    %last = tensor.extract %old[%c3] : !t
    tensor.yield %last : f32
  } : tensor<3xf32> to !t
  return %old, %new : !t, !t
}

// >>> forall_swaps([1, 2, 3, 4], [5, 6, 7, 8])
// ([5.0, 6.0, 7.0, 8.0], [1.0, 2.0, 3.0, 4.0])
func.func @forall_swaps(%a: tensor<4xf32>, %b: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %r:2 = scf.forall (%i) in (4) shared_outs(%o = %a, %p = %b) -> (tensor<4xf32>, tensor<4xf32>) {
    %s = tensor.extract_slice %o[%i] [1] [1] : tensor<4xf32> to tensor<1xf32>
    %t = tensor.extract_slice %p[%i] [1] [1] : tensor<4xf32> to tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %p[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
      tensor.parallel_insert_slice %t into %o[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return %r#0, %r#1 : tensor<4xf32>, tensor<4xf32>
}
