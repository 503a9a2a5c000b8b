// The decoders of TIFF strips that are too large to hold. The first byte chooses the codec and the size of the reads.
#include "engine/formats/tiff/strip_stream.h"
#include "tests/fuzz/input.h"

#include <vector>

namespace warptally {

void fuzz(const std::string& path, std::string_view content) {
    const std::uint64_t choice = littleAt(content, 0, 1);
    const std::unique_ptr<StripStream> strip =
        openStripStream(share(InputFile(path, {})), 1, content.size() - 1, static_cast<StripCodec>(choice % 4));
    std::vector<std::byte> row(1 + choice / 4 * (choice / 4));
    for (int rows = 0; rows < 32; ++rows) {
        if (rows % 8 != 7 || !strip->skip(row.size())) {
            strip->read(row);
        }
    }
    strip->finish();
}

} // namespace warptally
