// Between the public types and the engine's own. Here a plain name is the public type.
#pragma once

#include "engine/core/bin_options.h"
#include "engine/core/histogram.h"

#include <warptally/warptally.h>

namespace warptally::api::translation {

// These throw warptally::UsageError.
warptally::SampleType toEngine(SampleType type);
BinOptions toEngine(const Bins& bins);
SampleView toEngine(const Samples& samples);
void requireChannels(unsigned channels);

/// Channels are numbered where `names` is empty.
Histogram toPublic(const warptally::Histogram& histogram, warptally::SampleType type,
                   const std::vector<std::string>& names = {});

/// For a catch block at the library's edge: throws the public counterpart of the exception in flight.
[[noreturn]] void rethrowAsPublic();

} // namespace warptally::api::translation
