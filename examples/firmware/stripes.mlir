// Tells horizontal stripes from vertical ones: four edge filters, a ReLU, a mean and a dense layer.
func.func @main(%image: tensor<1x16x16x1xi8>) -> tensor<1x1x1x2xi8> {
  %filters = "tosa.const"() {values = dense<[
    [[[ 1], [ 2], [ 1]], [[ 0], [0], [ 0]], [[-1], [-2], [-1]]],
    [[[-1], [-2], [-1]], [[ 0], [0], [ 0]], [[ 1], [ 2], [ 1]]],
    [[[ 1], [ 0], [-1]], [[ 2], [0], [-2]], [[ 1], [ 0], [-1]]],
    [[[-1], [ 0], [ 1]], [[-2], [0], [ 2]], [[-1], [ 0], [ 1]]]
  ]> : tensor<4x3x3x1xi8>} : () -> tensor<4x3x3x1xi8>
  %votes = "tosa.const"() {values = dense<[[[[4, 4, -4, -4]]], [[[-4, -4, 4, 4]]]]> : tensor<2x1x1x4xi8>} : () -> tensor<2x1x1x4xi8>
  %no_bias = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %zero = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  // Together these divide by 8.
  %multiplier = "tosa.const"() {values = dense<1073741824> : tensor<1xi32>} : () -> tensor<1xi32>
  %shift = "tosa.const"() {values = dense<33> : tensor<1xi8>} : () -> tensor<1xi8>

  %sums = tosa.conv2d %image, %filters, %no_bias, %zero, %zero
      {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x16x16x1xi8>, tensor<4x3x3x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x14x14x4xi32>
  %edges = tosa.rescale %sums, %multiplier, %shift, %no_bias, %zero
      {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true}
      : (tensor<1x14x14x4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x14x14x4xi8>
  %active = tosa.clamp %edges {min_val = 0 : i8, max_val = 127 : i8} : (tensor<1x14x14x4xi8>) -> tensor<1x14x14x4xi8>
  %means = tosa.avg_pool2d %active, %zero, %zero
      {acc_type = i32, kernel = array<i64: 14, 14>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x14x14x4xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1x4xi8>
  %totals = tosa.conv2d %means, %votes, %no_bias, %zero, %zero
      {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x1x1x4xi8>, tensor<2x1x1x4xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1x2xi32>
  %scores = tosa.rescale %totals, %multiplier, %shift, %no_bias, %zero
      {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true}
      : (tensor<1x1x1x2xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x1x1x2xi8>
  return %scores : tensor<1x1x1x2xi8>
}
