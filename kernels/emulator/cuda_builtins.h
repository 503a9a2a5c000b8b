// The part of CUDA that our kernels use, for the host compiler. The names are CUDA's.
#pragma once

#include "kernels/emulator/lane.h"

#include <bit>
#include <cstring>
#include <type_traits>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#define __global__
#define __device__
#define __forceinline__ inline
#define __launch_bounds__(...)

namespace warptally::kernels::emulator {

/// An index that knows where in the source it was written.
struct Index {
    Index(std::size_t index, const char* file = __builtin_FILE(), unsigned line = __builtin_LINE())
        : value(index), site{file, line} {}

    std::size_t value;
    Site site;
};

/// An element's address, checked.
template <class T>
struct Pointer {
    using Value = std::remove_const_t<T>;

    T* address;
    Site site;

    Value load() const {
        awaitAccess(Operation::Load, site, address, sizeof(T));
        Value value;
        std::memcpy(static_cast<void*>(&value), address, sizeof(T));
        return value;
    }

    void store(const Value& value) const {
        awaitAccess(Operation::Store, site, address, sizeof(T));
        std::memcpy(static_cast<void*>(address), &value, sizeof(T));
    }

    Value addAtomically(Value value) const {
        awaitAccess(Operation::Atomic, site, address, sizeof(T));
        const Value old = *address;
        *address = old + value;
        return old;
    }
};

/// Stands in for `T&`. It works only as a temporary, so `auto x = span[i]` cannot put off a load by mistake.
template <class T>
class Reference {
public:
    using Value = std::remove_const_t<T>;

    Reference(T* data, std::size_t size, Index index) : m_pointer{data + index.value, index.site} {
        if (index.value >= size) {
            throw KernelFault(index.site, "an access is out of bounds");
        }
        if (reinterpret_cast<std::uintptr_t>(data) % alignof(T) != 0) {
            throw KernelFault(index.site, "an access is misaligned");
        }
    }

    operator Value() && { return m_pointer.load(); }
    Pointer<T> operator&() && { return m_pointer; }
    // NOLINTNEXTLINE(misc-unconventional-assign-operator): a chained assignment would hide a second access.
    void operator=(const Value& value) && { m_pointer.store(value); }
    /// A load and then a store, with the other lanes in between, as on a card.
    void operator+=(const Value& value) && { m_pointer.store(static_cast<Value>(m_pointer.load() + value)); }

private:
    Pointer<T> m_pointer;
};

} // namespace warptally::kernels::emulator

namespace warptally::kernels::emulated {

using emulator::blockDim;
using emulator::blockIdx;
using emulator::gridDim;
using emulator::Site;
using emulator::threadIdx;

struct alignas(8) uint2 {
    unsigned x, y;
};

struct alignas(16) uint4 {
    unsigned x, y, z, w;
};

template <class T>
T __ldcs(emulator::Pointer<const T> pointer) {
    return pointer.load();
}

template <class T>
T atomicAdd(emulator::Pointer<T> pointer, std::type_identity_t<T> value) {
    return pointer.addAtomically(value);
}

inline void storeRelease(emulator::Pointer<unsigned> flag, unsigned value) {
    flag.store(value);
}

inline unsigned loadAcquire(emulator::Pointer<unsigned> flag) {
    return flag.load();
}

inline void __syncthreads(Site site = Site::here()) {
    emulator::awaitBarrier(site);
}

template <class T>
T __shfl_sync(unsigned lanes, T value, unsigned source, Site site = Site::here()) {
    return static_cast<T>(emulator::awaitExchange(site, lanes, value, source).values[source]);
}

template <class T>
T __shfl_down_sync(unsigned lanes, T value, unsigned distance, Site site = Site::here()) {
    const unsigned lane = threadIdx.x % warpLanes;
    return __shfl_sync(lanes, value, lane + distance < warpLanes ? lane + distance : lane, site);
}

template <class T>
T __shfl_up_sync(unsigned lanes, T value, unsigned distance, Site site = Site::here()) {
    const unsigned lane = threadIdx.x % warpLanes;
    return __shfl_sync(lanes, value, lane >= distance ? lane - distance : lane, site);
}

inline void __syncwarp(unsigned lanes = ~0U, Site site = Site::here()) {
    emulator::awaitExchange(site, lanes, 0);
}

inline unsigned __match_any_sync(unsigned lanes, unsigned value, Site site = Site::here()) {
    const emulator::Exchange& exchange = emulator::awaitExchange(site, lanes, value);
    unsigned peers = 0;
    for (unsigned lane = 0; lane < warpLanes; ++lane) {
        peers |= exchange.values[lane] == value ? 1U << lane : 0;
    }
    return peers & exchange.lanes;
}

inline unsigned __ballot_sync(unsigned lanes, bool vote, Site site = Site::here()) {
    const unsigned agreeing = __match_any_sync(lanes, vote ? 1 : 0, site);
    return vote ? agreeing : lanes & ~agreeing;
}

inline bool __any_sync(unsigned lanes, bool vote, Site site = Site::here()) {
    return __ballot_sync(lanes, vote, site) != 0;
}

inline int __clz(unsigned bits) {
    return std::countl_zero(bits);
}

inline int __popc(unsigned bits) {
    return std::popcount(bits);
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
    const std::uint64_t bytes = std::uint64_t{high} << 32 | low;
    unsigned result = 0;
    for (unsigned i = 0; i < 4; ++i) {
        result |= static_cast<unsigned>(bytes >> (selector >> 4 * i & 7) * 8 & 0xff) << 8 * i;
    }
    return result;
}

} // namespace warptally::kernels::emulated
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
