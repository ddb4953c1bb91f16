#pragma once

#include "model/wire/Channel.h"

namespace irscope::wire {

/// What FlatBuffers' verifier cannot know: whether a Load, Failure, Snapshot or
/// Timeline has the parts that it must, and its indices and enums are in range.
/// Their readers take that for granted. True for every other kind of message.
bool isSound(const Message &message);

} // namespace irscope::wire
