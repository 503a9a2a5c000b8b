#include "engine/formats/fits/values.h"

#include "engine/core/errors.h"
#include "engine/core/host_buffer.h"
#include "engine/core/parallel.h"

#include <cmath>

namespace warptally {
namespace {

class PhysicalValues final : public Dataset {
public:
    PhysicalValues(DatasetInfo description, std::unique_ptr<Dataset> stored, FitsScaling scaling)
        : Dataset(std::move(description)), m_stored(std::move(stored)), m_scaling(scaling) {}

    std::uint64_t granule() const override { return m_stored->granule(); }
    bool readsAnywhere() const override { return m_stored->readsAnywhere(); }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        const SampleType type = m_stored->info().type;
        const unsigned bytes = bytesOf(type);
        if (!isFloat(info().type)) {
            m_stored->read(first, count, target);
            for (std::uint64_t i = 0; i < count; ++i) {
                target[(i + 1) * bytes - 1] ^= std::byte{0x80};
            }
            return;
        }
        const HostBuffer stored(count * bytes);
        m_stored->read(first, count, stored.get());
        parallelPieces(count, 32 << 10, [&](std::uint64_t start, std::uint64_t size) {
            for (std::uint64_t i = start; i < start + size; ++i) {
                const double value = physical(valueAt(type, stored.get() + i * bytes));
                std::memcpy(target + i * sizeof value, &value, sizeof value);
            }
        });
    }

private:
    double physical(Value stored) const {
        if (stored == m_scaling.blank) {
            return std::nan("");
        }
        if (m_scaling.scale != 1 || m_stored->info().type != SampleType::I64) {
            return static_cast<double>(stored) * m_scaling.scale + m_scaling.zero;
        }
        const Value exact = stored + m_scaling.zero;
        if (std::abs(exact) > 0x1p53L && static_cast<double>(exact) != exact) {
            throw DecodeError(info().path, "its BLANK or BZERO needs float64, which would round its 64-bit integers.");
        }
        return static_cast<double>(exact);
    }

    std::unique_ptr<Dataset> m_stored;
    FitsScaling m_scaling;
};

SampleType physicalType(SampleType stored, const FitsScaling& scaling) {
    constexpr std::array<std::tuple<SampleType, double, SampleType>, 4> flips{
        {{SampleType::U8, -128, SampleType::I8},
         {SampleType::I16, 0x1p15, SampleType::U16},
         {SampleType::I32, 0x1p31, SampleType::U32},
         {SampleType::I64, 0x1p63, SampleType::U64}}};
    for (const auto& [from, zero, to] : flips) {
        if (stored == from && scaling.zero == zero && scaling.scale == 1 && !scaling.blank) {
            return to;
        }
    }
    return SampleType::F64;
}

} // namespace

std::unique_ptr<Dataset> withPhysicalValues(std::unique_ptr<Dataset> stored, FitsScaling scaling) {
    if (scaling.scale == 1 && scaling.zero == 0 && !scaling.blank) {
        return stored;
    }
    DatasetInfo info = stored->info();
    info.type = physicalType(info.type, scaling);
    return std::make_unique<PhysicalValues>(std::move(info), std::move(stored), scaling);
}

} // namespace warptally
