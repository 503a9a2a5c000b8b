#include "engine/formats/tiff/chain.h"

#include "engine/io/file_bytes.h"

#include <tiff.h>

#include <algorithm>
#include <array>
#include <bit>
#include <set>
#include <unordered_map>

namespace warptally {
namespace {

class TiffChain {
public:
    explicit TiffChain(const InputFile& file)
        : m_file(file), m_numberAt(m_window.bytes(0, 1) == "M" ? bigAt : littleAt),
          m_wordBytes(number(2, 2) == TIFF_VERSION_BIG ? 8 : 4) {}

    std::vector<TiffDirectory> follow(bool withKinds, const std::stop_token& stop) {
        std::vector<TiffDirectory> directories;
        for (std::uint64_t offset = number(m_wordBytes, m_wordBytes); offset != 0;) {
            throwIfStopped(stop);
            // A loop of any length comes back to this directory once the power of two exceeds that length.
            if (!directories.empty() && offset == directories[std::bit_floor(directories.size()) - 1].offset) {
                refuseDamaged(m_file, "TIFF", "its directories form a loop");
            }
            const std::string entries = entriesAt(offset);
            directories.push_back({offset});
            if (withKinds) {
                describe(directories.back(), entries);
            }
            // Some writers end a file of one page without the zero that ends the chain.
            const std::uint64_t link = offset + countBytes() + entries.size();
            offset = link == m_file.size() && directories.size() == 1 ? 0 : number(link, m_wordBytes);
        }
        if (directories.empty()) {
            refuseDamaged(m_file, "TIFF", "it has no directory, so it may never have been finished");
        }
        // Zeiss and Hamamatsu let their offsets wrap round, so that later pages would get the samples of earlier ones.
        if (m_wordBytes == 4 && m_file.size() > std::uint64_t{1} << 32 && directories.size() > 1) {
            refuseFeature(m_file, "TIFF", "pages past the 4 GiB that its offsets reach");
        }
        return directories;
    }

    std::optional<TiffTag> find(std::uint64_t directory, std::uint16_t tag) {
        const std::string entry = entryOf(directory, tag);
        if (entry.empty()) {
            return std::nullopt;
        }
        return TiffTag{countOf(entry), m_numberAt(entry, 4 + m_wordBytes, valueBytes(entry))};
    }

    std::optional<std::string> text(std::uint64_t directory, std::uint16_t tag) {
        const std::string entry = entryOf(directory, tag);
        if (entry.empty()) {
            return std::nullopt;
        }
        const std::string_view letters = valuesOf(entry, 100);
        return std::string(letters.substr(0, letters.find('\0')));
    }

    bool allDerived(std::span<const std::uint64_t> starts) {
        std::set<std::uint64_t> seen;
        for (std::uint64_t offset : starts) {
            for (; offset != 0 && seen.insert(offset).second; offset = linkOf(offset)) {
                if (!marksDerived(find(offset, TIFFTAG_SUBFILETYPE).value_or(TiffTag{}).value)) {
                    return false;
                }
            }
        }
        return true;
    }

    std::optional<std::uint64_t> endOfOnly(std::uint64_t directory) {
        if (directory != number(m_wordBytes, m_wordBytes) || linkOf(directory) != 0) {
            return std::nullopt;
        }
        const std::string entries = entriesAt(directory);
        std::uint64_t end = directory + countBytes() + entries.size() + m_wordBytes;
        for (std::string_view entry = entries; !entry.empty(); entry.remove_prefix(entryBytes())) {
            const std::uint64_t tag = m_numberAt(entry, 0, 2);
            if (tag == TIFFTAG_SUBIFD || tag == TIFFTAG_EXIFIFD || tag == TIFFTAG_GPSIFD) {
                return std::nullopt;
            }
            if (const std::uint64_t size = cappedProduct(countOf(entry), valueBytes(entry)); size > m_wordBytes) {
                const std::uint64_t offset = m_numberAt(entry, 4 + m_wordBytes, m_wordBytes);
                requireBytes(m_file, "TIFF", offset, size);
                end = std::max(end, offset + size);
            }
        }
        return end;
    }

private:
    static constexpr std::uint64_t mostEntries = 4096; ///< As in libtiff.

