#include "engine/dataset/masks.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/dataset/array_view.h"
#include "engine/dataset/read_cache.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace warptally {
namespace {

/// Each pixel of a mask `each` times in a row, and that over and over.
class RepeatedMask final : public Dataset {
public:
    RepeatedMask(DatasetInfo description, std::shared_ptr<Dataset> mask, std::uint64_t each)
        : Dataset(std::move(description)), m_mask(std::move(mask)), m_each(each) {}

    std::uint64_t granule() const override { return m_mask->granule(); }
    bool readsAnywhere() const override { return m_mask->readsAnywhere(); }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        const std::uint64_t bytes = info().pixelBytes();
        if (m_each > 1 && count != 0) {
            const std::uint64_t start = first / m_each;
            const std::uint64_t size = (first + count - 1) / m_each + 1 - start;
            const HostBuffer once(size * bytes);
            m_mask->read(start, size, once.get());
            for (std::uint64_t i = 0; i < count; ++i) {
                std::copy_n(once.get() + ((first + i) / m_each - start) * bytes, bytes, target + i * bytes);
            }
            return;
        }
        for (std::uint64_t done = 0, size = 0; done < count; done += size) {
            const std::uint64_t start = (first + done) % m_mask->info().pixels;
            size = std::min(count - done, m_mask->info().pixels - start);
            m_mask->read(start, size, target + done * bytes);
        }
    }

private:
    std::shared_ptr<Dataset> m_mask;
    std::uint64_t m_each;
};

/// Without channels, and without axes of length 1.
std::vector<std::uint64_t> pixelShapeOf(Axes axes) {
    std::erase_if(axes, [](const Axis& axis) { return axis.role == Axis::Channel || axis.length == 1; });
    return shapeOf(axes);
}

/// From C order to Fortran order or the reverse, in memory. `shape` is as it is stored, the slowest axis first.
std::shared_ptr<Dataset> transposed(Dataset& mask, const std::vector<std::uint64_t>& shape,
                                    const std::stop_token& stop) {
    auto target = std::make_shared<MemoryDataset>(mask.info());
    forEachRun(mask, 0, mask.info().pixels, stop, [&](const SampleView& run, std::uint64_t first) {
        for (std::uint64_t i = 0; i < run.width; ++i) {
            std::uint64_t place = 0;
            for (std::uint64_t rest = first + i, axis = shape.size(); axis-- != 0; rest /= shape[axis]) {
                place = place * shape[axis] + rest % shape[axis];
            }
            std::copy_n(run.data + i * run.pixelBytes(), run.pixelBytes(), target->row(0) + place * run.pixelBytes());
        }
    });
    return target;
}

/// An array in Fortran order is turned only where one page of it is taken.
bool isInFortranOrder(const DatasetInfo& info) {
    return info.layout == Layout::ColumnMajor && (!info.page || info.height == 0);
}

} // namespace

std::shared_ptr<Dataset> fittedMask(std::shared_ptr<Dataset> mask, const DatasetInfo& data,
                                    const std::stop_token& stop) {
    const DatasetInfo own = mask->info();
    if (own.channelCount() != 1) {
        throw UsageError(Option::Mask, fmt::format("{} has {}, and a mask has one. Save it in grey.", own.path,
                                                   counted(own.channelCount(), "channel")));
    }
    std::vector<std::uint64_t> shape = pixelShapeOf(own.axes);
    const bool isOfPage = data.height != 0 && own.width == data.width && own.height == data.height &&
                          own.pixels == own.width * own.height;
    // A plain stack of pages fits a hyperstack of as many, and the reverse.
    const bool isOfStack = data.height != 0 && own.width == data.width && own.height == data.height &&
                           own.pages == data.pages && !isInFortranOrder(own) && !isInFortranOrder(data) &&
                           std::min(pageAxesOf(own.axes).size(), pageAxesOf(data.axes).size()) == 1;
    if (!isOfPage && !isOfStack &&
        (shape != pixelShapeOf(data.axes) || (data.height == 0 && own.pixels != data.pixels))) {
        throw UsageError(
            Option::Mask,
            fmt::format("{} has the shape ({}), which is neither that of {}, ({}), nor of one of its pages.", own.path,
                        fmt::join(shape, ", "), data.path, fmt::join(pixelShapeOf(data.axes), ", ")));
    }
    if (data.page && data.height != 0) {
        mask = pageOf(std::move(mask), isOfPage ? 0 : *data.page, stop);
    } else if (isInFortranOrder(own) != isInFortranOrder(data)) {
        std::reverse(shape.begin(), isInFortranOrder(own) ? shape.end() : shape.begin());
        mask = transposed(*mask, shape, stop);
    }
    DatasetInfo info = data;
    info.type = own.type;
    info.channels = own.channels;
    return std::make_shared<RepeatedMask>(std::move(info), std::move(mask),
                                          isOfPage && isInFortranOrder(data) ? data.pages : 1);
}

} // namespace warptally
