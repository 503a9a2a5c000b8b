#include "engine/decoders/hdf5/handle.h"

namespace warptally {

void throwHdf5Failure() {
    std::string cause = "HDF5 gives no cause";
    // The innermost comes first.
    H5Ewalk2(
        H5E_DEFAULT, H5E_WALK_UPWARD,
        [](unsigned depth, const H5E_error2_t* error, void* text) {
            if (depth == 0 && error->desc != nullptr) {
                *static_cast<std::string*>(text) = error->desc;
            }
            return 0;
        },
        &cause);
    throw std::runtime_error(cause.starts_with("truncated file") ? "it is cut short" : cause.substr(0, 160));
}

std::optional<Attribute> attributeOf(hid_t object, const char* name) {
    if (succeeded(H5Aexists(object, name)) == 0) {
        return std::nullopt;
    }
    const Hdf5Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
    const Hdf5Handle type(H5Aget_type(attribute));
    const auto count =
        static_cast<std::size_t>(succeeded(H5Sget_simple_extent_npoints(Hdf5Handle(H5Aget_space(attribute)))));
    const H5T_class_t kind = H5Tget_class(type);
    Attribute found;
    if ((kind == H5T_INTEGER || kind == H5T_FLOAT) && count != 0 && count <= 1024) {
        found.numbers.resize(count);
        succeeded(H5Aread(attribute, H5T_NATIVE_LDOUBLE, found.numbers.data()));
    } else if (kind == H5T_STRING && count == 1 && H5Tis_variable_str(type) > 0) {
        char* text = nullptr;
        succeeded(H5Aread(attribute, type, &text));
        found.text = text != nullptr ? text : "";
        H5free_memory(text);
    } else if (kind == H5T_STRING && count == 1 && H5Tget_size(type) <= 65536) {
        found.text.resize(H5Tget_size(type));
        succeeded(H5Aread(attribute, type, found.text.data()));
        found.text.erase(std::min(found.text.find('\0'), found.text.size()));
    }
    return found;
}

} // namespace warptally
