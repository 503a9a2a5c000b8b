#include "engine/decoders/fits/plain_tile.h"

#include "engine/dataset/stored_samples.h"

#include <array>
#include <cmath>
#include <cstring>

namespace warptally {
namespace {

/// The random numbers that were added to the samples of a tile before they were rounded, as the standard gives them.
class TileDither {
public:
    explicit TileDither(std::uint64_t seed) : m_seed(seed % length) { restart(); }

    double next() {
        const double number = numbers()[m_next];
        if (++m_next == length) {
            m_seed = (m_seed + 1) % length;
            restart();
        }
        return number;
    }

    static constexpr std::size_t length = 10000;

private:
    static const std::array<float, length>& numbers() {
        static const std::array<float, length> table = [] {
            constexpr std::uint64_t modulus = 2147483647;
            std::array<float, length> made{};
            std::uint64_t state = 1;
            for (float& number : made) {
                state = state * 16807 % modulus;
                number = static_cast<float>(static_cast<double>(state) / modulus);
            }
            return made;
        }();
        return table;
    }

    void restart() { m_next = static_cast<std::size_t>(numbers()[m_seed] * 500); }

    std::size_t m_seed;
    std::size_t m_next = 0;
};

/// From its column where there is one, and otherwise from the header.
std::optional<double> tileParameter(FitsHandle& fits, std::uint64_t tile, int column, const char* keyword) {
    if (column <= 0) {
        return fits.number(keyword);
    }
    double value = 0;
    fits.call(ffgcv, TDOUBLE, column, static_cast<LONGLONG>(tile) + 1, 1, 1, nullptr, &value, nullptr);
    return value;
}

template <class Float>
void unquantizeTile(FitsHandle& fits, std::uint64_t tile, std::string_view stored, std::span<std::byte> target) {
    constexpr std::int32_t exactZero = -2147483646;
    const double scale = tileParameter(fits, tile, fits.hdu().cn_zscale, "ZSCALE").value_or(1);
    const double zero = tileParameter(fits, tile, fits.hdu().cn_zzero, "ZZERO").value_or(0);
    const std::optional<double> blank = tileParameter(fits, tile, fits.hdu().cn_zblank, "ZBLANK");
    const std::string method = fits.text("ZQUANTIZ").value_or("NO_DITHER");
    const bool keepsZeros = method == "SUBTRACTIVE_DITHER_2";
    const bool dithered = keepsZeros || method == "SUBTRACTIVE_DITHER_1";
    if (!dithered && method != "NO_DITHER") {
        refuseFeature(*fits.file(), "FITS", "floats that are quantized by " + method);
    }
    TileDither dither(tile + static_cast<std::uint64_t>(fits.number("ZDITHER0").value_or(1)) + TileDither::length - 1);
    for (std::size_t i = 0; i < stored.size() / 4; ++i) {
        const auto level = static_cast<std::int32_t>(bigAt(stored, 4 * i, 4));
        const double steps = dithered ? level - dither.next() + 0.5 : level;
        const auto value = static_cast<Float>(level == blank                     ? std::nan("")
                                              : keepsZeros && level == exactZero ? 0
                                                                                 : steps * scale + zero);
        std::memcpy(&target[i * sizeof value], &value, sizeof value);
    }
}

} // namespace

void decodePlainTile(FitsHandle& fits, std::uint64_t tile, std::string_view stored, SampleType type, bool quantized,
                     std::span<std::byte> target) {
    if (stored.size() != (quantized ? target.size() / bytesOf(type) * 4 : target.size())) {
        refuseDamaged(*fits.file(), "FITS", "a NOCOMPRESS tile has a wrong number of bytes");
    }
    if (!isFloat(type) && (fits.hdu().cn_zscale != 0 || fits.hdu().cn_zblank > 0)) {
        refuseFeature(*fits.file(), "FITS", "NOCOMPRESS integers with a scale or a blank for each tile");
    }
    if (quantized) {
        (type == SampleType::F32 ? unquantizeTile<float> : unquantizeTile<double>)(fits, tile, stored, target);
    } else {
        std::memcpy(target.data(), stored.data(), stored.size());
        swapBytes(target, bytesOf(type));
    }
}

} // namespace warptally
