#pragma once

#include "app/charts/chart_content.h"
#include "app/document/answer_query.h"
#include "app/document/inspection.h"
#include "app/widgets/controls.h"
#include "app/widgets/fact_table.h"

namespace warptally {

/// The commonest values, and how many different ones there are. It counts only while it is in sight.
class TopValuesPanel : public QWidget {
    Q_OBJECT

public:
    TopValuesPanel(Document& document, Inspection& inspection);

    void setContent(const ChartContent& content);
    bool isWorking() const { return m_query.isWorking(); }
    /// How many values it lists for each channel on show. Nothing while it is hidden.
    std::optional<std::size_t> listed() const;

protected:
    void showEvent(QShowEvent* /*event*/) override { ask(); }
    void hideEvent(QHideEvent* /*event*/) override {
        if (isWorking()) {
            ask();
        }
    }

private:
    void ask();
    void refresh();

    Inspection& m_inspection;
    QLabel* m_note = makeParagraph("muted", "About the top values");
    FactTable* m_table = new FactTable("Top values", false);
    ChartContent m_content;
    AnswerQuery m_query;
};

} // namespace warptally
