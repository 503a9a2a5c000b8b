#include "engine/data/sound_chunks.h"

#include "engine/data/file_bytes.h"

#include <algorithm>

namespace warptally {
namespace {

/// What writers leave in place of a size that they do not know yet. SoX rounds its own down to whole frames.
bool standsForNoSize(std::uint64_t size, bool isAiff) {
    const std::uint64_t ofSox = isAiff ? 0x7f000008 : 0x7ffff000;
    return size <= (isAiff ? 8 : 0) || size == 0xffffffff || size == 0x80000000 || size == 0x7fffffff ||
           (size <= ofSox && size > ofSox - 64);
}

class SoundChunks {
public:
    explicit SoundChunks(const InputFile& file)
        : m_file(file), m_head(bytesAt(file, 0, 64)), m_isAiff(m_head.starts_with("FORM")),
          m_numberAt(m_isAiff || m_head.starts_with("RIFX") ? bigAt : littleAt) {}

    SoundChunk samples() const {
        bool padded = false;
        for (std::uint64_t at = 12;;) {
            requireBytes(m_file, "sound", at, 8);
            const std::string chunk = bytesAt(m_file, at, 24);
            const std::uint64_t size = m_numberAt(chunk, 4, 4);
            if (chunk.starts_with(m_isAiff ? "SSND" : "data")) {
                const bool isLong = m_head.starts_with("RF64") && hasAt(m_head, 12, "ds64");
                SoundChunk found = measure(at + 8, isLong ? littleAt(m_head, 28, 8) : size);
                // An AIFF's chunk starts with two numbers. The first says how much more comes before the samples.
                const std::uint64_t skipped = std::min(m_isAiff ? 8 + bigAt(chunk, 8, 4) : 0, found.bytes);
                found.offset += skipped;
                found.bytes -= skipped;
                found.padsTo32Bits = padded;
                return found;
            }
            if (chunk.starts_with("fmt ")) {
                const std::uint64_t bits = m_numberAt(chunk, 22, 2);
                padded = bits > 16 && bits <= 24 && m_numberAt(chunk, 20, 2) == 4 * m_numberAt(chunk, 10, 2);
            }
            if (littleAt(chunk, 0, 4) == 0) {
                refuseDamaged(m_file, "sound", "a chunk has no name");
            }
            at += 8 + size + size % 2;
        }
    }

private:
    SoundChunk measure(std::uint64_t offset, std::uint64_t size) const {
        const std::uint64_t rest = m_file.size() - offset;
        const std::uint64_t leftover = size > rest ? 0 : bytesAfterChunks(offset + size + size % 2);
        if (standsForNoSize(size, m_isAiff) && (size > rest || leftover != 0)) {
            return {offset, rest, false};
        }
        requireBytes(m_file, "sound", offset, size);
        return {offset, size, true, leftover};
    }

    std::uint64_t bytesAfterChunks(std::uint64_t at) const {
        const auto isLetter = [](char letter) { return letter >= ' ' && letter <= '~'; };
        while (at < m_file.size()) {
            const std::string chunk = bytesAt(m_file, at, 8);
            const std::uint64_t size = m_numberAt(chunk, 4, 4);
            if (8 + size > m_file.size() - at || !std::all_of(chunk.begin(), chunk.begin() + 4, isLetter)) {
                return m_file.size() - at;
            }
            at += 8 + size + size % 2;
        }
        return 0;
    }

    const InputFile& m_file;
    std::string m_head;
    bool m_isAiff;
    std::uint64_t (*m_numberAt)(std::string_view, std::size_t, unsigned);
};

} // namespace

SoundChunk soundChunkOf(const InputFile& file) {
    return SoundChunks(file).samples();
}

} // namespace warptally
