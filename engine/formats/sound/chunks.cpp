#include "engine/formats/sound/chunks.h"

#include "engine/io/file_bytes.h"
#include "kernels/runtime/arithmetic.h"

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
          m_isWave64(isWave64(m_head)), m_numberAt(m_isAiff || m_head.starts_with("RIFX") ? bigAt : littleAt) {}

    SoundChunk samples() const {
        SoundChunk found;
        found.bigEndian = m_numberAt == bigAt;
        for (std::uint64_t at = m_isWave64 ? 40 : 12;;) {
            requireBytes(m_file, "sound", at, headerBytes());
            const std::string chunk = bytesAt(m_file, at, headerBytes() + 28);
            const std::uint64_t size = sizeOf(chunk);
            if (chunk.starts_with(m_isAiff ? "SSND" : "data")) {
                const bool isRf64 = m_head.starts_with("RF64") && hasAt(m_head, 12, "ds64");
                measure(at + headerBytes(), isRf64 ? littleAt(m_head, 28, 8) : size, found);
                // An AIFF's chunk starts with two numbers. The first says how much more comes before the samples.
                const std::uint64_t skipped = std::min(m_isAiff ? 8 + bigAt(chunk, 8, 4) : 0, found.bytes);
                found.offset += skipped;
                found.bytes -= skipped;
                return found;
            }
            if (chunk.starts_with("fmt ")) {
                readFormat(std::string_view(chunk).substr(headerBytes(), size), found);
            }
            if (littleAt(chunk, 0, 4) == 0) {
                refuseDamaged(m_file, "sound", "a chunk has no name");
            }
            requireBytes(m_file, "sound", at + headerBytes(), size);
            at += headerBytes() + padded(size);
        }
    }

private:
    /// Wave64 has names of 16 bytes, which start as WAV's do, and sizes of 8 that include the header.
    std::uint64_t headerBytes() const { return m_isWave64 ? 24 : 8; }
    std::uint64_t padded(std::uint64_t size) const { return roundUp(size, m_isWave64 ? 8 : 2); }

    std::uint64_t sizeOf(std::string_view chunk) const {
        return m_isWave64 ? std::max(littleAt(chunk, 16, 8), headerBytes()) - headerBytes() : m_numberAt(chunk, 4, 4);
    }

    void readFormat(std::string_view format, SoundChunk& found) const {
        found.extensible = m_numberAt(format, 0, 2) == 0xfffe;
        const std::uint64_t tag = found.extensible ? m_numberAt(format, 24, 4) : m_numberAt(format, 0, 2);
        found.codec = tag == 1 ? WaveCodec::Integers : tag == 3 ? WaveCodec::Floats : WaveCodec::Other;
        found.channels = m_numberAt(format, 2, 2);
        found.frameBytes = m_numberAt(format, 12, 2);
        found.bits = m_numberAt(format, 14, 2);
    }

    void measure(std::uint64_t offset, std::uint64_t size, SoundChunk& found) const {
        const std::uint64_t rest = m_file.size() - offset;
        const std::uint64_t leftover = size > rest ? 0 : bytesAfterChunks(offset + padded(size));
        const bool standsForNone = m_isWave64 ? size == 0 || size >> 62 != 0 : standsForNoSize(size, m_isAiff);
        found.givesLength = !standsForNone || (size <= rest && leftover == 0);
        found.offset = offset;
        found.bytes = found.givesLength ? size : rest;
        found.leftover = found.givesLength ? leftover : 0;
        requireBytes(m_file, "sound", offset, found.bytes);
    }

    std::uint64_t bytesAfterChunks(std::uint64_t at) const {
        const auto isLetter = [](char letter) { return letter >= ' ' && letter <= '~'; };
        while (at < m_file.size()) {
            const std::string chunk = bytesAt(m_file, at, headerBytes());
            const std::uint64_t size = sizeOf(chunk);
            // Not every name of Wave64 is text.
            if (headerBytes() + size > m_file.size() - at ||
                (m_isWave64 ? size == 0 : !std::all_of(chunk.begin(), chunk.begin() + 4, isLetter))) {
                return m_file.size() - at;
            }
            at += headerBytes() + padded(size);
        }
        return 0;
    }

    const InputFile& m_file;
    std::string m_head;
    bool m_isAiff;
    bool m_isWave64;
    std::uint64_t (*m_numberAt)(std::string_view, std::size_t, unsigned);
};

} // namespace

bool isWave64(std::string_view head) {
    return head.starts_with("riff\x2e\x91\xcf\x11") && hasAt(head, 24, "wave");
}

SoundChunk soundChunkOf(const InputFile& file) {
    return SoundChunks(file).samples();
}

} // namespace warptally
