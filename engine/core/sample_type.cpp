#include "engine/core/sample_type.h"

#include "engine/core/choice_named.h"

#include <bit>
#include <cmath>
#include <cstring>

namespace warptally {
namespace {

using kernels::Encoding;

struct TypeFacts {
    std::string_view name;
    Encoding encoding;
};

constexpr std::array<TypeFacts, allSampleTypes.size()> typeFacts{{{"u8", Encoding::integer(1, false)},
                                                                  {"i8", Encoding::integer(1, true)},
                                                                  {"u16", Encoding::integer(2, false)},
                                                                  {"i16", Encoding::integer(2, true)},
                                                                  {"u32", Encoding::integer(4, false)},
                                                                  {"i32", Encoding::integer(4, true)},
                                                                  {"u64", Encoding::integer(8, false)},
                                                                  {"i64", Encoding::integer(8, true)},
                                                                  {"f16", Encoding::floating(2, 10)},
                                                                  {"bf16", Encoding::floating(2, 7)},
                                                                  {"f32", Encoding::floating(4, 23)},
                                                                  {"f64", Encoding::floating(8, 52)}}};

template <class T>
T load(const std::byte* address) {
    T value;
    std::memcpy(&value, address, sizeof value);
    return value;
}

Value halfValue(std::uint16_t bits) {
    const int exponent = bits >> 10 & 31;
    const int mantissa = bits & 1023;
    double magnitude = exponent == 0 ? std::ldexp(mantissa, -24) : std::ldexp(1024 + mantissa, exponent - 25);
    if (exponent == 31) {
        magnitude = mantissa == 0 ? std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
    }
    return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

/// A key within a step or two of `edge`, which lies within the type's finite range.
std::uint64_t keyNear(SampleType type, double edge) {
    const Encoding& encoding = encodingOf(type);
    if (!encoding.isFloat()) {
        const auto magnitude = static_cast<std::uint64_t>(std::abs(edge));
        return edge < 0 ? encoding.zeroKey() - magnitude : encoding.zeroKey() + magnitude;
    }
    if (encoding.bytes == 8) {
        return encoding.keyOf(std::bit_cast<std::uint64_t>(edge));
    }
    // Rebiased, the top of an f32 is the narrower float, as in `floatValue`.
    const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(std::ldexp(edge, encoding.exponentBias() - 127)));
    if (encoding.bytes == 4) {
        return encoding.keyOf(bits);
    }
    return encoding.keyOf(static_cast<std::uint16_t>(bits >> 31 << 15 | (bits << 1 >> (24 - encoding.mantissaBits))));
}

} // namespace

std::string_view nameOf(SampleType type) {
    return typeFacts.at(static_cast<std::size_t>(type)).name;
}

SampleType sampleTypeNamed(std::string_view name) {
    return choiceNamed(allSampleTypes, name, Option::Type, [](SampleType type) { return nameOf(type); });
}

const Encoding& encodingOf(SampleType type) {
    return typeFacts.at(static_cast<std::size_t>(type)).encoding;
}

Value valueAt(SampleType type, const std::byte* sample) {
    switch (type) {
    case SampleType::U8:
        return load<std::uint8_t>(sample);
    case SampleType::I8:
        return load<std::int8_t>(sample);
    case SampleType::U16:
        return load<std::uint16_t>(sample);
    case SampleType::I16:
        return load<std::int16_t>(sample);
    case SampleType::U32:
        return load<std::uint32_t>(sample);
    case SampleType::I32:
        return load<std::int32_t>(sample);
    case SampleType::U64:
        return load<std::uint64_t>(sample);
    case SampleType::I64:
        return load<std::int64_t>(sample);
    case SampleType::F16:
        return halfValue(load<std::uint16_t>(sample));
    case SampleType::BF16:
        return std::bit_cast<float>(std::uint32_t{load<std::uint16_t>(sample)} << 16);
    case SampleType::F32:
        return load<float>(sample);
    case SampleType::F64:
        break;
    }
    return load<double>(sample);
}

Value valueOfKey(SampleType type, std::uint64_t key) {
    static_assert(std::endian::native == std::endian::little, "a narrow sample must be the start of a wide one");
    const std::uint64_t bits = encodingOf(type).bitsOf(key);
    return valueAt(type, reinterpret_cast<const std::byte*>(&bits));
}

std::optional<std::uint64_t> firstKeyFrom(SampleType type, double edge, bool strictly) {
    const Encoding& encoding = encodingOf(type);
    const auto reaches = [&](std::uint64_t key) {
        const Value value = valueOfKey(type, key);
        return strictly ? value > edge : value >= edge;
    };
    if (!reaches(encoding.lastFinite)) {
        return std::nullopt;
    }
    if (reaches(encoding.firstFinite)) {
        return encoding.firstFinite;
    }
    std::uint64_t key = keyNear(type, edge);
    while (!reaches(key)) {
        ++key;
    }
    while (reaches(key - 1)) {
        --key;
    }
    return key;
}

} // namespace warptally
