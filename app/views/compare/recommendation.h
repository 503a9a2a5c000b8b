#pragma once

#include "app/document/async_query.h"
#include "app/views/compare/race_table.h"
#include "engine/run/engine.h"

#include <QLabel>

namespace warptally {

/// Names the method to use on a card and says why, with what the emulator counts for it on the data itself.
class Recommendation : public QLabel {
    Q_OBJECT

public:
    explicit Recommendation(Engine& engine);

    /// `benchCase` is that of the controls. It hides where no method of a card is exact in these sections.
    void recommend(const std::vector<RaceTable::Section>& sections, const std::optional<BenchCase>& benchCase);
    bool isWorking() const { return m_costs.isWorking(); }

private:
    struct Question {
        Source source;
        BinOptions bins;
        MethodConfig config;

        bool operator==(const Question&) const = default;
    };

    void refresh();

    QString m_verdict;
    AsyncQuery<Question, QString> m_costs;
};

} // namespace warptally
