#include "engine/run/survey.h"

#include "engine/cpu/cpu_methods.h"
#include "engine/gpu/gpu_methods.h"

namespace warptally {

Execution executionOf(Plan plan, const Device* device) {
    return {std::move(plan), device == nullptr ? std::nullopt : std::optional(device->properties())};
}

std::unique_ptr<Summarizer> summarizerFor(Device* device) {
    return device == nullptr ? cpuSummarizer() : gpuSummarizer(*device);
}

Surveyor::Surveyor(Dataset& dataset, const ChunkFeed& feed, const Method& valueCounter, const Settings& settings,
                   bool withPreview, const std::optional<Survey>& earlier)
    : m_dataset(dataset), m_summarizer(earlier ? nullptr : summarizerFor(feed.device())),
      m_summaries(dataset.info().channels.size()) {
    const DatasetInfo& info = dataset.info();
    if (hasValueTable(info)) {
        m_values.emplace(valueCounter,
                         Job{ValueTable::patternType(info.type), info.channelCount(),
                             ValueTable::patternBins(info.type), feed.chunkPixels() * info.channelCount(), settings},
                         feed.device());
    }
    m_execution = executionOf(m_values ? m_values->plan() : Plan{}, feed.device());
    if (earlier) {
        m_summaries = earlier->summaries;
        m_earlierPreview = earlier->preview;
    } else if (withPreview) {
        m_preview.emplace(info);
    }
}

bool Surveyor::extremesAreFinal() const {
    const SampleType type = m_dataset.info().type;
    const Value lowest = valueOfKey(type, encodingOf(type).firstFinite);
    const Value highest = valueOfKey(type, encodingOf(type).lastFinite);
    return std::ranges::all_of(m_summaries, [&](const Summary& summary) {
        return summary.min && summary.max && summary.min->value == lowest && summary.max->value == highest;
    });
}

void Surveyor::add(const Chunk& chunk, Timing& timing, const std::function<void()>& afterSlice) {
    // The table of a narrow type gives everything but the positions of its extremes.
    if (m_summarizer && (!m_values || !extremesAreFinal())) {
        const std::vector<Summary> summaries = m_summarizer->summarize(chunk.view, !m_values);
        for (std::size_t channel = 0; channel < summaries.size(); ++channel) {
            m_summaries[channel].append(summaries[channel], chunk.first);
        }
    }
    m_pixels += chunk.view.width;
    addToPreview(chunk);
    if (m_values) {
        m_values->add(chunk.view.as(ValueTable::patternType(chunk.view.type)), timing, afterSlice);
    } else {
        afterSlice();
    }
}

void Surveyor::addToPreview(const Chunk& chunk) {
    if (!m_preview) {
        return;
    }
    std::vector<std::byte> fetched;
    m_preview->advanceTo(m_pixels, [&](std::uint64_t first, std::uint64_t count) -> const std::byte* {
        if (chunk.host != nullptr) {
            return chunk.host + (first - chunk.first) * chunk.view.pixelBytes();
        }
        fetched.resize(count * chunk.view.pixelBytes());
        m_dataset.read(first, count, fetched.data());
        return fetched.data();
    });
}

Survey Surveyor::snapshot(Timing& timing) {
    Survey survey{m_summaries, nullptr, m_preview ? std::make_shared<Preview>(m_preview->preview()) : m_earlierPreview,
                  m_execution};
    if (!m_values) {
        return survey;
    }
    survey.values = std::make_shared<ValueTable>(m_dataset.info().type, m_values->read(timing));
    for (unsigned channel = 0; channel < m_summaries.size(); ++channel) {
        Summary& summary = survey.summaries[channel];
        summary = survey.values->summary(channel);
        summary.min = m_summaries[channel].min;
        summary.max = m_summaries[channel].max;
    }
    return survey;
}

} // namespace warptally
