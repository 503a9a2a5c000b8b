#include "engine/inspect/analysis.h"

#include "engine/core/wording.h"
#include "engine/inspect/matches.h"

namespace warptally {
namespace {

bool isStack(const DatasetInfo& info) {
    return !info.isFlat() && info.pixels > frameOf(info).pixels();
}

/// "2, 5–9 and 3 more"
std::string pageList(const std::vector<std::uint64_t>& pages) {
    constexpr int mostRuns = 6;
    std::string text;
    std::size_t at = 0;
    for (int run = 0; run < mostRuns && at < pages.size(); ++run) {
        const std::size_t start = at++;
        while (at < pages.size() && pages[at] == pages[at - 1] + 1) {
            ++at;
        }
        text += (run == 0 ? "" : ", ") + std::to_string(pages[start]);
        text += at - start > 1 ? "–" + std::to_string(pages[at - 1]) : "";
    }
    return at < pages.size() ? text + " and " + grouped(pages.size() - at) + " more" : text;
}

std::string whereabouts(const DatasetInfo& info, const std::vector<std::uint64_t>& pages) {
    if (!info.fileOfPage) {
        return (pages.size() == 1 ? "On page " : "On pages ") + pageList(pages);
    }
    std::vector<std::string> names(pages.size());
    std::ranges::transform(pages, names.begin(), [&](std::uint64_t page) { return info.fileOfPage->at(page); });
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return "In " + someNames(names);
}

void addPages(std::vector<Finding>& findings, const std::shared_ptr<Dataset>& whole, const Subset& subset,
              const std::stop_token& stop) {
    std::vector<ValueSelection> selections;
    for (const Finding& finding : findings) {
        selections.insert(selections.end(), finding.selection.keys.empty() ? 0 : 1, finding.selection);
    }
    if (selections.empty()) {
        return;
    }
    const std::vector<Matches> all = findMatches(whole, subset, selections, {stop});
    auto matches = all.begin();
    for (Finding& finding : findings) {
        if (!finding.selection.keys.empty()) {
            for (const auto& [page, pixels] : matches++->byPage) {
                finding.pages.push_back(page);
            }
            finding.detail += " " + whereabouts(whole->info(), finding.pages) + ".";
        }
    }
}

} // namespace

Analysis analyzeCounts(const CountedData& counts) {
    Analysis analysis;
    for (unsigned channel = 0; counts.values != nullptr && channel < counts.info.channelCount(); ++channel) {
        analysis.profiles.push_back(profileOf(*counts.values, channel));
    }
    analysis.findings = findingsOf(counts, analysis.profiles);
    return analysis;
}

bool needsData(const CountedData& counts) {
    return counts.values == nullptr || isStack(counts.info);
}

Analysis analyzeData(const CountedData& counts, const std::shared_ptr<Dataset>& whole, const Subset& subset,
                     const Progress<Analysis>& progress, const std::optional<std::vector<Profile>>& known) {
    const auto from = [&](const std::vector<Profile>& profiles, bool estimated) {
        return Analysis{profiles, findingsOf(counts, profiles), estimated};
    };
    const auto estimate = [&](const std::vector<Profile>& profiles) {
        if (progress.onPartial) {
            progress.onPartial(from(profiles, true));
        }
    };
    Analysis analysis = counts.values != nullptr
                            ? analyzeCounts(counts)
                            : from(known ? *known
                                         : refineProfiles(*openSubsetInAnyOrder(whole, subset), counts.summaries,
                                                          progress.stop, estimate),
                                   false);
    if (isStack(counts.info)) {
        addPages(analysis.findings, whole, subset, progress.stop);
    }
    return analysis;
}

} // namespace warptally
