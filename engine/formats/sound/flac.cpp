// FLAC of any depth, as the integers that it stores.
#include "engine/dataset/type_names.h"
#include "engine/formats/format.h"
#include "engine/formats/sound/sound_info.h"
#include "engine/io/file_bytes.h"

#include <FLAC/stream_decoder.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace warptally {
namespace {

/// Frames through libFLAC. It would skip damage or fill it with silence, so here that is a failure. Failures are
/// exceptions, after which a decoder must not be used again.
class FlacDecoder {
public:
    /// Reads the metadata. It sees the first `bytes` of the file.
    FlacDecoder(const InputFile& file, std::uint64_t bytes, bool checksMd5)
        : m_file(file), m_bytes(bytes), m_decoder(FLAC__stream_decoder_new(), FLAC__stream_decoder_delete) {
        using Stream = const FLAC__StreamDecoder*;
        static constexpr auto of = [](void* self) -> FlacDecoder& { return *static_cast<FlacDecoder*>(self); };
        const auto onRead = [](Stream, FLAC__byte* target, std::size_t* size, void* self) {
            if (!of(self).guarded([&] { *size = of(self).read(std::as_writable_bytes(std::span(target, *size))); })) {
                return FLAC__STREAM_DECODER_READ_STATUS_ABORT;
            }
            return *size != 0 ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                              : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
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
            of(self).m_streamInfo = block->data.stream_info; // By default, no other block is reported.
        };
        const auto onError = [](Stream, FLAC__StreamDecoderErrorStatus status, void* self) {
            const bool badCrc = status == FLAC__STREAM_DECODER_ERROR_STATUS_FRAME_CRC_MISMATCH;
            const char* const cause = badCrc ? "a frame does not match its CRC" : "its data makes no sense";
            of(self).guarded([&] { refuseDamaged(of(self).m_file, "FLAC", cause); });
        };
        if (!m_decoder || FLAC__stream_decoder_set_md5_checking(m_decoder.get(), checksMd5) == 0 ||
            FLAC__stream_decoder_init_stream(m_decoder.get(), onRead, onSeek, onTell, onLength, onEnd, onFrame,
                                             onMetadata, onError, this) != FLAC__STREAM_DECODER_INIT_STATUS_OK) {
            throw std::bad_alloc();
        }
        require(FLAC__stream_decoder_process_until_end_of_metadata(m_decoder.get()) != 0);
        if (m_streamInfo.bits_per_sample < FLAC__MIN_BITS_PER_SAMPLE) {
            refuseDamaged(m_file, "FLAC", "it has no valid STREAMINFO block");
        }
    }
    FlacDecoder(const FlacDecoder&) = delete;
    FlacDecoder& operator=(const FlacDecoder&) = delete;

    const FLAC__StreamMetadata_StreamInfo& streamInfo() const { return m_streamInfo; }
    /// The samples of the current frame, interleaved.
    const std::vector<std::int32_t>& samples() const { return m_samples; }
    /// Where the current frame starts and ends, in samples of one channel.
    std::uint64_t first() const { return m_first; }
    std::uint64_t end() const { return m_end; }
    /// The bytes up to the end of the current frame.
    std::uint64_t bytesDecoded() const {
        FLAC__uint64 position = 0;
        require(FLAC__stream_decoder_get_decode_position(m_decoder.get(), &position) != 0);
        return position;
    }

    /// Decodes the next frame, and verifies its CRC. Returns false where no whole frame is left.
    bool next() {
        m_awaitsFrame = true;
        const bool succeeded = FLAC__stream_decoder_process_single(m_decoder.get()) != 0;
        require(succeeded || FLAC__stream_decoder_get_state(m_decoder.get()) == FLAC__STREAM_DECODER_END_OF_STREAM);
        return !m_awaitsFrame;
    }

    /// Makes the current frame start at this sample. The MD5 is then no longer checked.
    void seek(std::uint64_t sample) {
        m_awaitsFrame = true;
        m_end = sample;
        require(FLAC__stream_decoder_seek_absolute(m_decoder.get(), sample) != 0 && !m_awaitsFrame);
    }

    /// After the last frame: verifies the MD5, where there is one.
    void finish() {
        if (FLAC__stream_decoder_finish(m_decoder.get()) == 0) {
            refuseDamaged(m_file, "FLAC", "its samples do not match its MD5");
        }
    }

private:
    /// No exception may pass through libFLAC, so the first is kept for `require`.
    template <class Work>
    bool guarded(Work work) {
        try {
            if (!m_failure) {
                work();
            }
        } catch (const std::exception&) {
            m_failure = std::current_exception();
        }
        return !m_failure;
    }

    std::size_t read(std::span<std::byte> target) {
        const std::size_t size = std::min<std::uint64_t>(target.size(), m_bytes - std::min(m_position, m_bytes));
        m_file.read(m_position, target.first(size));
        m_position += size;
        return size;
    }

    void keep(const FLAC__FrameHeader& header, const FLAC__int32* const* channels) {
        // The silence that libFLAC makes for a lost frame shows as a second frame from one call.
        if (!std::exchange(m_awaitsFrame, false) || header.number.sample_number != m_end) {
            refuseDamaged(m_file, "FLAC", "a frame is missing or out of order");
        }
        if (header.channels != m_streamInfo.channels || header.bits_per_sample != m_streamInfo.bits_per_sample) {
            refuseFeature(m_file, "FLAC", "frames that differ from its header in channels or depth");
        }
        m_first = m_end;
        m_end += header.blocksize;
        if (m_streamInfo.total_samples != 0 && m_end > m_streamInfo.total_samples) {
            refuseDamaged(m_file, "FLAC", "it has more samples than its header says");
        }
        m_samples.resize(std::size_t{header.blocksize} * header.channels);
        for (std::size_t channel = 0; channel < header.channels; ++channel) {
            for (std::size_t i = 0; i < header.blocksize; ++i) {
                m_samples[i * header.channels + channel] = channels[channel][i];
            }
        }
    }

