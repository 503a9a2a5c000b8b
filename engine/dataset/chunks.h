// An array that is read a box at a time, because it is stored in chunks or with gaps.
#pragma once

#include "engine/dataset/dataset.h"
#include "engine/io/file_bytes.h"

namespace warptally {

class Chunks {
public:
    explicit Chunks(Tiling tiling) : m_tiling(std::move(tiling)) {}
    Chunks(const Chunks&) = delete;
    Chunks& operator=(const Chunks&) = delete;
    virtual ~Chunks() = default;

    /// Reads of whole tiles waste no work.
    const Tiling& tiling() const { return m_tiling; }
    /// Writes the samples of a box that is not empty, in C order and the machine's byte order. Throws FileError.
    virtual void read(const Box& box, std::byte* target) = 0;

private:
    Tiling m_tiling;
};

/// For chunks that can only be decoded whole. It keeps the last. One thread at a time may read.
class WholeChunks : public Chunks {
public:
    WholeChunks(Tiling tiling, unsigned sampleBytes) : Chunks(std::move(tiling)), m_sampleBytes(sampleBytes) {}

    void read(const Box& box, std::byte* target) final;

protected:
    /// Gives the samples of a tile, which is cropped to the array, and returns their strides.
    virtual Shape decode(const Box& tile, std::vector<std::byte>& samples) = 0;

private:
    unsigned m_sampleBytes;
    std::optional<Shape> m_heldStart;
    std::vector<std::byte> m_held;
    Shape m_heldStrides;
};

/// Samples that lie in a file uncompressed, with any distances in bytes between them, as in a view of a tensor.
struct StridedStorage {
    Shape shape;
    Shape strides;
    unsigned sampleBytes = 1;
    std::uint64_t offset = 0;
    bool bigEndian = false;

    /// From the first sample to the end of the last; the largest number where that overflows.
    std::uint64_t spannedBytes() const;
};

/// The caller has made sure that the file holds them all.
std::unique_ptr<Dataset> openStrided(DatasetInfo info, SharedFile file, StridedStorage storage);

} // namespace warptally
