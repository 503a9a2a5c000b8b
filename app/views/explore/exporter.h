#pragma once

#include "app/charts/chart_content.h"
#include "app/document/inspection.h"

#include <future>

namespace warptally {

class ChartCard;
class Overlay;

/// Takes what the chart shows to a file or to the clipboard. Counts that are partial are refused.
class Exporter : public QObject {
    Q_OBJECT

public:
    enum Format { Csv, Json, Png, Svg };

    Exporter(Document& document, Inspection& inspection, const Overlay& overlay, const ChartCard& chart);

    /// Writes whole or not at all, in the background.
    void save(Format format, const QString& path);
    void copyPicture();
    void copyTable();
    void copyCommand();
    bool isWorking() const { return m_unreported != 0; }

private:
    /// Where it returns false, it has said why.
    bool isComplete();
    std::vector<unsigned> channels() const;
    /// Runs `make` on another thread, and then `use` on this one, unless it failed.
    void inBackground(const std::function<std::string()>& make, const std::function<void(const std::string&)>& use);

    Document& m_document;
    Inspection& m_inspection;
    const Overlay& m_overlay;
    const ChartCard& m_chart;
    int m_unreported = 0;
    std::vector<std::future<void>> m_jobs; ///< Their destructors wait, so closing the window loses no file.
};

} // namespace warptally
