#include "engine/formats/formats.h"

#include "engine/core/wording.h"
#include "engine/formats/other_formats.h"
#include "engine/formats/packed_file.h"
#include "engine/formats/raw.h"
#include "engine/io/file_bytes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace warptally {
namespace {

bool hasSuffix(const std::string& name, const std::vector<std::string_view>& suffixes) {
    return std::ranges::any_of(suffixes,
                               [lower = lowerCase(name)](std::string_view end) { return lower.ends_with(end); });
}

/// From the last dot of the file's name, also where that is its first character.
std::string suffixOf(const std::string& path) {
    const std::string name = std::filesystem::path(path).filename();
    return lowerCase(name.substr(std::min(name.rfind('.'), name.size())));
}

/// By content first, and then by name. Text has no signature, so tables come last. Throws OtherFormat.
const Format* recognise(const InputFile& file, const std::string& name, const FileSource& source) {
    const std::string head = bytesAt(file, 0, recognitionBytes);
    const std::string suffix = suffixOf(name);
    if (head.empty()) {
        return nullptr;
    }
    const auto claims = [&](const Format& format) {
        return std::ranges::any_of(format.signatures,
                                   [&](std::string_view start) { return head.starts_with(start); }) ||
               (format.claims != nullptr && format.claims(head, suffix));
    };
    for (const Format& format : allFormats()) {
        if (format.content != Content::Table && claims(format)) {
            return &format;
        }
    }
    if (const std::string_view other = otherFormatOf(head); !other.empty()) {
        throw OtherFormat(other);
    }
    for (const Format& format : allFormats()) {
        const bool isNamed = hasSuffix(name, format.suffixes);
        if (format.content == Content::Table &&
            (isNamed || source.asTable || (source.raw == RawOptions{} && claims(format)))) {
            return &format;
        }
        if (isNamed) {
            throw DecodeError(file.path(),
                              fmt::format("it is named like a {} file but does not begin like one, so it is "
                                          "damaged or of another format.",
                                          format.name));
        }
    }
    return nullptr;
}

/// The first that is given of those that only raw data has.
std::optional<Option> rawOptionOf(const RawOptions& raw) {
    for (const auto& [given, option] : {std::pair(raw.bigEndian, Option::Endian),
                                        {raw.offset != 0, Option::Offset},
                                        {raw.length.has_value(), Option::Length},
                                        {raw.width.has_value(), Option::Width},
                                        {raw.stride.has_value(), Option::Stride}}) {
        if (given) {
            return option;
        }
    }
    return std::nullopt;
}

/// An option that the format has no use for must not pass as if it had been followed.
Container described(Container container, const Format& format, const FileSource& source) {
    container.content = format.content;
    container.entryNoun = !format.entryNoun.empty()          ? format.entryNoun
                          : format.content == Content::Table ? "column"
                          : format.content == Content::Array ? "tensor"
                                                             : "image";
    const bool hasArrays = std::ranges::count(container.entries, Layout::Pages, &Entry::layout) == 0;
    const std::optional<Option> option =
        source.raw.channels != 1 && !hasArrays ? Option::ChannelCount : rawOptionOf(source.raw);
    if (option) {
        throw UsageError(*option, fmt::format("it describes raw data, and {} is a {} file.", source.path, format.name),
                         {{Option::Raw}});
    }
    return container;
}

/// Throws OtherFormat where its bytes are to be counted. `name` is its path, without a suffix of compression.
Container decoded(const InputFile& file, const std::string& name, const FileSource& source,
                  const std::stop_token& stop) {
    const auto openWith = [&](const Format* format) {
        if (format == nullptr || (format->yieldsToRawOptions && rawOptionOf(source.raw))) {
            throw OtherFormat(format == nullptr ? "" : "a file that is described as raw data");
        }
        return described(format->open(file, source, stop), *format, source);
    };
    try {
        return openWith(recognise(file, name, source));
    } catch (const OtherFormat& other) {
        const auto named = std::ranges::find(allFormats(), other.description, &Format::name);
        return named != allFormats().end() ? openWith(&*named) : throw;
    }
}

Container openAs(const InputFile& file, const FileSource& source, const std::stop_token& stop) {
    const bool asBytes = readsBytes(source);
    std::string_view otherFormat;
    try {
        if (!asBytes) {
            const std::optional<PackedFile> packed =
                rawOptionOf(source.raw) ? std::nullopt : asPackedFile(file, source);
            return packed ? decoded(packed->unpack(source, stop), packed->innerName, source, stop)
                          : decoded(file, file.path(), source, stop);
        }
    } catch (const OtherFormat& other) {
        otherFormat = other.description.empty() ? otherFormatOf(bytesAt(file, 0, recognitionBytes)) : other.description;
    }
    Container bytes = containerOfPages({}, [file, raw = source.raw](std::uint64_t) { return openRaw(file, raw); });
    if (!asBytes && file.size() != 0) {
        bytes.notices.emplace_back(countedAsBytesNotice(otherFormat));
    }
    return bytes;
}

/// Null for a folder of unrelated files. A Zarr store, which is known by one file, is tried before a DICOM series.
const Format* formatOfFolder(const std::filesystem::path& folder, const FileSource& source) {
    const auto found = std::find_if(allFormats().rbegin(), allFormats().rend(), [&](const Format& format) {
        return !readsBytes(source) && format.claimsFolder != nullptr && format.claimsFolder(folder);
    });
    return found != allFormats().rend() ? &*found : nullptr;
}

Container openFolder(const FileSource& source, const std::stop_token& stop) {
    const Format* const format = formatOfFolder(source.path, source);
    if (format == nullptr) {
        throw FileError(source.path, "this is a folder, and no Zarr store or DICOM series. Choose a file in it.");
    }
    return described(format->open(InputFile::ofFolder(source.path), source, stop), *format, source);
}

/// A file that is damaged or cannot be read counts too if its name suggests a format, so that it is reported.
bool isOfKnownFormat(const std::string& path, const FileSource& source, const std::stop_token& stop) {
    const Format* const suggested = formatSuggestedBy(path);
    if (!hasContent(path)) {
        return suggested != nullptr;
    }
    try {
        const InputFile file(path, stop);
        return (suggested != nullptr && hasSuffix(withoutCompressionSuffix(path), suggested->suffixes)) ||
               asPackedFile(file, source) || recognise(file, path, source) != nullptr;
    } catch (const OtherFormat&) {
        return suggested != nullptr;
    } catch (const FileError&) {
        return suggested != nullptr;
    }
}

std::vector<std::string> filesIn(const std::string& folder, const FileSource& source, const std::stop_token& stop) {
    std::map<std::string, std::string> found;
    std::error_code failure;
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder, failure)) {
        throwIfStopped(stop);
        std::error_code gone;
        if (const std::string name = entry.path().filename();
            !name.starts_with('.') &&
            (entry.is_directory(gone) ? formatOfFolder(entry.path(), source) != nullptr
                                      : entry.is_regular_file(gone) &&
                                            (readsBytes(source) || isOfKnownFormat(entry.path(), source, stop)))) {
            found[naturalKey(name)] = entry.path();
        }
    }
    if (found.empty()) {
        throw FileError(folder, failure ? "it cannot be opened: " + failure.message() + "."
                                        : "this folder has no file of a known format. Subfolders are not searched.");
    }
    std::vector<std::string> paths(found.size());
    std::ranges::transform(found, paths.begin(), [](const auto& each) { return each.second; });
    return paths;
}

