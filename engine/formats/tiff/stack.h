// Which directories of a TIFF make which page.
#pragma once

#include "engine/dataset/file_source.h"
#include "engine/dataset/stored_samples.h"
#include "engine/formats/tiff/axes.h"
#include "engine/formats/tiff/declarations.h"
#include "engine/formats/tiff/masks.h"
#include "engine/formats/tiff/plane.h"

#include <atomic>

namespace warptally {

/// Where all pages are selected, its pages are those that may be pooled. Safe from several threads.
class TiffStack {
public:
    /// Throws DecodeError, and UsageError where all pages are selected and it cannot tell which may be pooled.
    TiffStack(InputFile input, std::vector<TiffDirectory> directories, const FileSource& source,
              const std::stop_token& stop);

    std::uint64_t pages() const { return m_axes.pages.size(); }
    /// Those that can be chosen one at a time.
    std::uint64_t numberedPages() const { return m_numberedPages; }
    /// The description's, where they account for every page.
    Axes pageAxes() const;
    const std::vector<Diagnostic>& notices() const { return m_notices; }
    /// Whether every other page is a mask.
    bool isOnlyPicture(std::uint64_t page) const;

    std::string kindOf(std::uint64_t page) const;
    std::unique_ptr<Dataset> openPage(std::uint64_t page) const;
    bool hasMasks() const { return !m_masks.ofPicture.empty(); }
    std::unique_ptr<Dataset> openMask(std::uint64_t page) const;

    /// Pages and channels that are each within the limit for a sparse file may pass it together.
    void requireWithinLimit(const DatasetInfo& info) const;

private:
    std::uint64_t directoryOf(std::uint64_t plane) const { return m_axes.unlistedPlanes != 0 ? 0 : plane; }
    void readDescription();
    void findUnlistedPlanes(const TiffHandle& tiff);
    std::unique_ptr<Dataset> openPlane(std::uint64_t index) const;

    std::shared_ptr<TiffFile> m_file;
    PaletteUse m_paletteUse;
    std::vector<TiffDirectory> m_directories;
    TiffMasks m_masks;
    TiffDeclarations m_ofFirst;
    TiffAxes m_axes;
    Storage m_unlisted;
    std::uint64_t m_numberedPages = 0;
    std::vector<Diagnostic> m_notices;
    mutable std::atomic<bool> m_openedSparse = false;
};

} // namespace warptally
