#include "engine/run/stats_pass.h"

#include "engine/cpu/cpu_methods.h"
#include "engine/gpu/gpu_methods.h"

namespace warptally {

Execution executionOf(Plan plan, const Device* device) {
    return {std::move(plan), device == nullptr ? std::nullopt : std::optional(device->properties())};
}

std::unique_ptr<Summarizer> summarizerFor(Device* device) {
    return device == nullptr ? cpuSummarizer() : gpuSummarizer(*device);
}

StatsPass::StatsPass(const DatasetInfo& info, const ChunkFeed& feed, const Method& valueCounter,
                     const Settings& settings, const std::optional<DatasetStats>& earlier)
    : m_info(info), m_summarizer(earlier ? nullptr : summarizerFor(feed.device())), m_summaries(info.channels.size()),
      m_flagged(info.leftOut.flagged ? info.channels.size() : 0) {
    if (hasValueTable(info)) {
        m_values.emplace(valueCounter,
                         CountSpec{ValueTable::patternType(info.type), info.channelCount(),
                                   ValueTable::patternBins(info.type), feed.chunkPixels() * info.channelCount(),
                                   settings},
                         feed.device());
    }
    m_execution = executionOf(m_values ? m_values->plan() : Plan{}, feed.device());
    if (earlier) {
        m_summaries = earlier->summaries;
    }
}

bool StatsPass::extremesAreFinal() const {
    const SampleType type = m_info.type;
    const auto end = [&](std::uint64_t key, int inward) {
        return valueOfKey(type, key + (m_info.leftOut.skippable() == key ? inward : 0));
    };
    const Value lowest = end(encodingOf(type).firstFinite, 1);
    const Value highest = end(encodingOf(type).lastFinite, -1);
    return std::ranges::all_of(m_summaries, [&](const Summary& summary) {
        return summary.min && summary.max && summary.min->value == lowest && summary.max->value == highest;
    });
}

void StatsPass::add(const Chunk& chunk, Timing& timing, const std::function<void()>& afterSlice) {
    // The table of a narrow type gives everything but the positions of its extremes.
    if (m_summarizer && (!m_values || !extremesAreFinal())) {
        const std::vector<Summary> summaries = m_summarizer->summarize(chunk.view, !m_values);
        for (std::size_t channel = 0; channel < summaries.size(); ++channel) {
            m_summaries[channel].append(summaries[channel], chunk.first);
        }
    }
    m_pixels += chunk.view.pixels();
    for (std::uint64_t pixel = 0; m_values && chunk.view.flags != nullptr && pixel < chunk.view.width; ++pixel) {
        for (std::size_t channel = 0; channel < m_flagged.size(); ++channel) {
            m_flagged[channel] += chunk.view.flags[pixel * m_flagged.size() + channel];
        }
    }

    if (m_values) {
        m_values->add(chunk.view.as(ValueTable::patternType(chunk.view.type)), timing, afterSlice);
    } else {
        afterSlice();
    }
}

DatasetStats StatsPass::snapshot(Timing& timing) {
    DatasetStats stats{m_summaries, nullptr, m_execution};
    if (!m_values) {
        return stats;
    }
    auto table = std::make_shared<ValueTable>(m_info.type, m_values->read(timing));
    if (m_info.leftOut.rank) {
        table->remove(*m_info.leftOut.rank, m_flagged);
    }
    stats.values = std::move(table);
    for (unsigned channel = 0; channel < m_summaries.size(); ++channel) {
        Summary& summary = stats.summaries[channel];
        summary = stats.values->summary(channel);
        summary.min = m_summaries[channel].min;
        summary.max = m_summaries[channel].max;
    }
    return stats;
}

} // namespace warptally
