// The failures that reach a user. Each message names the subject, the cause and what to do.
#pragma once

#include <stdexcept>

namespace warptally {

class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A GPU that is missing, full or failing.
class DeviceError : public Error {
public:
    using Error::Error;
};

/// No card to use at all, which for many users is no failure.
class NoCard : public DeviceError {
public:
    using DeviceError::DeviceError;
};

/// A method that cannot serve this request on this machine.
class Declined : public Error {
public:
    using Error::Error;
};

} // namespace warptally
