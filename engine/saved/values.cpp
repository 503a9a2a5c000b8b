#include "engine/saved/values.h"

#include "engine/core/errors.h"

namespace warptally {

std::shared_ptr<const ValueTable> valueTableOf(const Histogram& histogram, SampleType type) {
    constexpr std::uint64_t mostBytes = 500 << 20; // There is no data to count again, and only this one copy.
    if (!ValueTable::suits(type, histogram.channels(), mostBytes)) {
        return nullptr;
    }
    const kernels::Encoding& encoding = encodingOf(type);
    Histogram patterns(ValueTable::patternBins(type), histogram.channels());
    for (unsigned channel = 0; channel < histogram.channels(); ++channel) {
        const std::span<std::uint64_t> byPattern = patterns.counters(channel);
        for (unsigned bin = 0; bin < histogram.bins().size(); ++bin) {
            const std::uint64_t count = histogram.counts(channel)[bin];
            if (const auto value = count != 0 ? onlyValueOf(type, histogram.bins(), bin) : std::nullopt) {
                byPattern[encoding.bitsOf(keysOf(type, *value).last)] = count;
            }
        }
        if (isFloat(type)) {
            byPattern[encoding.bitsOf(0)] = histogram.outside(channel, kernels::NotANumber);
            byPattern[encoding.bitsOf(encoding.firstFinite - 1)] = histogram.outside(channel, kernels::MinusInfinity);
            byPattern[encoding.bitsOf(encoding.lastFinite + 1)] = histogram.outside(channel, kernels::PlusInfinity);
        }
        if (patterns.samples(channel) != histogram.samples(channel)) {
            return nullptr;
        }
    }
    return std::make_shared<ValueTable>(type, std::move(patterns));
}

Result inBinsOf(const Request& request, Result saved) {
    saved.request = request;
    saved.channel = request.channel ? std::optional(channelIndex(saved.source, *request.channel)) : std::nullopt;
    const SampleType type = saved.source.type;
    BinOptions own = request.bins;
    own.zoom = own.alsoCover = std::nullopt;
    if (request.bins == BinOptions{} || (own == BinOptions{} && (!saved.values || !request.bins.zoom))) {
        return saved;
    }
    if (!saved.values) {
        if (chooseBins(own, type, pooled(saved.summaries)) != saved.histogram.bins()) {
            throw UsageError(Option::Bins,
                             "a saved result has only the bins that it was counted in, unless each holds one value.");
        }
        return saved;
    }
    Summary all;
    for (unsigned channel = 0; channel < saved.histogram.channels(); ++channel) {
        all.append(saved.channel.value_or(channel) == channel ? saved.values->summary(channel) : Summary{});
    }
    saved.histogram = saved.values->binned(chooseBins(request.bins, type, all));
    saved.execution.rebinned = true;
    saved.exactValues = request.bins.exact && !request.bins.zoom;
    saved.extent = own == BinOptions{} ? saved.extent : extentOf(request.bins, type, all);
    return saved;
}

} // namespace warptally
