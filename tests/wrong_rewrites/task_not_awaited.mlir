func.func @main(%x: f32, %o: memref<4xf32>) {
  %done = async.execute {
    linalg.fill ins(%x : f32) outs(%o : memref<4xf32>)
    async.yield
  }
  async.await %done : !async.token
  return
}

// ----- differs: the task at

func.func @main(%x: f32, %o: memref<4xf32>) {
  %done = async.execute {
    linalg.fill ins(%x : f32) outs(%o : memref<4xf32>)
    async.yield
  }
  return
}
