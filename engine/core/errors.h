// The engine's failures. Error, DeviceError, UsageError and Declined come from the kernels.
#pragma once

#include "kernels/runtime/errors.h"

#include <stop_token>
#include <string>

namespace warptally {

/// A file that is missing, unreadable, cannot be written, or is too short for an option, which then takes the place of
/// `path`.
class FileError : public Error {
public:
    FileError(const std::string& path, const std::string& problem)
        : Error(path + ": " + problem), m_pathLength(path.size() + 2) {}

    /// The message without the path.
    std::string problem() const { return what() + m_pathLength; }

private:
    std::size_t m_pathLength;
};

/// A file that cannot be decoded. Its bytes can still be counted, which the window and the command line each offer.
class DecodeError : public FileError {
public:
    /// A further way out, which they each offer in their own terms.
    enum class Remedy { None, DecimalMark };

    DecodeError(const std::string& path, const std::string& problem, Remedy offered = Remedy::None)
        : FileError(path, problem), remedy(offered) {}

    Remedy remedy;
};

/// A message about an option begins with its name. This gives that name, without the dashes; or else nothing.
inline std::string_view optionOf(std::string_view message) {
    return message.starts_with("--") ? message.substr(2, message.find_first_of(" :,") - 2) : "";
}

/// Unwinds work whose result nobody wants any more. It is not an Error, because nobody is told.
class Cancelled : public std::exception {};

inline void throwIfStopped(const std::stop_token& stop) {
    if (stop.stop_requested()) {
        throw Cancelled();
    }
}

} // namespace warptally
