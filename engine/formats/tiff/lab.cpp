#include "engine/formats/tiff/lab.h"

#include "engine/core/host_buffer.h"

#include <cstring>

namespace warptally {
namespace {

class SignedChroma final : public Dataset {
public:
    SignedChroma(DatasetInfo description, std::unique_ptr<Dataset> stored)
        : Dataset(std::move(description)), m_stored(std::move(stored)) {}

    std::uint64_t granule() const override { return m_stored->granule(); }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        const HostBuffer stored(count * m_stored->info().pixelBytes());
        m_stored->read(first, count, stored.get());
        if (info().type == SampleType::I16) {
            widen<std::uint8_t, std::uint16_t>(stored.get(), count, target);
        } else {
            widen<std::uint16_t, std::uint32_t>(stored.get(), count, target);
        }
    }

private:
    template <class Narrow, class Wide>
    void widen(const std::byte* stored, std::uint64_t pixels, std::byte* target) const {
        const unsigned channels = info().channelCount();
        for (std::uint64_t i = 0; i < pixels * channels;) {
            for (unsigned channel = 0; channel < channels; ++channel, ++i) {
                const unsigned sign = channel == 1 || channel == 2 ? 1U << (8 * sizeof(Narrow) - 1) : 0;
                const auto sample = static_cast<Wide>((wordAt<Narrow>(stored, i) ^ sign) - sign);
                std::memcpy(target + i * sizeof sample, &sample, sizeof sample);
            }
        }
    }

    std::unique_ptr<Dataset> m_stored;
};

} // namespace

std::unique_ptr<Dataset> withSignedChroma(std::unique_ptr<Dataset> stored) {
    DatasetInfo info = stored->info();
    info.type = info.type == SampleType::U8 ? SampleType::I16 : SampleType::I32;
    return std::make_unique<SignedChroma>(std::move(info), std::move(stored));
}

} // namespace warptally
