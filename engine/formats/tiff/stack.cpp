#include "engine/formats/tiff/stack.h"

#include "engine/core/wording.h"
#include "engine/dataset/pages.h"
#include "engine/dataset/palette.h"
#include "engine/formats/tiff/imagej.h"
#include "engine/formats/tiff/lab.h"
#include "engine/formats/tiff/pooling.h"

#include <fmt/format.h>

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

} // namespace

TiffStack::TiffStack(InputFile input, std::vector<TiffDirectory> directories, const FileSource& source,
                     const std::stop_token& stop)
    : m_file(std::make_shared<TiffFile>(std::move(input))), m_paletteUse(source.palette),
      m_directories(std::move(directories)), m_masks(tiffMasksOf(*m_file->file(), m_directories)),
      m_ofFirst(firstTiffDeclarations(*m_file->file(), m_directories)) {
    readDescription();
    m_numberedPages = m_axes.pages.empty() ? m_directories.size() : pages();
    std::uint64_t described = m_axes.pages.empty() ? m_directories.size() : 0;
    for (const auto& page : m_axes.pages) {
        described += page.size();
    }
    if (described < m_directories.size()) {
        m_notices.emplace_back(fmt::format("Not counted, because the OME description leaves them out: {}.",
                                           counted(m_directories.size() - described, "plane")));
    }
    if (source.selection.allPages && m_directories.size() > 1) {
        std::ranges::move(keepPoolablePages(m_axes, *m_file->file(), m_directories, stop),
                          std::back_inserter(m_notices));
    } else if (m_axes.pages.empty()) {
        pageEachDirectory(m_axes, m_directories.size());
    }
    if (!m_axes.doubt.empty() && pages() > 1) {
        m_notices.emplace_back(fmt::format("Each plane is taken as a page, because {}.", m_axes.doubt));
    }
}

void TiffStack::readDescription() {
    const InputFile& file = *m_file->file();
    const TiffHandle tiff(file, m_directories[0].offset);
    m_axes = tiffAxesOf(file, factsOf(tiff, file, m_directories.size()));
    m_axes.colors.merge(imageJColors(TiffTags(file, tiff.directory())));
    // An OME description is often last in its file, and libtiff drops one that is cut short.
    if (tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, nullptr) == nullptr &&
        TiffTags(file, tiff.directory()).countOf(TIFFTAG_IMAGEDESCRIPTION) != 0) {
        m_axes.doubt = "its description is damaged or cut short";
        if (m_directories.size() == 1) {
            m_notices.emplace_back("Its description is damaged or cut short. It may have told of a calibration, or of "
                                   "further planes.");
        }
    }
    if (m_axes.unlistedPlanes != 0) {
        findUnlistedPlanes(tiff);
    }
}

/// Some stacks, such as ImageJ's past 4 GiB, have one directory, and the samples of all planes one after another.
void TiffStack::findUnlistedPlanes(const TiffHandle& tiff) {
    const InputFile& file = *m_file->file();
    const TiffLayout layout = tiffLayoutOf(tiff, file, std::nullopt);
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

Axes TiffStack::pageAxes() const {
    return !m_axes.ofPages.empty() && elementsOf(m_axes.ofPages) == pages() ? m_axes.ofPages : Axes{{pages()}};
}

bool TiffStack::isOnlyPicture(std::uint64_t page) const {
    const auto isPicture = [&](const auto& planes) { return !m_directories[directoryOf(planes[0].index)].mask; };
    return isPicture(m_axes.pages[page]) && std::ranges::count_if(m_axes.pages, isPicture) == 1;
}

void TiffStack::requireWithinLimit(const DatasetInfo& info) const {
    if (m_openedSparse) {
        requirePlausible(info.path, cappedProduct(info.pixels, info.pixelBytes()), m_file->file()->size());
    }
}

std::string TiffStack::kindOf(std::uint64_t page) const {
    std::string kind;
    for (const auto& [index, nameIndex] : m_axes.pages[page]) {
        kind.append(std::to_string(m_directories[directoryOf(index)].kind))
            .append(" ")
            .append(m_axes.names[nameIndex]) += '\n';
    }
    return m_masks.unusable.contains(directoryOf(m_axes.pages[page][0].index)) ? kind + "unusable mask" : kind;
}

std::unique_ptr<Dataset> TiffStack::openPage(std::uint64_t page) const {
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
            channels.push_back(name.empty() ? own
                                            : channelNamed(info.channelCount() == 1 ? name : name + " " + own.name));
        }
        if (const auto color = m_axes.colors.find(nameIndex);
            color != m_axes.colors.end() && info.channelCount() == 1) {
            channels.back().color = color->second;
        }
        requireChannels(*m_file->file(), "TIFF", channels.size());
    }
    DatasetInfo info = planes.front()->info();
    if (info.channels == channels) {
        return std::move(planes.front());
    }
    info.channels = std::move(channels);
    declareAsPlanesDo(info, planes);
    for (const auto& plane : planes) {
        mergeNotices(info, plane->info());
    }
    return interleaved(std::move(info), std::move(planes));
}

std::unique_ptr<Dataset> TiffStack::openPlane(std::uint64_t index) const {
    const InputFile& file = *m_file->file();
    const std::uint64_t directory = m_directories[directoryOf(index)].offset;
    const TiffDeclarations declarations = tiffDeclarationsOf(file, m_directories, directoryOf(index), m_ofFirst);
    TiffLayout layout;
    std::optional<Palette> palette;
    unsigned orientation = 1;
    m_file->withHandle(directory, [&](const TiffHandle& tiff) {
        layout = tiffLayoutOf(tiff, file, declarations.noData);
        orientation = tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
        palette = m_paletteUse == PaletteUse::Color ? paletteOf(tiff, layout) : std::nullopt;
    });
    if (layout.isSparse()) {
        m_openedSparse = true;
    }
    declare(declarations, layout.info);
    if (palette) {
        withdrawDeclarations(layout.info);
    }
    layout.info.declared.orientation = orientation;
    if (m_masks.unusable.contains(directoryOf(index))) {
        layout.info.notices.emplace_back("Its mask is not one channel of its own size, so it marks no samples.");
    }
    std::unique_ptr<Dataset> plane =
        m_axes.unlistedPlanes != 0 ? openStored(layout.info, m_file->file(),
                                                {m_unlisted.offset + index * layout.info.bytes(), m_unlisted.bigEndian})
                                   : openTiffPlane(m_file, directory, layout);
    if (layout.signedChroma) {
        return withSignedChroma(std::move(plane));
    }
    return palette ? withPalette(std::move(plane), std::move(*palette)) : std::move(plane);
}

std::unique_ptr<Dataset> TiffStack::openMask(std::uint64_t page) const {
    const std::uint64_t picture = directoryOf(m_axes.pages[page][0].index);
    std::unique_ptr<Dataset> band;
    if (const auto mask = m_masks.ofPicture.find(picture); mask != m_masks.ofPicture.end()) {
        const std::uint64_t directory = m_directories[mask->second].offset;
        m_file->withHandle(directory, [&](const TiffHandle& tiff) {
            band = openTiffPlane(m_file, directory, tiffLayoutOf(tiff, *m_file->file(), std::nullopt));
        });
    }
    return asTiffMask(m_file->file()->path(), m_directories[picture], std::move(band));
}

} // namespace warptally
