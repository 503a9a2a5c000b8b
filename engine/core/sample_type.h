#pragma once

#include "kernels/runtime/encoding.h"

#include <array>
#include <cstddef>
#include <limits>
#include <optional>
#include <string_view>

namespace warptally {

enum class SampleType { U8, I8, U16, I16, U32, I32, U64, I64, F16, BF16, F32, F64 };

inline constexpr std::array allSampleTypes{SampleType::U8,  SampleType::I8,   SampleType::U16, SampleType::I16,
                                           SampleType::U32, SampleType::I32,  SampleType::U64, SampleType::I64,
                                           SampleType::F16, SampleType::BF16, SampleType::F32, SampleType::F64};

/// Holds every sample of every type, and every edge, exactly.
using Value = long double;
static_assert(std::numeric_limits<Value>::digits >= 64, "64-bit samples must compare exactly with float64 edges");

std::string_view nameOf(SampleType type);
/// Throws UsageError.
SampleType sampleTypeNamed(std::string_view name);

const kernels::Encoding& encodingOf(SampleType type);

inline unsigned bytesOf(SampleType type) {
    return encodingOf(type).bytes;
}

inline bool isFloat(SampleType type) {
    return encodingOf(type).isFloat();
}

/// Floats are too.
inline bool isSigned(SampleType type) {
    return encodingOf(type).flip != 0;
}

/// Whether a table can have a counter for each value of the type.
inline bool isNarrow(SampleType type) {
    return bytesOf(type) <= 2;
}

/// The value of the sample at any address, in the machine's byte order.
Value valueAt(SampleType type, const std::byte* sample);
Value valueOfKey(SampleType type, std::uint64_t key);

/// Both ends are in.
struct KeyRange {
    std::uint64_t first = 0;
    std::uint64_t last = 0;

    bool operator==(const KeyRange&) const = default;
};

/// The lowest key whose value is finite and at least `edge`, or over it where `strictly`; if there is one.
std::optional<std::uint64_t> firstKeyFrom(SampleType type, double edge, bool strictly = false);

} // namespace warptally
