#include "engine/formats/table/column_values.h"

#include "engine/core/parallel.h"

namespace warptally {
namespace {

class ColumnDataset final : public Dataset {
public:
    ColumnDataset(DatasetInfo description, ColumnValues values)
        : Dataset(std::move(description)), m_values(std::move(values)) {}

    bool readsAnywhere() const override { return true; }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        parallelPieces(count, 1 << 16, [&](std::uint64_t start, std::uint64_t size) {
            m_values.read(first + start, size, info().type, target + start * sizeof(std::uint64_t));
        });
    }

private:
    ColumnValues m_values;
};

} // namespace

void ColumnValues::read(std::uint64_t first, std::uint64_t count, SampleType type, std::byte* target) const {
    bits.read(first * sizeof(std::uint64_t), {target, count * sizeof(std::uint64_t)});
    for (std::uint64_t i = 0; i < count && first + i < integers && type == SampleType::F64; ++i) {
        const auto whole = wordAt<std::uint64_t>(target, i);
        const double value =
            integersAreSigned ? static_cast<double>(static_cast<std::int64_t>(whole)) : static_cast<double>(whole);
        std::memcpy(target + i * sizeof value, &value, sizeof value);
    }
}

std::unique_ptr<Dataset> openColumnValues(DatasetInfo info, ColumnValues values) {
    return std::make_unique<ColumnDataset>(std::move(info), std::move(values));
}

} // namespace warptally
