#include "engine/data/source.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/data/built_in_samples.h"
#include "engine/data/readers.h"

#include <fmt/format.h>

#include <algorithm>

namespace warptally {
namespace {

const std::vector<Reader>& readers() {
    static const std::vector<Reader> list{pngReader(), jpegReader(), tiffReader()};
    return list;
}

/// By content first, and then by name. Null where no reader claims the file.
const Reader* readerFor(const InputFile& file) {
    std::string head(std::min<std::uint64_t>(file.size(), 16), '\0');
    file.read(0, std::as_writable_bytes(std::span(head)));
    for (const Reader& reader : readers()) {
        if (std::ranges::any_of(reader.signatures, [&](std::string_view start) { return head.starts_with(start); })) {
            return &reader;
        }
    }
    const std::string extension = lowerCase(std::filesystem::path(file.path()).extension());
    for (const Reader& reader : readers()) {
        if (file.size() != 0 && std::ranges::count(reader.extensions, extension) != 0) {
            throw DecodeError(file.path(),
                              fmt::format("it is named like a {} file but does not begin like one, so it is "
                                          "damaged or of another format.",
                                          reader.name));
        }
    }
    return nullptr;
}

std::unique_ptr<Dataset> openFile(const FileSource& source, const std::stop_token& stop) {
    InputFile file(source.path, stop);
    const bool asBytes = source.raw.forced || source.raw.type;
    const Reader* const reader = asBytes ? nullptr : readerFor(file);
    if (reader != nullptr && source.raw != RawOptions{}) {
        throw UsageError(
            fmt::format("{} is a {} file, and --offset, --length, --endian and --channels describe raw data. "
                        "Leave them out, or add --raw.",
                        source.path, reader->name));
    }
    std::unique_ptr<Dataset> dataset =
        reader != nullptr ? reader->open(std::move(file), source, stop) : openRaw(std::move(file), source.raw);
    requirePage(source, dataset->info().pages);
    if (reader == nullptr && !asBytes && dataset->info().pixels != 0) {
        dataset->addNotice("This is not a PNG, JPEG or TIFF file, so its bytes are counted.");
    }
    return dataset;
}

} // namespace

void requirePage(const FileSource& source, std::uint64_t pages) {
    if (source.page >= pages) {
        throw UsageError(fmt::format("--page {}: {} has {}, and they count from 0.", source.page, source.path,
                                     counted(pages, "page")));
    }
}

std::unique_ptr<Dataset> openSource(const Source& source, const std::stop_token& stop) {
    if (const auto* file = std::get_if<FileSource>(&source)) {
        return openFile(*file, stop);
    }
    if (const auto* sample = std::get_if<SampleSource>(&source)) {
        return openBuiltInSample(sample->id);
    }
    return openSynthetic(std::get<Synthetic>(source));
}

} // namespace warptally
