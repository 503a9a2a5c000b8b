#include "engine/decoders/hdf5/array.h"

#include "engine/core/wording.h"
#include "engine/dataset/physical_values.h"
#include "engine/dataset/type_names.h"
#include "engine/decoders/absent_chunks.h"

#include <fmt/format.h>

namespace warptally {
namespace {

/// An enumeration counts as its numbers, and that is how h5py stores booleans.
Hdf5Handle numberTypeOf(hid_t dataset) {
    Hdf5Handle type(H5Dget_type(dataset));
    return H5Tget_class(type) == H5T_ENUM ? Hdf5Handle(H5Tget_super(type)) : std::move(type);
}

std::optional<SampleType> sampleTypeOf(hid_t type) {
    const H5T_class_t kind = H5Tget_class(type);
    const std::size_t bytes = H5Tget_size(type);
    if ((kind == H5T_INTEGER || kind == H5T_BITFIELD) && bytes >= 1 && bytes <= 8) {
        return integerTypeFor(8 * static_cast<unsigned>(bytes), kind == H5T_INTEGER && H5Tget_sign(type) == H5T_SGN_2);
    }
    std::size_t fractionBits = 0;
    if (kind != H5T_FLOAT || H5Tget_fields(type, nullptr, nullptr, nullptr, nullptr, &fractionBits) < 0) {
        return std::nullopt;
    }
    return bytes == 2 && fractionBits == 7 ? SampleType::BF16 : typeOfKind('f', bytes);
}

/// What the library is to convert stored samples to.
Hdf5Handle memoryTypeOf(hid_t stored, SampleType type) {
    const hid_t integers = H5Tget_class(stored) == H5T_BITFIELD ? H5T_STD_B64LE
                           : isSigned(type)                     ? H5T_STD_I64LE
                                                                : H5T_STD_U64LE;
    Hdf5Handle memory(H5Tcopy(!isFloat(type) ? integers : type == SampleType::F64 ? H5T_IEEE_F64LE : H5T_IEEE_F32LE));
    if (isFloat(type) && isNarrow(type)) {
        const std::size_t fraction = type == SampleType::F16 ? 10 : 7;
        succeeded(H5Tset_fields(memory, 15, fraction, 15 - fraction, 0, fraction));
        succeeded(H5Tset_ebias(memory, type == SampleType::F16 ? 15 : 127));
    }
    succeeded(H5Tset_size(memory, bytesOf(type)));
    return memory;
}

/// From its labels, or else from the dimension scales that are attached to it.
std::vector<std::string> axisNamesOf(hid_t dataset, std::size_t axes) {
    std::vector<std::string> names(axes);
    const auto read = [&](const char* name, hid_t type, void* target) {
        if (H5Aexists(dataset, name) <= 0) {
            return false;
        }
        const Hdf5Handle attribute(H5Aopen(dataset, name, H5P_DEFAULT));
        return static_cast<std::size_t>(H5Sget_simple_extent_npoints(Hdf5Handle(H5Aget_space(attribute)))) == axes &&
               H5Aread(attribute, type, target) >= 0;
    };
    const auto lastPart = [](const std::string& path) { return path.substr(path.rfind('/') + 1); };
    std::vector<hvl_t> scales(axes);
    const bool hasScales = read("DIMENSION_LIST", Hdf5Handle(H5Tvlen_create(H5T_STD_REF_OBJ)), scales.data());
    std::vector<char*> labels(axes);
    const Hdf5Handle text(H5Tcopy(H5T_C_S1));
    succeeded(H5Tset_size(text, H5T_VARIABLE));
    const bool hasLabels = read("DIMENSION_LABELS", text, labels.data());
    for (std::size_t axis = 0; axis < axes; ++axis) {
        std::array<char, 1024> path{};
        if (hasLabels && labels[axis] != nullptr && *labels[axis] != '\0') {
            names[axis] = labels[axis];
        } else if (hasScales && scales[axis].len != 0) {
            H5Rget_name(dataset, H5R_OBJECT, scales[axis].p, path.data(), path.size() - 1);
            names[axis] = lastPart(path.data());
        }
        H5free_memory(labels[axis]);
        H5free_memory(scales[axis].p);
    }
    if (axes == 1 && attributeOf(dataset, "CLASS").value_or(Attribute{}).text == "DIMENSION_SCALE") {
        names[0] = lastPart(textFrom(H5Iget_name, dataset));
    }
    return names;
}

/// Of a space with no elements, a single 0.
Shape extentOf(hid_t dataset) {
    const Hdf5Handle space(H5Dget_space(dataset));
    std::vector<hsize_t> lengths(static_cast<std::size_t>(succeeded(H5Sget_simple_extent_ndims(space))));
    succeeded(H5Sget_simple_extent_dims(space, lengths.data(), nullptr));
    return H5Sget_simple_extent_type(space) == H5S_NULL ? Shape{0} : Shape(lengths.begin(), lengths.end());
}

DatasetInfo describedArray(hid_t dataset, SampleType type, bool isNetcdf) {
    Attributes attributes;
    for (const char* const name : cfAttributeNames) {
        attributes[name] = attributeOf(dataset, name).value_or(Attribute{});
    }
    DatasetInfo info{"", isNetcdf ? "netcdf" : "hdf5", type, {ChannelRole::Unnamed}, volumeOf(extentOf(dataset))};
    applyCfAttributes(info, attributes, isNetcdf);
    return info;
}

/// Refuses an array whose filters are not installed. Returns whether it has any filter.
bool requireFilters(hid_t creation, const InputFile& file) {
    const auto filters = static_cast<unsigned>(succeeded(H5Pget_nfilters(creation)));
    for (unsigned index = 0; index < filters; ++index) {
        std::array<char, 64> name{};
        const H5Z_filter_t filter = succeeded(
            H5Pget_filter2(creation, index, nullptr, nullptr, nullptr, name.size() - 1, name.data(), nullptr));
        if (H5Zfilter_avail(filter) > 0) {
            continue;
        }
        const std::map<int, const char*> usual{{307, "bzip2"},  {32000, "lzf"},        {32001, "blosc"},
                                               {32004, "lz4"},  {32008, "bitshuffle"}, {32013, "zfp"},
                                               {32015, "zstd"}, {32026, "blosc2"}};
        throw DecodeError(
            file.path(),
            fmt::format("this array needs the HDF5 filter {} (number {}), which is not installed. Install "
                        "its plugin, or name the plugin's folder in HDF5_PLUGIN_PATH.",
                        usual.contains(filter) ? usual.at(filter) : "'" + printable(name.data()) + "'", filter));
    }
    return filters != 0;
}

class Hdf5Chunks final : public Chunks {
public:
    Hdf5Chunks(Tiling stored, Hdf5Handle dataset, Hdf5Handle type)
        : Chunks(std::move(stored)), m_dataset(std::move(dataset)), m_type(std::move(type)) {}

