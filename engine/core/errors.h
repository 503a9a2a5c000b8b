// The exceptions that carry a Diagnostic. Error, DeviceError and Declined come from the kernels, and have only a text.
#pragma once

#include "engine/core/diagnostic.h"
#include "kernels/runtime/errors.h"

#include <functional>
#include <optional>
#include <stop_token>

namespace warptally {

/// `what` begins with the name of the option, where there is one.
class DiagnosticError : public Error {
public:
    explicit DiagnosticError(Diagnostic cause);

    Diagnostic diagnostic;
};

/// A wrong call: an option or parameter that cannot be right on any machine.
class UsageError : public DiagnosticError {
public:
    explicit UsageError(std::string text) : UsageError(Option::None, std::move(text)) {}
    UsageError(Option option, std::string text, std::vector<Remedy> remedies = {})
        : DiagnosticError({std::move(text), Diagnostic::Usage, option, std::move(remedies)}) {}
};

/// A file that is missing, unreadable, cannot be written, or is too short for an option.
class FileError : public DiagnosticError {
public:
    FileError(const std::string& path, const std::string& cause, std::vector<Remedy> remedies = {})
        : DiagnosticError({path + ": " + cause, Diagnostic::File, Option::None, std::move(remedies)}), problem(cause) {}
    FileError(Option option, std::string text) : DiagnosticError({std::move(text), Diagnostic::File, option}) {}

    std::string problem; ///< The text without the path.
};

/// A file that cannot be decoded. Its last remedy is to count its bytes.
class DecodeError : public FileError {
public:
    DecodeError(const std::string& path, const std::string& cause, std::vector<Remedy> remedies = {})
        : FileError(path, cause, std::move(remedies)) {
        diagnostic.remedies.push_back({Option::Raw});
    }
};

/// Unwinds work whose result nobody wants any more. It is not an Error, because nobody is told.
class Cancelled : public std::exception {};

inline void throwIfStopped(const std::stop_token& stop) {
    if (stop.stop_requested()) {
        throw Cancelled();
    }
}

/// The token of the job that this thread is doing, for code that outlives the job which gave it one, as a dataset does.
class StopScope {
public:
    explicit StopScope(std::stop_token stop);
    StopScope(const StopScope&) = delete;
    StopScope& operator=(const StopScope&) = delete;
    ~StopScope();

    static std::stop_token current();

private:
    std::stop_token m_outer;
};

/// Runs `work`, and returns what went wrong: nothing where it ended well or was cancelled.
std::optional<Diagnostic> attempt(const std::function<void()>& work);

} // namespace warptally
