#include "engine/decoders/fits/handle.h"

#include "engine/core/number_text.h"

#include <algorithm>
#include <array>

// CFITSIO declares this among its internals, in a header that does not suit C++.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int fits_register_driver(char* prefix, int (*init)(), int (*shutdown)(), int (*setOptions)(int),
                                    int (*getOptions)(int*), int (*getVersion)(int*),
                                    int (*checkFile)(char*, char*, char*), int (*open)(char*, int, int*),
                                    int (*create)(char*, int*), int (*truncate)(int, LONGLONG), int (*close)(int),
                                    int (*remove)(char*), int (*size)(int, LONGLONG*), int (*flush)(int),
                                    int (*seek)(int, LONGLONG), int (*read)(int, void*, long),
                                    int (*write)(int, void*, long));

namespace warptally {
namespace {

constexpr std::string_view fitsDriverPrefix = "warptally://";
constexpr std::uint64_t fitsBlockBytes = 2880;

FitsHandle* onlyHandle = nullptr;

} // namespace

int FitsHandle::registerDriver() {
    const auto open = [](char* /*name*/, int /*mode*/, int* /*id*/) { return 0; };
    const auto size = [](int /*id*/, LONGLONG* bytes) {
        const std::uint64_t blocks = (onlyHandle->m_file->size() + fitsBlockBytes - 1) / fitsBlockBytes;
        *bytes = static_cast<LONGLONG>(blocks) * static_cast<LONGLONG>(fitsBlockBytes);
        return 0;
    };
    const auto seek = [](int /*id*/, LONGLONG position) {
        onlyHandle->m_position = static_cast<std::uint64_t>(position);
        return 0;
    };
    const auto read = [](int /*id*/, void* target, long bytes) {
        return onlyHandle->read({static_cast<std::byte*>(target), static_cast<std::size_t>(bytes)});
    };
    const auto nothing = [](int /*id*/) { return 0; };
    std::string prefix(fitsDriverPrefix);
    const int status = fits_init_cfitsio();
    return status != 0 ? status
                       : fits_register_driver(prefix.data(), nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, open,
                                              nullptr, nullptr, nothing, nullptr, size, nothing, seek, read,
                                              [](int, void*, long) { return WRITE_ERROR; });
}

FitsHandle::FitsHandle(SharedFile file) : m_file(std::move(file)) {
    onlyHandle = this;
    int status = registerDriver();
    ffopen(&m_fits, (std::string(fitsDriverPrefix) + "file").c_str(), READONLY, &status);
    require(status);
}

FitsHandle::~FitsHandle() {
    int status = 0;
    fits_close_file(m_fits, &status);
}

int FitsHandle::read(std::span<std::byte> target) {
    try {
        const std::size_t got = m_file->readUpTo(m_position, target);
        // Some writers leave out the padding of the last block. The reader checks that no data is missing.
        std::ranges::fill(target.subspan(got), std::byte{0});
        m_position += target.size();
        return got != 0 && target.size() - got < fitsBlockBytes ? 0 : END_OF_FILE;
    } catch (const FileError&) {
        m_readFailure = std::current_exception();
        return READ_ERROR;
    }
}

void FitsHandle::require(int status) const {
    if (status == 0) {
        return;
    }
    if (m_readFailure) {
        std::rethrow_exception(m_readFailure);
    }
    if (status == END_OF_FILE || status == READ_ERROR) {
        refuseCutShort(*m_file, "FITS");
    }
    std::array<char, FLEN_STATUS> cause{};
    fits_get_errstatus(status, cause.data());
    refuseDamaged(*m_file, "FITS", cause.data());
}

std::optional<std::string> FitsHandle::text(const char* keyword) {
    std::array<char, FLEN_VALUE> value{};
    const int status = attempt(ffgkys, keyword, value.data(), nullptr);
    if (status == KEY_NO_EXIST || status == VALUE_UNDEFINED) {
        return std::nullopt;
    }
    require(status);
    return value.data();
}

std::optional<long double> FitsHandle::number(const char* keyword) {
    std::optional<std::string> digits = text(keyword);
    if (!digits) {
        return std::nullopt;
    }
    digits->erase(0, digits->starts_with('+') ? 1 : 0);
    std::ranges::replace_if(
        *digits, [](char letter) { return letter == 'D' || letter == 'd'; }, 'E');
    if (const auto whole = numberSpelt<std::int64_t>(*digits)) {
        return *whole;
    }
    const auto real = numberSpelt<double>(*digits);
    if (!real) {
        refuseDamaged(*m_file, "FITS", std::string(keyword) + " is not a number");
    }
    return *real;
}

} // namespace warptally
