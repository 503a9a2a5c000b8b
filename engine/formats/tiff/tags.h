// The tags of a TIFF directory, read without libtiff. It knows private tags only as far as the host program has taught
// it, and drops without a word a tag whose values it cannot read.
#pragma once

#include "engine/io/file_bytes.h"

#include <optional>

namespace warptally {

/// Tags that not every version of libtiff names.
namespace private_tag {
inline constexpr std::uint16_t gelEncoding = 33445;
inline constexpr std::uint16_t gelScale = 33446;
inline constexpr std::uint16_t gelUnit = 33452;
inline constexpr std::uint16_t metaMorphPlanes = 33629;
inline constexpr std::uint16_t fluoViewHeader = 34361;
inline constexpr std::uint16_t lsmInfo = 34412;
inline constexpr std::uint16_t gdalMetadata = 42112;
inline constexpr std::uint16_t gdalNoData = 42113;
inline constexpr std::uint16_t lercParameters = 50674;
inline constexpr std::uint16_t imageJSizes = 50838;
inline constexpr std::uint16_t imageJMetadata = 50839;
inline constexpr std::uint16_t microManager = 51123;
inline constexpr std::uint16_t ndpiFormat = 65420;
inline constexpr std::uint16_t ndpiFilter = 65434;
} // namespace private_tag

struct TiffTag {
    std::uint16_t number = 0;
    std::uint16_t type = 0;
    std::uint64_t count = 0;
    unsigned valueBytes = 1;
    std::uint64_t valuesOffset = 0; ///< Within its entry in the directory, where they fit there.

    std::uint64_t bytes() const { return cappedProduct(count, valueBytes); }
};

class TiffTags {
public:
    /// On no directory yet.
    explicit TiffTags(const InputFile& file);
    TiffTags(const InputFile& file, std::uint64_t directory) : TiffTags(file) { moveTo(directory); }

    const InputFile& file() const { return m_file; }
    bool isBigTiff() const { return m_wordBytes == 8; }
    /// The offset of the file's first directory.
    std::uint64_t first() { return numberAt(m_wordBytes, m_wordBytes); }
    /// An unsigned number in the file's byte order. Throws DecodeError past the end.
    std::uint64_t numberAt(std::uint64_t offset, unsigned size);
    /// The reverse.
    std::string encoded(std::uint64_t number, unsigned size) const;

    /// Throws DecodeError where no directory is there.
    void moveTo(std::uint64_t directory);
    std::uint64_t directory() const { return m_directory; }
    /// Where the offset of the next directory stands.
    std::uint64_t linkOffset() const { return m_directory + countBytes() + m_entries.size(); }
    /// Zero after the last, and where the file ends in place of the link.
    std::uint64_t next() { return linkOffset() == m_file.size() ? 0 : numberAt(linkOffset(), m_wordBytes); }
    std::uint64_t end() const { return linkOffset() + m_wordBytes; }

    std::size_t size() const { return m_entries.size() / entryBytes(); }
    TiffTag at(std::size_t index) const;
    std::optional<TiffTag> find(std::uint16_t number) const;
    std::uint64_t countOf(std::uint16_t number) const { return find(number).value_or(TiffTag{}).count; }
    bool isCutShort(const TiffTag& tag) const;

    /// Its first value, as a whole number. The fallback where it has none, or the file lacks its values.
    std::uint64_t value(const TiffTag& tag, std::uint64_t fallback = 0);
    std::uint64_t value(std::uint16_t number, std::uint64_t fallback = 0);
    /// The bytes of at most its first `most` values. Valid until the next read. Throws DecodeError past the end.
    std::string_view bytes(const TiffTag& tag, std::uint64_t most);
    /// Up to its first zero, or to the end of the file. Empty where there is no such tag.
    std::string text(std::uint16_t number) const;

private:
    unsigned countBytes() const { return isBigTiff() ? 8 : 2; }
    unsigned entryBytes() const { return 4 + 2 * m_wordBytes; }

    const InputFile& m_file;
    FileWindow m_window{m_file, "TIFF", 1000}; ///< Holds a usual directory and the values beside it.
    std::uint64_t (*m_numberAt)(std::string_view, std::size_t, unsigned);
    unsigned m_wordBytes; ///< Of an offset or a count.
    std::uint64_t m_directory = 0;
    std::string m_entries;
};

} // namespace warptally
