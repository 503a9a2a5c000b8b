#include "engine/formats/gguf/ggml_types.h"

#include <bit>

namespace warptally {
namespace {

using Codes = const std::uint8_t*;

float halfAt(Codes at) {
    const unsigned bits = at[0] | at[1] << 8;
    const std::uint32_t shifted = (bits & 0x7fff) << 13;
    const float magnitude = (bits & 0x7c00) == 0x7c00 ? std::bit_cast<float>(shifted | 0x7f800000)
                                                      : std::bit_cast<float>(shifted) * 0x1p112F;
    return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

/// `count` bits of a byte, from bit `first` up.
int bitsOf(unsigned byte, unsigned first, unsigned count) {
    return static_cast<int>(byte >> first & ((1U << count) - 1));
}

/// Q4_0, Q4_1, Q5_0 and Q5_1: a scale, perhaps a minimum, perhaps the fifth bits, and then 16 bytes. Byte i holds
/// the samples i and i + 16.
template <bool HasMinimum, bool HasFifth>
void decodeLegacy(Codes block, float* values) {
    const float scale = halfAt(block);
    const float minimum = HasMinimum ? halfAt(block + 2) : 0;
    const Codes fifth = block + (HasMinimum ? 4 : 2);
    const Codes nibbles = fifth + (HasFifth ? 4 : 0);
    for (unsigned half = 0; half < 2; ++half) {
        for (unsigned i = 0; i < 16; ++i) {
            const int level =
                bitsOf(nibbles[i], 4 * half, 4) + (HasFifth ? 16 * bitsOf(fifth[2 * half + i / 8], i % 8, 1) : 0);
            values[16 * half + i] = HasMinimum ? scale * static_cast<float>(level) + minimum
                                               : scale * static_cast<float>(level - (HasFifth ? 16 : 8));
        }
    }
}

void scaleBytes(float scale, Codes levels, unsigned count, float* values) {
    for (unsigned i = 0; i < count; ++i) {
        values[i] = scale * static_cast<float>(static_cast<std::int8_t>(levels[i]));
    }
}

template <unsigned HeadBytes>
void decodeQ8(Codes block, float* values) {
    scaleBytes(halfAt(block), block + HeadBytes, 32, values);
}

void decodeQ8K(Codes block, float* values) {
    scaleBytes(wordAt<float>(reinterpret_cast<const std::byte*>(block), 0), block + 4, 256, values);
}

/// Of sample `i` in group `group` of 16, where 64 bytes hold two bits of each of 256 samples.
int twoBitsOf(Codes packed, unsigned group, unsigned i) {
    return bitsOf(packed[group / 8 * 32 + group % 2 * 16 + i], group % 8 / 2 * 2, 2);
}

void decodeQ2K(Codes block, float* values) {
    for (unsigned group = 0; group < 16; ++group) {
        const float scale = halfAt(block + 80) * static_cast<float>(bitsOf(block[group], 0, 4));
        const float minimum = halfAt(block + 82) * static_cast<float>(bitsOf(block[group], 4, 4));
        for (unsigned i = 0; i < 16; ++i) {
            values[16 * group + i] = scale * static_cast<float>(twoBitsOf(block + 16, group, i)) - minimum;
        }
    }
}

void decodeQ3K(Codes block, float* values) {
    const Codes scales = block + 96;
    for (unsigned group = 0; group < 16; ++group) {
        const int steps =
            bitsOf(scales[group % 8], group / 8 * 4, 4) + 16 * bitsOf(scales[8 + group % 4], group / 4 * 2, 2);
        const float scale = halfAt(block + 108) * static_cast<float>(steps - 32);
        for (unsigned i = 0; i < 16; ++i) {
            const int level = twoBitsOf(block + 32, group, i) + 4 * bitsOf(block[group % 2 * 16 + i], group / 2, 1);
            values[16 * group + i] = scale * static_cast<float>(level - 4);
        }
    }
}

/// Q4_K and Q5_K: eight groups of 32, each with a scale and a minimum of six bits.
template <bool HasFifth>
void decodeQ4K(Codes block, float* values) {
    const Codes packed = block + 4;
    const Codes fifth = block + 16;
    const Codes nibbles = fifth + (HasFifth ? 32 : 0);
    for (unsigned group = 0; group < 8; ++group) {
        const auto sixBits = [&](unsigned which) {
            return static_cast<float>(group < 4 ? bitsOf(packed[4 * which + group], 0, 6)
                                                : bitsOf(packed[group + 4], 4 * which, 4) +
                                                      16 * bitsOf(packed[4 * which + group - 4], 6, 2));
        };
        const float scale = halfAt(block) * sixBits(0);
        const float minimum = halfAt(block + 2) * sixBits(1);
        for (unsigned i = 0; i < 32; ++i) {
            const int level = bitsOf(nibbles[group / 2 * 32 + i], group % 2 * 4, 4) +
                              (HasFifth ? 16 * bitsOf(fifth[i], group, 1) : 0);
            values[32 * group + i] = scale * static_cast<float>(level) - minimum;
        }
    }
}

void decodeQ6K(Codes block, float* values) {
    for (unsigned group = 0; group < 16; ++group) {
        const float scale = halfAt(block + 208) * static_cast<float>(static_cast<std::int8_t>(block[192 + group]));
        for (unsigned i = 0; i < 16; ++i) {
            const int low = bitsOf(block[group / 8 * 64 + group % 4 * 16 + i], group % 8 / 4 * 4, 4);
            values[16 * group + i] = scale * static_cast<float>(low + 16 * twoBitsOf(block + 128, group, i) - 32);
        }
    }
}

template <unsigned Bytes, unsigned Samples, void (*Decode)(Codes, float*)>
constexpr BlockCode quantised{
    SampleType::F32, Bytes, Samples, [](Codes codes, std::uint64_t blocks, std::byte* target) {
        for (std::array<float, Samples> values; blocks-- != 0; codes += Bytes, target += sizeof values) {
            Decode(codes, values.data());
            std::memcpy(target, values.data(), sizeof values);
        }
    }};

constexpr BlockCode undecoded(unsigned bytes, unsigned samples) {
    return {SampleType::F32, bytes, samples, nullptr};
}

constexpr auto ggmlTypes = std::to_array<GgmlType>({
    {0, "F32", {SampleType::F32, 4, 1, nullptr}},
    {1, "F16", {SampleType::F16, 2, 1, nullptr}},
    {2, "Q4_0", quantised<18, 32, decodeLegacy<false, false>>},
    {3, "Q4_1", quantised<20, 32, decodeLegacy<true, false>>},
    {6, "Q5_0", quantised<22, 32, decodeLegacy<false, true>>},
    {7, "Q5_1", quantised<24, 32, decodeLegacy<true, true>>},
    {8, "Q8_0", quantised<34, 32, decodeQ8<2>>},
    {9, "Q8_1", quantised<36, 32, decodeQ8<4>>},
    {10, "Q2_K", quantised<84, 256, decodeQ2K>},
    {11, "Q3_K", quantised<110, 256, decodeQ3K>},
    {12, "Q4_K", quantised<144, 256, decodeQ4K<false>>},
    {13, "Q5_K", quantised<176, 256, decodeQ4K<true>>},
    {14, "Q6_K", quantised<210, 256, decodeQ6K>},
    {15, "Q8_K", quantised<292, 256, decodeQ8K>},
    {16, "IQ2_XXS", undecoded(66, 256)},
    {17, "IQ2_XS", undecoded(74, 256)},
    {18, "IQ3_XXS", undecoded(98, 256)},
    {19, "IQ1_S", undecoded(50, 256)},
    {20, "IQ4_NL", undecoded(18, 32)},
    {21, "IQ3_S", undecoded(110, 256)},
    {22, "IQ2_S", undecoded(82, 256)},
    {23, "IQ4_XS", undecoded(136, 256)},
    {24, "I8", {SampleType::I8, 1, 1, nullptr}},
    {25, "I16", {SampleType::I16, 2, 1, nullptr}},
    {26, "I32", {SampleType::I32, 4, 1, nullptr}},
    {27, "I64", {SampleType::I64, 8, 1, nullptr}},
    {28, "F64", {SampleType::F64, 8, 1, nullptr}},
    {29, "IQ1_M", undecoded(56, 256)},
    {30, "BF16", {SampleType::BF16, 2, 1, nullptr}},
    {34, "TQ1_0", undecoded(54, 256)},
    {35, "TQ2_0", undecoded(66, 256)},
    {39, "MXFP4", undecoded(17, 32)},
});

} // namespace

const GgmlType* ggmlType(std::uint64_t number) {
    const auto* const found = std::ranges::find(ggmlTypes, number, &GgmlType::number);
    return found != ggmlTypes.end() ? found : nullptr;
}

} // namespace warptally
