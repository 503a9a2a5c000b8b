#include "engine/formats/tiff/pooling.h"

#include "engine/core/wording.h"
#include "engine/formats/tiff/instruments.h"
#include "engine/formats/tiff/tags.h"

#include <fmt/format.h>
#include <tiff.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace warptally {
namespace {

[[noreturn]] void refuseDoubtfulStains(const InputFile& file, std::string_view doubt) {
    throw UsageError(
        Option::Page,
        fmt::format("the pages of {} may be of different channels, because {}. Choose one page.", file.path(), doubt));
}

/// The factor by which both sides have shrunk, rounded either way, where it is one that pyramids use. Otherwise zero.
unsigned pyramidFactor(const TiffDirectory& larger, const TiffDirectory& smaller) {
    for (const unsigned factor : {2U, 3U, 4U, 8U, 16U, 32U, 64U}) {
        const auto shrinks = [&](std::uint64_t from, std::uint64_t to) {
            return from >= factor && (to == from / factor || to == (from + factor - 1) / factor);
        };
        if (shrinks(larger.width, smaller.width) && shrinks(larger.height, smaller.height)) {
            return factor;
        }
    }
    return 0;
}

/// The planes of each stain of one scene, in the order in which they first come.
struct SceneStains {
    std::map<std::string, std::size_t> places;
    std::vector<std::string> names;
    std::vector<std::vector<std::uint64_t>> planes;
};

void addPagesOfScene(TiffAxes& axes, const SceneStains& scene, const InputFile& file,
                     const std::vector<TiffDirectory>& directories) {
    const std::size_t stains = scene.planes.size();
    const std::size_t firstName = axes.names.size();
    requireChannels(file, "TIFF", stains);
    const std::multiset<std::string> names(scene.names.begin(), scene.names.end());
    for (std::size_t stain = 0; stain < stains; ++stain) {
        const std::string& name = scene.names[stain];
        axes.names.push_back(stains == 1             ? ""
                             : name.empty()          ? fmt::format("channel {}", stain)
                             : names.count(name) > 1 ? fmt::format("{} ({})", printable(name), stain)
                                                     : printable(name));
        if (scene.planes[stain].size() != scene.planes[0].size()) {
            refuseDoubtfulStains(file, "its stains have unequal numbers of planes");
        }
    }
    for (std::size_t page = 0; page < scene.planes[0].size(); ++page) {
        axes.pages.emplace_back();
        for (std::size_t stain = 0; stain < stains; ++stain) {
            const std::uint64_t plane = scene.planes[stain][page];
            if (!directories[plane].hasSizeOf(directories[scene.planes[0][page]])) {
                refuseDoubtfulStains(file, "its stains differ in size");
            }
            axes.pages.back().push_back({plane, firstName + stain});
        }
    }
}

class TiffPooling {
public:
    TiffPooling(TiffAxes& axes, const InputFile& file, const std::vector<TiffDirectory>& directories)
        : m_axes(axes), m_file(file), m_directories(directories) {}

    std::vector<Diagnostic> run(const std::stop_token& stop) {
        const bool described = !m_axes.pages.empty();
        if (!described) {
            pageEachDirectory(m_axes, m_directories.size());
        }
        m_numbers.resize(m_axes.pages.size());
        std::iota(m_numbers.begin(), m_numbers.end(), 0);
        const std::uint64_t marked = leaveOut([&](std::uint64_t page) { return directoryOf(page).isDerived(); });
        const TiffRoles roles = described ? TiffRoles{} : tiffRolesOf(m_file, m_directories, stop);
        std::uint64_t beside = 0;
        if (!roles.ofDirectory.empty()) {
            beside = leaveOut([&](std::uint64_t page) { return roles.ofDirectory[page].beside; });
            joinStains(roles.ofDirectory);
        } else {
            beside = leaveOutNamedSidePictures(described, stop);
            const std::string& doubt = roles.doubt.empty() ? m_axes.doubt : roles.doubt;
            if (!doubt.empty() && m_numbers.size() > 1) {
                refuseDoubtfulStains(m_file, doubt);
            }
            requireNoPyramid();
            keepChosen();
        }
        std::vector<Diagnostic> notices;
        if (marked != 0) {
            notices.emplace_back(fmt::format("Not counted, as reduced copies or masks: {}.", counted(marked, "page")));
        }
        if (beside != 0) {
            notices.emplace_back(fmt::format(
                "Not counted, as levels of a pyramid, thumbnails, labels or overviews: {}.", counted(beside, "page")));
        }
        return notices;
    }

private:
    const TiffDirectory& directoryOf(std::uint64_t page) const { return m_directories[m_axes.pages[page][0].index]; }

