#include "engine/dataset/pages.h"

#include "engine/core/errors.h"
#include "engine/core/host_buffer.h"
#include "engine/core/parallel.h"
#include "engine/core/wording.h"
#include "engine/dataset/interleave.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

namespace warptally {
namespace {

bool haveSameSamples(const DatasetInfo& a, const DatasetInfo& b) {
    return a.type == b.type && a.channels == b.channels && a.storedBits == b.storedBits &&
           a.declared.scales == b.declared.scales && a.declared.noData == b.declared.noData;
}

class PageSequence final : public Dataset {
public:
    /// `starts` has the first pixel of each page, and then the end.
    PageSequence(DatasetInfo description, std::vector<std::uint64_t> starts, std::uint64_t granule, OpenPage open)
        : Dataset(std::move(description)), m_starts(std::move(starts)), m_granule(granule), m_open(std::move(open)) {}

    std::uint64_t granule() const override { return m_granule; }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        const std::uint64_t end = first + count;
        for (std::uint64_t at = first; at < end;) {
            const std::size_t page = pageOf(at);
            const std::size_t wholePages = at == m_starts[page] ? pageOf(end) - page : 0;
            if (wholePages >= std::max(2U, workerCount())) { // A small page may be one piece, which one core decodes.
                parallelFor(wholePages, [&](std::size_t task, unsigned /*worker*/) {
                    const std::uint64_t start = m_starts[page + task];
                    openPage(page + task)
                        ->read(0, m_starts[page + task + 1] - start, target + (start - first) * info().pixelBytes());
                });
                at = m_starts[page + wholePages];
                continue;
            }
            if (!m_current || m_currentPage != page) {
                m_current.reset();
                m_current = openPage(page);
                m_currentPage = page;
            }
            const std::uint64_t run = std::min(end, m_starts[page + 1]) - at;
            m_current->read(at - m_starts[page], run, target + (at - first) * info().pixelBytes());
            at += run;
        }
    }

private:
    std::shared_ptr<Dataset> openPage(std::size_t page) const {
        std::shared_ptr<Dataset> opened = m_open(page);
        if (opened->info().pixels != m_starts[page + 1] - m_starts[page] ||
            (info().files == 1
                 ? !haveSameSamples(opened->info(), info())
                 : opened->info().type != info().type || opened->info().channelCount() != info().channelCount())) {
            throw DecodeError(info().path, fmt::format("page {} is not as it seemed when the file was opened, so the "
                                                       "file is damaged or has changed.",
                                                       page));
        }
        return opened;
    }

    std::size_t pageOf(std::uint64_t pixel) const {
        return static_cast<std::size_t>(std::ranges::upper_bound(m_starts, pixel) - m_starts.begin()) - 1;
    }

    std::vector<std::uint64_t> m_starts;
    std::uint64_t m_granule;
    OpenPage m_open;
    std::shared_ptr<Dataset> m_current;
    std::size_t m_currentPage = 0;
};

class InterleavedPlanes final : public Dataset {
public:
    InterleavedPlanes(DatasetInfo description, std::vector<std::unique_ptr<Dataset>> planes)
        : Dataset(std::move(description)), m_planes(std::move(planes)) {}

    /// A chunk has a granule of every plane, so with many planes it is better to decode some pixels twice.
    std::uint64_t granule() const override {
        const std::uint64_t ofPlane = m_planes.front()->granule();
        return divideUp(ofPlane, divideUp(ofPlane * info().pixelBytes(), 64 << 20));
    }

