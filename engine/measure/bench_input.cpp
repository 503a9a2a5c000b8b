#include "engine/measure/bench_input.h"

#include "engine/core/clock.h"
#include "engine/core/errors.h"
#include "engine/core/parallel.h"
#include "engine/core/platform.h"
#include "engine/core/wording.h"
#include "engine/cpu/cpu_methods.h"
#include "kernels/runtime/kernel_set.h"

#include <fmt/format.h>

#include <filesystem>

namespace warptally {

std::optional<BinSpec> withRoomForMaximum(const BinSpec& bins, const SampleView& samples) {
    if (bins.spacing() != Spacing::Even || bins.upperEnd() != UpperEnd::Closed) {
        return std::nullopt;
    }
    const double high = bins.high();
    const std::optional<std::uint64_t> next = firstKeyFrom(samples.type, high, true);
    const auto inside = [&](UpperEnd end) {
        const Histogram counts = countOnCpu(samples, BinSpec::even(1, bins.low(), high, end));
        std::uint64_t sum = 0;
        for (unsigned channel = 0; channel < counts.channels(); ++channel) {
            sum += counts.counts(channel)[0];
        }
        return sum;
    };
    if (!next || firstKeyFrom(samples.type, high) == next || inside(UpperEnd::Closed) == inside(UpperEnd::Open)) {
        return std::nullopt;
    }
    // CUB finds a float's bin in f32, so the next value alone could still round to the end of the last one.
    const double room = isFloat(samples.type) ? (high - bins.low()) * 0x1p-21 : 0;
    const std::uint64_t end = firstKeyFrom(samples.type, high + room, true).value_or(*next);
    return BinSpec::even(bins.size(), bins.low(), static_cast<double>(valueOfKey(samples.type, end)), UpperEnd::Open);
}

BenchInput::BenchInput(const BenchCase& benchCase, Device* card, const std::stop_token& stop) {
    const Clock opening;
    const std::shared_ptr<Dataset> dataset = openSource(benchCase.source, stop);
    const DatasetInfo& info = dataset->info();
    if (info.pixels == 0) {
        throw UsageError(fmt::format("{} has no samples, so there is nothing to time.", info.path));
    }
    m_description.readSeconds = opening.seconds();
    const std::uint64_t room =
        std::min<std::uint64_t>(platform::availableMemory(), card == nullptr ? ~0ULL : card->freeBytes()) / 2;
    m_view = info.view(nullptr, std::min(info.pixels, divideUp(room, info.pixelBytes())));
    const auto note = [this](const std::string& text) {
        m_description.note += (m_description.note.empty() ? "" : " ") + text;
    };
    if (m_view.width < info.pixels) {
        note(fmt::format("Only the first {} of {} fit in memory.", byteSize(m_view.bytes()), byteSize(info.bytes())));
    }
    if (info.leftOut.any()) {
        note("Samples that are left out are timed too, all as one value.");
    }
    load(*dataset, card, stop);

    m_bins = chooseBinsFor(m_view, benchCase.bins);
    const bool racesCub = card != nullptr && dataset->recipe() == nullptr &&
                          std::ranges::count(benchCase.configs, "cub", &MethodConfig::method) != 0;
    if (const std::optional<BinSpec> wider = racesCub ? withRoomForMaximum(m_bins, m_view) : std::nullopt) {
        m_bins = *wider;
        note(fmt::format("The bins reach to {:.9g}, because CUB drops samples on the last edge.", m_bins.high()));
    }
    if (benchCase.region) {
        m_view.data += benchCase.region->left * m_view.pixelBytes();
        m_view.rows = m_view.width / benchCase.region->stride;
        m_view.stride = benchCase.region->stride * m_view.pixelBytes();
        m_view.width = benchCase.region->width;
    }
    const auto* const synthetic = std::get_if<Synthetic>(&benchCase.source);
    if (synthetic != nullptr &&
        (synthetic->seed != Synthetic{}.seed || synthetic->generator != Synthetic{}.generator)) {
        note(fmt::format("Seed {} of {}.", synthetic->seed, nameOf(synthetic->generator)));
    }
    m_description.synthetic = synthetic != nullptr;
    m_description.data = synthetic != nullptr ? std::string(nameOf(synthetic->distribution))
                                              : std::filesystem::path(info.path).filename().string();
    m_description.sweep = benchCase.sweep;
    m_description.requestClass = benchCase.requestClass;
    if (!benchCase.requestClass.empty()) {
        note(fmt::format("{} edges from {:.6g} to {:.6g}.", m_bins.spacing() == Spacing::Even ? "Even" : "Uneven",
                         m_bins.low(), m_bins.high()));
    }
    m_description.type = info.type;
    m_description.channels = info.channelCount();
    m_description.bins = m_bins.size();
    m_description.strided = benchCase.region.has_value();
    m_description.bytes = m_view.bytes();
}

void BenchInput::load(Dataset& dataset, Device* card, const std::stop_token& stop) {
    constexpr std::uint64_t pieceBytes = 32 << 20;
    m_host = HostBuffer(m_view.bytes());
    m_view.data = m_host.get();
    const bool generates = card != nullptr && dataset.recipe() != nullptr;
    const std::uint64_t wanted = divideUp(card == nullptr ? pieceBytes / 8 : pieceBytes, m_view.pixelBytes());
    const std::uint64_t piecePixels = std::min(roundUp(wanted, dataset.granule()), m_view.width);
    kernels::Buffer pinned;
    std::unique_ptr<kernels::Stopwatch> stopwatch;
    if (card != nullptr) {
        m_onCard = card->allocate(m_view.bytes());
        pinned = card->allocatePinned(piecePixels * m_view.pixelBytes());
        stopwatch = card->makeStopwatch();
    }
    const auto onCard = [&](const auto& work) {
        stopwatch->start();
        work();
        stopwatch->stop();
        return stopwatch->take();
    };
    for (std::uint64_t first = 0; first < m_view.width; first += piecePixels) {
        throwIfStopped(stop);
        const SampleView piece = m_view.run(first, piecePixels);
        const std::uint64_t offset = first * m_view.pixelBytes();
        if (generates) {
            m_description.readSeconds += onCard([&] {
                card->kernels().generate(*card, *dataset.recipe(), first * piece.channels, piece.samples(),
                                         m_onCard.get() + offset);
            });
            card->download(pinned.get(), m_onCard.get() + offset, piece.bytes());
        } else {
            const Clock clock;
            dataset.read(first, piece.width, card == nullptr ? m_host.get() + offset : pinned.get());
            m_description.readSeconds += clock.seconds();
        }
        if (card != nullptr) {
            // Generated data crosses the bus once more, so that its end-to-end time is that of data from the host.
            m_description.uploadSeconds +=
                onCard([&] { card->upload(m_onCard.get() + offset, pinned.get(), piece.bytes()); });
            parallelPieces(piece.bytes(), 1 << 20, [&](std::uint64_t at, std::uint64_t size) {
                std::copy_n(pinned.get() + at, size, m_host.get() + offset + at);
            });
        }
    }
}

SampleView BenchInput::share(std::uint64_t parts, bool onCard) const {
    SampleView view = m_view;
    std::uint64_t& length = view.rows > 1 ? view.rows : view.width;
    length = divideUp(length, parts);
    if (onCard) {
        view.data = m_onCard.get() + (m_view.data - m_host.get());
        view.onDevice = true;
    }
    return view;
}

const Histogram& BenchInput::expected(std::uint64_t parts) {
    if (!m_expected.contains(parts)) {
        m_expected.emplace(parts, countOnCpu(share(parts, false), m_bins));
    }
    return m_expected.at(parts);
}

} // namespace warptally
