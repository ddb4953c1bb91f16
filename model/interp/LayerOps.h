#pragma once

#include "model/interp/Call.h"
#include "model/kernels/Epilogue.h"
#include "model/kernels/Window.h"

namespace irscope::interp {

/// A convolution's or a pool's options, as its kernel takes them.
kernels::Window windowOf(const Call &call);
kernels::Layer layerOf(const Call &call, const Tensor &input, Tensor weights,
                       Tensor bias);

} // namespace irscope::interp
