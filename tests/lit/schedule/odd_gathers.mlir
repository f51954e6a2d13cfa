// Idle gathers whose calls, once they are outlined, have unusual operands.

// RUN: pydps-opt %s --minimize-memory -o %t 2>&1 | count 0
// RUN: pydps check %s %t

!t = tensor<64xf32>
#each = affine_map<(i) -> (i)>

func.func @uses_a_number_last(%x: !t, %other: index) -> !t {
  %room = tensor.empty() : !t
  %squares = linalg.square ins(%x : !t) outs(%room : !t) -> !t
  %same = linalg.generic {indexing_maps = [#each], iterator_types = ["parallel"]} outs(%room : !t) {
  ^bb0(%old: f32):
    %i = linalg.index 0 : index
    %element = tensor.extract %squares[%i] : !t
    %unused = arith.cmpi eq, %other, %i : index
    linalg.yield %element : f32
  } -> !t
  %r = linalg.exp ins(%same : !t) outs(%room : !t) -> !t
  return %r : !t
}

func.func @reads_its_output(%x: !t) -> !t {
  %room = tensor.empty() : !t
  %undefined = linalg.generic {indexing_maps = [#each], iterator_types = ["parallel"]} outs(%room : !t) {
  ^bb0(%old: f32):
    %i = linalg.index 0 : index
    %element = tensor.extract %room[%i] : !t
    linalg.yield %element : f32
  } -> !t
  %r = linalg.exp ins(%x : !t) outs(%undefined : !t) -> !t
  return %r : !t
}
