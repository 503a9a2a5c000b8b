// Other data that stays on the chart, counted again in whatever bins the chart has.
#pragma once

#include "app/charts/chart_content.h"
#include "app/document/analysis_query.h"
#include "app/document/document.h"

#include <list>

namespace warptally {

class Pins : public QObject {
    Q_OBJECT

public:
    static constexpr std::size_t mostSeries = 6;

    explicit Pins(Document& document);
    ~Pins() override;

    /// Keeps what the chart shows, whatever is opened next.
    void pin(const ChartContent& shown);
    /// A file that is read like the open one, in the same region and page. It goes when other data is opened.
    void pinFile(const std::string& path, const ChartContent& shown);
    void remove(std::size_t index);
    void clear();

    QStringList names() const;
    bool isCounting() const;
    bool isWorking() const;
    /// Whether some have another number of bits than the open data.
    bool differInDepth() const;
    /// Those are then compared as shares of each one's full scale.
    void setFullScale(bool on);
    /// Those that have been counted for this result.
    std::vector<Pinned> countedFor(const Result& result) const;
    /// Whatever their bins.
    std::vector<Pinned> latest() const;

signals:
    void changed();

private:
    struct Pin;

    Pin* add(const QString& name, const ChartContent& shown);
    void removeThoseIn(const std::string& path);
    double depthRatio(const Pin& pin) const;
    void askForCounts();
    void takeCounts();
    void widenBins();

    Document& m_document;
    std::list<Pin> m_pins;
    bool m_fullScale = true;
    std::shared_ptr<const Result> m_followed;
    std::optional<Request> m_widened; ///< Each is tried once: it may fail, or be cancelled.
    QTimer m_taking;                  ///< It runs from the news of a count until `takeCounts`.
};

} // namespace warptally