    static bool marksDerived(std::uint64_t type) { return (type & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0; }

    unsigned valueBytes(std::string_view entry) const {
        constexpr std::array<unsigned, 14> ofType{8, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4};
        const std::uint64_t type = m_numberAt(entry, 2, 2);
        return type < ofType.size() ? ofType[type] : 8;
    }

    std::uint64_t countOf(std::string_view entry) const { return m_numberAt(entry, 4, m_wordBytes); }

    /// The bytes of at most its first `most` values. Valid until the next read.
    std::string_view valuesOf(std::string_view entry, std::uint64_t most) {
        const std::uint64_t size = std::min(countOf(entry), most) * valueBytes(entry);
        return countOf(entry) > m_wordBytes / valueBytes(entry)
                   ? m_window.bytes(m_numberAt(entry, 4 + m_wordBytes, m_wordBytes), size)
                   : entry.substr(4 + m_wordBytes, size);
    }

    /// Empty where there is none.
    std::string entryOf(std::uint64_t directory, std::uint16_t tag) {
        const std::string entries = entriesAt(directory);
        for (std::size_t at = 0; at < entries.size(); at += entryBytes()) {
            if (m_numberAt(entries, at, 2) == tag) {
                return entries.substr(at, entryBytes());
            }
        }
        return {};
    }

    std::uint64_t linkOf(std::uint64_t directory) {
        const std::uint64_t link = directory + countBytes() + entriesAt(directory).size();
        return link == m_file.size() ? 0 : number(link, m_wordBytes);
    }

    /// From the entry with the lengths of strips or tiles. A long list is not worth reading.
    bool mayBeSparse(std::string_view entry) {
        constexpr std::uint64_t most = 4096;
        const unsigned size = valueBytes(entry);
        const std::string_view lengths = valuesOf(entry, most);
        for (std::size_t at = 0; at < lengths.size(); at += size) {
            if (littleAt(lengths, at, size) == 0) {
                return true;
            }
        }
        return countOf(entry) > most;
    }

    unsigned countBytes() const { return m_wordBytes == 8 ? 8 : 2; }
    unsigned entryBytes() const { return 4 + 2 * m_wordBytes; }

    std::string entriesAt(std::uint64_t directory) {
        const std::uint64_t entries = number(directory, countBytes());
        requireBytes(m_file, "TIFF", directory + countBytes(), cappedProduct(entries, entryBytes()));
        if (entries == 0 || entries > mostEntries) {
            refuseDamaged(m_file, "TIFF", "the place of a directory holds none");
        }
        return std::string(m_window.bytes(directory + countBytes(), entries * entryBytes()));
    }

    std::uint64_t number(std::uint64_t offset, unsigned size) {
        return m_numberAt(m_window.bytes(offset, size), 0, size);
    }

    void describe(TiffDirectory& directory, std::string_view entries) {
        constexpr std::array<std::uint64_t, 10> telling{
            TIFFTAG_IMAGEWIDTH,   TIFFTAG_IMAGELENGTH,     TIFFTAG_BITSPERSAMPLE, TIFFTAG_COMPRESSION,
            TIFFTAG_PHOTOMETRIC,  TIFFTAG_SAMPLESPERPIXEL, TIFFTAG_PLANARCONFIG,  TIFFTAG_COLORMAP,
            TIFFTAG_EXTRASAMPLES, TIFFTAG_SAMPLEFORMAT};
        std::string key;
        for (; !entries.empty(); entries.remove_prefix(entryBytes())) {
            const std::uint64_t tag = m_numberAt(entries, 0, 2);
            const bool listsLengths = tag == TIFFTAG_STRIPBYTECOUNTS || tag == TIFFTAG_TILEBYTECOUNTS;
            if (tag == TIFFTAG_SUBIFD || (listsLengths && mayBeSparse(entries))) {
                key += std::to_string(directory.offset);
            }
            if (tag != TIFFTAG_SUBFILETYPE && std::ranges::find(telling, tag) == telling.end()) {
                continue;
            }
            const unsigned size = valueBytes(entries);
            const std::string_view field = entries.substr(4 + m_wordBytes, m_wordBytes);
            if (tag == TIFFTAG_SUBFILETYPE) {
                directory.derived = marksDerived(m_numberAt(field, 0, size));
                continue;
            }
            key += entries.substr(0, 4 + m_wordBytes);
            if (tag != TIFFTAG_COLORMAP) { // Only that there is one bears on the channels.
                // libtiff wants the same for every channel, or looks only at the first.
                const bool apart = size != 8 && m_numberAt(entries, 4, m_wordBytes) > m_wordBytes / size;
                key += apart ? m_window.bytes(m_numberAt(field, 0, m_wordBytes), size) : field;
            }
        }
        directory.kind = m_kinds.try_emplace(std::move(key), static_cast<std::uint32_t>(m_kinds.size())).first->second;
    }

    const InputFile& m_file;
    FileWindow m_window{m_file, "TIFF", 1000}; ///< Holds a usual directory and the values beside it.
    std::uint64_t (*m_numberAt)(std::string_view, std::size_t, unsigned);
    unsigned m_wordBytes; ///< Of an offset or a count: 8 in a BigTIFF.
    std::unordered_map<std::string, std::uint32_t> m_kinds;
};

} // namespace

std::vector<TiffDirectory> tiffDirectories(const InputFile& file, bool withKinds, const std::stop_token& stop) {
    return TiffChain(file).follow(withKinds, stop);
}

std::optional<TiffTag> tiffTagOf(const InputFile& file, std::uint64_t directory, std::uint16_t tag) {
    return TiffChain(file).find(directory, tag);
}

std::optional<std::string> tiffTextOf(const InputFile& file, std::uint64_t directory, std::uint16_t tag) {
    return TiffChain(file).text(directory, tag);
}

bool areAllDerived(const InputFile& file, std::span<const std::uint64_t> directories) {
    try {
        return TiffChain(file).allDerived(directories);
    } catch (const DecodeError&) {
        return false; // The page that names them may still be whole.
    }
}

std::optional<std::uint64_t> endOfOnlyDirectory(const InputFile& file, std::uint64_t directory) {
    return TiffChain(file).endOfOnly(directory);
}

} // namespace warptally
