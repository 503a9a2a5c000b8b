// HDF5, and NetCDF 4, which is HDF5 with conventions. Each dataset is an entry.
#include "engine/core/wording.h"
#include "engine/decoders/hdf5/array.h"
#include "engine/decoders/hdf5/confinement.h"

#include <fmt/format.h>

#include <set>

namespace warptally {
namespace {

/// By its own name where it has one, because links start from there. A pipe or an unpacked file has only a copy.
Hdf5Handle openHdf5File(const InputFile& file, const std::filesystem::path& path) {
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    std::error_code absent;
    const bool isNamed = std::filesystem::equivalent(path, file.handle().alias(), absent);
    const Hdf5Handle access(H5Pcreate(H5P_FILE_ACCESS));
    if (!isNamed) {
        succeeded(H5Pset_fapl_stdio(access)); // The usual driver cannot open a file that has no name.
    }
    return Hdf5Handle(H5Fopen(isNamed ? path.c_str() : file.handle().alias().c_str(), H5F_ACC_RDONLY, access));
}

class Hdf5Decoder final : public Decoder {
public:
    Hdf5Decoder(const InputFile& file, const std::filesystem::path& path)
        : m_file(file), m_root(openHdf5File(file, path)), m_confinement(file.path()) {
        const std::string name = lowerCase(path.filename());
        m_isNetcdf = attributeOf(m_root, "_NCProperties") || attributeOf(m_root, "_nc3_strict") ||
                     name.ends_with(".nc") || name.ends_with(".nc4") || name.find(".nc.") != std::string::npos;
    }

    DecoderListing list(const std::string& wanted) override {
        m_listing = {};
        m_seen.clear();
        visit("/", 0);
        // A group with several names is listed under the first, but its arrays may be asked for by any.
        const std::string path = wanted.starts_with('/') ? wanted : "/" + wanted;
        if (!wanted.empty() && std::ranges::count(m_listing.locators, path) == 0) {
            attempt([&] {
                if (H5Iget_type(m_confinement.open(m_root, path)) == H5I_DATASET) {
                    visit(path, 1);
                }
            });
        }
        m_listing.preferred = largestOf(m_listing.entries);
        return std::move(m_listing);
    }

    Decoded open(const std::string& locator, std::uint64_t /*page*/, bool again) override {
        return openHdf5Array(m_confinement.openDataset(m_root, locator), m_file, m_root, m_isNetcdf, again);
    }

private:
    void add(Entry entry, const std::string& path) {
        constexpr std::string_view clash = "_nc4_non_coord_"; // Before a variable that is named like a dimension.
        entry.name = path.substr(m_isNetcdf ? 1 : 0);
        if (const std::size_t at = entry.name.find(clash); m_isNetcdf && at != std::string::npos) {
            entry.name.erase(at, clash.size());
        }
        m_listing.entries.push_back(std::move(entry));
        m_listing.locators.push_back(path);
    }

    void visitGroup(Hdf5Handle group, const std::string& path, unsigned depth) {
        H5O_info_t facts{};
        succeeded(H5Oget_info2(group, &facts, H5O_INFO_BASIC));
        if (depth > 200 || !m_seen.emplace(textFrom(H5Fget_name, static_cast<hid_t>(group)), facts.addr).second) {
            return;
        }
        std::vector<std::pair<std::string, H5L_type_t>> links;
        succeeded(H5Literate(
            group, H5_INDEX_NAME, H5_ITER_INC, nullptr,
            [](hid_t, const char* name, const H5L_info_t* link, void* all) {
                static_cast<decltype(links)*>(all)->emplace_back(name, link->type);
                return 0;
            },
            &links));
        for (const auto& [name, type] : links) {
            const std::string below = fmt::format("{}{}{}", path, depth == 0 ? "" : "/", name);
            const auto refuse = [&, type = type](const std::string& problem) {
                add({"", type != H5L_TYPE_HARD ? "link" : "unknown", {}, Layout::RowMajor, false, false, problem},
                    below);
            };
            try {
                visit(below, depth + 1);
            } catch (const FileError& error) {
                refuse(error.problem);
            } catch (const std::runtime_error& error) {
                const std::string problem = fmt::format("'{}' is damaged, or needs a newer library than {} ({}).",
                                                        printable(below), H5_PACKAGE_STRING, printable(error.what()));
                refuse(type == H5L_TYPE_HARD ? "its " + problem : "its link '" + printable(below) + "' leads nowhere.");
                // It may be the array that would be the default.
                if (type == H5L_TYPE_HARD && m_listing.notices.empty()) {
                    m_listing.notices.emplace_back("Not all of this file can be read: " + problem);
                }
            }
        }
    }

    void visit(const std::string& path, unsigned depth) {
        Hdf5Handle object = m_confinement.open(m_root, path);
        if (H5Iget_type(object) == H5I_GROUP) {
            visitGroup(std::move(object), path, depth);
        } else if (H5Iget_type(object) == H5I_DATASET &&
                   !attributeOf(object, "NAME").value_or(Attribute{}).text.starts_with("This is a netCDF dimension")) {
            m_confinement.requireSources(object);
            add(hdf5EntryOf(object, m_isNetcdf), path);
        }
    }

    InputFile m_file;
    Hdf5Handle m_root;
    Hdf5Confinement m_confinement;
    bool m_isNetcdf = false;
    DecoderListing m_listing;
    std::set<std::pair<std::string, haddr_t>> m_seen;
};

} // namespace

std::unique_ptr<Decoder> openDecoder(const InputFile& file) {
    // A lock would keep others from writing, and fails on some network disks.
    setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1);
    const std::filesystem::path path = std::filesystem::absolute(file.path());
    return std::make_unique<Hdf5Decoder>(file, std::filesystem::weakly_canonical(path.parent_path()) / path.filename());
}

} // namespace warptally
