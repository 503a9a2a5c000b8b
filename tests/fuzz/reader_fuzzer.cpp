// Feeds one format, which WARPTALLY_FUZZED_FORMAT names, whatever libFuzzer makes. It may refuse, and nothing worse.
#include "engine/core/errors.h"
#include "engine/formats/format.h"
#include "engine/io/file_bytes.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

namespace warptally {
namespace {

void readAsClaimed(const FileSource& source) {
    const Format format = WARPTALLY_FUZZED_FORMAT();
    const InputFile file(source.path, {});
    const std::string head = bytesAt(file, 0, recognitionBytes);
    if (format.content != Content::Table && format.claims != nullptr && !format.claims(head, format.suffixes.front())) {
        return;
    }
    Container container = format.open(file, source, {});
    container.content = format.content;
    const std::shared_ptr<Dataset> dataset = select(container, source, {});
    // Both ends, each into a buffer of just its size, so that the sanitizer sees a write past it.
    const std::uint64_t count = std::min<std::uint64_t>(dataset->info().pixels, 4096);
    std::vector<std::byte> samples(count * dataset->info().pixelBytes());
    dataset->read(0, count, samples.data());
    dataset->read(dataset->info().pixels - count, count, samples.data());
}

/// The size chooses the options, so that an input stays a plain file of its format.
FileSource sourceFor(int descriptor, std::size_t size) {
    FileSource source{"/proc/self/fd/" + std::to_string(descriptor)};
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
    return source;
}

} // namespace
} // namespace warptally

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const int descriptor = memfd_create("input", 0);
    if (size == 0) {
        return 0;
    }
    if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, data, size, 0) != static_cast<ssize_t>(size)) {
        std::abort();
    }
    try {
        warptally::readAsClaimed(warptally::sourceFor(descriptor, size));
    } catch (const warptally::DecodeError&) {
        return 0;
    } catch (const warptally::UsageError&) {
        return 0;
    }
    return 0;
}
