// The frames of a FLAC through libFLAC. It would skip damage or fill it with silence, so here that is a failure.
#pragma once

#include "engine/io/file_bytes.h"

#include <FLAC/stream_decoder.h>

#include <exception>
#include <vector>

namespace warptally {

/// Failures are exceptions, after which it must not be used again.
class FlacDecoder {
public:
    /// Reads the metadata. It sees the first `bytes` of the file.
    FlacDecoder(const InputFile& file, std::uint64_t bytes, bool checksMd5);
    FlacDecoder(const FlacDecoder&) = delete;
    FlacDecoder& operator=(const FlacDecoder&) = delete;

    const FLAC__StreamMetadata_StreamInfo& facts() const { return m_facts; }
    /// The samples of the current frame, interleaved.
    const std::vector<std::int32_t>& samples() const { return m_samples; }
    /// Where the current frame starts and ends, in samples of one channel.
    std::uint64_t first() const { return m_first; }
    std::uint64_t end() const { return m_end; }
    /// The bytes up to the end of the current frame.
    std::uint64_t bytesDecoded() const;

    /// Decodes the next frame, and verifies its CRC. Returns false where no whole frame is left.
    bool next();
    /// Makes the current frame start at this sample. The MD5 is then no longer checked.
    void seek(std::uint64_t sample);
    /// After the last frame: verifies the MD5, where there is one.
    void finish();

private:
    template <class Work>
    bool guarded(Work work);
    std::size_t read(std::span<std::byte> target);
    void keep(const FLAC__FrameHeader& header, const FLAC__int32* const* channels);
    void require(bool succeeded) const;

    const InputFile& m_file;
    std::uint64_t m_bytes;
    std::uint64_t m_position = 0;
    std::exception_ptr m_failure;
    FLAC__StreamMetadata_StreamInfo m_facts{};
    std::vector<std::int32_t> m_samples;
    std::uint64_t m_first = 0;
    std::uint64_t m_end = 0;
    bool m_awaitsFrame = false;
    std::unique_ptr<FLAC__StreamDecoder, void (*)(FLAC__StreamDecoder*)> m_decoder;
};

} // namespace warptally
