// The tables under the chart, with a column for each channel shown.
#pragma once

#include "app/charts/chart_content.h"
#include "app/document/inspection.h"
#include "app/widgets/fact_table.h"
#include "app/widgets/tab_card.h"

namespace warptally {

class StatisticsCard : public TabCard {
    Q_OBJECT

public:
    explicit StatisticsCard(Inspection& inspection);

    void setContent(const ChartContent& content);
    /// Shows where the least or the greatest sample of the channels on show is.
    void goToExtreme(bool greatest);

private:
    void refresh();

    Inspection& m_inspection;
    FactTable* m_statistics = new FactTable("Statistics", false);
    FactTable* m_percentiles = new FactTable("Percentiles", false);
    FactTable* m_account = new FactTable("Samples", false);
    ChartContent m_content;
    std::shared_ptr<const Analysis> m_analysis;
};

} // namespace warptally
