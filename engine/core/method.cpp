#include "engine/core/method.h"

#include "engine/core/errors.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace warptally {

void Method::validate(const Settings& settings) const {
    for (const auto& [name, value] : settings) {
        const auto parameter = std::ranges::find(m_info.parameters, name, &Parameter::name);
        if (parameter == m_info.parameters.end()) {
            throw UsageError(Option::Parameter, fmt::format("{} has no parameter '{}'.", id(), name));
        }
        if (value < parameter->least || value > parameter->most || (value - parameter->least) % parameter->step != 0 ||
            (parameter->powerOfTwo && !std::has_single_bit(value))) {
            const std::string steps = parameter->step == 1 ? "" : fmt::format(", in steps of {}", parameter->step);
            throw UsageError(Option::Parameter, fmt::format("'{}' of {} takes {} from {} to {}{}.", name, id(),
                                                            parameter->powerOfTwo ? "powers of two" : "values",
                                                            parameter->least, parameter->most, steps));
        }
    }
}

std::unique_ptr<Accumulator> Method::start(const CountSpec& spec, Device* device) const {
    validate(spec.settings);
    requireRoom(spec.bins, spec.channels);
    return makeAccumulator(spec, device);
}

} // namespace warptally
