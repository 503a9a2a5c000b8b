// The calls that answer in device memory, on the caller's stream.
#include "engine/api/translation.h"
#include "engine/core/errors.h"
#include "engine/gpu/gpu_methods.h"
#include "engine/run/auto_method.h"
#include "kernels/runtime/caller.h"
#include "kernels/runtime/cards.h"

#include <fmt/format.h>

namespace warptally::api {
namespace {

CountSpec specFor(SampleType type, const Bins& bins, std::uint64_t usualPixels, unsigned channels) {
    translation::requireChannels(channels);
    const warptally::SampleType ownType = translation::toEngine(type);
    const BinOptions options = translation::toEngine(bins);
    if (needsExtremes(options, ownType)) {
        throw warptally::UsageError("bins: on a device they cannot depend on the data. Give a range or edges.");
    }
    return {ownType, channels, chooseBins(options, ownType),
            std::min(usualPixels, kernels::maxLaunchSamples) * channels};
}

bool isAligned(const void* memory, std::size_t bytes) {
    return reinterpret_cast<std::uintptr_t>(memory) % bytes == 0;
}

} // namespace

class DeviceHistogram::State {
public:
    explicit State(CountSpec spec)
        : m_spec(std::move(spec)), m_edges(m_spec.bins.edges().begin(), m_spec.bins.edges().end()),
          m_cardIndex(kernels::currentCard()), m_card(kernels::openCard(m_cardIndex)),
          m_accumulator(autoMethod()->start(m_spec, m_card.get())), m_onCard(kernelAccumulatorOf(*m_accumulator)) {
        m_card->finish(); // The tables went up on a stream that the caller's does not wait for.
    }

    const std::vector<double>& edges() const { return m_edges; }
    std::size_t bins() const { return m_spec.bins.size(); }
    std::size_t countersPerChannel() const { return bins() + kernels::OutsideSlots; }
    std::size_t size() const { return m_spec.channels * countersPerChannel(); }

    void queue(const Samples& samples, const Counters& counters, Stream stream, bool fromZero) {
        const SampleView view = translation::toEngine(samples);
        requireFit(view, counters);
        kernels::useStream(*m_card, stream);
        m_onCard.useCounters(static_cast<std::uint64_t*>(counters.data));
        if (fromZero) {
            m_onCard.reset();
        }
        m_onCard.add(rowsOf(view));
    }

private:
    /// A kernel that met any of these would fail later, and take the caller's whole CUDA context with it.
    void requireFit(const SampleView& view, const Counters& counters) const {
        if (view.type != m_spec.type || view.channels != m_spec.channels) {
            throw warptally::UsageError(
                fmt::format("samples: these are {} x {}, and the histogram was made for {} x {}.", view.channels,
                            nameOf(view.type), m_spec.channels, nameOf(m_spec.type)));
        }
        if (const unsigned bytes = bytesOf(view.type); !isAligned(view.data, bytes) || view.stride % bytes != 0) {
            throw warptally::UsageError(
                fmt::format("samples: on a device, the address and the stride must be multiples of {}.", bytes));
        }
        if (counters.data == nullptr || counters.size < size() || !isAligned(counters.data, sizeof(std::uint64_t))) {
            throw warptally::UsageError(
                fmt::format("counters: give {} aligned ones, which is the bins and {} more for each channel.", size(),
                            unsigned{kernels::OutsideSlots}));
        }
        if (const int current = kernels::currentCard(); current != m_cardIndex) {
            throw warptally::UsageError(
                fmt::format("The histogram was made on device {}, and device {} is current. Call cudaSetDevice.",
                            m_cardIndex, current));
        }
    }

    CountSpec m_spec;
    std::vector<double> m_edges;
    int m_cardIndex;
    std::unique_ptr<Device> m_card;
    std::unique_ptr<Accumulator> m_accumulator;
    kernels::Accumulator& m_onCard;
};

DeviceHistogram::DeviceHistogram(SampleType type, const Bins& bins, std::uint64_t usualPixels, unsigned channels) try
    : m_state(std::make_unique<State>(specFor(type, bins, usualPixels, channels))) {
} catch (...) {
    translation::rethrowAsPublic();
}

DeviceHistogram::DeviceHistogram(DeviceHistogram&& other) noexcept = default;
DeviceHistogram& DeviceHistogram::operator=(DeviceHistogram&& other) noexcept = default;
DeviceHistogram::~DeviceHistogram() = default;

const std::vector<double>& DeviceHistogram::edges() const {
    return m_state->edges();
}

std::size_t DeviceHistogram::size() const {
    return m_state->size();
}

std::size_t DeviceHistogram::indexOf(std::size_t bin, unsigned channel) const {
    return channel * m_state->countersPerChannel() + bin;
}

std::size_t DeviceHistogram::indexOf(Outside which, unsigned channel) const {
    return indexOf(m_state->bins() + static_cast<std::size_t>(which), channel);
}

void DeviceHistogram::count(const Samples& samples, const Counters& counters, Stream stream) try {
    m_state->queue(samples, counters, stream, true);
} catch (...) {
    translation::rethrowAsPublic();
}

void DeviceHistogram::add(const Samples& samples, const Counters& counters, Stream stream) try {
    m_state->queue(samples, counters, stream, false);
} catch (...) {
    translation::rethrowAsPublic();
}

} // namespace warptally::api
