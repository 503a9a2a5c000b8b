#pragma once

#include "app/charts/chart_content.h"
#include "app/document/answer_query.h"
#include "app/document/inspection.h"
#include "app/widgets/controls.h"
#include "app/widgets/fact_table.h"

namespace warptally {

/// Where to cut, and what lies on each side. The rule stays from file to file.
class ThresholdPanel : public QWidget {
    Q_OBJECT

public:
    ThresholdPanel(Document& document, Inspection& inspection);

    void setContent(const ChartContent& content);
    /// As by a drag on the chart.
    void cutAt(Value value);
    bool isWorking() const { return m_query.isWorking(); }
    /// The chosen rule, which is symmetric only where the data on show is signed.
    std::optional<ThresholdRule> rule() const;
    std::vector<CutMark> marks() const;
    /// The samples above it. Throws Error unless it is known, and of one channel.
    ValueSelection above() const;

signals:
    void changed();
    void maskWanted();

private:
    void setRule(const std::optional<ThresholdRule>& rule);
    void refresh();
    std::vector<FactTable::Line> lines() const;
    std::optional<Threshold> thresholdOf(unsigned channel) const;
    QString spelt(Value value) const;
    /// Keeps the selection on the samples above the threshold while Show is down.
    void light();
    void countOnlyAbove();

    Document& m_document;
    Inspection& m_inspection;
    Select* m_field = new Select({"None", "Otsu", "Triangle", "95%", "99%", "99.9%"}, true);
    QPushButton* m_symmetric = makeButton("± Clip", "quiet");
    QPushButton* m_light = makeButton("Show", "quiet");
    FactTable* m_table = new FactTable("Threshold", false);
    QLabel* m_note = makeParagraph("muted", "About the threshold");
    QWidget* m_actions = new QWidget;
    ChartContent m_content;
    std::optional<ThresholdRule> m_rule;
    std::optional<ValueSelection> m_lit; ///< The selection that `m_light` made last.
    AnswerQuery m_query;
};

} // namespace warptally
