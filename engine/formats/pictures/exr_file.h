// An OpenEXR file, decoded a block at a time on our own threads. The library's thread pool and its limits on sizes are
// the whole process's, so they are left to the host program.
#pragma once

#include "engine/io/file_bytes.h"

#include <ImfFrameBuffer.h>
#include <ImfHeader.h>

#include <mutex>

namespace warptally {

/// What is compressed together: some rows, or a tile. In pixels.
struct ExrBlockSize {
    std::uint64_t width = 0;
    std::uint64_t height = 0;
};

ExrBlockSize exrBlockSizeOf(const Imf::Header& header);

/// Safe from several threads. Failures are FileError.
class ExrFile {
public:
    explicit ExrFile(SharedFile file);
    ExrFile(const ExrFile&) = delete;
    ExrFile& operator=(const ExrFile&) = delete;
    ~ExrFile();

    const InputFile& file() const { return *m_file; }
    /// One for each part.
    const std::vector<Imf::Header>& headers() const { return m_headers; }

    /// Decodes `count` blocks at full resolution, which are numbered row by row. Each one whose place in `checked` is 0
    /// must hold all its samples, and then gets a 1 there.
    void decode(int part, const Imf::FrameBuffer& frame, std::uint64_t first, std::uint64_t count,
                std::vector<char>& checked);

private:
    struct Reader;

    std::unique_ptr<Reader> take();

    SharedFile m_file;
    std::vector<Imf::Header> m_headers;
    std::mutex m_mutex;
    std::vector<std::unique_ptr<Reader>> m_idle;
};

} // namespace warptally
