// Any file as samples of one type. It streams, so its size is no limit.
#include "engine/core/errors.h"
#include "engine/core/parallel.h"
#include "engine/core/wording.h"
#include "engine/data/readers.h"

#include <fmt/format.h>

namespace warptally {
namespace {

void swapBytes(std::span<std::byte> samples, unsigned sampleBytes) {
    kernels::withWord(sampleBytes, [&]<class Word>(Word) {
        for (std::size_t at = 0; at < samples.size(); at += sizeof(Word)) {
            std::reverse(samples.data() + at, samples.data() + at + sizeof(Word));
        }
    });
}

class RawDataset final : public Dataset {
public:
    RawDataset(DatasetInfo description, InputFile file, bool bigEndian)
        : Dataset(std::move(description)), m_file(std::move(file)), m_bigEndian(bigEndian) {}

    /// One thread cannot copy out of the page cache as fast as the rest can count, so all read.
    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        const std::uint64_t start = info().firstByte + first * info().pixelBytes();
        parallelPieces(count * info().pixelBytes(), 256 << 10, [&](std::uint64_t at, std::uint64_t size) {
            const std::span piece(target + at, size);
            m_file.read(start + at, piece);
            if (m_bigEndian) {
                swapBytes(piece, bytesOf(info().type));
            }
        });
    }

    bool readsAnywhere() const override { return true; }

private:
    InputFile m_file;
    bool m_bigEndian;
};

} // namespace

std::unique_ptr<Dataset> openRaw(InputFile file, const RawOptions& options) {
    if (options.channels < 1 || options.channels > maxChannels) {
        throw UsageError(fmt::format("--channels: there must be from 1 to {}.", grouped(maxChannels)));
    }
    if (options.offset > file.size()) {
        throw FileError(file.path(), fmt::format("the offset {} is past its end, at {}. Give a smaller --offset.",
                                                 grouped(options.offset), counted(file.size(), "byte")));
    }
    const std::uint64_t available = file.size() - options.offset;
    const std::uint64_t length = options.length.value_or(available);
    if (length > available) {
        throw FileError(file.path(), fmt::format("it has only {} from that offset on. Give a smaller --length.",
                                                 counted(available, "byte")));
    }
    DatasetInfo info{file.path(), "raw", options.type.value_or(SampleType::U8), {}};
    for (unsigned channel = 0; channel < options.channels; ++channel) {
        info.channels.push_back(options.channels == 1 ? "value" : fmt::format("channel {}", channel));
    }
    info.pixels = length / info.pixelBytes();
    info.firstByte = options.offset;
    if (const std::uint64_t leftover = length % info.pixelBytes(); leftover != 0) {
        info.notices.push_back(fmt::format("Left over at the end, and not counted: {}, where {} takes {}.",
                                           counted(leftover, "byte"), options.channels == 1 ? "a sample" : "a pixel",
                                           info.pixelBytes()));
    }
    return std::make_unique<RawDataset>(std::move(info), std::move(file), options.bigEndian);
}

} // namespace warptally
