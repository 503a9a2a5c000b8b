// WebP through libwebp. Each frame of an animation is a page, as it is stored.
#include "engine/dataset/deferred_picture.h"
#include "engine/formats/format.h"
#include "engine/formats/pictures/animation.h"
#include "engine/io/file_bytes.h"

#include <webp/decode.h>
#include <webp/demux.h>

namespace warptally {
namespace {

struct WebpFrame {
    std::span<const std::uint8_t> data;
    std::uint64_t width = 0;
    std::uint64_t height = 0;
    bool hasAlpha = false;
    bool partial = false;
};

std::vector<WebpFrame> webpFrames(const InputFile& file, const std::string& content) {
    const WebPData data{reinterpret_cast<const std::uint8_t*>(content.data()), content.size()};
    const std::unique_ptr<WebPDemuxer, void (*)(WebPDemuxer*)> demuxer(WebPDemux(&data), WebPDemuxDelete);
    std::vector<WebpFrame> frames;
    WebPIterator frame{};
    for (int more = demuxer ? WebPDemuxGetFrame(demuxer.get(), 1, &frame) : 0; more != 0;
         more = WebPDemuxNextFrame(&frame)) {
        const auto width = static_cast<std::uint64_t>(frame.width);
        const auto height = static_cast<std::uint64_t>(frame.height);
        WebPBitstreamFeatures features;
        if (WebPGetFeatures(frame.fragment.bytes, frame.fragment.size, &features) != VP8_STATUS_OK ||
            features.width != frame.width || features.height != frame.height) {
            refuseDamaged(file, "WebP", "a frame does not match its header");
        }
        frames.push_back({{frame.fragment.bytes, frame.fragment.size},
                          width,
                          height,
                          frame.has_alpha != 0,
                          width < WebPDemuxGetI(demuxer.get(), WEBP_FF_CANVAS_WIDTH) ||
                              height < WebPDemuxGetI(demuxer.get(), WEBP_FF_CANVAS_HEIGHT)});
    }
    WebPDemuxReleaseIterator(&frame);
    if (frames.empty()) {
        refuseDamaged(file, "WebP", "its chunks hold no picture");
    }
    return frames;
}

void decodeWebp(const InputFile& file, const WebpFrame& frame, MemoryDataset& picture) {
    const DatasetInfo& info = picture.info();
    const auto decode = info.channelCount() == 4 ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
    if (decode(frame.data.data(), frame.data.size(), reinterpret_cast<std::uint8_t*>(picture.row(0)), info.bytes(),
               static_cast<int>(info.width * info.pixelBytes())) == nullptr) {
        refuseDamaged(file, "WebP", "its pixels do not decode");
    }
}

Container openWebp(const InputFile& input, const FileSource& source, const std::stop_token& /*stop*/) {
    const SharedFile file = share(input);
    requireBytes(*file, "WebP", 8, littleAt(bytesAt(*file, 0, 8), 4, 4));
    const auto content = std::make_shared<const std::string>(wholeContent(*file));
    const std::vector<WebpFrame> frames = webpFrames(*file, *content);
    const bool alphaForAll = source.selection.allPages && std::ranges::any_of(frames, &WebpFrame::hasAlpha);
    const auto openFrame = [=](std::uint64_t page) {
        const WebpFrame& frame = frames[page];
        Channels channels = colorChannels(alphaForAll || frame.hasAlpha ? 4 : 3);
        return std::make_unique<DeferredPicture>(
            pictureInfo(file->path(), "webp", SampleType::U8, channels, frame.width, frame.height),
            [file, frame, keptAlive = content](MemoryDataset& picture) { decodeWebp(*file, frame, picture); });
    };
    return containerOfFrames(frames, openFrame);
}

} // namespace

Format webpFormat() {
    const auto claims = [](std::string_view head, std::string_view) {
        return head.starts_with("RIFF") && hasAt(head, 8, "WEBP");
    };
    return {"WebP", Content::Picture, openWebp, {".webp"}, {"image/webp"}, {}, claims};
}

} // namespace warptally
