#include "kernels/runtime/kernel_accumulator.cuh"

#include <utility>

namespace warptally::kernels::WARPTALLY_BUILD {

template <class T>
Span<const T> KernelAccumulator::keep(const std::vector<T>& values) {
    if (values.empty()) {
        return {};
    }
    return spanOf<const T>(m_buffers.emplace_back(m_device.uploaded(values)).get(), values.size());
}

KernelAccumulator::KernelAccumulator(Device& device, const CountSpec& spec, Prepare prepare, const LookupPlan& lookup)
    : m_device(device), m_settings(spec.settings), m_samplesAtOnce(spec.samplesAtOnce) {
    const Thresholds& thresholds = spec.thresholds;
    const LookupKind kind = lookup.lookup.kind;
    m_bins.lookup = suitedTo(device.properties(), lookup.lookup);
    m_bins.hints = keep(lookup.hints);
    if (kind == LookupKind::Search) {
        const std::vector<std::uint64_t>& starts = thresholds.starts;
        m_bins.starts = thresholds.encoding.bytes == 8
                            ? keep(starts).as<const std::byte>()
                            : keep(std::vector<std::uint32_t>(starts.begin(), starts.end())).as<const std::byte>();
    }
    m_bins.channels = spec.channels;
    m_bins.slotsPerChannel = thresholds.slotCount();
    m_bins.cells = static_cast<unsigned>(spec.cells(m_bins.lookup));
    m_bins.cellsPerChannel = m_bins.cells / spec.channels;
    m_counts = scratch<Count>(std::size_t{spec.channels} * thresholds.slotCount());
    m_launcher = prepare(*this);
}

void KernelAccumulator::requireAtMost(unsigned most, const std::string& things, std::uint64_t asked) {
    if (asked > most) {
        throw Declined("it takes at most " + std::to_string(most) + " " + things + ", and this has " +
                       std::to_string(asked));
    }
}

void KernelAccumulator::resetInKernel(unsigned mostSlots) {
    if (m_counts.size <= mostSlots) {
        m_lateReset.zeroedRound = zeroed<unsigned>(1);
    }
}

LateReset KernelAccumulator::takeReset() {
    if (!std::exchange(m_resetOwed, false)) {
        return {};
    }
    m_lateReset.round = m_lateReset.round == 1 ? 2 : 1; // It need only differ from the last.
    return m_lateReset;
}

void KernelAccumulator::reset() {
    m_resetOwed = m_lateReset.zeroedRound.size != 0;
    if (!m_resetOwed) {
        m_device.zero(m_counts.data, m_counts.size * sizeof(Count));
    }
}

void KernelAccumulator::add(const SampleRows& samples) {
    forEachPiece(samples, m_launchSamples, [this](const SampleRows& piece) { m_launcher(samplesOf(piece)); });
}

std::vector<std::uint64_t> KernelAccumulator::read() {
    std::vector<std::uint64_t> slots(m_counts.size);
    if (!m_resetOwed) {
        m_device.download(slots.data(), m_counts.data, m_counts.size * sizeof(Count));
    }
    return slots;
}

void KernelAccumulator::useCounters(std::uint64_t* slots) {
    m_counts = spanOf<Count>(slots, m_counts.size);
    // A late reset is owed until the next launch, and its rounds alternate. Neither suits memory that others read.
    m_lateReset = {};
    m_resetOwed = false;
}

} // namespace warptally::kernels::WARPTALLY_BUILD
