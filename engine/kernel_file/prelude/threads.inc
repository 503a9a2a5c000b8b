// For Clang without the CUDA Toolkit: barriers, atomics and the functions of a warp.
R"cuda(
// Clang 14 moves a load of shared memory across its own barriers, but not across these.
WT_INLINE void wt_fence() { asm volatile("" ::: "memory"); }
WT_INLINE void wt_barrier() { asm volatile("bar.sync 0;" ::: "memory"); }
#define __syncthreads wt_barrier
WT_INLINE int wt_after(int result) { return wt_fence(), result; }
WT_INLINE int __syncthreads_count(int vote) { return wt_fence(), wt_after(__nvvm_bar0_popc(vote)); }
WT_INLINE int __syncthreads_and(int vote) { return wt_fence(), wt_after(__nvvm_bar0_and(vote)); }
WT_INLINE int __syncthreads_or(int vote) { return wt_fence(), wt_after(__nvvm_bar0_or(vote)); }
WT_INLINE void __syncwarp(unsigned mask = ~0u) { asm volatile("bar.warp.sync %0;" ::"r"(mask) : "memory"); }
WT_INLINE void __threadfence_block() { asm volatile("membar.cta;" ::: "memory"); }
WT_INLINE void __threadfence() { asm volatile("membar.gl;" ::: "memory"); }
WT_INLINE void __threadfence_system() { asm volatile("membar.sys;" ::: "memory"); }

// As assembly, which the optimiser leaves as it is written.
#define WT_ATOMIC_IN(name, scope, T, op, r)                                                            \
    WT_INLINE T name(T* p, T value) {                                                                  \
        T old;                                                                                         \
        asm volatile("atom" scope "." op " %0, [%1], %2;" : "=" r(old) : "l"(p), r(value) : "memory"); \
        return old;                                                                                    \
    }
#define WT_ATOMIC(name, ...) \
    WT_ATOMIC_IN(name, "", __VA_ARGS__) WT_ATOMIC_IN(name##_block, ".cta", __VA_ARGS__) WT_ATOMIC_IN(name##_system, ".sys", __VA_ARGS__)
#define WT_ATOMICS(name, op, s, u)                    \
    WT_ATOMIC(name, int, op "." s "32", "r")          \
    WT_ATOMIC(name, unsigned, op "." u "32", "r")     \
    WT_ATOMIC(name, unsigned long long, op "." u "64", "l")
WT_ATOMICS(atomicAdd, "add", "s", "u")
WT_ATOMICS(atomicMin, "min", "s", "u")
WT_ATOMICS(atomicMax, "max", "s", "u")
WT_ATOMICS(atomicAnd, "and", "b", "b")
WT_ATOMICS(atomicOr, "or", "b", "b")
WT_ATOMICS(atomicXor, "xor", "b", "b")
WT_ATOMICS(atomicExch, "exch", "b", "b")
WT_ATOMIC(atomicMin, long long, "min.s64", "l")
WT_ATOMIC(atomicMax, long long, "max.s64", "l")
WT_ATOMIC(atomicAdd, float, "add.f32", "f")
WT_ATOMIC(atomicAdd, double, "add.f64", "d")
WT_ATOMIC(atomicExch, float, "exch.b32", "f")
WT_ATOMIC(atomicInc, unsigned, "inc.u32", "r")
WT_ATOMIC(atomicDec, unsigned, "dec.u32", "r")
WT_INLINE int atomicSub(int* p, int value) { return atomicAdd(p, int(0u - value)); }
WT_INLINE unsigned atomicSub(unsigned* p, unsigned value) { return atomicAdd(p, 0u - value); }

#define WT_SWAP_IN(name, scope, T, bits, r)                                                                                \
    WT_INLINE T name(T* p, T guess, T value) {                                                                             \
        T old;                                                                                                             \
        asm volatile("atom" scope ".cas.b" bits " %0, [%1], %2, %3;" : "=" r(old) : "l"(p), r(guess), r(value) : "memory"); \
        return old;                                                                                                        \
    }
#define WT_SWAP(...) WT_SWAP_IN(atomicCAS, "", __VA_ARGS__) WT_SWAP_IN(atomicCAS_block, ".cta", __VA_ARGS__)
WT_SWAP(int, "32", "r")
WT_SWAP(unsigned, "32", "r")
WT_SWAP(unsigned long long, "64", "l")
WT_SWAP(unsigned short, "16", "h")

WT_INLINE unsigned __activemask() {
    unsigned mask;
    asm volatile("activemask.b32 %0;" : "=r"(mask));
    return mask;
}
WT_INLINE unsigned __ballot_sync(unsigned mask, int vote) { return __nvvm_vote_ballot_sync(mask, vote); }
WT_INLINE int __all_sync(unsigned mask, int vote) { return __nvvm_vote_all_sync(mask, vote); }
WT_INLINE int __any_sync(unsigned mask, int vote) { return __nvvm_vote_any_sync(mask, vote); }
WT_INLINE int __uni_sync(unsigned mask, int vote) { return __nvvm_vote_uni_sync(mask, vote); }

// A value goes a word at a time. Small integers are promoted, as CUDA's overloads promote them.
#define WT_SHUFFLE(name, op, limit)                                                                         \
    template <class T> WT_INLINE auto name(unsigned mask, T offered, int lane, int width = 32) {            \
        auto value = +offered;                                                                              \
        int words[sizeof value / 4];                                                                        \
        __builtin_memcpy(words, &value, sizeof value);                                                      \
        for (int& word : words) word = __nvvm_shfl_sync_##op##_i32(mask, word, lane, (32 - width) << 8 | limit); \
        __builtin_memcpy(&value, words, sizeof value);                                                      \
        return value;                                                                                       \
    }
WT_SHUFFLE(__shfl_sync, idx, 31)
WT_SHUFFLE(__shfl_up_sync, up, 0)
WT_SHUFFLE(__shfl_down_sync, down, 31)
WT_SHUFFLE(__shfl_xor_sync, bfly, 31)

template <class T> WT_INLINE unsigned __match_any_sync(unsigned mask, T offered) {
    const auto value = +offered;
    unsigned same;
    if constexpr (sizeof value == 8) {
        asm volatile("match.any.sync.b64 %0, %1, %2;" : "=r"(same) : "l"(wt_bits<long long>(value)), "r"(mask));
    } else {
        asm volatile("match.any.sync.b32 %0, %1, %2;" : "=r"(same) : "r"(wt_bits<int>(value)), "r"(mask));
    }
    return same;
}
template <class T> WT_INLINE unsigned __match_all_sync(unsigned mask, T value, int* all) {
    const unsigned same = __match_any_sync(mask, value);
    *all = same == __ballot_sync(mask, 1);
    return *all ? same : 0;
}

#define WT_REDUCE(op, T, type)                                                                           \
    WT_INLINE T __reduce_##op##_sync(unsigned mask, T value) {                                           \
        asm volatile("redux.sync." #op "." type " %0, %1, %2;" : "=r"(value) : "r"(value), "r"(mask));   \
        return value;                                                                                    \
    }
WT_REDUCE(add, int, "s32")
WT_REDUCE(min, int, "s32")
WT_REDUCE(max, int, "s32")
WT_REDUCE(add, unsigned, "u32")
WT_REDUCE(min, unsigned, "u32")
WT_REDUCE(max, unsigned, "u32")
WT_REDUCE(and, unsigned, "b32")
WT_REDUCE(or, unsigned, "b32")
WT_REDUCE(xor, unsigned, "b32")
)cuda"
