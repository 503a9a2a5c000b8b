#include "engine/formats/raw.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/dataset/stored_samples.h"

#include <fmt/format.h>

namespace warptally {
namespace {

/// Makes a picture of the whole rows in `length` bytes, and returns how many bytes they take.
std::uint64_t arrangeRows(DatasetInfo& info, std::uint64_t width, std::optional<std::uint64_t> stride,
                          std::uint64_t length) {
    const std::uint64_t rowBytes = cappedProduct(width, info.pixelBytes());
    if (rowBytes == 0) {
        throw UsageError(Option::Width, "a row must have at least one pixel.");
    }
    if (stride.value_or(rowBytes) < rowBytes) {
        throw UsageError(Option::Stride, fmt::format("a row of {} takes {}, so the stride cannot be less.",
                                                     counted(width, "pixel"), counted(rowBytes, "byte")));
    }
    if (rowBytes > length) {
        throw FileError(Option::Width, fmt::format("{} has {} to count, less than one row. Give a smaller one.",
                                                   info.path, counted(length, "byte")));
    }
    info.width = width;
    info.height = (length - rowBytes) / stride.value_or(rowBytes) + 1; // The last row needs no padding.
    info.pixels = info.width * info.height;
    return std::min(length, cappedProduct(info.height, stride.value_or(rowBytes)));
}

} // namespace

std::unique_ptr<Dataset> openRaw(InputFile file, const RawOptions& options) {
    if (options.channels < 1 || options.channels > maxChannels) {
        throw UsageError(Option::ChannelCount, fmt::format("there must be from 1 to {}.", grouped(maxChannels)));
    }
    if (options.offset > file.size()) {
        throw FileError(Option::Offset,
                        fmt::format("{} is past the end of {}, which has {}. Give a smaller one.",
                                    grouped(options.offset), file.path(), counted(file.size(), "byte")));
    }
    const std::uint64_t available = file.size() - options.offset;
    const std::uint64_t length = options.length.value_or(available);
    if (length > available) {
        throw FileError(Option::Length, fmt::format("{} has only {} from that offset on. Give a smaller one.",
                                                    file.path(), counted(available, "byte")));
    }
    if (options.stride && !options.width) {
        throw UsageError(Option::Stride, "it needs a width, the number of pixels in a row.", {{Option::Width}});
    }
    DatasetInfo info{file.path(), "raw", options.type.value_or(SampleType::U8), numberedChannels(options.channels)};
    info.pixels = length / info.pixelBytes();
    info.firstByte = options.offset;
    const std::uint64_t used = options.width ? arrangeRows(info, *options.width, options.stride, length) : info.bytes();
    if (used != length) {
        const char* const unit = options.channels == 1 ? "a sample" : "a pixel";
        info.notices.emplace_back(fmt::format("Left over at the end, and not counted: {}, where {} takes {}.",
                                              counted(length - used, "byte"), options.width ? "a row" : unit,
                                              options.width.value_or(1) * info.pixelBytes()));
    }
    return openStored(std::move(info), share(std::move(file)),
                      {options.offset, options.bigEndian, options.stride.value_or(0)});
}

} // namespace warptally
