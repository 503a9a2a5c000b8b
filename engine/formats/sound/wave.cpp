// WAV, Wave64 and AIFF through libsndfile, as the integers or floats that they store.
#include "engine/dataset/stored_samples.h"
#include "engine/formats/format.h"
#include "engine/formats/sound/chunks.h"
#include "engine/formats/sound/sound_info.h"

#include <sndfile.h>

#include <map>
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
    return isWave64(head) ? "w64" : "";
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
    bool isAdpcm() const { return codec() == SF_FORMAT_IMA_ADPCM || codec() == SF_FORMAT_MS_ADPCM; }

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
    using enum SampleType;
    static const std::map<int, SampleType> stored{
        {SF_FORMAT_PCM_U8, U8},  {SF_FORMAT_PCM_S8, I8}, {SF_FORMAT_PCM_16, I16}, {SF_FORMAT_PCM_24, I32},
        {SF_FORMAT_PCM_32, I32}, {SF_FORMAT_FLOAT, F32}, {SF_FORMAT_DOUBLE, F64}};
    const int codec = sound.codec();
    if (stored.contains(codec)) {
        info.type = stored.at(codec);
        info.storedBits = codec == SF_FORMAT_PCM_24 ? 24 : 0;
    } else if (codec == SF_FORMAT_ULAW || codec == SF_FORMAT_ALAW || sound.isAdpcm()) {
        info.type = I16;
        info.notices.emplace_back("This sound is stored as codes. The 16-bit samples that they stand for are counted.");
    } else {
        refuseFeature(sound.file(), "sound", "a codec other than PCM, floats, A-law, µ-law and ADPCM");
    }
}

/// Overrules libsndfile where it would take other samples than the chunk holds.
void followChunk(SoundFile& sound, const SoundChunk& chunk, DatasetInfo& info) {
    // Of a Wave64, it would take extensible floats as integers, and later chunks as samples.
    const bool isW64 = info.format == "w64";
    if (isW64 && (sound.isAdpcm() || (chunk.extensible && chunk.codec == WaveCodec::Other))) {
        refuseFeature(sound.file(), "sound", "ADPCM or another codec in Wave64");
    }
    if (isW64 && chunk.codec == WaveCodec::Floats) {
        if (chunk.frameBytes != 4 * chunk.channels) {
            refuseFeature(sound.file(), "sound", "floats of other than 32 or 64 bits");
        }
        sound.readBare(chunk, SF_FORMAT_FLOAT);
    } else if (chunk.padsTo32Bits() && sound.codec() != SF_FORMAT_FLOAT) {
        sound.readBare(chunk, SF_FORMAT_PCM_32);
        info.notices.emplace_back("Each 24-bit sample of this sound takes four bytes. All 32 bits are counted.");
    } else if (isW64 || (!chunk.givesLength && !sound.isAdpcm())) {
        sound.readBare(chunk, sound.codec());
    } else if (!chunk.givesLength && sound.facts().frames == 0) {
        refuseFeature(sound.file(), "sound", "ADPCM of no given length");
    }
}

/// libsndfile has no integers of 64 bits.
std::unique_ptr<Dataset> openEightByteSound(InputFile file, const SoundChunk& chunk, DatasetInfo info) {
    requireChannels(file, "sound", chunk.channels);
    info.type = chunk.codec == WaveCodec::Floats ? SampleType::F64 : SampleType::I64;
    info.channels = soundChannels(chunk.channels);
    info.pixels = chunk.bytes / chunk.frameBytes;
    noteSoundExtent(info, chunk.givesLength, chunk.leftover + chunk.bytes % chunk.frameBytes);
    return openStored(std::move(info), share(std::move(file)), {chunk.offset, chunk.bigEndian});
}

std::unique_ptr<Dataset> openSound(InputFile file, const FileSource& /*source*/, const std::stop_token& /*stop*/) {
    DatasetInfo info{file.path(), std::string(soundFormatOf(bytesAt(file, 0, 64))), SampleType::U8, {}};
    const SoundChunk chunk = soundChunkOf(file);
    if (chunk.codec != WaveCodec::Other && chunk.bits > 56 && chunk.bits <= 64 &&
        chunk.frameBytes == 8 * chunk.channels) {
        return openEightByteSound(std::move(file), chunk, std::move(info));
    }
    auto sound = std::make_unique<SoundFile>(std::move(file));
    followChunk(*sound, chunk, info);
    const auto channels = static_cast<std::uint64_t>(sound->facts().channels);
    requireChannels(sound->file(), "sound", channels);
    info.channels = soundChannels(channels);
    setSoundType(info, *sound);
    info.pixels = static_cast<std::uint64_t>(sound->facts().frames);
    noteSoundExtent(info, chunk.givesLength, chunk.leftover);
    return std::make_unique<SoundDataset>(std::move(info), std::move(sound));
}

} // namespace

Format waveFormat() {
    return {.name = "WAV or AIFF",
            .content = Content::Sound,
            .open = openSingle<openSound>,
            .suffixes = {".wav", ".w64", ".aif", ".aiff", ".aifc"},
            .mimeTypes = {"audio/x-wav", "audio/vnd.wave", "audio/x-aiff"},
            .claims = [](std::string_view head, std::string_view) { return !soundFormatOf(head).empty(); }};
}

} // namespace warptally