    void require(bool succeeded) const {
        if (m_failure) {
            std::rethrow_exception(m_failure);
        }
        if (!succeeded) {
            refuseCutShort(m_file, "FLAC");
        }
    }

    const InputFile& m_file;
    std::uint64_t m_bytes;
    std::uint64_t m_position = 0;
    std::exception_ptr m_failure;
    FLAC__StreamMetadata_StreamInfo m_streamInfo{};
    std::vector<std::int32_t> m_samples;
    std::uint64_t m_first = 0;
    std::uint64_t m_end = 0;
    bool m_awaitsFrame = false;
    std::unique_ptr<FLAC__StreamDecoder, void (*)(FLAC__StreamDecoder*)> m_decoder;
};

class FlacDataset final : public Dataset {
public:
    FlacDataset(DatasetInfo description, SharedFile file, std::uint64_t endOfFrames)
        : Dataset(std::move(description)), m_file(std::move(file)), m_endOfFrames(endOfFrames) {
        mutableInfo().isCompressed = true;
    }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        if (count == 0) {
            return;
        }
        // Held here while it is read, so that a decoder that has failed is not used again.
        std::unique_ptr<FlacDecoder> decoder = std::move(m_decoder);
        if (!decoder || (first == 0 && decoder->first() != 0)) {
            decoder = std::make_unique<FlacDecoder>(*m_file, m_file->size(), true);
        }
        if (first < decoder->first() || first > decoder->end()) {
            decoder->seek(first);
        }
        for (std::uint64_t at = first, end = first + count; at < end;) {
            if (at == decoder->end() && !decoder->next()) {
                refuseCutShort(*m_file, "FLAC");
            }
            const std::uint64_t run = std::min(end, decoder->end()) - at;
            const std::size_t channels = info().channelCount();
            narrow(std::span(decoder->samples()).subspan((at - decoder->first()) * channels, run * channels),
                   target + (at - first) * info().pixelBytes());
            at += run;
        }
        if (first + count == info().pixels) {
            if (decoder->bytesDecoded() != m_endOfFrames) { // The search for the last frame found that of a later one.
                refuseFeature(*m_file, "FLAC", "several streams, one after another");
            }
            decoder->finish();
        } else {
            m_decoder = std::move(decoder);
        }
    }

private:
    void narrow(std::span<const std::int32_t> samples, std::byte* target) const {
        kernels::withWord(bytesOf(info().type), [&]<class Word>(Word) {
            for (std::size_t i = 0; i < samples.size(); ++i) {
                const auto word = static_cast<Word>(samples[i]);
                std::memcpy(target + i * sizeof word, &word, sizeof word);
            }
        });
    }

    SharedFile m_file;
    std::uint64_t m_endOfFrames;
    std::unique_ptr<FlacDecoder> m_decoder;
};

/// The size of the file, less an ID3v1 tag at its end.
std::uint64_t bytesBeforeTag(const InputFile& file) {
    constexpr std::uint64_t tagBytes = 128;
    const bool tagged = file.size() > tagBytes && bytesAt(file, file.size() - tagBytes, 3) == "TAG";
    return file.size() - (tagged ? tagBytes : 0);
}

/// A FLAC that was written to a pipe does not say how long it is.
std::uint64_t countFlacSamples(const InputFile& file, std::uint64_t bytes, const std::stop_token& stop) {
    FlacDecoder decoder(file, bytes, false);
    while (decoder.bytesDecoded() < bytes) {
        throwIfStopped(stop);
        if (!decoder.next()) {
            refuseCutShort(file, "FLAC");
        }
    }
    return decoder.end();
}

std::unique_ptr<Dataset> openFlac(InputFile input, const FileSource& /*source*/, const std::stop_token& stop) {
    const SharedFile file = share(std::move(input));
    FlacDecoder decoder(*file, file->size(), false);
    const unsigned bits = decoder.streamInfo().bits_per_sample;
    const SampleType type = integerTypeFor(bits, true);
    DatasetInfo info{file->path(), "flac", type, soundChannels(decoder.streamInfo().channels),
                     decoder.streamInfo().total_samples};
    info.storedBits = bits == 8 * bytesOf(type) ? 0 : bits;
    const std::uint64_t bytes = bytesBeforeTag(*file);
    const bool givesLength = info.pixels != 0;
    if (givesLength) {
        decoder.seek(info.pixels - 1);
    } else {
        info.pixels = countFlacSamples(*file, bytes, stop);
    }
    const std::uint64_t endOfFrames = givesLength ? decoder.bytesDecoded() : bytes;
    noteSoundExtent(info, givesLength, bytes - std::min(bytes, endOfFrames));
    return std::make_unique<FlacDataset>(std::move(info), file, endOfFrames);
}

} // namespace

Format flacFormat() {
    const auto claims = [](std::string_view head, std::string_view suffix) {
        return head.starts_with("ID3") && suffix == ".flac";
    };
    return {"FLAC", Content::Sound, openSingle<openFlac>, {".flac"}, {"audio/flac"}, {"fLaC"}, claims};
}

} // namespace warptally
