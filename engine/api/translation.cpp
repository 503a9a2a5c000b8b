#include "engine/api/translation.h"

#include "engine/core/errors.h"

#include <fmt/format.h>

namespace warptally::api::translation {

// The enumerations are converted by number.
static_assert(static_cast<std::size_t>(SampleType::F64) + 1 == allSampleTypes.size());
static_assert(static_cast<int>(SampleType::F16) == static_cast<int>(warptally::SampleType::F16));
static_assert(static_cast<unsigned>(Outside::MinusInfinity) == kernels::MinusInfinity &&
              kernels::MinusInfinity + 1 == kernels::OutsideSlots);

warptally::SampleType toEngine(SampleType type) {
    if (static_cast<std::size_t>(type) >= allSampleTypes.size()) {
        throw warptally::UsageError("type: this is not a SampleType.");
    }
    return static_cast<warptally::SampleType>(type);
}

BinOptions toEngine(const Bins& bins) {
    if (bins.edges && (bins.count || bins.range || bins.edges->size() < 2)) {
        throw warptally::UsageError("edges: give at least two, and neither a count nor a range beside them.");
    }
    BinOptions options;
    options.bins = bins.count;
    if (bins.range) {
        options.range = Interval{bins.range->first, bins.range->second};
    }
    options.edges = bins.edges.value_or(options.edges);
    options.openEnd = bins.upperEnd == UpperEnd::Open;
    validate(options);
    return options;
}

SampleView toEngine(const Samples& samples) {
    requireChannels(samples.channels);
    const SampleView view{static_cast<const std::byte*>(samples.data),
                          toEngine(samples.type),
                          samples.channels,
                          samples.pixels,
                          samples.rows,
                          samples.rows > 1 ? samples.stride : 0};
    // A negative count arrives as a huge one.
    constexpr std::uint64_t mostBytes = std::numeric_limits<std::ptrdiff_t>::max();
    const std::uint64_t mostRowBytes = mostBytes / std::max<std::uint64_t>(view.rows, 1);
    if (view.width > mostRowBytes / view.pixelBytes() || view.stride > mostRowBytes) {
        throw warptally::UsageError("samples: no memory is that large. Check the pixels, the rows and the stride.");
    }
    if (view.rows > 1 && view.stride < view.width * view.pixelBytes()) {
        throw warptally::UsageError(fmt::format("samples: a stride of {} bytes is less than a row of {}.", view.stride,
                                                view.width * view.pixelBytes()));
    }
    if (view.data == nullptr && view.pixels() != 0) {
        throw warptally::UsageError("samples: the pointer is null.");
    }
    return view;
}

void requireChannels(unsigned channels) {
    if (channels < 1 || channels > maxChannels) {
        throw warptally::UsageError(fmt::format("channels: there must be from 1 to {}.", maxChannels));
    }
}

Histogram toPublic(const warptally::Histogram& histogram, warptally::SampleType type,
                   const std::vector<std::string>& names) {
    const std::span<const double> edges = histogram.bins().edges();
    Histogram result{static_cast<SampleType>(type), {edges.begin(), edges.end()}, {}, {}};
    for (unsigned channel = 0; channel < histogram.channels(); ++channel) {
        const std::span<const std::uint64_t> counts = histogram.counts(channel);
        result.channels.push_back({names.empty() ? std::to_string(channel) : names.at(channel),
                                   {counts.begin(), counts.end()},
                                   histogram.outside(channel, kernels::Below),
                                   histogram.outside(channel, kernels::Above),
                                   histogram.outside(channel, kernels::NotANumber),
                                   histogram.outside(channel, kernels::PlusInfinity),
                                   histogram.outside(channel, kernels::MinusInfinity)});
    }
    return result;
}

void rethrowAsPublic() {
    try {
        throw;
    } catch (const warptally::UsageError& error) {
        const Diagnostic& cause = error.diagnostic;
        throw UsageError(cause.option == Option::Entry ? "tensor: " + cause.text : error.what());
    } catch (const warptally::FileError& error) {
        throw FileError(error.what());
    } catch (const warptally::DeviceError& error) {
        throw DeviceError(error.what());
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        throw Error(error.what());
    }
}

} // namespace warptally::api::translation
