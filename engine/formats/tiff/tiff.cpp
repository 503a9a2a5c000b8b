// TIFF through libtiff: which directories make which page.
#include "engine/core/wording.h"
#include "engine/dataset/palette.h"
#include "engine/dataset/stored_samples.h"
#include "engine/formats/format.h"
#include "engine/formats/other_formats.h"
#include "engine/formats/tiff/axes.h"
#include "engine/formats/tiff/chain.h"
#include "engine/formats/tiff/lab.h"
#include "engine/formats/tiff/plane.h"
#include "engine/formats/tiff/sparse.h"

#include <fmt/format.h>

#include <atomic>

namespace warptally {
namespace {

std::optional<Palette> paletteOf(const TiffHandle& tiff, const TiffLayout& layout) {
    std::array<const std::uint16_t*, 3> maps{};
    if (!layout.palette || layout.bits > 16 ||
        TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, &maps[0], &maps[1], &maps[2]) != 1) {
        return std::nullopt;
    }
    Palette palette{SampleType::U16, 3, {}};
    for (std::size_t index = 0; index < std::size_t{1} << layout.bits; ++index) {
        palette.colors.insert(palette.colors.end(), {maps[0][index], maps[1][index], maps[2][index]});
    }
    return palette;
}

/// Valid as long as the handle.
TiffFacts factsOf(const TiffHandle& tiff, const InputFile& file, std::uint64_t directories) {
    return {tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, ""),
            directories,
            tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1),
            std::uint64_t{tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH, 0)} *
                tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH, 0),
            tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE) != COMPRESSION_NONE,
            TiffTags(file, tiff.directory()).countOf(private_tag::metaMorphPlanes)};
}

class TiffStack {
public:
    TiffStack(InputFile input, std::vector<TiffDirectory> directories, const FileSource& source)
        : m_file(std::make_shared<TiffFile>(std::move(input))), m_paletteUse(source.palette),
          m_directories(std::move(directories)) {
        const InputFile& file = *m_file->file();
        const TiffHandle tiff(file, m_directories[0].offset);
        m_axes = tiffAxesOf(file, factsOf(tiff, file, m_directories.size()));
        // An OME description is often last in its file, and libtiff drops one that is cut short.
        if (tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, nullptr) == nullptr &&
            TiffTags(file, tiff.directory()).countOf(TIFFTAG_IMAGEDESCRIPTION) != 0) {
            m_axes.doubt = "its description is damaged or cut short";
        }
        if (m_axes.unlistedPlanes != 0) {
            findUnlistedPlanes(tiff);
        }
        if (m_axes.pages.empty()) {
            // Overviews and masks would count the same pixels again.
            const bool skips =
                source.selection.allPages && !std::ranges::all_of(m_directories, &TiffDirectory::isDerived);
            m_axes.names = {""};
            for (std::uint64_t directory = 0; directory < m_directories.size(); ++directory) {
                if (skips && m_directories[directory].isDerived()) {
                    ++m_skippedPages;
                } else {
                    m_axes.pages.push_back({{directory, 0}});
                }
            }
        }
    }

    std::uint64_t pages() const { return m_axes.pages.size(); }
    /// The description's, where they account for every page.
    Axes pageAxes() const {
        return !m_axes.ofPages.empty() && elementsOf(m_axes.ofPages) == pages() ? m_axes.ofPages : Axes{{pages()}};
    }
    std::uint64_t skippedPages() const { return m_skippedPages; }
    /// Pages and channels that are each within the limit for a sparse file may pass it together.
    void requireWithinLimit(const DatasetInfo& info) const {
        if (m_openedSparse) {
            requireSparseWithinLimit(*m_file->file(), info);
        }
    }

    const std::string& doubt() const { return m_axes.doubt; }

    /// The directories that no page has, because the description leaves them out.
    std::uint64_t undescribed() const {
        std::uint64_t used = m_skippedPages;
        for (const auto& page : m_axes.pages) {
            used += page.size();
        }
        return m_directories.size() - std::min<std::uint64_t>(used, m_directories.size());
    }

    std::string kindOf(std::uint64_t page) const {
        std::string kind;
        for (const auto& [index, nameIndex] : m_axes.pages[page]) {
            kind.append(std::to_string(directoryOf(index).kind)).append(" ").append(m_axes.names[nameIndex]) += '\n';
        }
        return kind;
    }

    std::unique_ptr<Dataset> openPage(std::uint64_t page) const {
        std::vector<std::unique_ptr<Dataset>> planes;
        Channels channels;
        for (const auto& [index, nameIndex] : m_axes.pages[page]) {
            const DatasetInfo& info = planes.emplace_back(openPlane(index))->info();
            const DatasetInfo& first = planes.front()->info();
            if (info.type != first.type || info.width != first.width || info.height != first.height) {
                refuseDamaged(*m_file->file(), "TIFF", "the channels of a page differ in size or type");
            }
            const std::string& name = m_axes.names[nameIndex];
            for (const Channel& own : info.channels) {
                channels.push_back(
                    name.empty() ? own : channelNamed(info.channelCount() == 1 ? name : name + " " + own.name));
            }
            requireChannels(*m_file->file(), "TIFF", channels.size());
        }
        DatasetInfo info = planes.front()->info();
        if (info.channels == channels) {
            return std::move(planes.front());
        }
        info.channels = std::move(channels);
        for (const auto& plane : planes) {
            mergeNotices(info, plane->info());
        }
        return interleaved(std::move(info), std::move(planes));
    }

