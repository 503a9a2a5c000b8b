#include "engine/learn/lesson_input.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"

#include <fmt/format.h>

namespace warptally {
namespace {

TraceInput samplesOf(Engine& engine, const LessonInput& input, const std::stop_token& stop) {
    const bool ownBins = input.bins != BinOptions{};
    if (const auto* const phrase = std::get_if<Phrase>(&input.data)) {
        if (phrase->text.size() > mostPhraseBytes) {
            throw UsageError(fmt::format("A phrase has at most {} bytes.", grouped(mostPhraseBytes)));
        }
        const std::span bytes = std::as_bytes(std::span(phrase->text));
        const BinOptions letters{.bins = 7, .range = Interval{'a', 'a' + 28}, .openEnd = true};
        BinOptions bins = ownBins ? input.bins : letters;
        bins.range = bins.edges.empty() ? bins.range.value_or(Interval{0, 256}) : bins.range;
        return {{bytes.begin(), bytes.end()}, SampleType::U8, 1, chooseBins(bins, SampleType::U8)};
    }
    if (const auto* const synthetic = std::get_if<Synthetic>(&input.data)) {
        BinOptions bins = ownBins ? input.bins : naturalBins(*synthetic);
        bins.range = bins.edges.empty() ? bins.range.value_or(rangeOf(*synthetic)) : bins.range;
        const std::unique_ptr<Dataset> dataset = openSynthetic(*synthetic);
        TraceInput samples = traceInputOf(*dataset, bins, 0, dataset->info().pixels);
        samples.recipe = *synthetic;
        return samples;
    }
    if (const auto* const tried = std::get_if<KernelTrial>(&input.data)) {
        return inputOf(tried->trial, tried->histogram);
    }
    return engine.read(std::get<Excerpt>(input.data), input.bins, stop);
}

} // namespace

TraceInput traceInputOf(Engine& engine, const LessonInput& input, const std::stop_token& stop) {
    TraceInput samples = samplesOf(engine, input, stop);
    samples.sms = std::holds_alternative<KernelTrial>(input.data) ? samples.sms : input.sms;
    return samples;
}

} // namespace warptally
