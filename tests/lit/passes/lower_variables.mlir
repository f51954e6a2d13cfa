// RUN: %run-passes %s --pass='lower variables' | FileCheck %s

// CHECK: ml_program.global private mutable @h
tosa.variable @h = dense<0.5> : tensor<4xf32>