    void read(const Box& box, std::byte* target) override {
        // With the fill time "never", the library leaves the samples of an unwritten chunk as they are.
        std::fill_n(target, volumeOf(box.size) * H5Tget_size(m_type), std::byte{0});
        const std::vector<hsize_t> start(box.start.begin(), box.start.end());
        const std::vector<hsize_t> size(box.size.begin(), box.size.end());
        const Hdf5Handle inFile(H5Dget_space(m_dataset));
        if (!size.empty()) {
            succeeded(H5Sselect_hyperslab(inFile, H5S_SELECT_SET, start.data(), nullptr, size.data(), nullptr));
        }
        const Hdf5Handle inMemory(H5Screate_simple(static_cast<int>(size.size()), size.data(), nullptr));
        succeeded(H5Dread(m_dataset, m_type, inMemory, inFile, H5P_DEFAULT, target));
    }

private:
    Hdf5Handle m_dataset;
    Hdf5Handle m_type;
};

/// Refuses an array that is nearly all unwritten, and tells of any unwritten part.
void noteUnwritten(DatasetInfo& info, hid_t dataset, hid_t creation, const Tiling& tiling, std::uint64_t fileBytes) {
    const H5D_layout_t layout = H5Pget_layout(creation);
    hsize_t written = H5Dget_storage_size(dataset) != 0 ? 1 : 0;
    if (layout == H5D_VIRTUAL || H5Pget_external_count(creation) > 0) {
        requirePlausible(info.path, cappedProduct(info.pixels, info.pixelBytes()), cappedProduct(fileBytes, 1 << 20));
        return;
    }
    requireMostlyStored(info, tiling, fileBytes);
    if (layout == H5D_CHUNKED && written != 0) {
        succeeded(H5Dget_num_chunks(dataset, Hdf5Handle(H5Dget_space(dataset)), &written));
    }
    if (const std::uint64_t chunks = layout == H5D_CHUNKED ? tiling.tiles() : 1; written < chunks) {
        Value fill = 0;
        H5Pget_fill_value(creation, H5T_NATIVE_LDOUBLE, &fill);
        info.notices.emplace_back(missingChunksNotice(chunks - written, chunks, fill, info.type));
    }
}

} // namespace

Entry hdf5EntryOf(hid_t dataset, bool isNetcdf) {
    const Hdf5Handle stored = numberTypeOf(dataset);
    const std::optional<SampleType> type = sampleTypeOf(stored);
    const H5T_class_t kind = H5Tget_class(stored);
    Entry entry{.type = kind == H5T_STRING     ? "text"
                        : kind == H5T_COMPOUND ? "record"
                        : kind == H5T_FLOAT    ? "long float"
                                               : "other",
                .layout = Layout::RowMajor,
                .countable = type.has_value(),
                .holdsLabels = kind == H5T_STRING};
    if (type) {
        const DatasetInfo info = describedArray(dataset, *type, isNetcdf);
        entry.type = nameOf(info.declared.scaledByDefault ? physicalType(info.type, info.declared) : info.type);
    }
    const Shape shape = extentOf(dataset);
    std::ranges::transform(shape, axisNamesOf(dataset, shape.size()), std::back_inserter(entry.axes), namedAxis);
    return entry;
}

Decoded openHdf5Array(Hdf5Handle dataset, const InputFile& file, hid_t root, bool isNetcdf, bool again) {
    const Hdf5Handle stored = numberTypeOf(dataset);
    const SampleType type = sampleTypeOf(stored).value_or(SampleType::U8);
    DatasetInfo info = describedArray(dataset, type, isNetcdf);
    info.path = file.path();
    if (info.pixels == 0) {
        return {info, Storage{}};
    }
    const Hdf5Handle creation(H5Dget_create_plist(dataset));
    info.isCompressed = requireFilters(creation, file);
    Tiling tiling{extentOf(dataset), {}};
    std::vector<hsize_t> chunk(tiling.shape.size(), 1);
    if (H5Pget_layout(creation) == H5D_CHUNKED) {
        succeeded(H5Pget_chunk(creation, static_cast<int>(chunk.size()), chunk.data()));
    }
    tiling.tile.assign(chunk.begin(), chunk.end());
    if (H5Pget_layout(creation) != H5D_CHUNKED) { // Any run is as quick to read as another.
        tiling = tiling.coarsened(1 << 12).coarsened(1 << 20);
    }
    hsize_t fileBytes = 0;
    succeeded(H5Fget_filesize(Hdf5Handle(H5Iget_file_id(dataset)), &fileBytes));
    if (!again) {
        noteUnwritten(info, dataset, creation, tiling, fileBytes);
    }
    Hdf5Handle memory = memoryTypeOf(stored, type);
    const Hdf5Handle reordered(H5Tcopy(stored));
    succeeded(H5Tset_order(reordered, H5T_ORDER_LE));
    const haddr_t offset = H5Dget_storage_size(dataset) != 0 ? H5Dget_offset(dataset) : HADDR_UNDEF;
    if (offset != HADDR_UNDEF && H5Tequal(reordered, memory) > 0 && H5Pget_external_count(creation) == 0 &&
        textFrom(H5Fget_name, static_cast<hid_t>(dataset)) == textFrom(H5Fget_name, root)) {
        requireBytes(file, "HDF5", offset, info.bytes());
        if (H5Dget_storage_size(dataset) < info.bytes()) {
            refuseDamaged(file, "HDF5", "an array is larger than its storage");
        }
        return {info, Storage{offset, H5Tget_order(stored) == H5T_ORDER_BE}};
    }
    return {info, {}, std::make_shared<Hdf5Chunks>(std::move(tiling), std::move(dataset), std::move(memory))};
}

} // namespace warptally
