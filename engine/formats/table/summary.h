// Rows at the end of a table that are named like statistics of the others, as ImageJ's Summarize appends them.
#pragma once

#include "engine/formats/table/text.h"

namespace warptally {

class SummaryRows {
public:
    /// Takes each row of data, in order.
    void add(const TableRow& row);

    /// Whether the last row is named like a sum.
    bool endWithTotal() const { return m_endWithTotal; }
    std::uint64_t lastLine() const { return m_lastLine; }
    /// What to tell of them, if anything. They are all counted, except a last row that `totalIsLeftOut`.
    std::vector<std::string> notices(bool totalIsLeftOut) const;

private:
    /// Rows with such names that follow one another.
    struct Run {
        std::uint64_t firstLine = 0;
        std::uint64_t lastLine = 0;
        std::string label; ///< The first that hardly names anything but a statistic.
    };

    Run m_run;
    Run m_runBeforeLast;
    std::uint64_t m_lastLine = 0;
    bool m_endWithTotal = false;
    bool m_hasOtherRows = false;
};

} // namespace warptally
