// Sharing a card with a program that uses CUDA itself. Its runtime and ours meet in the driver, which keeps the
// current card of each thread, the streams and the memory.
#pragma once

#include "kernels/runtime/device.h"

struct CUstream_st; // NOLINT(readability-identifier-naming): what a cudaStream_t points to.

namespace warptally::kernels {

/// The calling thread's card. Where there is none, it is zero, and `openCard` tells why.
int currentCard();

/// From now on, `card` queues its work on this stream, which stays the caller's. `card` must come from `openCard`.
void useStream(Device& card, CUstream_st* stream);

} // namespace warptally::kernels
