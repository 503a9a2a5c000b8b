// WAV, AIFF and FLAC through libsndfile, as the integers or floats that they store.
#include "engine/data/readers.h"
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

/// What stands for the size of the samples in a file that was written to a pipe: by FFmpeg, by arecord, and by SoX,
/// which rounds down to whole frames.
bool isPipedSize(std::uint64_t size, bool isAiff) {
    const std::uint64_t ofSox = isAiff ? 0x7f000008 : 0x7ffff000;
    return size == 0xffffffff || size == 0x80000000 || (size <= ofSox && size > ofSox - 64);
}

/// libsndfile reads what there is of a file that is cut short, so the chunk of samples is measured here. Returns false
/// where the file was written to a pipe, and does not give that size.
bool requireWholeSound(const InputFile& file, std::string_view head) {
    const bool isAiff = head.starts_with("FORM");
    const auto sizeAt = isAiff || head.starts_with("RIFX") ? bigAt : littleAt;
    for (std::uint64_t at = 12;;) {
        requireBytes(file, "sound", at, 8);
        const std::string chunk = bytesAt(file, at, 8);
        const std::uint64_t size = sizeAt(chunk, 4, 4);
        if (chunk.starts_with(isAiff ? "SSND" : "data")) {
            const bool isLong = head.starts_with("RF64") && hasAt(head, 12, "ds64");
            if (!isLong && isPipedSize(size, isAiff) && (size == 0xffffffff || size > file.size())) {
                return false;
            }
            requireBytes(file, "sound", at + 8, isLong ? littleAt(head, 28, 8) : size);
            return true;
        }
        if (littleAt(chunk, 0, 4) == 0) {
            refuseDamaged(file, "sound", "a chunk has no name");
        }
        at += 8 + size + size % 2;
    }
}

class SoundFile {
public:
    explicit SoundFile(InputFile file) : m_file(std::move(file)) {
        SF_VIRTUAL_IO calls{[](void* self) { return static_cast<sf_count_t>(of(self).m_file.size()); }, onSeek, onRead,
                            nullptr, [](void* self) { return of(self).m_position; }};
        static std::mutex opening; // Why opening failed is kept in a global.
        const std::scoped_lock lock(opening);
        m_sound = sf_open_virtual(&calls, SFM_READ, &m_facts, this);
        require(m_sound != nullptr);
    }
    SoundFile(const SoundFile&) = delete;
    SoundFile& operator=(const SoundFile&) = delete;
    ~SoundFile() { sf_close(m_sound); }

    SNDFILE* get() const { return m_sound; }
    const SF_INFO& facts() const { return m_facts; }
    const InputFile& file() const { return m_file; }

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

    static sf_count_t onSeek(sf_count_t offset, int whence, void* self) {
        const sf_count_t origin = whence == SEEK_CUR ? of(self).m_position : 0;
        return of(self).m_position =
                   (whence == SEEK_END ? static_cast<sf_count_t>(of(self).m_file.size()) : origin) + offset;
    }

    static sf_count_t onRead(void* target, sf_count_t size, void* self) {
        try {
            const auto got = static_cast<sf_count_t>(
                of(self).m_file.readUpTo(static_cast<std::uint64_t>(of(self).m_position),
                                         {static_cast<std::byte*>(target), static_cast<std::size_t>(size)}));
            of(self).m_position += got;
            return got;
        } catch (const FileError&) {
            of(self).m_readFailure = std::current_exception();
            return 0;
        }
    }

    InputFile m_file;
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
        const unsigned shift = 32 - (info().storedBits != 0 ? info().storedBits : 8 * bytesOf(info().type));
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
    switch (sound.facts().format & SF_FORMAT_SUBMASK) {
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

std::unique_ptr<Dataset> openSound(InputFile file, const FileSource& /*source*/, const std::stop_token& stop) {
    const std::string head = bytesAt(file, 0, 64);
    DatasetInfo info{
        file.path(), std::string(head.starts_with("ID3") ? "flac" : soundFormatOf(head)), SampleType::U8, {}};
    const bool isFlac = info.format == "flac";
    bool givesLength = isFlac || requireWholeSound(file, head);
    auto sound = std::make_unique<SoundFile>(std::move(file));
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
