#include "engine/dataset/tiling.h"

#include "engine/core/sample_type.h"
#include "engine/io/file_bytes.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace warptally {
namespace {

struct CopyLoop {
    std::uint64_t count;
    std::uint64_t sourceStep;
    std::uint64_t targetStep;
};

/// `loops` has the outermost first.
template <class Word>
void copyInLoops(std::span<const CopyLoop> loops, const std::byte* source, std::byte* target) {
    const auto [count, sourceStep, targetStep] = loops.front();
    if (loops.size() > 1) {
        for (std::uint64_t i = 0; i < count; ++i) {
            copyInLoops<Word>(loops.subspan(1), source + i * sourceStep, target + i * targetStep);
        }
    } else if (sourceStep == sizeof(Word) && targetStep == sizeof(Word)) {
        std::memcpy(target, source, count * sizeof(Word));
    } else {
        for (std::uint64_t i = 0; i < count; ++i) {
            std::memcpy(target + i * targetStep, source + i * sourceStep, sizeof(Word));
        }
    }
}

} // namespace

std::uint64_t volumeOf(const Shape& shape) {
    return std::accumulate(shape.begin(), shape.end(), std::uint64_t{1}, cappedProduct);
}

Shape stridesOf(const Shape& shape, std::uint64_t elementBytes) {
    Shape strides(shape.size());
    std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), elementBytes, cappedProduct);
    return strides;
}

std::uint64_t Box::offsetIn(const Box& outer, const Shape& strides) const {
    std::uint64_t offset = 0;
    for (std::size_t axis = 0; axis < start.size(); ++axis) {
        offset += (start[axis] - outer.start[axis]) * strides[axis];
    }
    return offset;
}

std::uint64_t Tiling::tiles() const {
    return std::inner_product(shape.begin(), shape.end(), tile.begin(), std::uint64_t{1}, cappedProduct, divideUp);
}

std::vector<Box> Tiling::piecesOf(const Box& box) const {
    std::vector<Box> pieces;
    for (Box piece = box;;) {
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            piece.size[axis] = std::min(tile[axis] - piece.start[axis] % tile[axis],
                                        box.start[axis] + box.size[axis] - piece.start[axis]);
        }
        pieces.push_back(piece);
        std::size_t axis = shape.size();
        for (; axis != 0 && (piece.start[axis - 1] += piece.size[axis - 1]) == box.start[axis - 1] + box.size[axis - 1];
             --axis) {
            piece.start[axis - 1] = box.start[axis - 1];
        }
        if (axis == 0) {
            return pieces;
        }
    }
}

Box Tiling::tileAround(const Shape& element) const {
    Box box{element, tile};
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        box.start[axis] -= element[axis] % tile[axis];
        box.size[axis] = std::min(tile[axis], shape[axis] - box.start[axis]);
    }
    return box;
}

Tiling::Located Tiling::locate(std::uint64_t index) const {
    const Shape inner = stridesOf(shape, 1);
    Box box{shape, tile};
    std::uint64_t outer = 1;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const std::uint64_t slab = outer * std::min(tile[axis], shape[axis]) * inner[axis];
        box.start[axis] = index / slab * tile[axis];
        box.size[axis] = std::min(tile[axis], shape[axis] - box.start[axis]);
        index %= slab;
        outer *= box.size[axis];
    }
    return {box, index};
}

std::uint64_t Tiling::inRowOrder(std::uint64_t index) const {
    auto [box, within] = locate(index);
    for (std::size_t axis = shape.size(); axis-- != 0; within /= box.size[axis]) {
        box.start[axis] += within % box.size[axis];
    }
    return box.offsetIn({Shape(shape.size()), shape}, stridesOf(shape, 1));
}

Tiling Tiling::coarsened(std::uint64_t elements) const {
    constexpr std::uint64_t mostJoined = 4096; // Libraries keep a record of each chunk that a read touches.
    Tiling coarse = *this;
    std::ranges::transform(tile, shape, coarse.tile.begin(), [](std::uint64_t side, std::uint64_t all) {
        return std::max(std::min(side, all), std::uint64_t{1});
    });
    elements = std::min(elements, cappedProduct(volumeOf(coarse.tile), mostJoined));
    for (std::size_t axis = shape.size(); axis-- != 0 && shape[axis] != 0;) {
        const std::uint64_t times = std::max<std::uint64_t>(elements / volumeOf(coarse.tile), 1);
        coarse.tile[axis] = std::min(coarse.tile[axis] * times, shape[axis]);
    }
    return coarse;
}

void copyBox(const Shape& size, unsigned elementBytes, const std::byte* source, const Shape& sourceStrides,
             std::byte* target, const Shape& targetStrides) {
    std::vector<CopyLoop> loops{{1, 0, 0}};
    for (std::size_t axis = 0; axis < size.size(); ++axis) {
        const CopyLoop loop{size[axis], sourceStrides[axis], targetStrides[axis]};
        CopyLoop& outer = loops.back();
        if (outer.sourceStep == loop.count * loop.sourceStep && outer.targetStep == loop.count * loop.targetStep) {
            outer = {outer.count * loop.count, loop.sourceStep, loop.targetStep};
        } else if (loop.count != 1) {
            loops.push_back(loop);
        }
    }
    kernels::withWord(elementBytes, [&]<class Word>(Word) { copyInLoops<Word>(loops, source, target); });
}

} // namespace warptally
