#include "engine/core/method.h"

#include "engine/core/errors.h"

#include <fmt/format.h>

#include <algorithm>

namespace warptally {

void Method::validate(const Settings& settings) const {
    for (const auto& [name, value] : settings) {
        const auto parameter = std::ranges::find(m_info.parameters, name, &Parameter::name);
        if (parameter == m_info.parameters.end()) {
            throw UsageError(fmt::format("--set {}: {} has no such parameter. See warptally-cli methods.", name, id()));
        }
        if (value < parameter->least || value > parameter->most || (value - parameter->least) % parameter->step != 0) {
            const std::string steps = parameter->step == 1 ? "" : fmt::format(", in steps of {}", parameter->step);
            throw UsageError(fmt::format("--set {}: {} takes values from {} to {}{}.", name, id(), parameter->least,
                                         parameter->most, steps));
        }
    }
}

std::unique_ptr<Accumulator> Method::start(const CountSpec& spec, Device* device) const {
    validate(spec.settings);
    requireRoom(spec.bins, spec.channels);
    return makeAccumulator(spec, device);
}

} // namespace warptally
