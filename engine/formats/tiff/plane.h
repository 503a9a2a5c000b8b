// One directory of a TIFF as a dataset.
#pragma once

#include "engine/formats/tiff/layout.h"
#include "engine/io/file_bytes.h"

#include <mutex>

namespace warptally {

/// A file and its idle handles, which all its planes share. Safe from several threads.
class TiffFile {
public:
    explicit TiffFile(InputFile file) : m_file(share(std::move(file))) {}

    const SharedFile& file() const { return m_file; }

    /// Calls `use` with a handle that is on the directory at this offset. One that has failed is not used again.
    template <class Use>
    void withHandle(std::uint64_t directory, Use use) {
        std::unique_ptr<TiffHandle> handle = take(directory);
        use(*handle);
        const std::scoped_lock lock(m_mutex);
        m_idle.push_back(std::move(handle));
    }

private:
    std::unique_ptr<TiffHandle> take(std::uint64_t directory);

    SharedFile m_file;
    std::mutex m_mutex;
    std::vector<std::unique_ptr<TiffHandle>> m_idle;
};

/// It is decoded as it is read, a row of strips or tiles at a time, on all cores.
std::unique_ptr<Dataset> openTiffPlane(std::shared_ptr<TiffFile> file, std::uint64_t directory, TiffLayout layout);

} // namespace warptally
