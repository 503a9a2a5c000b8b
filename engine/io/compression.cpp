#include "engine/io/compression.h"

#include <zlib.h>
#ifdef WARPTALLY_HAS_ZSTD
#include <zstd.h>
#endif
#ifdef WARPTALLY_HAS_XZ
#include <lzma.h>
#endif
#ifdef WARPTALLY_HAS_BZIP2
#include <bzlib.h>
#endif

#include <algorithm>
#include <array>
#include <new>

namespace warptally {
namespace {

void requireStarted(bool started) {
    if (!started) {
        throw std::bad_alloc();
    }
}

/// zlib, liblzma and libbz2 give their streams the same four fields. None writes to its input.
template <class Stream, class Code>
auto stepOf(Stream& stream, std::string_view& packed, std::span<std::byte>& target, Code code) {
    stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(packed.data()));
    stream.avail_in = static_cast<decltype(stream.avail_in)>(packed.size());
    stream.next_out = reinterpret_cast<decltype(stream.next_out)>(target.data());
    stream.avail_out = static_cast<decltype(stream.avail_out)>(target.size());
    const auto status = code();
    packed.remove_prefix(packed.size() - stream.avail_in);
    target = target.last(stream.avail_out);
    return status;
}

class GzipUnpacker final : public Unpacker {
public:
    static constexpr int eitherHeader = 32;

    GzipUnpacker() { requireStarted(inflateInit2(&m_stream, MAX_WBITS + eitherHeader) == Z_OK); }
    ~GzipUnpacker() override { inflateEnd(&m_stream); }

    Outcome unpack(std::string_view& packed, std::span<std::byte>& target) override {
        const int status = stepOf(m_stream, packed, target, [this] { return inflate(&m_stream, Z_NO_FLUSH); });
        return status == Z_STREAM_END ? End : status == Z_OK || status == Z_BUF_ERROR ? More : Damaged;
    }

private:
    z_stream m_stream{};
};

#ifdef WARPTALLY_HAS_ZSTD
class ZstdUnpacker final : public Unpacker {
public:
    ZstdUnpacker() { requireStarted(m_stream != nullptr); }
    ~ZstdUnpacker() override { ZSTD_freeDStream(m_stream); }

    Outcome unpack(std::string_view& packed, std::span<std::byte>& target) override {
        ZSTD_inBuffer in{packed.data(), packed.size(), 0};
        ZSTD_outBuffer out{target.data(), target.size(), 0};
        const std::size_t status = ZSTD_decompressStream(m_stream, &out, &in);
        packed.remove_prefix(in.pos);
        target = target.subspan(out.pos);
        return status == 0 ? End : ZSTD_isError(status) == 0 ? More : Damaged;
    }

private:
    ZSTD_DStream* m_stream = ZSTD_createDStream();
};
#else
using ZstdUnpacker = void;
#endif

#ifdef WARPTALLY_HAS_XZ
class XzUnpacker final : public Unpacker {
public:
    XzUnpacker() { requireStarted(lzma_auto_decoder(&m_stream, 1U << 31, 0) == LZMA_OK); }
    ~XzUnpacker() override { lzma_end(&m_stream); }

    Outcome unpack(std::string_view& packed, std::span<std::byte>& target) override {
        const lzma_ret status = stepOf(m_stream, packed, target, [this] { return lzma_code(&m_stream, LZMA_RUN); });
        return status == LZMA_STREAM_END ? End : status == LZMA_OK || status == LZMA_BUF_ERROR ? More : Damaged;
    }

private:
    lzma_stream m_stream{};
};
#else
using XzUnpacker = void;
#endif

#ifdef WARPTALLY_HAS_BZIP2
class Bzip2Unpacker final : public Unpacker {
public:
    Bzip2Unpacker() { requireStarted(BZ2_bzDecompressInit(&m_stream, 0, 0) == BZ_OK); }
    ~Bzip2Unpacker() override { BZ2_bzDecompressEnd(&m_stream); }

    Outcome unpack(std::string_view& packed, std::span<std::byte>& target) override {
        const int status = stepOf(m_stream, packed, target, [this] { return BZ2_bzDecompress(&m_stream); });
        return status == BZ_STREAM_END ? End : status == BZ_OK ? More : Damaged;
    }

private:
    bz_stream m_stream{};
};
#else
using Bzip2Unpacker = void;
#endif

template <class Kind>
constexpr decltype(Compression::start) starterOf() {
    if constexpr (std::is_void_v<Kind>) {
        return nullptr;
    } else {
        return []() -> std::unique_ptr<Unpacker> { return std::make_unique<Kind>(); };
    }
}

constexpr std::array<Compression, 4> compressions{
    {{"gzip", ".gz", "\x1f\x8b", "zlib", starterOf<GzipUnpacker>()},
     {"zstd", ".zst", "\x28\xb5\x2f\xfd", "libzstd", starterOf<ZstdUnpacker>()},
     {"xz", ".xz", "\3757zXZ", "liblzma", starterOf<XzUnpacker>()},
     {"bzip2", ".bz2", "BZh", "libbz2", starterOf<Bzip2Unpacker>()}}};

} // namespace

std::span<const Compression> allCompressions() {
    return compressions;
}

const Compression& compressionNamed(std::string_view name) {
    return compressions.at(std::ranges::find(compressions, name, &Compression::name) - compressions.begin());
}

const Compression* compressionOf(std::string_view head) {
    const auto* const found =
        std::ranges::find_if(compressions, [&](const Compression& each) { return head.starts_with(each.signature); });
    return found != compressions.end() ? found : nullptr;
}

std::optional<std::size_t> unpackAll(const Compression& compression, std::string_view packed,
                                     std::span<std::byte> target) {
    std::span<std::byte> rest = target;
    do {
        const std::unique_ptr<Unpacker> unpacker = compression.start();
        for (Unpacker::Outcome outcome = Unpacker::More; outcome != Unpacker::End;) {
            const std::size_t before = packed.size() + rest.size();
            outcome = unpacker->unpack(packed, rest);
            if (outcome == Unpacker::Damaged || (outcome == Unpacker::More && packed.size() + rest.size() == before)) {
                return std::nullopt;
            }
        }
    } while (!packed.empty());
    return target.size() - rest.size();
}

} // namespace warptally
