// Finds races by what orders two accesses, whatever order they happened to run in.
#pragma once

#include "kernels/ptx/program.h"

#include <optional>
#include <unordered_map>

namespace warptally::kernels::ptx {

struct Access {
    std::uint64_t time : 44 = 0; ///< Zero for none.
    std::uint64_t instruction : 20 = 0;
    std::uint64_t block : 54 = 0;
    std::uint64_t thread : 10 = 0;
};

/// Serves one launch, whose blocks run one after another.
class RaceDetector {
public:
    enum Kind { Read, Write, Indivisible, Kinds };
    /// Added to an offset in shared memory, which is new for each block.
    static constexpr std::uint64_t inShared = sharedBase;

    explicit RaceDetector(const Kernel& kernel) : m_kernel(kernel) {}

    void startBlock(std::uint64_t block);
    void passBarrier();
    void synchronizeWarp(unsigned warp, std::uint32_t lanes);
    void fence(unsigned thread, bool blockWide);
    /// The thread has made an atomic or a volatile store, which tells others of the fences before it.
    void publish(unsigned thread);
    /// The thread has read what another may have published after a fence.
    void acquire(unsigned thread);
    bool hasAcquired(unsigned thread) const { return std::max(m_acquired[thread], m_acquiredByBlock) > m_blockStart; }

    /// Notes an access, and returns an earlier one that it races with. Stores of what is there already do not race
    /// with other stores. Throws Fault past the memory that it may take.
    std::optional<Access> touch(std::uint64_t address, unsigned bytes, unsigned instruction, unsigned thread,
                                bool changesNothing);

private:
    static constexpr unsigned pageBytes = 1024;

    /// Of each kind, the latest access, and one that was not ordered before it.
    using Cell = std::array<std::array<Access, 2>, Kinds>;

    /// It has a cell for each word, until something touches less than a word.
    struct Page {
        std::vector<Cell> cells = std::vector<Cell>(pageBytes / 4);
        unsigned shift = 2;
    };

    /// Accesses before these times were followed by a fence.
    struct Release {
        std::uint64_t toBlock = 0;
        std::uint64_t toGrid = 0;
    };

    Page& pageFor(std::uint64_t address, unsigned bytes);
    bool isOrdered(const Access& earlier, unsigned thread, bool isShared) const;
    bool isPublished(const Access& earlier, unsigned thread) const;

    const Kernel& m_kernel;
    std::unordered_map<std::uint64_t, Page> m_pages;
    std::size_t m_cells = 0;
    std::uint64_t m_time = 1;
    std::uint64_t m_block = 0;
    std::uint64_t m_blockStart = 0;
    std::uint64_t m_lastBarrier = 0;
    std::array<std::uint64_t, maxBlockThreads / warpLanes> m_lastWarpSync{};
    /// For each thread, when it last synchronised with each lane of its warp. Empty until only some lanes do.
    std::vector<Row> m_lastLaneSync;
    std::map<std::pair<std::uint64_t, unsigned>, Release> m_releases; ///< By block and thread.
    std::map<unsigned, std::array<Release, 2>> m_fences; ///< Not yet published: for the thread, and for its block.
    std::uint64_t m_lastPublication = 0;
    std::vector<std::uint64_t> m_acquired = std::vector<std::uint64_t>(maxBlockThreads);
    std::uint64_t m_lastAcquire = 0;
    std::uint64_t m_acquiredByBlock = 0;
};

} // namespace warptally::kernels::ptx
