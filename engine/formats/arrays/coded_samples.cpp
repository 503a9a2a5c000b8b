#include "engine/formats/arrays/coded_samples.h"

#include "engine/core/host_buffer.h"
#include "engine/core/parallel.h"

#include <bit>

namespace warptally {
namespace {

class CodedDataset final : public Dataset {
public:
    CodedDataset(DatasetInfo description, std::unique_ptr<Dataset> codes, const BlockCode& code)
        : Dataset(std::move(description)), m_codes(std::move(codes)), m_code(code) {}

    bool readsAnywhere() const override { return m_codes->readsAnywhere(); }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        const std::uint64_t bytes = bytesOf(m_code.type);
        const auto readPiece = [&](std::uint64_t start, std::uint64_t size) {
            const std::uint64_t block = (first + start) / m_code.samples;
            const std::uint64_t blocks = divideUp(first + start + size, m_code.samples) - block;
            const HostBuffer codes(blocks * m_code.bytes);
            const HostBuffer samples(blocks * m_code.samples * bytes);
            m_codes->read(block * m_code.bytes, blocks * m_code.bytes, codes.get());
            m_code.decode(reinterpret_cast<const std::uint8_t*>(codes.get()), blocks, samples.get());
            std::copy_n(samples.get() + (first + start) % m_code.samples * bytes, size * bytes, target + start * bytes);
        };
        readsAnywhere() ? parallelPieces(count, 16 << 10, readPiece) : readPiece(0, count);
    }

private:
    std::unique_ptr<Dataset> m_codes;
    BlockCode m_code;
};

/// How a kind of 8-bit float spells what is not finite.
enum class Float8Specials { AsIeee, AllOnesIsNan, MinusZeroIsNan };

constexpr std::uint16_t halfOfFloat8(unsigned code, unsigned fractionBits, int bias, Float8Specials specials) {
    const unsigned magnitude = code & 0x7f;
    if (specials == Float8Specials::AsIeee) {
        return static_cast<std::uint16_t>(code << 8);
    }
    if (specials == Float8Specials::AllOnesIsNan ? magnitude == 0x7f : code == 0x80) {
        return 0x7e00;
    }
    // Its value in units of the least f16, which is 2⁻²⁴.
    const unsigned exponent = magnitude >> fractionBits;
    const std::uint64_t significand = magnitude % (1U << fractionBits) + (exponent != 0 ? 1U << fractionBits : 0);
    const std::uint64_t units = significand << (static_cast<int>(std::max(exponent, 1U) - fractionBits) + 24 - bias);
    const auto shift = static_cast<unsigned>(std::max(static_cast<int>(std::bit_width(units)) - 11, 0));
    return static_cast<std::uint16_t>((code & 0x80) << 8 | ((shift << 10) + (units >> shift)));
}

template <unsigned FractionBits, int Bias, Float8Specials Specials>
void decodeFloat8(const std::uint8_t* codes, std::uint64_t count, std::byte* target) {
    static constexpr std::array<std::uint16_t, 256> halves = [] {
        std::array<std::uint16_t, 256> table{};
        for (unsigned code = 0; code < table.size(); ++code) {
            table[code] = halfOfFloat8(code, FractionBits, Bias, Specials);
        }
        return table;
    }();
    for (std::uint64_t i = 0; i < count; ++i) {
        std::memcpy(target + 2 * i, &halves[codes[i]], 2);
    }
}

} // namespace

const BlockCode* float8Named(std::string_view name) {
    using enum Float8Specials;
    static constexpr std::array<std::pair<std::string_view, BlockCode>, 4> kinds{
        {{"float8_e4m3fn", {SampleType::F16, 1, 1, decodeFloat8<3, 7, AllOnesIsNan>}},
         {"float8_e5m2", {SampleType::F16, 1, 1, decodeFloat8<2, 15, AsIeee>}},
         {"float8_e4m3fnuz", {SampleType::F16, 1, 1, decodeFloat8<3, 8, MinusZeroIsNan>}},
         {"float8_e5m2fnuz", {SampleType::F16, 1, 1, decodeFloat8<2, 16, MinusZeroIsNan>}}}};
    const auto* const found = std::ranges::find(kinds, name, &decltype(kinds)::value_type::first);
    return found != kinds.end() ? &found->second : nullptr;
}

std::unique_ptr<Dataset> openCoded(DatasetInfo info, std::unique_ptr<Dataset> codes, const BlockCode& code) {
    info.type = code.type;
    return std::make_unique<CodedDataset>(std::move(info), std::move(codes), code);
}

} // namespace warptally
