// GIF through giflib. Each frame is a page, as it is stored: nothing of earlier frames shows through.
#include "engine/dataset/deferred_picture.h"
#include "engine/dataset/palette.h"
#include "engine/formats/format.h"
#include "engine/formats/pictures/animation.h"
#include "engine/io/file_bytes.h"

#include <gif_lib.h>

#include <cstring>
#include <utility>

namespace warptally {
namespace {

struct GifFrame {
    std::uint64_t offset = 0; ///< Of its descriptor.
    std::uint64_t width = 0;
    std::uint64_t height = 0;
    int transparent = NO_TRANSPARENT_COLOR;
    bool partial = false;
    std::vector<GifColorType> colors;
};

class GifDecoder {
public:
    explicit GifDecoder(const InputFile& file) : m_file(file) {
        int error = 0;
        m_gif = DGifOpen(this, onRead, &error);
        if (m_gif == nullptr) {
            fail(error);
        }
    }
    GifDecoder(const GifDecoder&) = delete;
    GifDecoder& operator=(const GifDecoder&) = delete;
    ~GifDecoder() { DGifCloseFile(m_gif, nullptr); }

    std::vector<GifFrame> frames(const std::stop_token& stop) {
        std::vector<GifFrame> found;
        int transparent = NO_TRANSPARENT_COLOR;
        for (GifRecordType record = UNDEFINED_RECORD_TYPE; record != TERMINATE_RECORD_TYPE;) {
            throwIfStopped(stop);
            require(DGifGetRecordType(m_gif, &record));
            if (record == EXTENSION_RECORD_TYPE) {
                readExtension(transparent);
            } else if (record == IMAGE_DESC_RECORD_TYPE) {
                found.push_back(skipFrame());
                found.back().transparent = std::exchange(transparent, NO_TRANSPARENT_COLOR);
            }
        }
        if (found.empty()) {
            refuseDamaged(m_file, "GIF", "there is no picture in it");
        }
        return found;
    }

    void decode(const GifFrame& frame, MemoryDataset& picture) {
        m_position = frame.offset;
        require(DGifGetImageDesc(m_gif));
        using Pass = std::pair<std::uint64_t, std::uint64_t>;
        const std::vector<Pass> passes =
            m_gif->Image.Interlace ? std::vector<Pass>{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : std::vector<Pass>{{0, 1}};
        for (const auto& [first, step] : passes) {
            for (std::uint64_t y = first; y < frame.height; y += step) {
                require(
                    DGifGetLine(m_gif, reinterpret_cast<GifPixelType*>(picture.row(y)), static_cast<int>(frame.width)));
            }
        }
    }

private:
    static int onRead(GifFileType* gif, GifByteType* target, int size) {
        auto& self = *static_cast<GifDecoder*>(gif->UserData);
        try {
            const std::string_view got = self.m_window.bytes(self.m_position, static_cast<std::uint64_t>(size));
            std::memcpy(target, got.data(), got.size());
            self.m_position += got.size();
            return size;
        } catch (const FileError&) {
            self.m_readFailure = std::current_exception();
            return 0;
        }
    }

    [[noreturn]] void fail(int error) const {
        if (m_readFailure) {
            std::rethrow_exception(m_readFailure);
        }
        const char* const cause = GifErrorString(error);
        refuseDamaged(m_file, "GIF", cause != nullptr ? cause : "its data makes no sense");
    }

    void require(int outcome) const {
        if (outcome != GIF_OK) {
            fail(m_gif->Error);
        }
    }

    void readExtension(int& transparent) {
        int code = 0;
        GifByteType* block = nullptr;
        require(DGifGetExtension(m_gif, &code, &block));
        if (GraphicsControlBlock control; code == GRAPHICS_EXT_FUNC_CODE && block != nullptr) {
            require(DGifExtensionToGCB(block[0], block + 1, &control));
            transparent = control.TransparentColor;
        }
        while (block != nullptr) {
            require(DGifGetExtensionNext(m_gif, &block));
        }
    }

    GifFrame skipFrame() {
        GifFrame frame;
        frame.offset = m_position;
        require(DGifGetImageDesc(m_gif));
        const GifImageDesc& image = m_gif->Image;
        frame.width = static_cast<std::uint64_t>(image.Width);
        frame.height = static_cast<std::uint64_t>(image.Height);
        frame.partial = image.Width < m_gif->SWidth || image.Height < m_gif->SHeight;
        if (const ColorMapObject* const map = image.ColorMap != nullptr ? image.ColorMap : m_gif->SColorMap) {
            frame.colors.assign(map->Colors, map->Colors + map->ColorCount);
        }
        int codeBits = 0;
        GifByteType* block = nullptr;
        require(DGifGetCode(m_gif, &codeBits, &block));
        while (block != nullptr) {
            require(DGifGetCodeNext(m_gif, &block));
        }
        if (frame.width * frame.height == 0) {
            refuseDamaged(m_file, "GIF", "a frame has no pixels");
        }
        constexpr std::uint64_t lzwBestRatio = 4096;
        if (frame.width * frame.height / lzwBestRatio > m_position - frame.offset) {
            refuseCutShort(m_file, "GIF");
        }
        return frame;
    }

    const InputFile& m_file;
    std::uint64_t m_position = 0;
    FileWindow m_window{m_file, "GIF", 8 << 10}; ///< giflib asks for each colour of a palette apart.
    std::exception_ptr m_readFailure;
    GifFileType* m_gif = nullptr;
};

Palette gifPalette(const GifFrame& frame, bool withAlpha) {
    Palette palette{SampleType::U8, withAlpha ? 4U : 3U, {}};
    int index = 0;
    for (const GifColorType& color : frame.colors) {
        palette.colors.insert(palette.colors.end(), {color.Red, color.Green, color.Blue});
        if (withAlpha) {
            palette.colors.push_back(index++ == frame.transparent ? 0 : 255);
        }
    }
    if (withAlpha && frame.transparent == index) { // Some writers put it just past the palette.
        palette.colors.resize(palette.colors.size() + 4);
    }
    return palette;
}

Container openGif(const InputFile& input, const FileSource& source, const std::stop_token& stop) {
    const SharedFile file = share(input);
    const std::vector<GifFrame> frames = GifDecoder(*file).frames(stop);
    const auto isTransparent = [](const GifFrame& frame) { return frame.transparent != NO_TRANSPARENT_COLOR; };
    const bool alphaForAll = source.selection.allPages && std::ranges::any_of(frames, isTransparent);
    const auto openFrame = [=, use = source.palette](std::uint64_t page) -> std::unique_ptr<Dataset> {
        const GifFrame& frame = frames[page];
        DatasetInfo info =
            pictureInfo(file->path(), "gif", SampleType::U8, {ChannelRole::Index}, frame.width, frame.height);
        info.declared.colorKeys.assign(isTransparent(frame) ? 1 : 0, frame.transparent);
        auto indexes = std::make_unique<DeferredPicture>(
            std::move(info), [file, frame](MemoryDataset& picture) { GifDecoder(*file).decode(frame, picture); });
        if (use == PaletteUse::Index || frame.colors.empty()) {
            return indexes;
        }
        return withPalette(std::move(indexes), gifPalette(frame, alphaForAll || isTransparent(frame)));
    };
    return containerOfFrames(frames, openFrame);
}

} // namespace

Format gifFormat() {
    return {"GIF", Content::Picture, openGif, {".gif"}, {"image/gif"}, {"GIF87a", "GIF89a"}};
}

} // namespace warptally
