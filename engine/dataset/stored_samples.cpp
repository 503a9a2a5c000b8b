#include "engine/dataset/stored_samples.h"

#include "engine/core/host_buffer.h"
#include "engine/core/parallel.h"

namespace warptally {
namespace {

class StoredDataset final : public Dataset {
public:
    StoredDataset(DatasetInfo description, SharedFile file, Storage storage)
        : Dataset(std::move(description)), m_file(std::move(file)), m_storage(storage),
          m_rowBytes(info().width * info().pixelBytes()) {}

    /// One thread cannot copy out of the page cache as fast as the rest can count, so all read.
    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        const std::uint64_t start = first * info().pixelBytes();
        const bool gapless = m_storage.stride == 0 || (m_storage.stride == m_rowBytes && !m_storage.bottomUp);
        parallelPieces(count * info().pixelBytes(), 256 << 10, [&](std::uint64_t at, std::uint64_t size) {
            const std::span piece(target + at, size);
            gapless ? m_file->read(m_storage.offset + start + at, piece) : readRows(start + at, piece);
            if (m_storage.bigEndian) {
                swapBytes(piece, bytesOf(info().type));
            }
        });
    }

    bool readsAnywhere() const override { return true; }

private:
    /// `start` counts bytes as if nothing lay between the rows.
    void readRows(std::uint64_t start, std::span<std::byte> target) const {
        constexpr std::uint64_t batchBytes = 256 << 10;
        const std::uint64_t stride = m_storage.stride;
        const HostBuffer batch(batchBytes);
        while (!target.empty()) {
            const std::uint64_t row = start / m_rowBytes;
            const std::uint64_t column = start % m_rowBytes;
            // Short rows are read many at a time, with what lies between them: a call for each would cost more.
            const std::uint64_t rows = column == 0 ? std::min(target.size() / m_rowBytes, batchBytes / stride) : 0;
            std::uint64_t done = rows * m_rowBytes;
            if (rows > 1) {
                const std::uint64_t from = std::min(offsetOf(row), offsetOf(row + rows - 1));
                m_file->read(from, {batch.get(), (rows - 1) * stride + m_rowBytes});
                for (std::uint64_t i = 0; i < rows; ++i) {
                    std::copy_n(batch.get() + (offsetOf(row + i) - from), m_rowBytes, &target[i * m_rowBytes]);
                }
            } else {
                done = std::min<std::uint64_t>(target.size(), m_rowBytes - column);
                m_file->read(offsetOf(row) + column, target.first(done));
            }
            start += done;
            target = target.subspan(done);
        }
    }

    std::uint64_t offsetOf(std::uint64_t row) const {
        return m_storage.offset + (m_storage.bottomUp ? info().height - 1 - row : row) * m_storage.stride;
    }

    SharedFile m_file;
    Storage m_storage;
    std::uint64_t m_rowBytes;
};

} // namespace

std::unique_ptr<Dataset> openStored(DatasetInfo info, SharedFile file, Storage storage) {
    return std::make_unique<StoredDataset>(std::move(info), std::move(file), storage);
}

void swapBytes(std::span<std::byte> samples, unsigned sampleBytes) {
    kernels::withWord(sampleBytes, [&]<class Word>(Word) {
        for (std::size_t at = 0; at < samples.size(); at += sizeof(Word)) {
            std::reverse(samples.data() + at, samples.data() + at + sizeof(Word));
        }
    });
}

} // namespace warptally
