// Leica's SCN slides, whose description lists the scene, level and channel of every directory.
#pragma once

#include "engine/formats/tiff/instruments.h"

namespace warptally {

TiffRoles leicaRoles(std::string_view description, std::uint64_t directories);

} // namespace warptally
