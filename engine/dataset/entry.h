// What a file holds: arrays with axes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warptally {

enum class Content { Picture, Array, Sound, Table, Bytes };

struct Axis {
    enum Role { X, Y, Channel, Depth, Time, Other };

    std::uint64_t length = 1;
    Role role = Other; ///< In an entry, `Channel` marks the axis that gives the channels unless another is chosen.
    std::string name = {};
    std::vector<std::string> labels = {}; ///< None, or one for each step.

    /// Whether a step along it leads to another page.
    bool turnsPages() const { return role >= Depth; }
};

/// The slowest first.
using Axes = std::vector<Axis>;

std::vector<std::uint64_t> shapeOf(const Axes& axes);
/// With the role that its name usually stands for: depth for "z", and time for "t" or "time".
Axis namedAxis(std::uint64_t length, std::string name);
Axis colorAxis();
/// The largest number where the product overflows.
std::uint64_t elementsOf(const Axes& axes);
Axes pageAxesOf(Axes axes);
/// Where element `number` is along each of these axes, in C order; and the reverse.
std::vector<std::uint64_t> indexesOf(const Axes& axes, std::uint64_t number);
std::uint64_t numberAt(const Axes& axes, const std::vector<std::uint64_t>& indexes);

enum class Layout {
    Pages,       ///< Decoded a page at a time. The entry lists only the axes that turn pages, because pages may differ.
    RowMajor,    ///< One run of samples, in C order.
    ColumnMajor, ///< The same in Fortran order.
};

/// A tensor, an image of a FITS file or a column. Any other file is one entry with no name.
struct Entry {
    std::string name = {};
    std::string type = {}; ///< As `nameOf` gives it, or else as the file does. Empty where only reading tells.
    Axes axes = {};
    Layout layout = Layout::Pages;
    bool countable = true;
    bool holdsLabels = false; ///< A column of text, which nobody misses in a histogram.
    std::string problem = {}; ///< Why it is not countable, where that is not its type. It follows the file's path.
};

/// The first countable one with the most samples. The first of a scientific file is often only a coordinate.
std::size_t largestOf(const std::vector<Entry>& entries);

} // namespace warptally
