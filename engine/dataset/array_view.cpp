#include "engine/dataset/array_view.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/dataset/chunked_dataset.h"
#include "engine/dataset/interleave.h"
#include "engine/dataset/pages.h"
#include "engine/dataset/read_cache.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace warptally {
namespace {

/// A run of another dataset's pixels, of which `group` make one pixel here.
class Slice final : public Dataset {
public:
    Slice(DatasetInfo description, std::shared_ptr<Dataset> whole, std::uint64_t start, unsigned group)
        : Dataset(std::move(description)), m_whole(std::move(whole)), m_start(start), m_group(group) {}

    std::uint64_t granule() const override { return divideUp(m_whole->granule(), m_group); }
    bool readsAnywhere() const override { return m_whole->readsAnywhere(); }
    bool mayBeShared() const override { return m_whole->mayBeShared(); }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        m_whole->read(m_start + first * m_group, count * m_group, target);
    }

private:
    std::shared_ptr<Dataset> m_whole;
    std::uint64_t m_start;
    unsigned m_group;
};

/// Samples that are stored in blocks: `run` of the first channel, then as many of the second, and so on.
class PlanarChannels final : public Dataset {
public:
    PlanarChannels(DatasetInfo description, std::shared_ptr<Dataset> samples, Reopen reopen, std::uint64_t run)
        : Dataset(std::move(description)), m_samples(std::move(samples)), m_reopen(std::move(reopen)), m_run(run),
          m_cursors(info().channelCount(), readsAnywhere() ? m_samples : nullptr) {}

    std::uint64_t granule() const override {
        return !readsAnywhere() && m_run * info().pixelBytes() <= 64 * mebibyte ? m_run : 1;
    }
    bool readsAnywhere() const override { return m_samples->readsAnywhere(); }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        const unsigned channels = info().channelCount();
        const HostBuffer stored(count * info().pixelBytes());
        for (const std::uint64_t end = first + count; first < end;) {
            const std::uint64_t within = first % m_run;
            const std::uint64_t run = std::min(m_run - within, end - first);
            const std::uint64_t blocks = run == m_run ? (end - first) / run : 1;
            if (run == m_run) {
                m_samples->read(first * channels, blocks * run * channels, stored.get());
            }
            for (unsigned channel = 0; channel < channels && run != m_run; ++channel) {
                cursor(channel).read((first - within) * channels + channel * m_run + within, run,
                                     stored.get() + channel * run * bytesOf(info().type));
            }
            const std::uint64_t blockBytes = run * info().pixelBytes();
            for (std::uint64_t block = 0; block < blocks; ++block, first += run, target += blockBytes) {
                interleave(stored.get() + block * blockBytes, channels, run, bytesOf(info().type), target);
            }
        }
    }

private:
    /// A reader that decodes in order has one for each channel, so that none goes back.
    Dataset& cursor(unsigned channel) {
        if (!m_cursors[channel]) {
            m_cursors[channel] = m_reopen();
        }
        return *m_cursors[channel];
    }

    std::shared_ptr<Dataset> m_samples;
    Reopen m_reopen;
    std::uint64_t m_run;
    std::vector<std::shared_ptr<Dataset>> m_cursors;
};

/// The last or the first axis where it has this length. Otherwise the last axis is split in two.
std::size_t axisOfLength(DatasetInfo& info, unsigned channels) {
    Axes& axes = info.axes;
    const std::vector<std::uint64_t> shape = shapeOf(axes);
    std::size_t chosen = axes.size();
    if (axes.size() > 1 && (shape.back() == channels || shape.front() == channels)) {
        chosen = shape.back() == channels ? axes.size() - 1 : 0;
    }
    std::vector<Remedy> others;
    for (std::size_t axis = 0; axis < axes.size() && axes.size() > 1; ++axis) {
        others.insert(others.end(), shape[axis] == channels && axis != chosen ? 1 : 0,
                      {Option::ChannelAxis, std::to_string(axis)});
    }
    if (chosen == axes.size()) {
        if (axes.empty() || shape.back() % channels != 0 || (axes.size() > 1 && info.layout == Layout::ColumnMajor)) {
            throw UsageError(
                Option::ChannelCount,
                fmt::format(
                    "the array in {} has the shape ({}), and {} is not the length of its last or its first axis.",
                    info.path, fmt::join(shape, ", "), channels),
                others);
        }
        axes.back().length /= channels;
        axes.push_back({channels});
        info.layout = Layout::RowMajor;
    }
    if (chosen == 0 || !others.empty()) {
        info.notices.emplace_back(
            fmt::format(
                "The channels are taken along the {} axis.{}", chosen == 0 ? "first" : "last",
                others.empty() ? "" : fmt::format(" Axis {} also has the length {}.", others.front().value, channels)),
            Diagnostic::Notice, Option::None, others);
    }
    return chosen;
}

std::optional<std::size_t> channelAxisOf(DatasetInfo& info, const FileSource& source) {
    const unsigned channels = source.raw.channels;
    if (channels < 1 || channels > maxChannels) {
        throw UsageError(Option::ChannelCount, fmt::format("there must be from 1 to {}.", grouped(maxChannels)));
    }
    const std::optional<std::int64_t> asked = source.selection.channelAxis;
    const auto usual = std::ranges::find(info.axes, Axis::Channel, &Axis::role);
    if (usual != info.axes.end()) {
        usual->role = Axis::Other;
    }
    if (!asked && usual != info.axes.end() && (channels == 1 || channels == usual->length) && usual->length != 0 &&
        usual->length <= maxChannels) {
        return usual - info.axes.begin();
    }
    if (!asked) {
        return channels == 1 ? std::nullopt : std::optional(axisOfLength(info, channels));
    }
    const auto refusal = [&](const std::string& cause) {
        return UsageError(Option::ChannelAxis, fmt::format("the array in {} has the shape ({}), so {}.", info.path,
                                                           fmt::join(shapeOf(info.axes), ", "), cause));
    };
    const auto axis = static_cast<std::size_t>(*asked < 0 ? *asked + std::ssize(info.axes) : *asked);
    if (axis >= info.axes.size()) {
        throw refusal(fmt::format("it has no axis {}. They count from 0", *asked));
    }
    const std::uint64_t length = info.axes[axis].length;
    if (length < 1 || length > maxChannels || (channels != 1 && channels != length)) {
        throw refusal(fmt::format("axis {} does not give {} channels", *asked,
                                  channels != 1 ? grouped(channels) : "from 1 to " + grouped(maxChannels)));
    }
    return axis;
}

