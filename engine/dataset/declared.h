// What a file says about its own values.
#pragma once

#include "engine/core/sample_type.h"

#include <string>
#include <vector>

namespace warptally {

/// From a stored value x to a physical one: the first coefficient, plus the second times x, plus the third times x²…
using Polynomial = std::vector<double>;

struct Declared {
    /// Stored values that stand for no data, in any channel. As text, such as "-9999", "0:5" or "nan", so that NaN
    /// equals NaN.
    std::vector<std::string> noData = {};
    std::vector<Polynomial> scales = {}; ///< None, one for all channels, or one for each.
    bool scaledByDefault = false;        ///< Whether the format's reference reader applies them.
    std::string unit = {};               ///< Of the physical values.
    unsigned significantBits = 0;        ///< The highest so many bits of a sample. Zero where the file does not say.
    std::vector<Value> colorKeys = {};   ///< Colours or indexes that are transparent, with a value for each channel.
    std::optional<Value> blank = {};     ///< The stored integer whose physical value is NaN.
    /// Of 8 or 16 stored bits: an integer type that holds every physical value, where the scale only adds an integer.
    std::optional<SampleType> wholeType = {};
    /// A value that the reader has put where a channel has no sample. It is never counted.
    std::optional<Value> filler = {};
    bool isPrescaled = false;              ///< The reader has applied scales that differ from page to page.
    std::vector<double> blackLevels = {};  ///< Of a sensor: what each channel reads in the dark.
    std::optional<double> whiteLevel = {}; ///< Where it saturates.
    unsigned orientation = 1;              ///< How its pixels are turned for viewing, from 1 to 8 as in TIFF and Exif.

    bool operator==(const Declared&) const = default;
};

} // namespace warptally
