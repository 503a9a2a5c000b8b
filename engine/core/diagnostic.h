// Errors and notices as values. Their text names no flag and no button: each front end adds its own.
#pragma once

#include <string>
#include <vector>

namespace warptally {

/// Something that a user can set.
// clang-format off
enum class Option {
    None, Bins, BinWidth, Exact, Edges, Range, LogBins, Raw, Type, Endian, Offset, Length, ChannelCount, ChannelAxis,
    Width, Stride, Region, Luma, Page, Entry, Column, Decimal, Header, Lines, Ignore, Mask, Values,
    Channel, Sample, Method, Parameter, Emulate, Distribution, Generator, Samples, Alphabet, Top, Threshold, X, Y, Preset
};
// clang-format on

/// As "bin-width".
std::string_view nameOf(Option option);

/// A way out: to set `option` to `value`. With no value, to switch it on, or to choose one.
struct Remedy {
    Option option;
    std::string value = {};

    bool operator==(const Remedy&) const = default;
};

struct Diagnostic {
    /// `Part` is a notice that only one of several pages or entries is counted, and `Comb` one that the bins hold
    /// unequal numbers of values. The kinds after them are errors.
    enum Kind { Notice, Part, Comb, Usage, File, Device, Declined, Other };

    Diagnostic(std::string words, Kind is = Notice, Option about = Option::None, std::vector<Remedy> waysOut = {})
        : text(std::move(words)), kind(is), option(about), remedies(std::move(waysOut)) {}

    std::string text;
    Kind kind;
    Option option; ///< That it concerns. The text reads well after that option's name and a colon.
    std::vector<Remedy> remedies;

    bool operator==(const Diagnostic&) const = default;
};

std::vector<std::string> textsOf(const std::vector<Diagnostic>& diagnostics);

} // namespace warptally
