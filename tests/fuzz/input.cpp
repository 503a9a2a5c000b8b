#include "tests/fuzz/input.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const int descriptor = memfd_create("input", 0);
    if (size == 0) {
        return 0;
    }
    if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, data, size, 0) != static_cast<ssize_t>(size)) {
        std::abort();
    }
    try {
        warptally::fuzz("/proc/self/fd/" + std::to_string(descriptor), {reinterpret_cast<const char*>(data), size});
    } catch (const warptally::FileError&) {
        return 0;
    } catch (const warptally::UsageError&) {
        return 0;
    }
    return 0;
}
