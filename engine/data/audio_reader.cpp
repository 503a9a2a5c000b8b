// WAV, AIFF and FLAC through libsndfile, as the integers or floats that they store.
#include "engine/core/wording.h"
#include "engine/data/readers.h"
#include "engine/data/sound_chunks.h"
#include "engine/data/stored_samples.h"

#include <sndfile.h>

#include <mutex>

namespace warptally {
namespace {

/// The format's name. Empty where it is none of these.
std::string_view soundFormatOf(std::string_view head) {
    if (hasAt(head, 8, "WAVE") && (head.starts_with("RIFF") || head.starts_with("RIFX") || head.starts_with("RF64"))) {
        return "wav";
    }
    if (head.starts_with("FORM") && (hasAt(head, 8, "AIFF") || hasAt(head, 8, "AIFC"))) {
        return "aiff";
    }
    return head.starts_with("fLaC") ? "flac" : "";
}

class SoundFile {
public:
    explicit SoundFile(InputFile file) : m_file(std::move(file)), m_size(m_file.size()) { open(); }
    SoundFile(const SoundFile&) = delete;
    SoundFile& operator=(const SoundFile&) = delete;
    ~SoundFile() { sf_close(m_sound); }

    SNDFILE* get() const { return m_sound; }
    const SF_INFO& facts() const { return m_facts; }
    const InputFile& file() const { return m_file; }

    int codec() const { return m_facts.format & SF_FORMAT_SUBMASK; }

    /// From now on reads just this chunk, as bare samples, whatever the header says of it.
    void readBare(const SoundChunk& chunk, int bareCodec) {
        const bool bigEndian = sf_command(m_sound, SFC_RAW_DATA_NEEDS_ENDSWAP, nullptr, 0) != 0;
        sf_close(m_sound);
        m_facts.format = bareCodec | SF_FORMAT_RAW | (bigEndian ? SF_ENDIAN_BIG : SF_ENDIAN_LITTLE);
        m_start = chunk.offset;
        m_size = chunk.bytes;
        m_position = 0;
        open();
    }

    void require(bool succeeded) const {
        if (m_readFailure) {
            std::rethrow_exception(m_readFailure);
        }
        if (m_sound == nullptr || sf_error(m_sound) != SF_ERR_NO_ERROR) {
            refuseDamaged(m_file, "sound", sf_strerror(m_sound));
        }
        if (!succeeded) {
            refuseCutShort(m_file, "sound");
        }
    }

private:
    static SoundFile& of(void* self) { return *static_cast<SoundFile*>(self); }

    void open() {
        SF_VIRTUAL_IO calls{[](void* self) { return static_cast<sf_count_t>(of(self).m_size); }, onSeek, onRead,
                            nullptr, [](void* self) { return of(self).m_position; }};
        static std::mutex opening; // Why opening failed is kept in a global.
        const std::scoped_lock lock(opening);
        m_sound = sf_open_virtual(&calls, SFM_READ, &m_facts, this);
        require(m_sound != nullptr);
    }

    static sf_count_t onSeek(sf_count_t offset, int whence, void* self) {
        const sf_count_t origin = whence == SEEK_CUR ? of(self).m_position : 0;
        return of(self).m_position = (whence == SEEK_END ? static_cast<sf_count_t>(of(self).m_size) : origin) + offset;
    }

    static sf_count_t onRead(void* target, sf_count_t size, void* self) {
        try {
            const auto got = static_cast<sf_count_t>(
                of(self).m_file.readUpTo(of(self).m_start + static_cast<std::uint64_t>(of(self).m_position),
                                         {static_cast<std::byte*>(target), static_cast<std::size_t>(size)}));
            of(self).m_position += got;
            return got;
        } catch (const FileError&) {
            of(self).m_readFailure = std::current_exception();
            return 0;
        }
    }

    InputFile m_file;
    std::uint64_t m_start = 0; ///< Of the part that libsndfile sees.
    std::uint64_t m_size;
    sf_count_t m_position = 0;
    std::exception_ptr m_readFailure;
    SF_INFO m_facts{};
    SNDFILE* m_sound = nullptr;
};

class SoundDataset final : public Dataset {
public:
    SoundDataset(DatasetInfo description, std::unique_ptr<SoundFile> sound)
        : Dataset(std::move(description)), m_sound(std::move(sound)) {}

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        if (first != m_next && count != 0) {
            m_sound->require(sf_seek(m_sound->get(), static_cast<sf_count_t>(first), SEEK_SET) >= 0);
        }
        m_next = ~std::uint64_t{0}; // Unknown, if the read fails.
        for (std::uint64_t done = 0; done < count;) {
            const std::uint64_t frames = std::min(count - done, divideUp(1 << 16, info().channelCount()));
            std::byte* const out = target + done * info().pixelBytes();
            if (info().type == SampleType::F64) {
                std::memcpy(out, take(sf_readf_double, frames).data(), frames * info().pixelBytes());
            } else if (info().type == SampleType::F32) {
                std::memcpy(out, take(sf_readf_float, frames).data(), frames * info().pixelBytes());
            } else {
                narrow(take(sf_readf_int, frames), out);
            }
            done += frames;
        }
        m_next = count != 0 ? first + count : m_next;
    }

private:
    template <class Sample>
    std::vector<Sample> take(sf_count_t (*readFrames)(SNDFILE*, Sample*, sf_count_t), std::uint64_t frames) {
        std::vector<Sample> samples(frames * info().channelCount());
        const auto wanted = static_cast<sf_count_t>(frames);
        m_sound->require(readFrames(m_sound->get(), samples.data(), wanted) == wanted);
        return samples;
    }