    /// Returns how many. Where that would be all, it is none.
    template <class Test>
    std::uint64_t leaveOut(Test isLeftOut) {
        std::vector<std::uint64_t> kept;
        std::ranges::remove_copy_if(m_numbers, std::back_inserter(kept), isLeftOut);
        if (kept.empty()) {
            return 0;
        }
        kept.swap(m_numbers);
        return kept.size() - m_numbers.size();
    }

    /// In a stack of one size, the descriptions are not worth reading.
    std::uint64_t leaveOutNamedSidePictures(bool described, const std::stop_token& stop) {
        const auto hasFirstSize = [&](std::uint64_t page) {
            return directoryOf(page).hasSizeOf(directoryOf(m_numbers[0]));
        };
        if (std::ranges::all_of(m_numbers, hasFirstSize)) {
            return 0;
        }
        TiffTags tags(m_file);
        return leaveOut([&](std::uint64_t page) {
            throwIfStopped(stop);
            if (described) {
                return std::ranges::binary_search(m_axes.sidePages, page);
            }
            tags.moveTo(directoryOf(page).offset);
            return tags.countOf(TIFFTAG_IMAGEDESCRIPTION) < 32 && namesSidePicture(tags.text(TIFFTAG_IMAGEDESCRIPTION));
        });
    }

    void requireNoPyramid() const {
        for (std::size_t at = 1; at < m_numbers.size(); ++at) {
            const auto isNarrower = [this](auto a, auto b) { return directoryOf(a).width < directoryOf(b).width; };
            const auto [smaller, larger] = std::minmax(m_numbers[at - 1], m_numbers[at], isNarrower);
            if (const unsigned factor = pyramidFactor(directoryOf(larger), directoryOf(smaller))) {
                throw UsageError(Option::Page,
                                 fmt::format("page {} of {} has 1/{} of the width and height of page {}, so it may be "
                                             "a level of a pyramid, though it is not marked as one. Choose one page.",
                                             smaller, m_file.path(), factor, larger));
            }
        }
    }

    void keepChosen() {
        std::vector<std::vector<TiffAxes::Plane>> pages;
        pages.reserve(m_numbers.size());
        for (const std::uint64_t page : m_numbers) {
            pages.push_back(std::move(m_axes.pages[page]));
        }
        m_axes.pages = std::move(pages);
    }

    /// Each directory is still a page.
    void joinStains(const std::vector<TiffRole>& roles) {
        std::map<std::uint64_t, SceneStains> scenes;
        for (const std::uint64_t plane : m_numbers) {
            const TiffRole& role = roles[plane];
            SceneStains& scene = scenes[role.scene];
            const auto [place, isNew] = scene.places.try_emplace(role.stain, scene.planes.size());
            if (isNew) {
                scene.names.push_back(role.name);
                scene.planes.emplace_back();
            }
            scene.planes[place->second].push_back(plane);
        }
        m_axes.pages.clear();
        m_axes.doubt.clear();
        for (const auto& [number, scene] : scenes) {
            addPagesOfScene(m_axes, scene, m_file, m_directories);
        }
    }

    TiffAxes& m_axes;
    const InputFile& m_file;
    const std::vector<TiffDirectory>& m_directories;
    std::vector<std::uint64_t> m_numbers; ///< Of the pages that are still in.
};

} // namespace

std::vector<Diagnostic> keepPoolablePages(TiffAxes& axes, const InputFile& file,
                                          const std::vector<TiffDirectory>& directories, const std::stop_token& stop) {
    return TiffPooling(axes, file, directories).run(stop);
}

void pageEachDirectory(TiffAxes& axes, std::uint64_t directories) {
    axes.names = {""};
    for (std::uint64_t directory = 0; directory < directories; ++directory) {
        axes.pages.push_back({{directory, 0}});
    }
}

} // namespace warptally
