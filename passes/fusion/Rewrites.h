#pragma once

#include "passes/rewrite/Rewrite.h"

namespace irscope {

// Arithmetic by a constant, into the layer before or after it.
Rewrite fuseAdd();
Rewrite fuseMul();
Rewrite fuseAddIntoNext();
Rewrite fuseMulIntoNext();
Rewrite moveBeforeReshape();

// Arithmetic on its own.
Rewrite divToMul();
Rewrite removeNeutralArithmetic();

// Activations.
Rewrite fuseRelu();
Rewrite fuseHardSwish();
Rewrite clampToRelu();

// Ops that only move values.
Rewrite fusePad();
Rewrite convertToReshape();
Rewrite removeReshape();
Rewrite mergeReshapes();
Rewrite mergeTransposes();

// Activations that are spelt out.
Rewrite fuseGelu();
Rewrite fuseSigmoid();
Rewrite fuseElu();
Rewrite fuseLeakyRelu();

// Normalizations of each row.
Rewrite fuseSoftmax();
Rewrite fuseL2Normalization();

// Matrix products.
Rewrite fuseMatMulTranspose();
Rewrite fuseMatMulReshapedTranspose(bool toDense);
Rewrite fuseMatMulReshape();
Rewrite matMulToDense();
Rewrite matMulToSum();
Rewrite denseToMatMul();

// Dense layers.
Rewrite reshapeAroundDense();
Rewrite swapDenseOperands();

// Ops in a better order.
Rewrite pushTransposeDown();
Rewrite reshapeBeforeTranspose();
Rewrite dequantizeLater();

// Values that are repeated.
Rewrite fuseBroadcast(bool trustsOpenSizes);
Rewrite broadcastLater();

// Casts.
Rewrite removeRequantize();

// Ops that pick values.
Rewrite simplifySampling();

#define REWRITE(name) Rewrite name();
#include "passes/fusion/Simplifications.def"
#undef REWRITE

} // namespace irscope