private:
    const TiffDirectory& directoryOf(std::uint64_t plane) const {
        return m_directories[m_axes.unlistedPlanes != 0 ? 0 : plane];
    }

    /// Some stacks, such as ImageJ's past 4 GiB, have one directory, and the samples of all planes one after another.
    void findUnlistedPlanes(const TiffHandle& tiff) {
        const InputFile& file = *m_file->file();
        const TiffLayout layout = tiffLayoutOf(tiff, file);
        m_unlisted = {TIFFGetStrileOffset(tiff.get(), 0), TIFFIsBigEndian(tiff.get()) != 0};
        bool plain = !layout.tiled && !layout.isSparse() && layout.planes() == 1 && !layout.subsampled() &&
                     layout.info.storedBits == 0;
        for (std::uint32_t strip = 0; plain && strip < layout.piecesDown(); ++strip) {
            plain = TIFFGetStrileOffset(tiff.get(), strip) ==
                    m_unlisted.offset + strip * layout.pieceHeight * layout.pieceRowBytes();
        }
        if (!plain) {
            refuseDamaged(file, "TIFF", "its description promises planes that have no directory");
        }
        requireBytes(file, "TIFF", m_unlisted.offset, cappedProduct(m_axes.unlistedPlanes, layout.info.bytes()));
    }

    std::unique_ptr<Dataset> openPlane(std::uint64_t index) const {
        const bool unlisted = m_axes.unlistedPlanes != 0;
        const std::uint64_t directory = directoryOf(index).offset;
        TiffLayout layout;
        std::optional<Palette> palette;
        m_file->withHandle(directory, [&](const TiffHandle& tiff) {
            layout = tiffLayoutOf(tiff, *m_file->file());
            palette = m_paletteUse == PaletteUse::Color ? paletteOf(tiff, layout) : std::nullopt;
        });
        if (layout.isSparse()) {
            m_openedSparse = true;
        }
        std::unique_ptr<Dataset> plane =
            unlisted ? openStored(layout.info, m_file->file(),
                                  {m_unlisted.offset + index * layout.info.bytes(), m_unlisted.bigEndian})
                     : openTiffPlane(m_file, directory, layout);
        if (layout.signedChroma) {
            return withSignedChroma(std::move(plane));
        }
        return palette ? withPalette(std::move(plane), std::move(*palette)) : std::move(plane);
    }

    std::shared_ptr<TiffFile> m_file;
    PaletteUse m_paletteUse;
    std::vector<TiffDirectory> m_directories;
    TiffAxes m_axes;
    Storage m_unlisted;
    std::uint64_t m_skippedPages = 0;
    mutable std::atomic<bool> m_openedSparse = false;
};

/// Its first page is a thumbnail, whatever the file is called.
bool isDigitalNegative(const InputFile& file, std::uint64_t directory) {
    return TiffHandle(file, directory).field<const std::uint8_t*>(TIFFTAG_DNGVERSION, nullptr) != nullptr;
}

Container openTiff(InputFile file, const FileSource& source, const std::stop_token& stop) {
    std::vector<TiffDirectory> directories = tiffDirectories(file, source.selection.allPages, stop);
    if (isDigitalNegative(file, directories[0].offset)) {
        throw OtherFormat(cameraRawFormat);
    }
    const auto stack = std::make_shared<const TiffStack>(std::move(file), std::move(directories), source);
    Container tiff = containerOfPages(stack->pageAxes(), [stack](std::uint64_t page) { return stack->openPage(page); });
    tiff.kindOf = [stack](std::uint64_t page) { return stack->kindOf(page); };
    tiff.finish = [stack](DatasetInfo& info) {
        stack->requireWithinLimit(info);
        info.pages += stack->skippedPages();
    };
    if (!stack->doubt().empty() && stack->pages() > 1) {
        if (source.selection.allPages) {
            throw UsageError(Option::Page,
                             fmt::format("the pages of {} may be of different channels, because {}. Choose one page.",
                                         source.path, stack->doubt()));
        }
        tiff.notices.emplace_back(fmt::format("Each plane is taken as a page, because {}.", stack->doubt()));
    }
    if (const std::uint64_t left = stack->undescribed(); left != 0) {
        tiff.notices.emplace_back(
            fmt::format("Not counted, because the OME description leaves them out: {}.", counted(left, "plane")));
    }
    if (stack->skippedPages() != 0) {
        tiff.notices.emplace_back(
            fmt::format("Not counted, as reduced copies or masks: {}.", counted(stack->skippedPages(), "page")));
    }
    return tiff;
}

} // namespace

Format tiffFormat() {
    using namespace std::string_view_literals;
    const std::vector signatures{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv};
    return {"TIFF", Content::Picture, openTiff, {".tif", ".tiff"}, {"image/tiff"}, signatures};
}

} // namespace warptally
