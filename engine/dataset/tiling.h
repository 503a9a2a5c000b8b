// Boxes in an array of any number of axes, the slowest first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace warptally {

using Shape = std::vector<std::uint64_t>;

/// The largest number where the product overflows.
std::uint64_t volumeOf(const Shape& shape);
/// Bytes from one element to the next along each axis, in C order.
Shape stridesOf(const Shape& shape, std::uint64_t elementBytes);

struct Box {
    Shape start;
    Shape size;

    /// Bytes from the start of a box around it that has these strides.
    std::uint64_t offsetIn(const Box& outer, const Shape& strides) const;
};

/// An array that is cut into equal tiles. Those at its far ends are cropped.
struct Tiling {
    Shape shape;
    Shape tile;

    std::uint64_t tiles() const;
    /// The part of `box` in each tile that it touches, in C order.
    std::vector<Box> piecesOf(const Box& box) const;
    /// The tile that has this element.
    Box tileAround(const Shape& element) const;

    struct Located {
        Box tile;
        std::uint64_t within = 0;
    };
    /// Of element `index`, where the elements come tile by tile, and both tiles and their elements in C order.
    Located locate(std::uint64_t index) const;
    /// The number of that element in the C order of the whole.
    std::uint64_t inRowOrder(std::uint64_t index) const;
    /// With neighbouring tiles joined, the fastest axis first, until one has about so many elements.
    Tiling coarsened(std::uint64_t elements) const;
};

/// Copies a box of this size between two layouts. Strides are in bytes.
void copyBox(const Shape& size, unsigned elementBytes, const std::byte* source, const Shape& sourceStrides,
             std::byte* target, const Shape& targetStrides);

} // namespace warptally
