#include "engine/formats/tiff/tags.h"

#include <tiff.h>

#include <algorithm>
#include <array>

namespace warptally {

TiffTags::TiffTags(const InputFile& file)
    : m_file(file), m_numberAt(m_window.bytes(0, 1) == "M" ? bigAt : littleAt),
      m_wordBytes(numberAt(2, 2) == TIFF_VERSION_BIG ? 8 : 4) {}

std::uint64_t TiffTags::numberAt(std::uint64_t offset, unsigned size) {
    return m_numberAt(m_window.bytes(offset, size), 0, size);
}

std::string TiffTags::encoded(std::uint64_t number, unsigned size) const {
    std::string code;
    for (unsigned i = 0; i < size; ++i) {
        code += static_cast<char>(number >> 8 * (m_numberAt == bigAt ? size - 1 - i : i));
    }
    return code;
}

void TiffTags::moveTo(std::uint64_t directory) {
    constexpr std::uint64_t mostEntries = 4096; // As in libtiff.
    const std::uint64_t entries = numberAt(directory, countBytes());
    requireBytes(m_file, "TIFF", directory + countBytes(), cappedProduct(entries, entryBytes()));
    if (entries == 0 || entries > mostEntries) {
        refuseDamaged(m_file, "TIFF", "the place of a directory holds none");
    }
    m_entries = m_window.bytes(directory + countBytes(), entries * entryBytes());
    m_directory = directory;
}

TiffTag TiffTags::at(std::size_t index) const {
    constexpr std::array<unsigned, 14> bytesOfType{8, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4};
    const std::size_t start = index * entryBytes();
    TiffTag tag;
    tag.number = static_cast<std::uint16_t>(m_numberAt(m_entries, start, 2));
    tag.type = static_cast<std::uint16_t>(m_numberAt(m_entries, start + 2, 2));
    tag.count = m_numberAt(m_entries, start + 4, m_wordBytes);
    tag.valueBytes = tag.type < bytesOfType.size() ? bytesOfType[tag.type] : 8;
    const std::size_t valueField = start + 4 + m_wordBytes;
    tag.valuesOffset = tag.count > m_wordBytes / tag.valueBytes ? m_numberAt(m_entries, valueField, m_wordBytes)
                                                                : m_directory + countBytes() + valueField;
    return tag;
}

std::optional<TiffTag> TiffTags::find(std::uint16_t number) const {
    const std::string code = encoded(number, 2);
    for (std::size_t start = 0; start < m_entries.size(); start += entryBytes()) {
        if (m_entries[start] == code[0] && m_entries[start + 1] == code[1]) {
            return at(start / entryBytes());
        }
    }
    return std::nullopt;
}

bool TiffTags::isCutShort(const TiffTag& tag) const {
    return tag.valuesOffset > m_file.size() || tag.bytes() > m_file.size() - tag.valuesOffset;
}

std::uint64_t TiffTags::value(const TiffTag& tag, std::uint64_t fallback) {
    return tag.count == 0 || isCutShort(tag) ? fallback : numberAt(tag.valuesOffset, tag.valueBytes);
}

std::uint64_t TiffTags::value(std::uint16_t number, std::uint64_t fallback) {
    return value(find(number).value_or(TiffTag{}), fallback);
}

std::string_view TiffTags::bytes(const TiffTag& tag, std::uint64_t most) {
    return m_window.bytes(tag.valuesOffset, std::min(tag.count, most) * tag.valueBytes);
}

std::string TiffTags::text(std::uint16_t number) const {
    constexpr std::uint64_t mostBytes = 64 << 20;
    const TiffTag tag = find(number).value_or(TiffTag{});
    std::string letters = bytesAt(m_file, tag.valuesOffset, std::min(tag.bytes(), mostBytes));
    letters.resize(std::min(letters.find('\0'), letters.size()));
    return letters;
}

} // namespace warptally
