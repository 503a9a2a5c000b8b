// For Clang without the CUDA Toolkit: of cooperative groups, the block, the ranks of a grid, and parts of a warp.
R"cuda(
#pragma once
namespace cooperative_groups {
struct thread_block {
    static WT_INLINE void sync() { __syncthreads(); }
    static WT_INLINE unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
    static WT_INLINE unsigned num_threads() { return size(); }
    static WT_INLINE unsigned thread_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
    static WT_INLINE dim3 group_index() { return {blockIdx.x, blockIdx.y, blockIdx.z}; }
    static WT_INLINE dim3 thread_index() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
};
struct grid_group {
    static WT_INLINE unsigned long long size() { return 1ULL * gridDim.x * gridDim.y * gridDim.z * thread_block::size(); }
    static WT_INLINE unsigned long long num_threads() { return size(); }
    static WT_INLINE unsigned long long block_rank() { return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
    static WT_INLINE unsigned long long thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
};
template <unsigned N, class Parent = void> struct thread_block_tile {
    static WT_INLINE unsigned size() { return N; }
    static WT_INLINE unsigned num_threads() { return N; }
    static WT_INLINE unsigned thread_rank() { return thread_block::thread_rank() % N; }
    static WT_INLINE unsigned meta_group_rank() { return thread_block::thread_rank() / N; }
    static WT_INLINE unsigned meta_group_size() { return (thread_block::size() + N - 1) / N; }
    static WT_INLINE unsigned firstLane() { return thread_block::thread_rank() % 32 / N * N; }
    static WT_INLINE unsigned mask() { return ~0u >> (32 - N) << firstLane(); }
    static WT_INLINE void sync() { __syncwarp(mask()); }
    static WT_INLINE int any(int vote) { return __any_sync(mask(), vote); }
    static WT_INLINE int all(int vote) { return __all_sync(mask(), vote); }
    static WT_INLINE unsigned ballot(int vote) { return __ballot_sync(mask(), vote) >> firstLane(); }
    template <class T> static WT_INLINE unsigned match_any(T value) { return __match_any_sync(mask(), value) >> firstLane(); }
    template <class T> static WT_INLINE T shfl(T value, int lane) { return __shfl_sync(mask(), value, lane, N); }
    template <class T> static WT_INLINE T shfl_up(T value, int by) { return __shfl_up_sync(mask(), value, by, N); }
    template <class T> static WT_INLINE T shfl_down(T value, int by) { return __shfl_down_sync(mask(), value, by, N); }
    template <class T> static WT_INLINE T shfl_xor(T value, int by) { return __shfl_xor_sync(mask(), value, by, N); }
};
struct coalesced_group {
    unsigned lanes;
    WT_INLINE unsigned size() const { return __popc(lanes); }
    WT_INLINE unsigned num_threads() const { return size(); }
    WT_INLINE unsigned thread_rank() const { return __popc(lanes & ((1u << thread_block::thread_rank() % 32) - 1)); }
    WT_INLINE unsigned mask() const { return lanes; }
    WT_INLINE void sync() const { __syncwarp(lanes); }
    WT_INLINE int any(int vote) const { return __any_sync(lanes, vote); }
    WT_INLINE int all(int vote) const { return __all_sync(lanes, vote); }
    WT_INLINE unsigned ranksOf(unsigned some) const {
        unsigned ranks = 0;
        for (; some != 0; some &= some - 1) ranks |= 1u << __popc(lanes & ((some & -some) - 1));
        return ranks;
    }
    WT_INLINE unsigned ballot(int vote) const { return ranksOf(__ballot_sync(lanes, vote)); }
    template <class T> WT_INLINE unsigned match_any(T value) const { return ranksOf(__match_any_sync(lanes, value)); }
    template <class T> WT_INLINE T shfl(T value, unsigned rank) const {
        unsigned rest = lanes;
        for (rank %= size(); rank != 0; --rank) rest &= rest - 1;
        return __shfl_sync(lanes, value, __ffs(rest) - 1);
    }
};
WT_INLINE coalesced_group coalesced_threads() { return {__activemask()}; }
template <class Group, class T> WT_INLINE coalesced_group labeled_partition(const Group& group, T label) { return {__match_any_sync(group.mask(), label)}; }
template <class T> struct plus { WT_INLINE T operator()(T a, T b) const { return a + b; } };
template <class T> struct less { WT_INLINE T operator()(T a, T b) const { return b < a ? b : a; } };
template <class T> struct greater { WT_INLINE T operator()(T a, T b) const { return a < b ? b : a; } };
template <class Group, class T, class Join> WT_INLINE T reduce(const Group& group, T value, Join join) {
    T all = group.shfl(value, 0);
    for (unsigned rank = 1; rank < group.size(); ++rank) all = join(all, group.shfl(value, rank));
    return all;
}
WT_INLINE thread_block this_thread_block() { return {}; }
WT_INLINE grid_group this_grid() { return {}; }
template <unsigned N, class Parent> WT_INLINE thread_block_tile<N> tiled_partition(const Parent&) { return {}; }
template <class Group> WT_INLINE void sync(const Group& group) { group.sync(); }
}
)cuda"
