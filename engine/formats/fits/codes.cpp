#include "engine/formats/fits/codes.h"

#include "engine/io/file_bytes.h"
#include "kernels/runtime/arithmetic.h"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

namespace warptally {
namespace {

/// The highest bit of each byte comes first. Past the end all bits are 1, so that a search for one ends.
class TileBits {
public:
    TileBits(std::string_view bytes, std::uint64_t firstByte) : m_bytes(bytes), m_at(8 * firstByte) {}

    bool within() const { return m_at <= 8 * m_bytes.size(); }
    void skip(std::uint64_t bits) { m_at += bits; }
    void skipToByte() { m_at = roundUp(m_at, 8); }

    unsigned take(unsigned bits) {
        unsigned value = 0;
        for (const std::uint64_t end = m_at + bits; m_at < end; ++m_at) {
            const unsigned byte = m_at / 8 < m_bytes.size() ? static_cast<unsigned char>(m_bytes[m_at / 8]) : 0xffU;
            value = value << 1 | (byte >> (7 - m_at % 8) & 1);
        }
        return value;
    }

private:
    std::string_view m_bytes;
    std::uint64_t m_at;
};

/// A quarter of HCOMPRESS's coefficients. Each bit plane of it is a grid of nibbles, one for every 2 × 2 bits, which
/// is either written out or coded as a quadtree.
class HcompressQuadrant {
public:
    HcompressQuadrant(std::uint64_t rows, std::uint64_t columns)
        : m_rows(rows), m_columns(columns), m_anyPlane(divideUp(rows, 2) * divideUp(columns, 2)) {}

    bool walkPlane(TileBits& bits) {
        constexpr unsigned quadtree = 15;
        const unsigned form = bits.take(4);
        if (form == quadtree) {
            const std::vector<std::uint8_t> nibbles = walkQuadtree(bits);
            std::ranges::transform(m_anyPlane, nibbles, m_anyPlane.begin(), std::bit_or<std::uint8_t>());
        } else if (form == 0) {
            for (std::uint8_t& nibble : m_anyPlane) {
                nibble |= static_cast<std::uint8_t>(bits.take(4));
            }
        }
        return (form == 0 || form == quadtree) && bits.within();
    }

    /// Each of these has a sign bit at the end of the tile.
    std::uint64_t nonZeros() const {
        std::uint64_t count = 0;
        for (std::uint64_t row = 0; row < m_rows; ++row) {
            for (std::uint64_t column = 0; column < m_columns; ++column) {
                count += isSet(m_anyPlane, m_columns, row, column) ? 1 : 0;
            }
        }
        return count;
    }

private:
    static bool isSet(const std::vector<std::uint8_t>& nibbles, std::uint64_t columns, std::uint64_t row,
                      std::uint64_t column) {
        return (nibbles[row / 2 * divideUp(columns, 2) + column / 2] & 8 >> (row % 2 * 2 + column % 2)) != 0;
    }

    /// The format's fixed Huffman code, of 3 to 6 bits.
    static std::uint8_t takeNibble(TileBits& bits) {
        constexpr std::array<std::uint8_t, 16> inOrderOfCode{1, 2, 4, 8, 3, 5, 10, 12, 15, 6, 7, 9, 11, 13, 0, 14};
        constexpr std::array<unsigned, 4> ofLength{4, 5, 5, 2};
        unsigned code = bits.take(3);
        unsigned shorter = 0;
        for (std::size_t length = 0; code >= ofLength[length]; ++length) {
            code = (code - ofLength[length]) << 1 | bits.take(1);
            shorter += ofLength[length];
        }
        return inOrderOfCode[shorter + code];
    }

