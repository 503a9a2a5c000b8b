// The chunks of WAV, Wave64 and AIFF. The samples that they give must lie in the file.
#include "engine/formats/sound/chunks.h"
#include "tests/fuzz/input.h"

#include <cstdlib>

namespace warptally {

void fuzz(const std::string& path, std::string_view content) {
    const SoundChunk chunk = soundChunkOf(InputFile(path, {}));
    if (chunk.offset > content.size() || chunk.bytes > content.size() - chunk.offset ||
        chunk.leftover > content.size() - chunk.offset - chunk.bytes) {
        std::abort();
    }
}

} // namespace warptally
