#include "engine/run/source.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/formats/format.h"
#include "engine/formats/other_formats.h"
#include "engine/io/file_bytes.h"
#include "engine/synthetic/built_in_samples.h"

#include <fmt/format.h>

#include <algorithm>

namespace warptally {
namespace {

const std::vector<Reader>& readers() {
    static const std::vector<Reader> list{pngReader(), jpegReader(),        tiffReader(),  webpReader(), gifReader(),
                                          bmpReader(), pnmReader(),         exrReader(),   fitsReader(), npyReader(),
                                          npzReader(), safetensorsReader(), audioReader(), flacReader()};
    return list;
}

struct Recognition {
    const Reader* reader = nullptr;
    std::string_view otherFormat = {}; ///< Known, and without a reader.
};

/// By content first, and then by name.
Recognition recognise(const InputFile& file, const FileSource& source) {
    const std::string head = bytesAt(file, 0, recognitionBytes);
    const std::string extension = lowerCase(std::filesystem::path(file.path()).extension());
    if (head.empty()) {
        return {};
    }
    if (isTiffLikeCameraRaw(head, extension)) {
        return {nullptr, cameraRawFormat};
    }
    for (const Reader& reader : readers()) {
        if (std::ranges::any_of(reader.signatures, [&](std::string_view start) { return head.starts_with(start); }) ||
            (reader.claims != nullptr && reader.claims(head, extension))) {
            return {&reader};
        }
    }
    if (const std::string_view other = otherFormatOf(head); !other.empty()) {
        return {nullptr, other};
    }
    for (const Reader& reader : readers()) {
        if (std::ranges::count(reader.extensions, extension) != 0) {
            throw DecodeError(file.path(),
                              fmt::format("it is named like a {} file but does not begin like one, so it is "
                                          "damaged or of another format.",
                                          reader.name));
        }
    }
    static const Reader table = tableReader();
    const bool isTable = source.column || std::ranges::count(table.extensions, extension) != 0 ||
                         (source.raw == RawOptions{} && table.claims(head, extension));
    return {isTable ? &table : nullptr};
}

void requireNoRawOptions(const FileSource& source, const Reader& reader) {
    if (source.raw != RawOptions{.channels = reader.takesChannels ? source.raw.channels : 1}) {
        throw UsageError(fmt::format("{} is a {} file, and --offset, --length, --endian, --channels, --width and "
                                     "--stride describe raw data. Leave them out, or add --raw.",
                                     source.path, reader.name));
    }
}

/// A choice that the file does not offer must not pass as if it had been followed.
void requireChoicesMade(const FileSource& source, const DatasetInfo& info) {
    requirePage(source, info.pages);
    if (source.tensor && info.tensors.empty()) {
        throw UsageError(
            fmt::format("--tensor: {} is read as {}, which has no named tensors.", source.path, info.format));
    }
    if (source.column && info.format == "raw" && info.pixels == 0) {
        throw FileError(source.path, "it is empty, so it has no columns.");
    }
    if (source.column && info.columns.empty()) {
        throw UsageError(fmt::format("--column: {} is read as {}, which has no columns.", source.path, info.format));
    }
}

std::unique_ptr<Dataset> openFile(const FileSource& source, const std::stop_token& stop) {
    InputFile file(source.path, stop);
    const bool asBytes = source.raw.forced || source.raw.type;
    const auto [reader, otherFormat] = asBytes ? Recognition{} : recognise(file, source);
    if (reader != nullptr) {
        requireNoRawOptions(source, *reader);
    }
    std::unique_ptr<Dataset> dataset =
        reader != nullptr ? reader->open(std::move(file), source, stop) : openRaw(std::move(file), source.raw);
    requireChoicesMade(source, dataset->info());
    if (reader == nullptr && !asBytes && dataset->info().pixels != 0) {
        dataset->addNotice(countedAsBytesNotice(otherFormat));
    }
    return dataset;
}

} // namespace

TensorList listTensors(const std::string& path, const std::stop_token& stop) {
    InputFile file(path, stop);
    const Reader* const reader = recognise(file, {path}).reader;
    if (reader == nullptr || reader->list == nullptr) {
        throw FileError(path, fmt::format("it is read as {}, and has no named tensors. Use count.",
                                          reader != nullptr ? reader->name : "raw bytes"));
    }
    return reader->list(std::move(file), stop);
}

Subset subsetOf(const Source& source) {
    if (const auto* file = std::get_if<FileSource>(&source)) {
        return file->subset;
    }
    const auto* const sample = std::get_if<SampleSource>(&source);
    return sample != nullptr ? sample->subset : Subset{};
}

Source withSubset(Source source, const Subset& subset) {
    if (auto* const file = std::get_if<FileSource>(&source)) {
        file->subset = subset;
    } else if (auto* const sample = std::get_if<SampleSource>(&source)) {
        sample->subset = subset;
    }
    return source;
}

std::shared_ptr<Dataset> openSource(const Source& source, const std::stop_token& stop) {
    if (const auto* file = std::get_if<FileSource>(&source)) {
        return openSubset(openFile(*file, stop), file->subset);
    }
    if (const auto* sample = std::get_if<SampleSource>(&source)) {
        return openSubset(openBuiltInSample(sample->id), sample->subset);
    }
    return openSynthetic(std::get<Synthetic>(source));
}

} // namespace warptally
