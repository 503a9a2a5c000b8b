#pragma once

#include "engine/io/file_bytes.h"

#include <csetjmp>

namespace warptally {

/// Feeds a file to a C decoder that reports failure by longjmp, and turns that into an exception on our side.
class DecoderGuard {
public:
    DecoderGuard(const InputFile& file, const char* format, std::stop_token stop)
        : m_file(file), m_format(format), m_stop(std::move(stop)) {}

    /// `call` enters the decoder. It must own nothing that has a destructor, because a failure jumps out of it.
    template <class Call>
    void run(Call call) {
        if (setjmp(m_jump) != 0) {
            std::rethrow_exception(m_failure);
        }
        call();
    }

    /// For the decoder's callbacks. Reads at least `least` bytes, and as many more as fit.
    std::size_t read(std::span<std::byte> target, std::size_t least) {
        try {
            throwIfStopped(m_stop);
            const std::size_t got = m_file.readUpTo(m_position, target);
            if (got < least) {
                throw DecodeError(m_file.path(), std::string("this ") + m_format + " file is cut short.");
            }
            m_position += got;
            return got;
        } catch (const std::exception&) {
            m_failure = std::current_exception();
        }
        std::longjmp(m_jump, 1);
    }

    std::uint64_t position() const { return m_position; }
    void skip(std::uint64_t bytes) { m_position += bytes; }

    /// For the decoder's callbacks.
    [[noreturn]] void fail(const char* cause) {
        try {
            refuseDamaged(m_file, m_format, cause);
        } catch (const DecodeError&) {
            m_failure = std::current_exception();
        }
        std::longjmp(m_jump, 1);
    }

private:
    const InputFile& m_file;
    const char* m_format;
    std::stop_token m_stop;
    std::uint64_t m_position = 0;
    std::exception_ptr m_failure;
    std::jmp_buf m_jump{};
};

} // namespace warptally
