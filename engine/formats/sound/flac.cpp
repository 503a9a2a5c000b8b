// FLAC of any depth, as the integers that it stores.
#include "engine/formats/format.h"
#include "engine/formats/sound/flac_decoder.h"
#include "engine/formats/sound/sound_info.h"

#include <algorithm>
#include <cstring>

namespace warptally {
namespace {

class FlacDataset final : public Dataset {
public:
    FlacDataset(DatasetInfo description, SharedFile file, std::uint64_t endOfFrames)
        : Dataset(std::move(description)), m_file(std::move(file)), m_endOfFrames(endOfFrames) {}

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
    const unsigned bits = decoder.facts().bits_per_sample;
    const SampleType type = bits <= 8 ? SampleType::I8 : bits <= 16 ? SampleType::I16 : SampleType::I32;
    DatasetInfo info{file->path(), "flac", type, soundChannels(decoder.facts().channels),
                     decoder.facts().total_samples};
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
