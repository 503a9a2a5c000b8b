#include "engine/formats/formats.h"

#include "engine/core/wording.h"
#include "engine/formats/other_formats.h"
#include "engine/formats/raw.h"
#include "engine/io/file_bytes.h"

#include <fmt/format.h>

#include <algorithm>

namespace warptally {
namespace {

bool hasSuffix(const std::string& name, const std::vector<std::string_view>& suffixes) {
    return std::ranges::any_of(suffixes,
                               [lower = lowerCase(name)](std::string_view end) { return lower.ends_with(end); });
}

/// By content first, and then by name. Text has no signature, so tables come last. Throws OtherFormat.
const Format* recognise(const InputFile& file, const FileSource& source) {
    const std::string head = bytesAt(file, 0, recognitionBytes);
    const std::string suffix = lowerCase(std::filesystem::path(file.path()).extension());
    if (head.empty()) {
        return nullptr;
    }
    if (isTiffLikeCameraRaw(head, suffix)) {
        throw OtherFormat(cameraRawFormat);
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
        const bool isNamed = hasSuffix(file.path(), format.suffixes);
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

/// An option that the format has no use for must not pass as if it had been followed.
void requireOptionsSuit(const FileSource& source, const Format& format, const Container& container) {
    const RawOptions& raw = source.raw;
    const bool hasArrays = std::ranges::count(container.entries, Layout::Pages, &Entry::layout) == 0;
    for (const auto& [given, option] : {std::pair(raw.bigEndian, Option::Endian),
                                        {raw.offset != 0, Option::Offset},
                                        {raw.length.has_value(), Option::Length},
                                        {raw.channels != 1 && !hasArrays, Option::ChannelCount},
                                        {raw.width.has_value(), Option::Width},
                                        {raw.stride.has_value(), Option::Stride}}) {
        if (given) {
            throw UsageError(option,
                             fmt::format("it describes raw data, and {} is a {} file.", source.path, format.name),
                             {{Option::Raw}});
        }
    }
}

Container openAs(const InputFile& file, const FileSource& source, const std::stop_token& stop) {
    const bool asBytes = source.raw.forced || source.raw.type;
    std::string_view otherFormat;
    try {
        if (const Format* const format = asBytes ? nullptr : recognise(file, source)) {
            Container container = format->open(file, source, stop);
            container.content = format->content;
            requireOptionsSuit(source, *format, container);
            return container;
        }
    } catch (const OtherFormat& other) {
        otherFormat = other.description;
    }
    Container bytes = containerOfPages({}, [file, raw = source.raw](std::uint64_t) { return openRaw(file, raw); });
    if (!asBytes && file.size() != 0) {
        bytes.notices.emplace_back(countedAsBytesNotice(otherFormat));
    }
    return bytes;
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
    const auto found = std::ranges::find_if(allFormats(), [&](const Format& format) {
        return hasSuffix(name, format.suffixes) || hasSuffix(name, format.sharedSuffixes);
    });
    return found != allFormats().end() ? &*found : nullptr;
}

Container openContainer(const FileSource& source, const std::stop_token& stop) {
    // With a length, no more is read than is counted or recognised, so the input may have no end.
    const RawOptions& raw = source.raw;
    const std::uint64_t needed = raw.length ? std::max(raw.offset + std::min(*raw.length, ~raw.offset),
                                                       std::uint64_t{raw.forced || raw.type ? 1 : recognitionBytes})
                                            : ~std::uint64_t{0};
    const InputFile file(source.path, stop, needed);
    if (source.asTable && file.size() == 0) {
        throw FileError(source.path, "it is empty, so it has no columns.");
    }
    Container container = openAs(file, source, stop);
    if (source.asTable && container.content != Content::Table) {
        throw UsageError(Option::Column, source.path + " is not read as a table, so it has no columns.");
    }
    return container;
}

} // namespace warptally
