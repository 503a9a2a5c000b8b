// What passes between a decoder's program and its parent, as JSON. Both come from one build.
//
//   {"list": wanted}                       gives a DecoderListing
//   {"open": locator, "page": n}           gives "info", and a "storage", a "tiling" or neither
//   the same with "box", or with "picture" gives samples as data
//
// Each may give a "failure" instead. With "refusal", that is the problem of a FileError.
#pragma once

#include "engine/decoders/decoder.h"

#include <nlohmann/json_fwd.hpp>

namespace warptally {

nlohmann::json messageOf(const DecoderListing& listing);
nlohmann::json messageOf(const DatasetInfo& info);

// These throw nlohmann::json::exception.
DecoderListing listingFrom(const nlohmann::json& message);
/// Without a path.
DatasetInfo infoFrom(const nlohmann::json& message);

} // namespace warptally