    /// Each bit that is set in one level has a nibble in the next. They come from the last to the first.
    std::vector<std::uint8_t> walkQuadtree(TileBits& bits) const {
        std::vector<std::uint8_t> level{takeNibble(bits)};
        for (std::uint64_t side = std::bit_ceil(std::max(m_rows, m_columns)) / 2; side > 1; side /= 2) {
            const std::uint64_t rows = divideUp(m_rows, side);
            const std::uint64_t columns = divideUp(m_columns, side);
            std::vector<std::uint8_t> finer(rows * columns);
            for (std::uint64_t row = rows; row-- != 0;) {
                for (std::uint64_t column = columns; column-- != 0;) {
                    finer[row * columns + column] = isSet(level, columns, row, column) ? takeNibble(bits) : 0;
                }
            }
            level = std::move(finer);
        }
        return level;
    }

    std::uint64_t m_rows;
    std::uint64_t m_columns;
    std::vector<std::uint8_t> m_anyPlane;
};

} // namespace

bool riceCodesFit(std::string_view codes, std::uint64_t pixels, std::uint64_t blockPixels, unsigned pixelBytes) {
    const unsigned headBits = pixelBytes == 1 ? 3 : pixelBytes == 2 ? 4 : 5;
    const unsigned verbatim = pixelBytes == 1 ? 7 : pixelBytes == 2 ? 15 : 26;
    TileBits bits(codes, pixelBytes);
    for (std::uint64_t done = 0; done < pixels && bits.within(); done += blockPixels) {
        const std::uint64_t count = std::min(blockPixels, pixels - done);
        const unsigned head = bits.take(headBits);
        if (head > verbatim) {
            return false;
        }
        bits.skip(head == verbatim ? 8 * count * pixelBytes : 0);
        for (std::uint64_t i = 0; head != 0 && head != verbatim && i < count && bits.within(); ++i) {
            while (bits.take(1) == 0) {
            }
            bits.skip(head - 1);
        }
    }
    return bits.within();
}

bool hcompressCodesFit(std::string_view codes, std::uint64_t pixels) {
    constexpr std::size_t planeCounts = 22; // After a signature, the size, a scale and the sum of the pixels.
    const std::uint64_t rows = bigAt(codes, 2, 4);
    const std::uint64_t columns = bigAt(codes, 6, 4);
    if (!codes.starts_with("\xdd\x99") || rows < 2 || columns < 2 || rows * columns != pixels) {
        return false;
    }
    TileBits bits(codes, planeCounts + 3);
    std::uint64_t signs = 0;
    for (const unsigned lower : {0U, 1U}) {
        for (const unsigned right : {0U, 1U}) {
            HcompressQuadrant quadrant((rows + 1 - lower) / 2, (columns + 1 - right) / 2);
            for (std::uint64_t planes = bigAt(codes, planeCounts + lower + right, 1); planes != 0; --planes) {
                if (planes > 64 || !quadrant.walkPlane(bits)) {
                    return false;
                }
            }
            signs += quadrant.nonZeros();
        }
    }
    const bool ends = bits.take(4) == 0;
    bits.skipToByte();
    bits.skip(signs);
    return ends && bits.within();
}

bool plioCodesFit(std::span<const std::int16_t> words, std::uint64_t pixels) {
    // The old header has three words, and gives the length in the third.
    const bool old = words.size() >= 3 && words[2] > 0;
    if (!old && words.size() < 5) {
        return false;
    }
    const std::int64_t first = old ? 3 : words[1];
    const std::int64_t end = old ? words[2] : words[4] * std::int64_t{32768} + words[3];
    if (first < 3 || first > end || end > std::ssize(words)) {
        return false;
    }
    std::uint64_t covered = 0;
    auto at = static_cast<std::size_t>(first);
    for (; at < static_cast<std::size_t>(end); ++at) {
        enum Operation { Zeros, SetLevel, Raise, Lower, Run, ZerosThenOne, RaiseThenOne, LowerThenOne };
        if (words[at] < 0) {
            return false;
        }
        const int operation = words[at] >> 12;
        const bool isRun = operation == Zeros || operation == Run || operation == ZerosThenOne;
        covered += isRun ? static_cast<unsigned>(words[at] & 0xfff) : operation >= RaiseThenOne ? 1 : 0;
        at += operation == SetLevel ? 1 : 0; // The level takes a second word.
    }
    return at == static_cast<std::size_t>(end) && covered <= pixels;
}

} // namespace warptally
