#include "engine/formats/sound/flac_decoder.h"

#include <algorithm>
#include <utility>

namespace warptally {

/// No exception may pass through libFLAC, so the first is kept for `require`.
template <class Work>
bool FlacDecoder::guarded(Work work) {
    try {
        if (!m_failure) {
            work();
        }
    } catch (const std::exception&) {
        m_failure = std::current_exception();
    }
    return !m_failure;
}

FlacDecoder::FlacDecoder(const InputFile& file, std::uint64_t bytes, bool checksMd5)
    : m_file(file), m_bytes(bytes), m_decoder(FLAC__stream_decoder_new(), FLAC__stream_decoder_delete) {
    using Stream = const FLAC__StreamDecoder*;
    static constexpr auto of = [](void* self) -> FlacDecoder& { return *static_cast<FlacDecoder*>(self); };
    const auto onRead = [](Stream, FLAC__byte* target, std::size_t* size, void* self) {
        if (!of(self).guarded([&] { *size = of(self).read(std::as_writable_bytes(std::span(target, *size))); })) {
            return FLAC__STREAM_DECODER_READ_STATUS_ABORT;
        }
        return *size != 0 ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
    };
    const auto onSeek = [](Stream, FLAC__uint64 position, void* self) {
        of(self).m_position = position;
        return FLAC__STREAM_DECODER_SEEK_STATUS_OK;
    };
    const auto onTell = [](Stream, FLAC__uint64* position, void* self) {
        *position = of(self).m_position;
        return FLAC__STREAM_DECODER_TELL_STATUS_OK;
    };
    const auto onLength = [](Stream, FLAC__uint64* length, void* self) {
        *length = of(self).m_bytes;
        return FLAC__STREAM_DECODER_LENGTH_STATUS_OK;
    };
    const auto onEnd = [](Stream, void* self) -> FLAC__bool { return of(self).m_position >= of(self).m_bytes; };
    const auto onFrame = [](Stream, const FLAC__Frame* frame, const FLAC__int32* const* channels, void* self) {
        return of(self).guarded([&] { of(self).keep(frame->header, channels); })
                   ? FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE
                   : FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    };
    const auto onMetadata = [](Stream, const FLAC__StreamMetadata* block, void* self) {
        of(self).m_facts = block->data.stream_info; // By default, no other block is reported.
    };
    const auto onError = [](Stream, FLAC__StreamDecoderErrorStatus status, void* self) {
        const bool badCrc = status == FLAC__STREAM_DECODER_ERROR_STATUS_FRAME_CRC_MISMATCH;
        const char* const cause = badCrc ? "a frame does not match its CRC" : "its data makes no sense";
        of(self).guarded([&] { refuseDamaged(of(self).m_file, "FLAC", cause); });
    };
    if (!m_decoder || FLAC__stream_decoder_set_md5_checking(m_decoder.get(), checksMd5) == 0 ||
        FLAC__stream_decoder_init_stream(m_decoder.get(), onRead, onSeek, onTell, onLength, onEnd, onFrame, onMetadata,
                                         onError, this) != FLAC__STREAM_DECODER_INIT_STATUS_OK) {
        throw std::bad_alloc();
    }
    require(FLAC__stream_decoder_process_until_end_of_metadata(m_decoder.get()) != 0);
    if (m_facts.bits_per_sample < FLAC__MIN_BITS_PER_SAMPLE) {
        refuseDamaged(m_file, "FLAC", "it has no sound STREAMINFO block");
    }
}

std::uint64_t FlacDecoder::bytesDecoded() const {
    FLAC__uint64 position = 0;
    require(FLAC__stream_decoder_get_decode_position(m_decoder.get(), &position) != 0);
    return position;
}

bool FlacDecoder::next() {
    m_awaitsFrame = true;
    const bool succeeded = FLAC__stream_decoder_process_single(m_decoder.get()) != 0;
    require(succeeded || FLAC__stream_decoder_get_state(m_decoder.get()) == FLAC__STREAM_DECODER_END_OF_STREAM);
    return !m_awaitsFrame;
}

void FlacDecoder::seek(std::uint64_t sample) {
    m_awaitsFrame = true;
    m_end = sample;
    require(FLAC__stream_decoder_seek_absolute(m_decoder.get(), sample) != 0 && !m_awaitsFrame);
}

void FlacDecoder::finish() {
    if (FLAC__stream_decoder_finish(m_decoder.get()) == 0) {
        refuseDamaged(m_file, "FLAC", "its samples do not match its MD5");
    }
}

std::size_t FlacDecoder::read(std::span<std::byte> target) {
    const std::size_t size = std::min<std::uint64_t>(target.size(), m_bytes - std::min(m_position, m_bytes));
    m_file.read(m_position, target.first(size));
    m_position += size;
    return size;
}

void FlacDecoder::keep(const FLAC__FrameHeader& header, const FLAC__int32* const* channels) {
    // The silence that libFLAC makes for a lost frame shows as a second frame from one call.
    if (!std::exchange(m_awaitsFrame, false) || header.number.sample_number != m_end) {
        refuseDamaged(m_file, "FLAC", "a frame is missing or out of order");
    }
    if (header.channels != m_facts.channels || header.bits_per_sample != m_facts.bits_per_sample) {
        refuseFeature(m_file, "FLAC", "frames that differ from its header in channels or depth");
    }
    m_first = m_end;
    m_end += header.blocksize;
    if (m_facts.total_samples != 0 && m_end > m_facts.total_samples) {
        refuseDamaged(m_file, "FLAC", "it has more samples than its header says");
    }
    m_samples.resize(std::size_t{header.blocksize} * header.channels);
    for (std::size_t channel = 0; channel < header.channels; ++channel) {
        for (std::size_t i = 0; i < header.blocksize; ++i) {
            m_samples[i * header.channels + channel] = channels[channel][i];
        }
    }
}

void FlacDecoder::require(bool succeeded) const {
    if (m_failure) {
        std::rethrow_exception(m_failure);
    }
    if (!succeeded) {
        refuseCutShort(m_file, "FLAC");
    }
}

} // namespace warptally
