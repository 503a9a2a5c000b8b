// One NumPy array, counted in the order in which it is stored.
#include "engine/core/wording.h"
#include "engine/dataset/stored_samples.h"
#include "engine/formats/arrays/npy_header.h"
#include "engine/formats/format.h"

namespace warptally {
namespace {

std::unique_ptr<Dataset> openNpy(InputFile input, const FileSource& source, const std::stop_token& /*stop*/) {
    const SharedFile file = share(std::move(input));
    std::uint64_t position = 0;
    const NpyHeader header = readNpyHeader(*file, [&](std::uint64_t count) {
        position += count;
        return bytesAt(*file, position - count, count);
    });
    if (!header.otherType.empty()) {
        refuseFeature(*file, "NumPy", "the type " + header.otherType);
    }
    requireBytes(*file, "NumPy", header.bytes, header.layout.bytes());
    DatasetInfo info{file->path(), "npy", header.layout.type, {}};
    if (const std::uint64_t leftover = file->size() - header.bytes - header.layout.bytes(); leftover != 0) {
        info.notices.push_back("Left over after the array, and not counted: " + counted(leftover, "byte") + ".");
    }
    return openTensor(std::move(info), header.layout, source.raw.channels, [&](DatasetInfo part, std::uint64_t offset) {
        return openStored(std::move(part), file, {header.bytes + offset, header.bigEndian});
    });
}

} // namespace

Reader npyReader() {
    return {"NumPy", {"\x93NUMPY"}, {".npy"}, openNpy, nullptr, true};
}

} // namespace warptally
