#include "engine/decoders/absent_chunks.h"

#include "engine/core/wording.h"
#include "engine/io/file_bytes.h"

#include <fmt/format.h>

namespace warptally {

void requireMostlyStored(const DatasetInfo& info, const Tiling& tiling, std::uint64_t storedBytes) {
    requirePlausible(info.path, cappedProduct(std::max(info.pixels, volumeOf(tiling.tile)), info.pixelBytes()),
                     storedBytes);
    if (const std::uint64_t most = 100'000 + cappedProduct(storedBytes, 16); tiling.tiles() > most) {
        throw DecodeError(info.path, fmt::format("it promises {}, past the limit of {} for a file of its size.",
                                                 counted(tiling.tiles(), "chunk"), grouped(most)));
    }
}

std::string missingChunksNotice(std::uint64_t missing, std::uint64_t chunks, Value fill, SampleType type) {
    return fmt::format("Not stored: {} of {}. Their samples have the array's fill value, {}.", grouped(missing),
                       counted(chunks, "chunk"), spell({fill, fill}, type));
}

} // namespace warptally
