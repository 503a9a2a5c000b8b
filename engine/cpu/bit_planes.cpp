// Bytes are sorted into four queues by their top two bits. The other six become one set bit in a 64-bit word, and a
// tree of carry-save adders sums 512 such bit columns at once, as binary numbers that lie across several registers.
#include "engine/cpu/bit_planes.h"

#ifdef WARPTALLY_X86

#include <immintrin.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

// NOLINTBEGIN(portability-simd-intrinsics): value_counter.cpp has the portable way.
namespace warptally {
namespace {

constexpr std::size_t registerBytes = 64;
constexpr std::size_t planeCount = 5;
constexpr std::size_t blockBytes = 8 << planeCount; ///< The tree takes this many values, and gives one carry.
constexpr std::size_t roundBytes = 30 * blockBytes; ///< So that the carries of a round fit in one-byte counters.

using Planes = __m512i[planeCount];

/// Adds 2 << `Plane` words of each lane, from word `first` on, and returns what the plane carries out.
template <std::size_t Plane>
WARPTALLY_AVX512 inline __m512i addWords(Planes& planes, const std::byte* block, std::size_t first) {
    __m512i two[2];
#pragma GCC unroll 2
    for (std::size_t i = 0; i < 2; ++i) {
        const std::size_t word = first + (i << Plane);
        if constexpr (Plane == 0) {
            // A rotation heeds only the low six bits of each lane, so eight loads a byte apart cover 64 values.
            const __m512i values = _mm512_loadu_si512(block + word / 8 * registerBytes + word % 8);
            two[i] = _mm512_maskz_rolv_epi64(0xff, _mm512_set1_epi64(1), values);
        } else {
            two[i] = addWords<Plane - 1>(planes, block, word);
        }
    }
    constexpr int majority = 0xe8;
    constexpr int parity = 0x96;
    const __m512i carry = _mm512_ternarylogic_epi64(planes[Plane], two[0], two[1], majority);
    planes[Plane] = _mm512_ternarylogic_epi64(planes[Plane], two[0], two[1], parity);
    return carry;
}

/// Adds to byte `i` of `sums` how many of the eight lanes have bit `i` set.
WARPTALLY_AVX512 inline __m512i addColumns(__m512i sums, __m512i words) {
    std::array<std::uint64_t, 8> lanes{};
    _mm512_storeu_si512(lanes.data(), words);
    asm("" : "+m"(lanes)); // Masks load from memory on ports that are idle; extracting lanes would take the busy ones.
    for (const std::uint64_t lane : lanes) {
        sums = _mm512_mask_sub_epi8(sums, lane, sums, _mm512_set1_epi8(-1));
    }
    return sums;
}

WARPTALLY_AVX512 inline void addWeighted(__m512i sums, std::size_t plane, std::uint32_t* counters) {
    std::array<std::uint8_t, registerBytes> bytes{};
    _mm512_storeu_si512(bytes.data(), sums);
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        counters[i] += std::uint32_t{bytes[i]} << plane;
    }
}

/// The bytes with the same top two bits that wait to be counted, and the low bits of their 64 counters.
struct Queue {
    Planes planes = {};
    std::size_t size = 0;
    alignas(registerBytes) std::byte values[roundBytes + blockBytes + registerBytes];

    WARPTALLY_AVX512 void countWholeBlocks(std::uint32_t* counters) {
        Planes local;
        std::copy_n(planes, planeCount, local);
        __m512i carries = _mm512_setzero_si512();
        std::size_t done = 0;
        for (; done + blockBytes <= size; done += blockBytes) {
            carries = addColumns(carries, addWords<planeCount - 1>(local, values + done, 0));
        }
        if (done != 0) {
            std::copy_n(local, planeCount, planes);
            addWeighted(carries, planeCount, counters);
            std::memcpy(values, values + done, blockBytes);
            size -= done;
        }
    }

    WARPTALLY_AVX512 void countRest(std::uint32_t* counters) const {
        __m512i sums = _mm512_setzero_si512();
        for (std::size_t plane = planeCount; plane-- > 0;) {
            sums = addColumns(_mm512_add_epi8(sums, sums), planes[plane]); // At most 8 × 31.
        }
        addWeighted(sums, 0, counters);
        for (std::size_t i = 0; i < size; ++i) {
            ++counters[std::to_integer<unsigned>(values[i]) % 64];
        }
    }
};

WARPTALLY_AVX512 void enqueue(const std::byte* bytes, std::size_t size, std::array<Queue, 4>& queues) {
    std::array<std::byte*, 4> ends{};
    std::ranges::transform(queues, ends.begin(), [](Queue& queue) { return queue.values + queue.size; });
    for (std::size_t done = 0; done < size; done += registerBytes) {
        __builtin_prefetch(bytes + done + roundBytes); // The next round arrives while this one is counted.
        const __m512i values = _mm512_loadu_si512(bytes + done);
        const std::uint64_t top = _mm512_movepi8_mask(values);
        const std::uint64_t next = _mm512_movepi8_mask(_mm512_add_epi8(values, values));
        const std::array masks{~(top | next), ~top & next, top & ~next, top & next};
#pragma GCC unroll 4
        for (std::size_t i = 0; i < masks.size(); ++i) {
            _mm512_storeu_si512(ends[i], _mm512_mask_compress_epi8(values, masks[i], values));
            ends[i] += std::popcount(masks[i]);
        }
    }
    for (std::size_t i = 0; i < queues.size(); ++i) {
        queues[i].size = static_cast<std::size_t>(ends[i] - queues[i].values);
    }
}

} // namespace

void countInBitPlanes(std::span<const std::byte> bytes, std::uint32_t* counters) {
    std::array<Queue, 4> queues;
    while (bytes.size() >= registerBytes) {
        const std::size_t size = std::min(bytes.size() / registerBytes * registerBytes, roundBytes);
        enqueue(bytes.data(), size, queues);
        for (std::size_t i = 0; i < queues.size(); ++i) {
            queues[i].countWholeBlocks(counters + 64 * i);
        }
        bytes = bytes.subspan(size);
    }
    for (std::size_t i = 0; i < queues.size(); ++i) {
        queues[i].countRest(counters + 64 * i);
    }
    for (const std::byte byte : bytes) {
        ++counters[std::to_integer<unsigned>(byte)];
    }
}

} // namespace warptally
// NOLINTEND(portability-simd-intrinsics)

#endif
