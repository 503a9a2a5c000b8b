// The arrays of a job, and the checks on each access to them.
#pragma once

#include "kernels/ptx/diagnosis.h"
#include "kernels/ptx/races.h"

namespace warptally::kernels::ptx {

class Memory {
public:
    Memory(const Module& module, const Job& job, std::span<const std::byte> input, Diagnosis& diagnosis);

    void startLaunch(const Launch& launch, const Kernel& kernel);
    /// Returns the bytes of shared and local memory that it renews.
    std::uint64_t startBlock(std::uint64_t block);
    RaceDetector& races() { return *m_races; }

    /// Makes a load, store or atomic for these lanes, from the lowest, and fills in the step where there is one. Its
    /// space stays `None` for memory that no other thread can change. Returns whether any byte changed. Throws Fault.
    bool access(unsigned instruction, unsigned warp, std::uint32_t lanes, Row* registers, emulator::Step& step);

    /// At most this many of the first words of an array.
    std::vector<std::uint32_t> wordsOf(FixedVariable array, std::size_t most) const;

private:
    struct Storage {
        std::vector<std::byte> bytes;
        std::vector<std::uint8_t> written; ///< A flag for each byte. Empty for memory that starts initialised.

        /// Fresh memory holds garbage, as on a card.
        void renew(std::size_t size);
    };

    struct Array {
        ArrayNaming naming = {};
        Variable::Space space = Variable::Global;
        Storage* storage = nullptr; ///< Null where the launch cannot reach it.
        std::uint64_t start = 0;
    };

    /// Returns the array's index, and the offset in it.
    std::pair<unsigned, std::uint64_t> locate(const Instruction& instruction, std::uint64_t address, unsigned thread);
    void check(unsigned instruction, unsigned index, std::uint64_t offset, std::uint64_t place, unsigned thread,
               bool changes);

    const Module& m_module;
    Diagnosis& m_diagnosis;
    const Kernel* m_kernel = nullptr;
    std::vector<Array> m_arrays;
    std::map<unsigned, Storage> m_globals;
    Storage m_shared;
    Storage m_local;
    std::uint64_t m_localBytes = 0; ///< Of each thread.
    std::optional<RaceDetector> m_races;
};

} // namespace warptally::kernels::ptx
