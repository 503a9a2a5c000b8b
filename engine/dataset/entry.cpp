#include "engine/dataset/entry.h"

#include "engine/core/wording.h"
#include "engine/dataset/channel.h"
#include "engine/io/file_bytes.h"

#include <algorithm>

namespace warptally {

std::vector<std::uint64_t> shapeOf(const Axes& axes) {
    std::vector<std::uint64_t> shape(axes.size());
    std::ranges::transform(axes, shape.begin(), &Axis::length);
    return shape;
}

std::uint64_t elementsOf(const Axes& axes) {
    std::uint64_t product = 1;
    for (const Axis& axis : axes) {
        product = cappedProduct(product, axis.length);
    }
    return product;
}

Axes pageAxesOf(Axes axes) {
    std::erase_if(axes, std::not_fn(&Axis::turnsPages));
    return axes;
}

std::vector<std::uint64_t> indexesOf(const Axes& axes, std::uint64_t number) {
    std::vector<std::uint64_t> indexes(axes.size());
    for (std::size_t axis = axes.size(); axis-- != 0 && number != 0; number /= axes[axis].length) {
        indexes[axis] = number % axes[axis].length;
    }
    return indexes;
}

std::uint64_t numberAt(const Axes& axes, const std::vector<std::uint64_t>& indexes) {
    std::uint64_t number = 0;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        number = number * axes[axis].length + indexes[axis];
    }
    return number;
}

Axis namedAxis(std::uint64_t length, std::string name) {
    const std::string lower = lowerCase(name);
    return {length,
            lower == "z"                      ? Axis::Depth
            : lower == "t" || lower == "time" ? Axis::Time
                                              : Axis::Other,
            std::move(name)};
}

Axis colorAxis() {
    return {3, Axis::Channel, "colour", namesOf(colorChannels(3))};
}

std::size_t largestOf(const std::vector<Entry>& entries) {
    const auto size = [](const Entry& entry) { return std::pair(entry.countable, elementsOf(entry.axes)); };
    return static_cast<std::size_t>(std::ranges::max_element(entries, {}, size) - entries.begin());
}

} // namespace warptally
