// Feeds one format, which WARPTALLY_FUZZED_FORMAT names, whatever libFuzzer makes. It may refuse, and nothing worse.
#include "engine/formats/format.h"
#include "engine/io/file_bytes.h"
#include "tests/fuzz/input.h"

namespace warptally {
namespace {

/// Each into a buffer of just its size, so that the sanitizer sees a write past it.
void readEndsOf(Dataset& dataset) {
    const DatasetInfo& info = dataset.info();
    const std::uint64_t count = std::min({info.pixels, std::uint64_t{4096}, (16 << 20) / info.pixelBytes()});
    std::vector<std::byte> samples(count * info.pixelBytes());
    dataset.read(0, count, samples.data());
    dataset.read(info.pixels - count, count, samples.data());
}

void readAsClaimed(const FileSource& source) {
    const Format format = WARPTALLY_FUZZED_FORMAT();
    const InputFile file(source.path, {});
    const std::string head = bytesAt(file, 0, recognitionBytes);
    if (format.content != Content::Table &&
        std::ranges::none_of(format.signatures, [&](std::string_view start) { return head.starts_with(start); }) &&
        (format.claims == nullptr || !format.claims(head, format.suffixes.empty() ? "" : format.suffixes.front()))) {
        return;
    }
    Container container = format.open(file, source, {});
    container.content = format.content;
    readEndsOf(*select(container, source, {}));
    if (container.openMask) {
        readEndsOf(*container.openMask(0));
    }
}

/// The size chooses the options, so that an input stays a plain file of its format.
FileSource sourceFor(const std::string& path, std::size_t size) {
    FileSource source{path};
    source.selection.allPages = size % 2 == 0;
    source.raw.channels = size % 3 == 0 ? 2 : 1;
    source.selection.entry = size % 5 == 0 ? std::optional<std::string>("b") : std::nullopt;
    source.selection.channelAxis = size % 11 == 0 ? std::optional(1) : std::nullopt;
    source.selection.page = size % 13 == 0 ? std::optional(1) : std::nullopt;
    source.decimal = size % 7 == 0 ? DecimalMark::Comma : DecimalMark::AsTableSuggests;
    source.lines.header = size % 8 == 1 ? std::optional<std::uint64_t>(size / 8 % 6) : std::nullopt;
    source.lines.first = size % 3 == 1 ? std::optional<std::uint64_t>(size / 3 % 13) : std::nullopt;
    source.lines.last = size % 17 < 3 ? std::optional<std::uint64_t>(size / 17 % 19) : std::nullopt;
    source.skipRowNumbers = size % 4 < 2;
    source.palette = size % 17 == 0 ? PaletteUse::Color : PaletteUse::AsFormatSuggests;
    return source;
}

} // namespace

void fuzz(const std::string& path, std::string_view content) {
    try {
        readAsClaimed(sourceFor(path, content.size()));
    } catch (const OtherFormat&) {
        return;
    }
}

} // namespace warptally