    bool readsAnywhere() const override {
        return std::ranges::all_of(m_planes, [](const auto& plane) { return plane->readsAnywhere(); });
    }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        const std::size_t channels = info().channelCount();
        if (const unsigned bytes = bytesOf(info().type); m_planes.size() == channels) {
            const HostBuffer planar(count * info().pixelBytes());
            for (std::size_t plane = 0; plane < channels; ++plane) {
                m_planes[plane]->read(first, count, planar.get() + plane * count * bytes);
            }
            interleave(planar.get(), channels, count, bytes, target);
            return;
        }
        std::size_t channel = 0;
        for (const std::unique_ptr<Dataset>& plane : m_planes) {
            const std::size_t ofPlane = plane->info().channelCount();
            const HostBuffer samples(count * plane->info().pixelBytes());
            plane->read(first, count, samples.get());
            kernels::withWord(bytesOf(info().type), [&]<class Word>(Word) {
                for (std::size_t own = 0; own < ofPlane; ++own, ++channel) {
                    for (std::uint64_t pixel = 0; pixel < count; ++pixel) {
                        std::memcpy(target + (pixel * channels + channel) * sizeof(Word),
                                    samples.get() + (pixel * ofPlane + own) * sizeof(Word), sizeof(Word));
                    }
                }
            });
        }
    }

private:
    std::vector<std::unique_ptr<Dataset>> m_planes;
};

} // namespace

std::shared_ptr<Dataset> allPagesOf(std::uint64_t pages, const OpenPage& open, const PageKind& kindOf,
                                    const std::stop_token& stop) {
    const std::shared_ptr<Dataset> firstPage = open(0);
    DatasetInfo all = firstPage->info();
    std::vector<std::uint64_t> starts{0, all.pixels};
    std::unordered_map<std::string, std::uint64_t> pixelsOfKind;
    for (std::uint64_t page = 1; page < pages; ++page) {
        throwIfStopped(stop);
        std::uint64_t& pixels = pixelsOfKind[kindOf ? kindOf(page) : ""];
        // The last page is where a file that is cut short shows it.
        if (kindOf && pixels != 0 && page + 1 < pages) {
            starts.push_back(starts.back() + pixels);
            continue;
        }
        const DatasetInfo info = open(page)->info();
        if (!haveSameSamples(info, all)) {
            throw UsageError(
                Option::Page,
                fmt::format("page {} of {} differs from page 0 in its type, channels, scale or no-data value, "
                            "so they cannot be counted together. Choose one page.",
                            page, all.path));
        }
        if (info.width != all.width || info.height != all.height) {
            all.width = 0;
            all.height = 0;
        }
        if (info.declared.colorKeys != all.declared.colorKeys) { // No key holds for all of them.
            all.declared.colorKeys.clear();
        }
        mergeNotices(all, info);
        pixels = info.pixels;
        starts.push_back(starts.back() + pixels);
    }
    return sequenceOf(std::move(all), std::move(starts), firstPage->granule(), open);
}

std::shared_ptr<Dataset> sequenceOf(DatasetInfo info, std::vector<std::uint64_t> starts, std::uint64_t granule,
                                    OpenPage open) {
    info.pixels = starts.back();
    return std::make_shared<PageSequence>(std::move(info), std::move(starts), granule, std::move(open));
}

std::uint64_t requirePage(const FileSource& source, std::uint64_t pages) {
    const std::uint64_t page = source.selection.allPages ? 0 : source.selection.page.value_or(0);
    if (page >= pages) {
        throw UsageError(Option::Page, fmt::format("{} has no page {}. It has {}, and they count from 0.", source.path,
                                                   page, grouped(pages)));
    }
    return page;
}

void mergeNotices(DatasetInfo& whole, const DatasetInfo& part) {
    constexpr std::size_t most = 20;
    for (const Diagnostic& notice : part.notices) {
        if (whole.notices.size() < most && std::ranges::count(whole.notices, notice) == 0) {
            whole.notices.emplace_back(notice);
        }
    }
}

std::unique_ptr<Dataset> interleaved(DatasetInfo info, std::vector<std::unique_ptr<Dataset>> planes) {
    return std::make_unique<InterleavedPlanes>(std::move(info), std::move(planes));
}

} // namespace warptally
