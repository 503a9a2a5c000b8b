// HDF5 can point at other files in three ways: links, external storage and virtual datasets. Each must stay in the
// folder of the file that was opened, and be whole.
#pragma once

#include "engine/decoders/hdf5/handle.h"
#include "engine/io/linked_files.h"

namespace warptally {

/// Its calls throw DecodeError for a file that is outside or missing.
class Hdf5Confinement {
public:
    explicit Hdf5Confinement(const std::string& path);
    Hdf5Confinement(const Hdf5Confinement&) = delete;
    Hdf5Confinement& operator=(const Hdf5Confinement&) = delete;

    /// A group, a dataset or a type.
    Hdf5Handle open(hid_t group, const std::string& name);
    /// Of a virtual dataset, before anything asks for its extent: that may open them.
    void requireSources(hid_t dataset, unsigned depth = 0);
    /// For reading, after a look at all that it reads from.
    Hdf5Handle openDataset(hid_t group, const std::string& name, unsigned depth = 0);

private:
    /// Where `name` is, as the file `from` sees it.
    std::filesystem::path linked(const std::string& from, const std::string& name) const;
    void requireExternalStorage(hid_t creation, const std::string& from, std::uint64_t bytes) const;

    std::string m_path;
    LinkedFiles m_files;
    Hdf5Handle m_access;
    std::exception_ptr m_refusal; ///< Of the link that is being followed.
};

} // namespace warptally
