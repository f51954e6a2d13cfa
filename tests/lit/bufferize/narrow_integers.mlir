// RUN: pydps-opt %s --workspace -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// CHECK-NOT: memref.alloc

// >>> dense_int8(np.full((1, 2, 8), 2, np.int8), np.full((1, 8, 4), 3, np.int8))
// [[[16, 16, 16, 16], [16, 16, 16, 16]]]
func.func @dense_int8(%x: tensor<1x2x8xi8>, %w: tensor<1x8x4xi8>) -> tensor<1x2x4xi8> {
  %zp = "tosa.const"() <{values = dense<1> : tensor<1xi8>}> : () -> tensor<1xi8>
  %z8 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %z32 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %mul = "tosa.const"() <{values = dense<1300000000> : tensor<1xi32>}> : () -> tensor<1xi32>
  %sh = "tosa.const"() <{values = dense<31> : tensor<1xi8>}> : () -> tensor<1xi8>
  %m = tosa.matmul %x, %w, %zp, %z8 : (tensor<1x2x8xi8>, tensor<1x8x4xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x4xi32>
  %q = tosa.rescale %m, %mul, %sh, %z32, %zp {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<1x2x4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x2x4xi8>
  %r = tosa.clamp %q {min_val = 0 : i8, max_val = 100 : i8} : (tensor<1x2x4xi8>) -> tensor<1x2x4xi8>
  return %r : tensor<1x2x4xi8>
}

func.func @count_in_two_bits(%a: tensor<?xi2>, %b: tensor<?xi2>) -> i2 {
  %eq = arith.cmpi ne, %a, %b : tensor<?xi2>
  %w = arith.extui %eq : tensor<?xi1> to tensor<?xi2>
  %z = arith.constant dense<0> : tensor<i2>
  %s = linalg.reduce { arith.addi } ins(%w : tensor<?xi2>) outs(%z : tensor<i2>) dimensions = [0]
  %v = tensor.extract %s[] : tensor<i2>
  return %v : i2
}
