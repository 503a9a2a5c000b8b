#include "engine/data/tiff_chain.h"

#include "engine/data/file_bytes.h"

#include <tiff.h>

#include <algorithm>
#include <array>
#include <bit>
#include <unordered_map>

namespace warptally {
namespace {

class TiffChain {
public:
    explicit TiffChain(const InputFile& file)
        : m_file(file), m_numberAt(bytes(0, 1) == "M" ? bigAt : littleAt),
          m_wordBytes(number(2, 2) == TIFF_VERSION_BIG ? 8 : 4) {}

    std::vector<TiffDirectory> follow(bool withKinds, const std::stop_token& stop) {
        const unsigned countBytes = m_wordBytes == 8 ? 8 : 2;
        std::vector<TiffDirectory> directories;
        for (std::uint64_t offset = number(m_wordBytes, m_wordBytes); offset != 0;) {
            throwIfStopped(stop);
            // A loop of any length comes back to this directory once the power of two exceeds that length.
            if (!directories.empty() && offset == directories[std::bit_floor(directories.size()) - 1].offset) {
                refuseDamaged(m_file, "TIFF", "its directories form a loop");
            }
            const std::uint64_t entries = number(offset, countBytes);
            const std::uint64_t start = offset + countBytes;
            requireBytes(m_file, "TIFF", start, cappedProduct(entries, entryBytes()));
            if (entries == 0 || entries > mostEntries) {
                refuseDamaged(m_file, "TIFF", "the place of a directory holds none");
            }
            directories.push_back({offset});
            if (withKinds) {
                describe(directories.back(), std::string(bytes(start, entries * entryBytes())));
            }
            // Some writers end a file of one page without the zero that ends the chain.
            const std::uint64_t link = start + entries * entryBytes();
            offset = link == m_file.size() && directories.size() == 1 ? 0 : number(link, m_wordBytes);
        }
        if (directories.empty()) {
            refuseDamaged(m_file, "TIFF", "it has no directory, so it may never have been finished");
        }
        return directories;
    }

private:
    static constexpr std::uint64_t mostEntries = 4096; ///< As in libtiff.

    unsigned entryBytes() const { return 4 + 2 * m_wordBytes; }

    /// Valid until the next call. One read serves a usual directory and the values beside it.
    std::string_view bytes(std::uint64_t offset, std::uint64_t count) {
        requireBytes(m_file, "TIFF", offset, count);
        if (offset < m_windowStart || offset + count > m_windowStart + m_window.size()) {
            m_window = bytesAt(m_file, offset, std::max<std::uint64_t>(count, 1000));
            m_windowStart = offset;
        }
        return std::string_view(m_window).substr(offset - m_windowStart, count);
    }

    std::uint64_t number(std::uint64_t offset, unsigned size) { return m_numberAt(bytes(offset, size), 0, size); }

    void describe(TiffDirectory& directory, std::string_view entries) {
        constexpr std::array<std::uint64_t, 10> telling{
            TIFFTAG_IMAGEWIDTH,   TIFFTAG_IMAGELENGTH,     TIFFTAG_BITSPERSAMPLE, TIFFTAG_COMPRESSION,
            TIFFTAG_PHOTOMETRIC,  TIFFTAG_SAMPLESPERPIXEL, TIFFTAG_PLANARCONFIG,  TIFFTAG_COLORMAP,
            TIFFTAG_EXTRASAMPLES, TIFFTAG_SAMPLEFORMAT};
        std::string key;
        for (; !entries.empty(); entries.remove_prefix(entryBytes())) {
            const std::uint64_t tag = m_numberAt(entries, 0, 2);
            if (tag != TIFFTAG_SUBFILETYPE && std::ranges::find(telling, tag) == telling.end()) {
                continue;
            }
            const std::uint64_t type = m_numberAt(entries, 2, 2);
            const unsigned size = type == TIFF_BYTE ? 1 : type == TIFF_SHORT ? 2 : type == TIFF_LONG ? 4 : 8;
            const std::string_view field = entries.substr(4 + m_wordBytes, m_wordBytes);
            if (tag == TIFFTAG_SUBFILETYPE) {
                directory.derived = (m_numberAt(field, 0, size) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
                continue;
            }
            key += entries.substr(0, 4 + m_wordBytes);
            if (tag != TIFFTAG_COLORMAP) { // Only that there is one bears on the channels.
                // libtiff wants the same for every channel, or looks only at the first.
                const bool apart = size != 8 && m_numberAt(entries, 4, m_wordBytes) > m_wordBytes / size;
                key += apart ? bytes(m_numberAt(field, 0, m_wordBytes), size) : field;
            }
        }
        directory.kind = m_kinds.try_emplace(std::move(key), static_cast<std::uint32_t>(m_kinds.size())).first->second;
    }

    const InputFile& m_file;
    std::string m_window;
    std::uint64_t m_windowStart = 0;
    std::uint64_t (*m_numberAt)(std::string_view, std::size_t, unsigned);
    unsigned m_wordBytes; ///< Of an offset or a count: 8 in a BigTIFF.
    std::unordered_map<std::string, std::uint32_t> m_kinds;
};

} // namespace

std::vector<TiffDirectory> tiffDirectories(const InputFile& file, bool withKinds, const std::stop_token& stop) {
    return TiffChain(file).follow(withKinds, stop);
}

} // namespace warptally
