// The attributes by which the Climate and Forecast conventions pack values and mark missing ones, in NetCDF, HDF5 and
// Zarr.
#pragma once

#include "engine/dataset/dataset.h"

#include <map>

namespace warptally {

struct Attribute {
    std::vector<Value> numbers = {};
    std::string text = {};
};

using Attributes = std::map<std::string, Attribute, std::less<>>;

/// Those that are looked at.
inline constexpr std::array cfAttributeNames{"_FillValue", "missing_value", "scale_factor", "add_offset", "units",
                                             "_Unsigned",  "valid_range",   "valid_min",    "valid_max"};

/// Sets what `info` declares, and may make its type unsigned. In NetCDF the scale applies by default, and a variable
/// with no fill value has that of its type.
void applyCfAttributes(DatasetInfo& info, const Attributes& attributes, bool isNetcdf);

} // namespace warptally
