#pragma once

#include "app/charts/heat_map.h"
#include "app/views/explore/row_model.h"

namespace warptally {

/// Each listed row's histogram as a column, in the list's order, with a line through the list's figure.
class OverviewView : public HeatMapChart {
    Q_OBJECT

public:
    OverviewView(Document& document, RowModel& model);

    void setLogarithmic(bool logarithmic);
    bool isWorking() const { return m_drawing.isWorking(); }

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Question {
        std::vector<Listing::Row> rows = {};
        QStringList names = {};
        QString noun;
        Channels channels;
        std::vector<unsigned> shown = {};
        RowFigure figure;
        std::optional<Interval> range;
        bool logarithmic;
        QString title;
        QString valueTitle;

        bool operator==(const Question&) const = default;
    };

    static HeatMap draw(const Question& question);
    void refresh();

    Document& m_document;
    RowModel& m_model;
    bool m_logarithmic = true;
    AsyncQuery<Question, HeatMap> m_drawing;
};

} // namespace warptally
