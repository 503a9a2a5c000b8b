#pragma once

#include "app/charts/heat_map.h"
#include "app/document/inspection.h"
#include "app/document/pins.h"
#include "app/widgets/controls.h"
#include "app/widgets/fact_table.h"

namespace warptally {

/// The joint histogram of two channels, columns or files, with its coefficients. It counts only while it is in sight.
class JointView : public QWidget {
    Q_OBJECT

public:
    JointView(Document& document, Inspection& inspection, Pins& pins);

    HeatMapChart& chart() const { return *m_chart; }
    void setLogarithmic(bool logarithmic);
    bool isWorking() const { return m_query.isWorking(); }
    const std::optional<JointRequest>& request() const { return m_query.question(); }
    /// Null unless it answers `request`.
    std::shared_ptr<const JointResult> result() const { return isWorking() ? nullptr : m_query.answer(); }

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    /// What an axis can be.
    struct Choice {
        QString label;
        std::optional<std::string> name = {};
        std::optional<Source> source = {}; ///< Where it is not the open one.
        bool isNext = false;

        bool operator==(const Choice&) const = default;
    };

    void offer(const Result& result);
    void refresh();
    void draw();
    void select(const QPointF& from, const QPointF& to);

    Document& m_document;
    Inspection& m_inspection;
    Pins& m_pins;
    HeatMapChart* m_chart = new HeatMapChart;
    std::array<Select*, 2> m_sides{new Select, new Select};
    QWidget* m_manders = new QWidget;
    FactTable* m_figures = new FactTable("Coefficients", false);
    std::array<std::vector<Choice>, 2> m_choices;
    std::array<ThresholdRule, 2> m_thresholds{{{ThresholdRule::Otsu}, {ThresholdRule::Otsu}}};
    std::shared_ptr<const SourceInfo> m_counted;
    QString m_problem;
    bool m_logarithmic = true;
    AsyncQuery<JointRequest, JointResult> m_query;
};

} // namespace warptally
