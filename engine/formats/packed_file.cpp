#include "engine/formats/packed_file.h"

#include "engine/core/host_buffer.h"
#include "engine/core/wording.h"
#include "engine/formats/formats.h"
#include "engine/io/unpacked_copy.h"

namespace warptally {
namespace {

/// Of a table, its first lines. Of an array, its first samples: the header is told that the rest will come.
std::shared_ptr<Dataset> startOf(const Format& format, const std::shared_ptr<platform::File>& copy, FileSource source,
                                 const std::stop_token& stop) {
    const std::uint64_t written = std::min(copy->size().value_or(0), 16 * mebibyte);
    const bool isTable = format.content == Content::Table;
    std::uint64_t size = isTable ? written : maxUnpackedBytes;
    if (isTable) {
        const std::uint64_t tail = written - std::min(written, mebibyte);
        size = tail + bytesAt({copy, source.path, written}, tail, mebibyte).rfind('\n') + 1;
    }
    source.glimpses = {};
    Container container = format.open({copy, source.path, size}, source, stop);
    container.content = format.content;
    const std::shared_ptr<Dataset> whole = select(container, source, stop);
    DatasetInfo info = whole->info();
    info.pixels = std::min(info.pixels, isTable ? info.pixels : written / 2 / info.pixelBytes());
    info.width = info.height = 0;
    info.notices.clear();
    auto start = std::make_shared<MemoryDataset>(info);
    whole->read(0, info.pixels, start->row(0));
    return start;
}

} // namespace

InputFile PackedFile::unpack(const FileSource& source, const std::stop_token& stop) const {
    const Format* const format = formatSuggestedBy(innerName);
    const bool streams = format != nullptr && !format->hasOwnProcess &&
                         (format->content == Content::Table || format->content == Content::Array);
    const UnpackWatcher watch = [&](const std::shared_ptr<platform::File>& copy, double share) {
        source.glimpses.offer(share, [&] { return startOf(*format, copy, source, stop); });
    };
    return unpackedCopy(file, compression, stop, streams ? watch : nullptr);
}

std::optional<PackedFile> asPackedFile(const InputFile& file, const FileSource& source) {
    const std::string head = bytesAt(file, 0, recognitionBytes);
    const Compression* const compression = compressionOf(head);
    if (compression == nullptr) {
        return std::nullopt;
    }
    const std::string inner = withoutCompressionSuffix(file.path());
    // FITS is known by its content too, because archives of it give their files any name.
    const std::string_view fits = fitsFormat().signatures.front();
    const bool isKnown = (inner != file.path() && (source.asTable || formatSuggestedBy(inner) != nullptr)) ||
                         unpackedStart(head, fits.size()) == fits;
    return isKnown ? std::optional(PackedFile{file, *compression, inner}) : std::nullopt;
}

std::string withoutCompressionSuffix(const std::string& name) {
    for (const Compression& compression : allCompressions()) {
        if (lowerCase(name).ends_with(compression.suffix)) {
            return name.substr(0, name.size() - compression.suffix.size());
        }
    }
    return name;
}

} // namespace warptally