    /// libsndfile moves every integer to the top of 32 signed bits. This moves it back.
    void narrow(const std::vector<int>& samples, std::byte* target) const {
        const unsigned shift = 32 - info().bitsPerSample();
        const int middle = info().type == SampleType::U8 ? 128 : 0;
        kernels::withWord(bytesOf(info().type), [&]<class Word>(Word word) {
            for (const int sample : samples) {
                const int stored = (sample >> shift) + middle;
                word = static_cast<Word>(stored);
                std::memcpy(target, &word, sizeof word);
                target += sizeof word;
            }
        });
    }

    std::unique_ptr<SoundFile> m_sound;
    std::uint64_t m_next = ~std::uint64_t{0};
};

void setSoundType(DatasetInfo& info, const SoundFile& sound) {
    switch (sound.codec()) {
    case SF_FORMAT_PCM_U8:
        info.type = SampleType::U8;
        break;
    case SF_FORMAT_PCM_S8:
        info.type = SampleType::I8;
        break;
    case SF_FORMAT_PCM_24:
        info.storedBits = 24;
        [[fallthrough]];
    case SF_FORMAT_PCM_32:
        info.type = SampleType::I32;
        break;
    case SF_FORMAT_FLOAT:
        info.type = SampleType::F32;
        break;
    case SF_FORMAT_DOUBLE:
        info.type = SampleType::F64;
        break;
    case SF_FORMAT_ULAW:
    case SF_FORMAT_ALAW:
    case SF_FORMAT_IMA_ADPCM:
    case SF_FORMAT_MS_ADPCM:
        info.notices.emplace_back("This sound is stored as codes. The 16-bit samples that they stand for are counted.");
        [[fallthrough]];
    case SF_FORMAT_PCM_16:
        info.type = SampleType::I16;
        break;
    default:
        refuseFeature(sound.file(), "sound", "a codec other than PCM, floats, A-law, µ-law and ADPCM");
    }
}

/// A FLAC that was written to a pipe does not say how long it is.
std::uint64_t countFrames(const SoundFile& sound, const std::stop_token& stop) {
    constexpr sf_count_t step = 4096;
    std::vector<int> samples(static_cast<std::size_t>(step * sound.facts().channels));
    std::uint64_t frames = 0;
    for (sf_count_t got = step; got != 0; frames += static_cast<std::uint64_t>(got)) {
        throwIfStopped(stop);
        got = sf_readf_int(sound.get(), samples.data(), step);
        sound.require(true);
    }
    return frames;
}

/// Overrules libsndfile where it would take other samples than the chunk holds.
void followChunk(SoundFile& sound, const SoundChunk& chunk, DatasetInfo& info) {
    const bool inBlocks = sound.codec() == SF_FORMAT_IMA_ADPCM || sound.codec() == SF_FORMAT_MS_ADPCM;
    if (chunk.padsTo32Bits && sound.codec() != SF_FORMAT_FLOAT) {
        sound.readBare(chunk, SF_FORMAT_PCM_32);
        info.notices.emplace_back("Each 24-bit sample of this sound takes four bytes. All 32 bits are counted.");
    } else if (!chunk.givesLength && !inBlocks) {
        sound.readBare(chunk, sound.codec());
    } else if (!chunk.givesLength && sound.facts().frames == 0) {
        refuseFeature(sound.file(), "sound", "ADPCM of no given length");
    }
    if (chunk.leftover != 0) {
        info.notices.push_back("Left over after the sound, and not counted: " + counted(chunk.leftover, "byte") + ".");
    }
}

void requireFlacDepth(const InputFile& file, std::string_view head) {
    const std::uint64_t bits = (bigAt(head, 20, 2) >> 4 & 31) + 1;
    if (head.starts_with("fLaC") && head.size() >= 22 && bits != 8 && bits != 16 && bits != 24) {
        refuseFeature(file, "FLAC", "samples of " + counted(bits, "bit"));
    }
}

std::unique_ptr<Dataset> openSound(InputFile file, const FileSource& /*source*/, const std::stop_token& stop) {
    const std::string head = bytesAt(file, 0, 64);
    DatasetInfo info{
        file.path(), std::string(head.starts_with("ID3") ? "flac" : soundFormatOf(head)), SampleType::U8, {}};
    const bool isFlac = info.format == "flac";
    requireFlacDepth(file, head);
    const SoundChunk chunk = isFlac ? SoundChunk{} : soundChunkOf(file);
    bool givesLength = chunk.givesLength;
    auto sound = std::make_unique<SoundFile>(std::move(file));
    followChunk(*sound, chunk, info);
    const SF_INFO& facts = sound->facts();
    const auto channels = static_cast<std::uint64_t>(facts.channels);
    requireChannels(sound->file(), "sound", channels);
    info.channels = channels == 2 ? std::vector<std::string>{"left", "right"} : numberedChannels(channels);
    setSoundType(info, *sound);
    info.pixels = static_cast<std::uint64_t>(facts.frames);
    if (facts.frames == SF_COUNT_MAX) {
        givesLength = false;
        info.pixels = countFrames(*sound, stop);
    } else if (isFlac && facts.frames != 0 && sf_seek(sound->get(), facts.frames - 1, SEEK_SET) < 0) {
        refuseCutShort(sound->file(), "sound");
    }
    if (!givesLength) {
        info.notices.emplace_back("This file does not give its length, so it is counted to its end.");
    }
    return std::make_unique<SoundDataset>(std::move(info), std::move(sound));
}

} // namespace

Reader audioReader() {
    return {"sound",
            {},
            {".wav", ".flac", ".aif", ".aiff", ".aifc"},
            openSound,
            [](std::string_view head, std::string_view extension) {
                return !soundFormatOf(head).empty() || (head.starts_with("ID3") && extension == ".flac");
            }};
}

} // namespace warptally