Container openFile(const FileSource& source, const std::stop_token& stop) {
    const InputFile file(source.path, stop, bytesNeeded(source));
    if (source.asTable && file.size() == 0) {
        throw FileError(source.path, "it is empty, so it has no columns.");
    }
    return openAs(file, source, stop);
}

} // namespace

const std::vector<Format>& allFormats() {
    static const std::vector<Format> formats{
#define FORMAT(name) name##Format(),
#include "engine/formats/list.inc"
#undef FORMAT
    };
    return formats;
}

const Format* formatSuggestedBy(const std::string& name) {
    const std::string inner = withoutCompressionSuffix(name);
    const auto found = std::ranges::find_if(allFormats(), [&](const Format& format) {
        return hasSuffix(inner, format.suffixes) || hasSuffix(inner, format.sharedSuffixes);
    });
    return found != allFormats().end() ? &*found : nullptr;
}

std::vector<std::string> filesOf(const FileSource& source, const std::stop_token& stop) {
    std::vector<std::string> paths{source.path};
    paths.insert(paths.end(), source.otherPaths.begin(), source.otherPaths.end());
    std::vector<std::string> files;
    for (const std::string& path : paths) {
        std::error_code missing;
        const bool isFolder =
            path != "-" && std::filesystem::is_directory(path, missing) && formatOfFolder(path, source) == nullptr;
        std::ranges::copy(isFolder ? filesIn(path, source, stop) : std::vector{path}, std::back_inserter(files));
    }
    return files;
}

Container openContainer(const FileSource& source, const std::stop_token& stop) {
    std::error_code missing; // Opening gives the better reason.
    Container container = source.path != "-" && std::filesystem::is_directory(source.path, missing)
                              ? openFolder(source, stop)
                              : openFile(source, stop);
    if (source.asTable && container.content != Content::Table) {
        throw UsageError(Option::Column, source.path + " is not read as a table, so it has no columns.");
    }
    return container;
}

} // namespace warptally
