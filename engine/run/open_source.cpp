#include "engine/run/open_source.h"

#include "engine/core/errors.h"
#include "engine/core/host_buffer.h"

namespace warptally {

FileStamp stampOf(const Source& source) {
    const auto* const file = std::get_if<FileSource>(&source);
    std::error_code gone;
    if (file == nullptr || file->path == "-" || !std::filesystem::is_regular_file(file->path, gone)) {
        return {};
    }
    return {std::filesystem::file_size(file->path, gone), std::filesystem::last_write_time(file->path, gone)};
}

OpenSource::OpenSource(Source source, FileStamp stamp, const std::shared_ptr<Dataset>& opened)
    : m_source(std::move(source)), m_stamp(stamp), m_info(opened->info()),
      m_shared(opened->readsAnywhere() ? opened : nullptr) {}

std::shared_ptr<Dataset> OpenSource::open(const Subset& subset, const std::stop_token& stop) const {
    std::shared_ptr<Dataset> dataset = m_shared ? m_shared : openSource(m_source, stop);
    const DatasetInfo& now = dataset->info();
    if ((!m_shared && stampOf(m_source) != m_stamp) || now.type != m_info.type || now.channels != m_info.channels ||
        now.pixels != m_info.pixels || frameOf(now) != frameOf(m_info)) {
        throw FileError(m_info.path, "it has changed since it was counted. Reload it.");
    }
    return openSubset(std::move(dataset), subset);
}

void forEachRun(Dataset& dataset, std::uint64_t first, std::uint64_t end, const std::stop_token& stop,
                const VisitRun& visit, std::uint64_t multiple) {
    const DatasetInfo& info = dataset.info();
    const std::uint64_t most = roundUp(roundUp(divideUp(4 * mebibyte, info.pixelBytes()), dataset.granule()), multiple);
    const std::byte* const memory = dataset.memory();
    const HostBuffer buffer(memory != nullptr ? 0 : std::min(most, end - first) * info.pixelBytes());
    for (; first < end; first += most) {
        throwIfStopped(stop);
        const std::uint64_t count = std::min(most, end - first);
        if (memory == nullptr) {
            dataset.read(first, count, buffer.get());
        }
        visit(info.view(memory != nullptr ? memory + first * info.pixelBytes() : buffer.get(), count), first);
    }
}

} // namespace warptally
