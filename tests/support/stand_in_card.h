// Cards for machines that have none.
#pragma once

#include "engine/core/errors.h"
#include "engine/run/session.h"
#include "kernels/emulator/emulated_device.h"

namespace warptally::tests {

/// The emulator, passed off as a card with this much memory.
inline CardOpener cardWithMemory(std::size_t bytes) {
    return [bytes](int /*index*/) -> std::unique_ptr<Device> {
        DeviceProperties properties = kernels::emulator::emulatedProperties();
        properties.name = "Stand-in";
        properties.emulated = false;
        properties.memoryBytes = bytes;
        return std::make_unique<kernels::emulator::EmulatedDevice>(properties);
    };
}

inline kernels::CardList listNoCards() {
    return {{}, {}, kernels::driverProblem({0, 13000, {}})};
}

inline std::unique_ptr<Device> noCard(int /*index*/) {
    throw NoCard(listNoCards().whyNone);
}

} // namespace warptally::tests
