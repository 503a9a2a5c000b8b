#include "engine/formats/tiff/strip_stream.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <vector>

namespace warptally {
namespace {

/// The bytes of a strip as they are stored.
class StoredStrip final : public StripStream {
public:
    StoredStrip(SharedFile file, std::uint64_t offset, std::uint64_t bytes)
        : m_file(std::move(file)), m_position(offset), m_end(offset + bytes) {}

    [[noreturn]] void fail(const char* cause) const { refuseDamaged(*m_file, "TIFF", cause); }

    void read(std::span<std::byte> target) override {
        skip(target.size());
        m_file->read(m_position - target.size(), target);
    }

    bool skip(std::uint64_t bytes) override {
        if (bytes > m_end - m_position) {
            fail("its data ends early");
        }
        m_position += bytes;
        return true;
    }

    /// At least one byte. They are valid until the next call.
    std::span<std::byte> nextBlock() {
        m_block.resize(std::clamp<std::uint64_t>(m_end - m_position, 1, 64 << 10));
        read(m_block);
        return m_block;
    }

    unsigned nextByte() {
        m_unread = m_unread.empty() ? nextBlock() : m_unread;
        const std::byte byte = m_unread.front();
        m_unread = m_unread.subspan(1);
        return std::to_integer<unsigned>(byte);
    }

private:
    SharedFile m_file;
    std::uint64_t m_position;
    std::uint64_t m_end;
    std::vector<std::byte> m_block;
    std::span<std::byte> m_unread;
};

class DeflateStrip final : public StripStream {
public:
    explicit DeflateStrip(StoredStrip input) : m_input(std::move(input)) {
        if (inflateInit(&m_zlib) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    DeflateStrip(const DeflateStrip&) = delete;
    DeflateStrip& operator=(const DeflateStrip&) = delete;
    ~DeflateStrip() override { inflateEnd(&m_zlib); }

    void read(std::span<std::byte> target) override {
        while (!target.empty()) {
            if (m_ended) {
                m_input.fail("its data ends early");
            }
            target = target.subspan(inflateSome(target));
        }
    }

    void finish() override {
        for (std::array<std::byte, 4096> surplus{}; !m_ended;) {
            inflateSome(surplus);
        }
    }

private:
    std::size_t inflateSome(std::span<std::byte> target) {
        if (m_zlib.avail_in == 0) {
            const std::span<std::byte> block = m_input.nextBlock();
            m_zlib.next_in = reinterpret_cast<Bytef*>(block.data());
            m_zlib.avail_in = static_cast<uInt>(block.size());
        }
        const auto room = static_cast<uInt>(std::min<std::size_t>(target.size(), 1 << 30));
        m_zlib.next_out = reinterpret_cast<Bytef*>(target.data());
        m_zlib.avail_out = room;
        const int outcome = inflate(&m_zlib, Z_NO_FLUSH);
        m_ended = outcome == Z_STREAM_END;
        if (outcome != Z_OK && !m_ended) {
            m_input.fail(m_zlib.msg != nullptr ? m_zlib.msg : "its Deflate data makes no sense");
        }
        return room - m_zlib.avail_out;
    }

    StoredStrip m_input;
    z_stream m_zlib{};
    bool m_ended = false;
};

class PackBitsStrip final : public StripStream {
public:
    explicit PackBitsStrip(StoredStrip input) : m_input(std::move(input)) {}

    void read(std::span<std::byte> target) override {
        for (std::byte& byte : target) {
            while (m_left == 0) {
                const unsigned code = m_input.nextByte();
                m_repeats = code > 128;
                m_left = code == 128 ? 0 : m_repeats ? 257 - code : code + 1;
                m_value = m_repeats ? m_input.nextByte() : 0;
            }
            byte = static_cast<std::byte>(m_repeats ? m_value : m_input.nextByte());
            --m_left;
        }
    }

private:
    StoredStrip m_input;
    unsigned m_left = 0;
    unsigned m_value = 0;
    bool m_repeats = false;
};

class LzwStrip final : public StripStream {
public:
    explicit LzwStrip(StoredStrip input) : m_input(std::move(input)) {}

    void read(std::span<std::byte> target) override {
        for (std::byte& byte : target) {
            if (m_pending == 0) {
                decodeWord();
            }
            byte = m_reversed[--m_pending];
        }
    }

private:
    static constexpr unsigned clearCode = 256;
    static constexpr unsigned endCode = 257;
    static constexpr unsigned tableSize = 4096;

    struct Entry {
        std::uint16_t prefix; ///< Always a lower code, so that a word is never longer than the table.
        std::byte last;
    };

    /// TIFF widens its codes one entry early.
    unsigned nextCode() {
        const unsigned width = m_free < 511 ? 9 : m_free < 1023 ? 10 : m_free < 2047 ? 11 : 12;
        for (; m_bitCount < width; m_bitCount += 8) {
            m_bits = m_bits << 8 | m_input.nextByte();
        }
        m_bitCount -= width;
        return m_bits >> m_bitCount & ((1U << width) - 1);
    }

    void decodeWord() {
        unsigned code = nextCode();
        for (; code == clearCode; code = nextCode()) {
            m_free = endCode + 1;
            m_previous = clearCode;
        }
        if (code == endCode || code > m_free || (code == m_free && m_previous == clearCode)) {
            m_input.fail(code == endCode ? "its data ends early" : "its LZW data makes no sense");
        }
        unsigned rest = code;
        if (code == m_free) { // The word before, and its own first byte again.
            m_reversed[m_pending++] = m_first;
            rest = m_previous;
        }
        for (; rest > endCode; rest = m_table[rest].prefix) {
            m_reversed[m_pending++] = m_table[rest].last;
        }
        m_first = static_cast<std::byte>(rest);
        m_reversed[m_pending++] = m_first;
        if (m_previous != clearCode && m_free < tableSize) {
            m_table[m_free++] = {static_cast<std::uint16_t>(m_previous), m_first};
        }
        m_previous = code;
    }

    StoredStrip m_input;
    std::array<Entry, tableSize> m_table{};
    std::array<std::byte, tableSize> m_reversed{};
    unsigned m_pending = 0;
    unsigned m_free = endCode + 1;
    unsigned m_previous = clearCode;
    std::byte m_first{};
    std::uint32_t m_bits = 0;
    unsigned m_bitCount = 0;
};

} // namespace

std::unique_ptr<StripStream> openStripStream(SharedFile file, std::uint64_t offset, std::uint64_t bytes,
                                             StripCodec codec) {
    StoredStrip input(std::move(file), offset, bytes);
    switch (codec) {
    case StripCodec::Deflate:
        return std::make_unique<DeflateStrip>(std::move(input));
    case StripCodec::Lzw:
        return std::make_unique<LzwStrip>(std::move(input));
    case StripCodec::PackBits:
        return std::make_unique<PackBitsStrip>(std::move(input));
    case StripCodec::None:
        break;
    }
    return std::make_unique<StoredStrip>(std::move(input));
}

} // namespace warptally