std::shared_ptr<Dataset> planeOf(std::shared_ptr<Dataset> stack, std::uint64_t page, const std::stop_token& stop) {
    DatasetInfo info = stack->info();
    info.page = page;
    info.pixels = info.width * info.height;
    if (!stack->info().isColumnMajor()) {
        return std::make_shared<Slice>(info, std::move(stack), page * info.pixels, 1);
    }
    Axes axes = pageAxesOf(info.axes);
    std::vector<std::uint64_t> indexes = indexesOf(axes, page);
    std::ranges::reverse(axes);
    std::ranges::reverse(indexes);
    const std::uint64_t start = numberAt(axes, indexes);
    // Where the page's pixels lie far apart, a read for each is cheaper than reading what is between them.
    const bool sparse = stack->readsAnywhere() && info.pages * info.pixelBytes() > 16 << 10;
    ReadCache cache(*stack, sparse ? 1 : divideUp(4 * mebibyte, info.pixelBytes()));
    auto picture = std::make_shared<MemoryDataset>(info);
    for (std::uint64_t x = 0; x < info.width; ++x) {
        throwIfStopped(stop);
        for (std::uint64_t y = 0; y < info.height; ++y) {
            std::copy_n(cache.run((x * info.height + y) * info.pages + start, 1).data, info.pixelBytes(),
                        picture->row(y) + x * info.pixelBytes());
        }
    }
    return picture;
}

} // namespace

std::shared_ptr<Dataset> selectFromArray(const Entry& entry, const Reopen& reopen, std::shared_ptr<Dataset> samples,
                                         Content content, const FileSource& source, const std::stop_token& stop) {
    DatasetInfo info = samples->info();
    info.content = content;
    info.axes = entry.axes;
    info.layout = entry.layout;
    Axes& axes = info.axes;
    std::uint64_t run = 1;
    const std::optional<std::size_t> channelAxis = channelAxisOf(info, source);
    if (channelAxis) {
        const auto at = axes.begin() + static_cast<std::ptrdiff_t>(*channelAxis);
        at->role = Axis::Channel;
        info.channels = numberedChannels(at->length);
        if (at->labels.size() == at->length) {
            std::ranges::transform(at->labels, info.channels.begin(), channelNamed);
        }
        info.pixels /= at->length;
        run = at->length == 1
                  ? 1
                  : elementsOf(info.layout == Layout::RowMajor ? Axes(at + 1, axes.end()) : Axes(axes.begin(), at));
    }
    for (const auto& [role, length] : {std::pair(Axis::X, &info.width), {Axis::Y, &info.height}}) {
        if (const auto axis = std::find_if(axes.rbegin(), axes.rend(), std::mem_fn(&Axis::turnsPages));
            axis != axes.rend()) {
            axis->role = role;
            *length = axis->length;
        }
    }
    const Selection& selection = source.selection;
    const bool hasPages = !pageAxesOf(axes).empty();
    const bool isStack = content != Content::Array;
    const bool onePage = hasPages && !selection.allPages && (isStack || selection.page);
    const bool whole = isStack ? selection.allPages : !onePage && (hasPages || info.layout == Layout::ColumnMajor);
    if (info.height == 0 || info.pixels == 0 || (whole && selection.asOneRow)) {
        info.width = info.height = 0;
    }
    info.pages = info.height != 0 ? elementsOf(pageAxesOf(axes)) : 1;
    const std::uint64_t page = requirePage(source, info.pages);
    if ((whole || onePage) && (info.height != 0 || isStack)) {
        info.page.reset();
    }
    const unsigned channels = info.channelCount();
    std::shared_ptr<Dataset> all;
    if (samples->chunks() && axes.size() == entry.axes.size()) {
        all = openChunked(std::move(info), samples->chunks(), channelAxis);
    } else if (run > 1) {
        all = std::make_shared<PlanarChannels>(std::move(info), std::move(samples), reopen, run);
    } else {
        all = std::make_shared<Slice>(std::move(info), std::move(samples), 0, channels);
    }
    return onePage ? pageOf(std::move(all), page, stop) : all;
}

std::shared_ptr<Dataset> pageOf(std::shared_ptr<Dataset> stack, std::uint64_t page, const std::stop_token& stop) {
    if (stack->info().page || stack->info().height == 0) {
        return stack;
    }
    std::shared_ptr<Dataset> one = planeOf(stack, page, stop);
    for (const std::shared_ptr<Dataset>& mask : stack->masks()) {
        one->masks().push_back(pageOf(mask, page, stop));
    }
    return one;
}

std::shared_ptr<Dataset> pictureInRows(std::shared_ptr<Dataset> dataset, const std::stop_token& stop) {
    if (dataset->info().isColumnMajor() && dataset->info().pages == 1) {
        return pageOf(std::move(dataset), 0, stop);
    }
    return dataset;
}

} // namespace warptally
