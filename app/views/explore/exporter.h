#pragma once

#include "app/views/explore/chart_card.h"
#include "engine/io/output_file.h"
#include "engine/report/text_table.h"

#include <future>

namespace warptally {

/// Takes what Explore shows to a file or to the clipboard. Counts that are partial are refused. Files are written whole
/// or not at all, in the background.
class Exporter : public QObject {
    Q_OBJECT

public:
    /// `questions` are those that the panels are asking.
    Exporter(Document& document, Inspection& inspection, const Pins& pins, const RowModel& rows, const ChartCard& chart,
             std::function<Questions()> questions);

    // Of the chart in sight.
    void saveCounts(ReportFormat format, const QString& path);
    void saveFigure(FigureFormat format, const QString& path);
    void copyPicture();
    void copyTable();
    void copyCommand();

    void saveRows(ReportFormat format, const QString& path);
    /// A PNG or a NumPy array, by the name. Throws Error for any other.
    void saveMask(const ValueSelection& selection, const QString& path);
    void saveRegion(const QString& path);

    FigureStyle& style() { return m_style; }
    bool isWorking() const { return m_unreported != 0; }

private:
    // Where these return false, they have said why.
    bool isComplete(ChartCard::Tab tab);
    bool require(bool isComplete);
    /// It may be run on any thread.
    std::function<std::string()> countsOf(ChartCard::Tab tab, ReportFormat format, char separator) const;
    std::vector<std::string> inputs() const;
    void write(const QString& path, const std::function<void(OutputFile&)>& fill, const QString& remark = {});
    /// Runs `make` on another thread, and then `use` on this one, unless it failed.
    void inBackground(const std::function<std::string()>& make, const std::function<void(const std::string&)>& use);

    Document& m_document;
    Inspection& m_inspection;
    const Pins& m_pins;
    const RowModel& m_rows;
    const ChartCard& m_chart;
    std::function<Questions()> m_questions;
    FigureStyle m_style;
    int m_unreported = 0;                  ///< Jobs whose end the user has not been told of.
    std::vector<std::future<void>> m_jobs; ///< Their destructors wait, so closing the window loses no file.
};

} // namespace warptally
