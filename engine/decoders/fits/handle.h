#pragma once

#include "engine/io/file_bytes.h"

#include <fitsio.h>

#include <optional>

namespace warptally {

/// CFITSIO's handle on the file of this process. The library never sees the file's name, in which it would find
/// filters, addresses and files to write: it reads through a driver of ours. Failures are exceptions.
class FitsHandle {
public:
    explicit FitsHandle(SharedFile file);
    FitsHandle(const FitsHandle&) = delete;
    FitsHandle& operator=(const FitsHandle&) = delete;
    ~FitsHandle();

    const SharedFile& file() const { return m_file; }
    /// The header of the current HDU, as the library has understood it.
    FITSfile& hdu() { return *m_fits->Fptr; }

    /// Calls a function of CFITSIO with the handle, these arguments and a status, which it returns.
    template <class Function, class... Arguments>
    int attempt(Function function, Arguments... arguments) {
        int status = 0;
        function(m_fits, arguments..., &status);
        return status;
    }

    template <class Function, class... Arguments>
    void call(Function function, Arguments... arguments) {
        require(attempt(function, arguments...));
    }

    void require(int status) const;

    /// The value of a keyword of the current header, as it is written.
    std::optional<std::string> text(const char* keyword);
    /// Exact also for integers of 64 bits.
    std::optional<long double> number(const char* keyword);

private:
    static int registerDriver();
    int read(std::span<std::byte> target);

    SharedFile m_file;
    std::uint64_t m_position = 0;
    std::exception_ptr m_readFailure;
    fitsfile* m_fits = nullptr;
};

} // namespace warptally
