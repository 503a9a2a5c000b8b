// One NumPy array, counted in the order in which it is stored.
#include "engine/core/wording.h"
#include "engine/dataset/stored_samples.h"
#include "engine/formats/arrays/npy_header.h"
#include "engine/formats/format.h"

namespace warptally {
namespace {

Container openNpy(InputFile input, const FileSource& /*source*/, const std::stop_token& /*stop*/) {
    const SharedFile file = share(std::move(input));
    std::uint64_t position = 0;
    const NpyHeader header = readNpyHeader(*file, [&](std::uint64_t count) {
        position += count;
        return bytesAt(*file, position - count, count);
    });
    if (!header.entry.countable) {
        refuseFeature(*file, "NumPy", "the type " + header.entry.type);
    }
    requireBytes(*file, "NumPy", header.bytes, header.dataBytes());
    Container container{{header.entry}, [file, header](std::size_t, std::uint64_t) {
                            return openStored(arrayInfo(file->path(), "npy", header.type, header.entry), file,
                                              {header.bytes, header.bigEndian});
                        }};
    if (const std::uint64_t leftover = file->size() - header.bytes - header.dataBytes(); leftover != 0) {
        container.notices.emplace_back("Left over after the array, and not counted: " + counted(leftover, "byte") +
                                       ".");
    }
    return container;
}

} // namespace

Format npyFormat() {
    return {"NumPy", Content::Array, openNpy, {".npy"}, {"application/x-npy"}, {"\x93NUMPY"}};
}

} // namespace warptally
