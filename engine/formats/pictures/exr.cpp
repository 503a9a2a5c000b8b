// OpenEXR, a band of rows at a time. The data window is counted, at full resolution, and each part is a page.
#include "engine/core/host_buffer.h"
#include "engine/core/parallel.h"
#include "engine/core/wording.h"
#include "engine/formats/format.h"
#include "engine/formats/pictures/exr_file.h"

#include <ImfChannelList.h>
#include <ImfPartType.h>

namespace warptally {
namespace {

struct ExrChannel {
    std::string name;
    Imf::Channel stored;
};

/// OpenEXR sorts by name, which puts B before R. Here each layer has R, G, B, A, and the one with no name leads.
std::vector<ExrChannel> exrChannels(const Imf::Header& header) {
    std::vector<ExrChannel> channels;
    for (auto each = header.channels().begin(); each != header.channels().end(); ++each) {
        channels.push_back({each.name(), each.channel()});
    }
    const auto keyOf = [](const ExrChannel& channel) {
        constexpr std::array<std::string_view, 7> order{"r", "g", "b", "y", "ry", "by", "a"};
        const std::size_t own = channel.name.rfind('.') + 1;
        const std::string name = lowerCase(channel.name.substr(own));
        const bool isVector = name == "y" && own != 0; // As in normal.X, normal.Y, normal.Z.
        return std::pair(channel.name.substr(0, own),
                         (isVector ? order.end() : std::ranges::find(order, name)) - order.begin());
    };
    std::stable_sort(channels.begin(), channels.end(),
                     [&](const ExrChannel& a, const ExrChannel& b) { return keyOf(a) < keyOf(b); });
    return channels;
}

/// The narrowest type that holds every channel exactly.
SampleType exrType(const std::vector<ExrChannel>& channels) {
    const auto has = [&](Imf::PixelType type) {
        return std::ranges::any_of(channels, [&](const ExrChannel& channel) { return channel.stored.type == type; });
    };
    if (has(Imf::UINT)) {
        return has(Imf::HALF) || has(Imf::FLOAT) ? SampleType::F64 : SampleType::U32;
    }
    return has(Imf::FLOAT) ? SampleType::F32 : SampleType::F16;
}

class ExrDataset final : public Dataset {
public:
    ExrDataset(DatasetInfo description, std::shared_ptr<ExrFile> file, int part, const Imf::Header& header)
        : Dataset(std::move(description)), m_file(std::move(file)), m_part(part), m_window(header.dataWindow()),
          m_channels(exrChannels(header)), m_block(exrBlockSizeOf(header)),
          m_checked(blocksAcross() * divideUp(info().height, m_block.height)) {
        mutableInfo().isCompressed = true;
    }

    /// Whole blocks, and several for each core.
    std::uint64_t granule() const override {
        const auto rows = std::clamp<std::uint64_t>((64 << 20) / (info().width * info().pixelBytes()), 1, 256);
        return info().width * std::min(roundUp(rows, m_block.height), info().height);
    }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        if (count == 0) {
            return;
        }
        const std::uint64_t top = firstRowToDecode(first / info().width);
        const std::uint64_t rows =
            std::min(roundUp(divideUp(first + count, info().width), m_block.height), info().height) - top;
        const std::size_t storedBytes = std::min(bytesOf(info().type), 4U);
        std::vector<HostBuffer> planes;
        Imf::FrameBuffer frame;
        for (const auto& [name, stored] : m_channels) {
            const auto across = static_cast<std::size_t>(stored.xSampling);
            const auto down = static_cast<std::size_t>(stored.ySampling);
            const std::uint64_t start = top / down * down;
            const std::size_t rowBytes = info().width / across * storedBytes;
            planes.emplace_back(rowBytes * divideUp(top + rows - start, down));
            const Imf::PixelType type = stored.type == Imf::HALF && storedBytes == 4 ? Imf::FLOAT : stored.type;
            frame.insert(name,
                         Imf::Slice::Make(type, planes.back().get(), Imath::V2i(m_window.min.x, rowAt(start)),
                                          static_cast<std::int64_t>(info().width), static_cast<std::int64_t>(rows),
                                          storedBytes, rowBytes, stored.xSampling, stored.ySampling));
        }
        decode(frame, top, rows);
        parallelPieces(count, 16 << 10, [&](std::uint64_t start, std::uint64_t size) {
            for (std::size_t channel = 0; channel < planes.size(); ++channel) {
                spread(m_channels[channel].stored, planes[channel].get(), top, first + start, size,
                       target + start * info().pixelBytes() + channel * bytesOf(info().type));
            }
        });
    }

private:
    int rowAt(std::uint64_t row) const { return m_window.min.y + static_cast<int>(row); }

