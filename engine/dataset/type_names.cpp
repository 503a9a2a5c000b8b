#include "engine/dataset/type_names.h"

#include "engine/core/number_text.h"

#include <algorithm>
#include <bit>

namespace warptally {

std::optional<SampleType> typeOfKind(char kind, std::uint64_t bytes) {
    const auto* const found = std::ranges::find_if(
        allSampleTypes, [&](SampleType type) { return nameOf(type)[0] == kind && bytesOf(type) == bytes; });
    return found != allSampleTypes.end() && kind != 'b' ? std::optional(*found) : std::nullopt;
}

std::optional<SampleType> typeOfNumpyCode(std::string_view code) {
    code.remove_prefix(code.find_first_of("<>|=") == 0 ? 1 : 0);
    return code == "b1"       ? SampleType::U8
           : code.size() == 2 ? typeOfKind(code[0], static_cast<std::uint64_t>(code[1] - '0'))
                              : std::nullopt;
}

std::optional<SampleType> typeOfNumpyName(std::string_view name) {
    for (const std::string_view kind : {"uint", "int", "float"}) {
        if (const auto bits = name.starts_with(kind) ? numberSpelt<unsigned>(name.substr(kind.size())) : std::nullopt) {
            return typeOfKind(kind[0], *bits % 8 == 0 ? *bits / 8 : 0);
        }
    }
    return name == "bool" ? SampleType::U8 : name == "bfloat16" ? std::optional(SampleType::BF16) : std::nullopt;
}

SampleType integerTypeFor(unsigned bits, bool isSigned) {
    return typeOfKind(isSigned ? 'i' : 'u', std::bit_ceil((bits + 7) / 8)).value();
}

} // namespace warptally
