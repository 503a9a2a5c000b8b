#include "engine/dataset/cf_attributes.h"

#include "engine/dataset/type_names.h"

#include <cmath>
#include <span>

namespace warptally {
namespace {

/// What NetCDF leaves where nothing was written. Bytes have none, as they need all of their values.
std::vector<Value> defaultFillOf(SampleType type) {
    const kernels::Encoding& encoding = encodingOf(type);
    const unsigned inward = bytesOf(type) == 8 ? 1 : 0;
    if (bytesOf(type) == 1 || (isFloat(type) && isNarrow(type))) {
        return {};
    }
    return {isFloat(type)    ? 0x1.ep122L
            : isSigned(type) ? valueOfKey(type, encoding.firstFinite + 1 + inward)
                             : valueOfKey(type, encoding.lastFinite - inward)};
}

} // namespace

void applyCfAttributes(DatasetInfo& info, const Attributes& attributes, bool isNetcdf) {
    const auto attribute = [&](std::string_view name) {
        const auto found = attributes.find(name);
        return found != attributes.end() ? found->second : Attribute{};
    };
    const auto number = [&](std::string_view name, Value usual) {
        const std::vector<Value> numbers = attribute(name).numbers;
        return numbers.empty() ? usual : numbers.front();
    };
    std::vector<Value> marks = attribute("_FillValue").numbers;
    marks = marks.empty() && isNetcdf ? defaultFillOf(info.type) : marks;
    std::ranges::copy(attribute("missing_value").numbers, std::back_inserter(marks));
    Value wrap = 0;
    if (const std::string text = attribute("_Unsigned").text;
        (text == "true" || text == "True") && !isFloat(info.type)) {
        info.type = integerTypeFor(8 * bytesOf(info.type), false);
        wrap = info.ceiling() + 1;
    }
    const auto unwrapped = [wrap](Value value) { return value < 0 && std::isfinite(value) ? value + wrap : value; };
    Declared& declared = info.declared;
    constexpr std::size_t mostMarks = 16;
    for (const Value mark : std::span(marks).first(std::min(marks.size(), mostMarks))) {
        const std::string text = spell({unwrapped(mark), unwrapped(mark)}, info.type);
        declared.noData.insert(declared.noData.end(), std::ranges::count(declared.noData, text) == 0 ? 1 : 0, text);
    }
    const Polynomial scale{static_cast<double>(number("add_offset", 0)),
                           static_cast<double>(number("scale_factor", 1))};
    declared.scales.assign(scale == Polynomial{0, 1} ? 0 : 1, scale);
    declared.scaledByDefault = isNetcdf;
    declared.unit = attribute("units").text.substr(0, 80);
    std::vector<Value> valid = attribute("valid_range").numbers;
    valid = valid.size() == 2 ? valid : std::vector{number("valid_min", -HUGE_VALL), number("valid_max", HUGE_VALL)};
    if (std::isfinite(valid[0]) || std::isfinite(valid[1])) {
        info.notices.emplace_back("This file gives " + spell({unwrapped(valid[0]), unwrapped(valid[1])}, info.type) +
                                  " as the valid range of its stored values. Any outside it are counted too.");
    }
}

} // namespace warptally