    std::uint64_t blocksAcross() const { return divideUp(info().width, m_block.width); }

    /// A subsampled channel may have its sample for this row in a row above.
    std::uint64_t firstRowToDecode(std::uint64_t row) const {
        std::uint64_t first = row;
        for (const ExrChannel& channel : m_channels) {
            first = std::min(first, row - row % static_cast<std::uint64_t>(channel.stored.ySampling));
        }
        return first - first % m_block.height;
    }

    void decode(const Imf::FrameBuffer& frame, std::uint64_t top, std::uint64_t rows) {
        const std::uint64_t first = top / m_block.height * blocksAcross();
        // Small blocks go in groups, which share the setting up of a reader.
        const std::uint64_t group = divideUp(128 << 10, m_block.width * m_block.height * info().pixelBytes());
        parallelPieces(divideUp(rows, m_block.height) * blocksAcross(), group,
                       [&](std::uint64_t start, std::uint64_t size) {
                           m_file->decode(m_part, frame, first + start, size, m_checked);
                       });
    }

    /// Copies one channel's samples to their places among the others.
    void spread(const Imf::Channel& stored, const std::byte* plane, std::uint64_t top, std::uint64_t first,
                std::uint64_t count, std::byte* target) const {
        const std::uint64_t width = info().width;
        const std::uint64_t pixelBytes = info().pixelBytes();
        const auto across = static_cast<std::uint64_t>(stored.xSampling);
        const auto down = static_cast<std::uint64_t>(stored.ySampling);
        kernels::withWord(bytesOf(info().type), [&]<class Word>(Word) {
            for (std::uint64_t pixel = first; pixel < first + count; ++pixel, target += pixelBytes) {
                const std::uint64_t index =
                    across * down == 1
                        ? pixel - top * width
                        : (pixel / width / down - top / down) * (width / across) + pixel % width / across;
                if constexpr (sizeof(Word) == 8) {
                    const double value = stored.type == Imf::UINT
                                             ? static_cast<double>(wordAt<std::uint32_t>(plane, index))
                                             : static_cast<double>(wordAt<float>(plane, index));
                    std::memcpy(target, &value, sizeof value);
                } else {
                    std::memcpy(target, plane + index * sizeof(Word), sizeof(Word));
                }
            }
        });
    }

    std::shared_ptr<ExrFile> m_file;
    int m_part;
    Imath::Box2i m_window;
    std::vector<ExrChannel> m_channels;
    ExrBlockSize m_block;
    std::vector<char> m_checked; ///< For each block, so that a second pass need not check it again.
};

std::unique_ptr<Dataset> openExrPart(const std::shared_ptr<ExrFile>& exr, int part) {
    const InputFile& file = exr->file();
    const Imf::Header& header = exr->headers()[static_cast<std::size_t>(part)];
    if (header.hasType() && Imf::isDeepData(header.type())) {
        refuseFeature(file, "OpenEXR", "deep pixels");
    }
    const std::vector<ExrChannel> channels = exrChannels(header);
    requireChannels(file, "OpenEXR", channels.size());
    const Imath::V2i size = header.dataWindow().size() + Imath::V2i(1, 1);
    DatasetInfo info = pictureInfo(file.path(), "exr", exrType(channels), {}, static_cast<std::uint64_t>(size.x),
                                   static_cast<std::uint64_t>(size.y));
    for (const auto& [name, stored] : channels) {
        const Channels colors = colorChannels(4);
        const std::size_t color = name.size() == 1 ? std::string_view("RGBA").find(name) : std::string_view::npos;
        info.channels.push_back(color < colors.size() ? colors[color] : channelNamed(printable(name)));
        if (stored.xSampling != 1 || stored.ySampling != 1) {
            info.notices.emplace_back("The channel " + info.channels.back().name +
                                      " is subsampled. Each of its values is counted for every pixel that it covers.");
        }
    }
    const std::uint64_t blockRows = header.hasTileDescription() ? header.tileDescription().ySize : 256;
    requireDecodable(file.path(), info.width * std::min(blockRows, info.height), info.pixelBytes());
    return std::make_unique<ExrDataset>(std::move(info), exr, part, header);
}

Container openExr(const InputFile& file, const FileSource& /*source*/, const std::stop_token& /*stop*/) {
    const auto exr = std::make_shared<ExrFile>(share(file));
    return containerOfPages({{exr->headers().size()}},
                            [exr](std::uint64_t page) { return openExrPart(exr, static_cast<int>(page)); });
}

} // namespace

Format exrFormat() {
    return {"OpenEXR", Content::Picture, openExr, {".exr"}, {"image/x-exr"}, {"\x76\x2f\x31\x01"}};
}

} // namespace warptally
