// Samples of 8 and 16 bits are counted by value, and binned when the result is read.
#include "engine/cpu/bit_planes.h"
#include "engine/cpu/run_counter.h"

#include <array>

namespace warptally {
namespace {

template <class Word>
constexpr std::size_t tableStride = (std::size_t{1} << 8 * sizeof(Word)) + RunCounter::padding;

template <class Word, std::size_t Tables>
void countValues(const SampleView& run, std::uint32_t* counters) {
    using Load = std::conditional_t<sizeof(Word) == 1, std::uint32_t, Word>;
    constexpr std::size_t perLoad = sizeof(Word) == 1 ? 4 : 1;
    constexpr std::size_t loads = sizeof(Word) == 1 ? Tables : 12;
    const std::byte* const data = run.data;
    const std::size_t samples = run.samples();
    std::size_t done = 0;
    for (; done + loads * perLoad <= samples; done += loads * perLoad) {
        __builtin_prefetch(data + done * sizeof(Word) + 1024);
#pragma GCC unroll 16
        for (std::size_t load = 0; load < loads; ++load) {
            const auto words = wordAt<Load>(data + done * sizeof(Word), load);
#pragma GCC unroll 4
            for (std::size_t i = 0; i < perLoad; ++i) {
                const auto value = static_cast<Word>(words >> 8 * sizeof(Word) * i);
                ++counters[(load * perLoad + i) % Tables * tableStride<Word> + value];
            }
        }
    }
    for (; done < samples; ++done) {
        ++counters[done % Tables * tableStride<Word> + wordAt<Word>(data, done)];
    }
}

/// Tables of 65,536 counters crowd each other out of the cache, so there are several only where values repeat.
template <std::size_t Channels>
void countHalves(const SampleView& run, std::uint32_t* counters) {
    constexpr std::uint64_t blockPixels = 16384;
    constexpr std::size_t looks = 64;
    for (std::uint64_t first = 0; first < run.width; first += blockPixels) {
        const SampleView block = run.run(first, blockPixels);
        std::size_t repeats = 0;
        for (std::size_t i = Channels; i < std::min(looks, block.samples()); ++i) {
            repeats += wordAt<std::uint16_t>(block.data, i) == wordAt<std::uint16_t>(block.data, i - Channels) ? 1 : 0;
        }
        repeats > looks / 8 ? countValues<std::uint16_t, 4>(block, counters)
                            : countValues<std::uint16_t, Channels>(block, counters);
    }
}

#ifdef WARPTALLY_X86
/// Bit planes take one channel at a time, so the channels are separated first.
template <std::size_t Channels>
WARPTALLY_AVX512 void countChannelsInPlanes(const SampleView& run, std::uint32_t* counters) {
    constexpr std::size_t blockPixels = 32768;
    std::array<std::array<std::byte, blockPixels>, Channels> apart;
    for (std::uint64_t first = 0; first < run.width; first += blockPixels) {
        const SampleView block = run.run(first, blockPixels);
        for (std::size_t pixel = 0; pixel < block.width; ++pixel) {
            for (std::size_t channel = 0; channel < Channels; ++channel) {
                apart[channel][pixel] = block.data[pixel * Channels + channel];
            }
        }
        for (std::size_t channel = 0; channel < Channels; ++channel) {
            countInBitPlanes(std::span(apart[channel]).first(block.width),
                             counters + channel * tableStride<std::uint8_t>);
        }
    }
}
#endif

template <std::size_t Channels>
RunCounter byteCounter([[maybe_unused]] Simd simd) {
    constexpr std::size_t tables = Channels == 3 ? 9 : 8;
    RunCounter counter{tables, 256, tableStride<std::uint8_t>, true, false, countValues<std::uint8_t, tables>, {}};
#ifdef WARPTALLY_X86
    if (simd == Simd::Avx512) {
        counter.count = [](const SampleView& run, std::uint32_t* counters) {
            constexpr std::uint64_t fewestForPlanes = 2048; // Emptying them costs as much as counting a thousand bytes.
            if (run.width < fewestForPlanes) {
                countValues<std::uint8_t, tables>(run, counters);
            } else if constexpr (Channels == 1) {
                countInBitPlanes({run.data, run.width}, counters);
            } else {
                countChannelsInPlanes<Channels>(run, counters);
            }
        };
    }
#endif
    return counter;
}

template <std::size_t Channels>
RunCounter counterOf(unsigned sampleBytes, Simd simd) {
    if (sampleBytes == 1) {
        return byteCounter<Channels>(simd);
    }
    RunCounter counter{Channels == 3 ? 3 : 4, 65536, tableStride<std::uint16_t>, true, false, {}, {}};
    if constexpr (Channels <= 2) {
        counter.count = countHalves<Channels>;
    } else {
        counter.count = countValues<std::uint16_t, Channels>;
    }
    return counter;
}

} // namespace

RunCounter valueCounter(unsigned sampleBytes, unsigned channels, Simd simd) {
    constexpr std::array byChannels{counterOf<1>, counterOf<2>, counterOf<3>, counterOf<4>};
    RunCounter counter = byChannels.at(channels - 1)(sampleBytes, simd);
    counter.countEqual = [sampleBytes, stride = counter.stride](const SampleView& run, std::uint32_t* counters) {
        for (std::size_t channel = 0; channel < run.channels; ++channel) {
            const std::size_t value =
                sampleBytes == 1 ? wordAt<std::uint8_t>(run.data, channel) : wordAt<std::uint16_t>(run.data, channel);
            counters[channel * stride + value] += static_cast<std::uint32_t>(run.width);
        }
    };
    return counter;
}

} // namespace warptally
