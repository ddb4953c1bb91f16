#pragma once

#include "ui/document/FrameSource.h"
#include "ui/workspace/Workspace.h"

namespace irscope {

/// One HTML page on which to step through a whole timeline, opening at `start`.
/// It holds pictures, names and captions, but no weight tensors, data or
/// folders. Of the notes, it takes those that are about this source. Blocks,
/// and throws Error.
QByteArray renderPage(Engine &engine, const wire::LoadT &request,
                      wire::StepId start, const Workspace &workspace,
                      const Engine::Report &report = {});

} // namespace irscope
