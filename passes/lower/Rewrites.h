#pragma once

#include "passes/rewrite/PassSpec.h"

namespace irscope::lower {

// Shapes.
Rewrite inferShape();
Rewrite foldKnownSizes();
Rewrite fixReshapeTarget();
/// Fails at the first op whose operands' shapes do not fit it.
Phase checkShapes();

// Layout.
Rewrite useChannelsLast();
Rewrite sinkTranspose();
Rewrite composeTransposes();

// From tf ops to simpler tf ops.
Rewrite removeIdentity();
Rewrite removeAssert();
Rewrite expandBatchNorm();
Rewrite findDilatedConv();
Rewrite removeShapeOfFill();
Rewrite mergeReshapeIntoTranspose();
Rewrite expandEinsum();
Rewrite expandScatter();
Rewrite expandCompound();
Rewrite splitByAxis();
Rewrite orientMatMul();
Rewrite unrollBatchMatMul();
Rewrite spellOutSlice();
Rewrite widenRfft();
Rewrite simplifyXlaOp();

// Fake quantization. With `exactBits`, a grid of fewer than 8 bits keeps its
// number of steps, in place of those of its storage type.
Rewrite markFakeQuant(bool exactBits);
Rewrite foldFakeQuant();
Rewrite spreadFakeQuant();
/// Without `anyReader`, scales for each channel move only before a convolution.
Rewrite rearrangeBeforeQuantizing(bool anyReader);
Rewrite lowerFakeQuant();

// Control flow.
Phase lowerControlFlow();
Rewrite lowerTensorList();

// Custom ops and state.
Rewrite wrapCustomOp(std::vector<std::string> alsoThese);
Rewrite unwrapFakeQuant();
Rewrite separateState();
Rewrite removeVariableRead();

// Layers.
Rewrite lowerConv();
Rewrite lowerDepthwiseConv();
Rewrite lowerTransposeConv();
Rewrite lowerConv3D();
Rewrite lowerRecurrent();
Rewrite lowerPool();
Rewrite lowerMatMul();
Rewrite lowerBiasAdd();

// Ops that TFLite has too, or can spell with a few of its own.
Rewrite lowerElementwise();
Rewrite lowerActivation();
Rewrite lowerReduction();
Rewrite lowerResize();
Rewrite lowerArrayOp();
Rewrite lowerSearch();
Rewrite lowerRandom();
Rewrite lowerDiagonal();
Rewrite expandFunction();
Rewrite broadcastOperands();
/// Parts of lowerElementwise and lowerSearch.
std::vector<Rewrite::Rule> broadcastingRules();
std::vector<Rewrite::Rule> searchRules();

/// To tfl.pseudo_const if `lite`, else to arith.constant.
Phase lowerConstants(bool lite);
Phase gatherConstants();
/// Only refuses: it gives the reason for each tf op that none of `lowerings`
/// is for.
Rewrite lowerOther(llvm::ArrayRef<Rewrite> lowerings);

} // namespace irscope::lower
