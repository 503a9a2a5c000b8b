// Small conveniences over HDF5's C interface. Failures are std::runtime_error, with the library's own cause.
#pragma once

#include "engine/dataset/cf_attributes.h"

#define H5_USE_110_API
#include <hdf5.h>

#include <utility>

namespace warptally {

[[noreturn]] void throwHdf5Failure();

template <class Status>
Status succeeded(Status status) {
    if (status < 0) {
        throwHdf5Failure();
    }
    return status;
}

/// Owns an identifier of any kind.
class Hdf5Handle {
public:
    explicit Hdf5Handle(hid_t id) : m_id(succeeded(id)) {}
    Hdf5Handle(Hdf5Handle&& other) noexcept : m_id(std::exchange(other.m_id, H5I_INVALID_HID)) {}
    Hdf5Handle& operator=(Hdf5Handle&& other) noexcept {
        std::swap(m_id, other.m_id);
        return *this;
    }
    ~Hdf5Handle() {
        if (m_id >= 0) {
            H5Idec_ref(m_id);
        }
    }

    operator hid_t() const { return m_id; }

private:
    hid_t m_id;
};

/// From a call that takes a buffer and its size last, and returns the length.
template <class Call, class... Arguments>
std::string textFrom(Call call, Arguments... arguments) {
    std::string text(static_cast<std::size_t>(succeeded(call(arguments..., nullptr, 0))), '\0');
    succeeded(call(arguments..., text.data(), text.size() + 1));
    return text;
}

/// Its numbers, where it has at most 1,024, or its text. Nothing where there is no such attribute.
std::optional<Attribute> attributeOf(hid_t object, const char* name);

} // namespace warptally
