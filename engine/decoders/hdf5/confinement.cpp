#include "engine/decoders/hdf5/confinement.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/io/file_bytes.h"

namespace warptally {

Hdf5Confinement::Hdf5Confinement(const std::string& path)
    : m_path(path), m_files(path), m_access(H5Pcreate(H5P_DATASET_ACCESS)) {
    // The library looks for a linked file where these say, then beside the link, and last in the current folder.
    std::error_code unreadable;
    std::filesystem::current_path(m_files.folder(), unreadable);
    for (const char* const setting : {"HDF5_EXT_PREFIX", "HDF5_EXTFILE_PREFIX", "HDF5_VDS_PREFIX"}) {
        unsetenv(setting);
    }
    succeeded(H5Pset_elink_cb(
        m_access,
        [](const char* from, const char*, const char* name, const char*, unsigned*, hid_t, void* self) {
            auto& confinement = *static_cast<Hdf5Confinement*>(self);
            try {
                confinement.linked(from, name);
                return 0;
            } catch (...) {
                confinement.m_refusal = std::current_exception();
                return -1;
            }
        },
        this));
}

std::filesystem::path Hdf5Confinement::linked(const std::string& from, const std::string& name) const {
    const std::filesystem::path folder = std::filesystem::path(from).parent_path().lexically_relative(m_files.folder());
    const bool isBeside = folder == "." || name.find("://") != std::string::npos;
    return m_files.require(isBeside ? std::filesystem::path(name) : folder / name);
}

Hdf5Handle Hdf5Confinement::open(hid_t group, const std::string& name) {
    const hid_t object = H5Oopen(group, name.c_str(), m_access);
    if (const std::exception_ptr refusal = std::exchange(m_refusal, nullptr); refusal && object < 0) {
        std::rethrow_exception(refusal);
    }
    return Hdf5Handle(object);
}

void Hdf5Confinement::requireExternalStorage(hid_t creation, const std::string& from, std::uint64_t bytes) const {
    const auto files = static_cast<unsigned>(succeeded(H5Pget_external_count(creation)));
    for (unsigned index = 0; index < files && bytes != 0; ++index) {
        std::array<char, 4096> name{};
        off_t offset = 0;
        hsize_t size = 0;
        succeeded(H5Pget_external(creation, index, name.size() - 1, name.data(), &offset, &size));
        size = std::min<std::uint64_t>(size, bytes);
        bytes -= size;
        // The library would read zeros past its end.
        if (const std::uint64_t held = std::filesystem::file_size(linked(from, name.data()));
            held < size || held - size < static_cast<std::uint64_t>(offset)) {
            throw DecodeError(m_path, "its samples are in '" + printable(name.data()) + "', which is cut short.");
        }
    }
}

void Hdf5Confinement::requireSources(hid_t dataset, unsigned depth) {
    const Hdf5Handle list(H5Dget_create_plist(dataset));
    const hid_t creation = list;
    const std::string from = textFrom(H5Fget_name, dataset);
    std::size_t sources = 0;
    if (H5Pget_layout(creation) == H5D_VIRTUAL) {
        succeeded(H5Pget_virtual_count(creation, &sources));
    }
    for (std::size_t index = 0; index < sources; ++index) {
        const std::string file = textFrom(H5Pget_virtual_filename, creation, index);
        const std::string name = textFrom(H5Pget_virtual_dsetname, creation, index);
        if (depth == 4 || (file + name).find('%') != std::string::npos) {
            throw DecodeError(m_path,
                              "it has a virtual dataset whose sources are named by a pattern, or nested too deeply.");
        }
        // The library would give the fill value for a source that does not open.
        const Hdf5Handle source(file == "." ? H5Iget_file_id(dataset)
                                            : H5Fopen(linked(from, file).c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
        const Hdf5Handle inner = openDataset(source, name, depth + 1);
        if (succeeded(H5Pget_external_count(Hdf5Handle(H5Dget_create_plist(inner)))) != 0) {
            throw DecodeError(m_path, "it has a virtual dataset whose source has external storage.");
        }
    }
}

Hdf5Handle Hdf5Confinement::openDataset(hid_t group, const std::string& name, unsigned depth) {
    const Hdf5Handle access(H5Pcopy(m_access));
    {
        const Hdf5Handle dataset = open(group, name);
        const Hdf5Handle creation(H5Dget_create_plist(dataset));
        const std::string from = textFrom(H5Fget_name, static_cast<hid_t>(dataset));
        requireSources(dataset, depth);
        const std::size_t sampleBytes = H5Tget_size(Hdf5Handle(H5Dget_type(dataset)));
        const auto samples =
            static_cast<std::uint64_t>(H5Sget_simple_extent_npoints(Hdf5Handle(H5Dget_space(dataset))));
        requireExternalStorage(creation, from, cappedProduct(samples, sampleBytes));
        succeeded(H5Pset_efile_prefix(access, std::filesystem::path(from).parent_path().c_str()));
        std::vector<hsize_t> chunk(H5S_MAX_RANK, 1);
        if (H5Pget_layout(creation) == H5D_CHUNKED) { // Room for one, because a large one is read in parts.
            succeeded(H5Pget_chunk(creation, H5S_MAX_RANK, chunk.data()));
            const std::uint64_t bytes = cappedProduct(volumeOf({chunk.begin(), chunk.end()}), sampleBytes);
            succeeded(H5Pset_chunk_cache(access, 1, bytes, 1));
        }
    }
    return Hdf5Handle(H5Dopen2(group, name.c_str(), access));
}

} // namespace warptally
