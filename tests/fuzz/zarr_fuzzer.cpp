// A store of one array. The input is its metadata, a zero byte, and what its first chunk or shard holds.
#include "engine/decoders/decoder.h"
#include "tests/fuzz/input.h"

#include <fstream>

namespace warptally {

void fuzz(const std::string& /*path*/, std::string_view content) {
    static const std::filesystem::path store = std::filesystem::current_path() / "fuzzed.zarr";
    std::filesystem::remove_all(store);
    std::filesystem::create_directories(store / "c/0");
    const std::string_view metadata = content.substr(0, content.find('\0'));
    std::ofstream(store / (metadata.find("node_type") != std::string_view::npos ? "zarr.json" : ".zarray")) << metadata;
    for (const char* const key : {"0.0", "c/0/0"}) {
        std::ofstream(store / key) << content.substr(std::min(metadata.size() + 1, content.size()));
    }
    // The decoder's program turns any exception into a refusal.
    attempt([] {
        const std::unique_ptr<Decoder> decoder = openDecoder({store, platform::File::toRead(store)});
        const DecoderListing listing = decoder->list("");
        const Decoded array =
            listing.entries.at(0).countable ? decoder->open(listing.locators[0], 0, false) : Decoded{};
        if (array.chunks && volumeOf(array.chunks->tiling().tile) <= 1 << 20) {
            Box box{Shape(array.chunks->tiling().shape.size()), array.chunks->tiling().shape};
            for (std::size_t axis = 0; axis < box.size.size(); ++axis) {
                box.size[axis] = std::min<std::uint64_t>(box.size[axis], axis < 3 ? 5 : 1);
            }
            std::vector<std::byte> samples(volumeOf(box.size) * bytesOf(array.info.type));
            array.chunks->read(box, samples.data());
        }
    });
}

} // namespace warptally
