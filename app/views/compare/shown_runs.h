#pragma once

#include "app/charts/sweep_chart.h"
#include "app/document/comparison.h"
#include "app/views/compare/race_table.h"

namespace warptally {

class Document;
class RaceSetup;

/// What Compare has to show at one moment: the figures of the ticked methods, measured here, loaded from a file, or
/// recorded on a card that stands in for a missing one. Each kind stays under a heading of its own.
class ShownRuns {
public:
    struct Sweep {
        std::vector<SweepChart::Line> lines;
        QString caption;
    };

    ShownRuns(const Document& document, Comparison& comparison, const RaceSetup& setup);

    /// A loaded run may have many races.
    QStringList raceTitles() const;
    /// `race` is an index into those.
    std::vector<RaceTable::Section> sections(int race) const;
    Sweep sweep(const std::string& axis) const;

private:
    std::vector<const CaseResult*> races() const;
    RaceTable::Section sectionOf(const BenchRun& run, const CaseResult& result, bool measuredNow) const;
    std::vector<SweepLine> tickedLines(const BenchRun& run, const std::string& axis) const;

    const Document& m_document;
    const Comparison& m_comparison;
    const RaceSetup& m_setup;
    bool m_isLoaded;
    bool m_hasStandIn = false;
};

} // namespace warptally
