#include "app/cli/count_text.h"

#include "app/options/shell_words.h"
#include "engine/core/wording.h"
#include "engine/report/count_json.h"
#include "engine/report/descriptions.h"
#include "engine/report/text_table.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace warptally {
namespace {

/// In eighths of a character. A bin that is not empty shows at least one.
std::string bar(std::uint64_t count, std::uint64_t tallest) {
    constexpr double width = 44;
    constexpr std::array parts{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    const auto eighths = count == 0 ? 0
                                    : static_cast<std::size_t>(std::ceil(8 * width * static_cast<double>(count) /
                                                                         static_cast<double>(tallest)));
    std::string text;
    for (std::size_t i = 0; i < eighths / 8; ++i) {
        text += "█";
    }
    return text + parts.at(eighths % 8);
}

std::string answersText(const Result& result, unsigned channel) {
    const auto spelt = [&](Value value) { return spell({value, value}, result.source.type); };
    const auto share = [&](std::uint64_t count) {
        return percent(static_cast<double>(count) /
                       static_cast<double>(std::max<std::uint64_t>(result.samples(channel), 1)));
    };
    std::string text;
    if (const auto asked = result.answers.thresholds.find(channel); asked != result.answers.thresholds.end()) {
        const auto side = [&](const Threshold::Side& half, const char* where) {
            return fmt::format("{} {} ({}{})", grouped(half.samples), where, share(half.samples),
                               half.mean ? ", mean " + rounded(*half.mean, 6) : "");
        };
        const std::optional<Threshold>& cut = asked->second;
        text += cut ? fmt::format("\n  Threshold {}: {}; {}\n", spell({cut->value, cut->value}),
                                  side(cut->atOrBelow, "at or below"), side(cut->above, "above"))
                    : "\n  There is no finite sample to find a threshold from.\n";
        if (cut && cut->errors) {
            text +=
                fmt::format("  Those are magnitudes. Their RMS is {}; that of the error is {} in 8 bits, and {} in 4\n",
                            rounded(cut->rms, 4), rounded(cut->errors->at(0), 4), rounded(cut->errors->at(1), 4));
        }
    }
    if (const auto top = result.answers.top.find(channel); top != result.answers.top.end()) {
        std::vector<TextRow> rows;
        for (const auto& [value, count] : top->second.commonest) {
            rows.push_back({"", spelt(value), grouped(count), share(count)});
        }
        text += "\n  " + counted(top->second.distinct, "different value") +
                (rows.empty() ? ".\n" : ". The commonest:\n" + textTable(rows, "lrrr"));
    }
    return text;
}

std::string channelText(const Result& result, const Summary& all, unsigned channel, unsigned binsPerRow) {
    const Histogram& histogram = result.histogram;
    const Summary& summary = result.summaries[channel];
    const std::uint64_t samples = histogram.samples(channel);
    std::string text =
        fmt::format("\n{}: {}", printable(result.source.channels[channel].name), counted(samples, "sample"));
    if (summary.min && summary.max) {
        text += fmt::format(" from {} to {}, mean {}, standard deviation {}",
                            describeExtreme(summary.min->value, result.source.type, summary),
                            describeExtreme(summary.max->value, result.source.type, summary),
                            describeMean(summary, result.source.type, 6), rounded(summary.standardDeviation(), 6));
    }
    if (const std::optional<Evenness> evenness = histogram.evenness(channel)) {
        text += fmt::format(", entropy {:.3f} bits, χ² {}", evenness->entropy, readable(evenness->chiSquare, 5));
    }
    if (result.leftOut(channel) != 0) {
        text += "; " + grouped(result.leftOut(channel)) + " left out";
    }
    if (const Profile* const profile = exactProfile(result, channel)) {
        const auto spelt = [&](Value value) { return describeExtreme(value, result.source.type, summary); };
        text += "\n  median " + spelt(profile->percentiles[medianIndex]) +
                (profile->mode ? ", mode " + spelt(*profile->mode) : "") + "; percentiles";
        for (std::size_t i = 0; i < perMilles.size(); ++i) {
            text += i == medianIndex ? "" : fmt::format("  {}%: {}", percentileName(i), spelt(profile->percentiles[i]));
        }
    }
    std::vector<std::pair<std::string, std::uint64_t>> groups;
    const std::span<const std::uint64_t> counts = histogram.counts(channel);
    for (unsigned first = 0; first < counts.size() && samples != 0; first += binsPerRow) {
        const unsigned end = std::min(first + binsPerRow, histogram.bins().size());
        groups.emplace_back(describeBins(result, all, first, end - 1),
                            std::reduce(counts.begin() + first, counts.begin() + end));
    }
    constexpr std::array labels{"below", "above", "NaN", "+infinity", "-infinity"};
    for (unsigned which = 0; which < labels.size(); ++which) {
        if (const std::uint64_t count = histogram.outside(channel, Outside{which}); count != 0) {
            groups.emplace_back(labels.at(which), count);
        }
    }
    std::uint64_t tallest = 0;
    for (const auto& group : groups) {
        tallest = std::max(tallest, group.second);
    }
    std::vector<TextRow> rows;
    rows.reserve(groups.size());
    for (const auto& [label, count] : groups) {
        rows.push_back({"", label, grouped(count), percent(static_cast<double>(count) / static_cast<double>(samples)),
                        bar(count, tallest)});
    }
    return text + "\n" + textTable(rows, "lrrrl") + answersText(result, channel);
}

} // namespace

std::string countText(const Result& result, const std::vector<unsigned>& channels) {
    const unsigned bins = result.histogram.bins().size();
    const auto binsPerRow = bins <= 40 ? 1 : static_cast<unsigned>(divideUp(bins, channels.size() == 1 ? 32 : 16));
    std::string text = fmt::format("{}: {}\n{}\n", printable(result.source.path), describeData(result.source),
                                   describeExecution(result.execution));
    if (!result.execution.reliable) {
        text += "UNRELIABLE: this method loses counts by design.\n";
    }
    if (binsPerRow > 1 && result.source.pixels != 0) {
        text +=
            fmt::format("{}, drawn {} to a row; --format csv lists each\n", counted(bins, "bin"), grouped(binsPerRow));
    }
    const Summary all = pooled(result.summaries);
    for (const unsigned channel : channels) {
        text += channelText(result, all, channel, binsPerRow);
    }
    const std::vector<Finding> findings = findingsFor(result, channels);
    text += findings.empty() ? "" : "\nFindings\n";
    for (const Finding& finding : findings) {
        text +=
            fmt::format("  {} {}. {}\n", finding.severity == Severity::Warning ? '!' : '-', printable(finding.title),
                        printable(inFlags({finding.detail, Diagnostic::Notice, Option::None,
                                           finding.remedy ? std::vector{*finding.remedy} : std::vector<Remedy>()})));
    }
    return text;
}

} // namespace warptally
