#pragma once

#include "app/widgets/controls.h"
#include "engine/synthetic/darts.h"
#include "engine/trace/trace.h"

namespace warptally {

class DartBoard;

/// Darts, and the estimate of π that they give. Those of the `generate` kernel land as it stores them.
class DartsPanel : public QFrame {
    Q_OBJECT

public:
    DartsPanel();

    /// Its input must be darts. Null clears the board.
    void setTrace(const Trace* trace);
    void showStep(std::size_t index);

private:
    std::vector<Dart> m_darts;              ///< In the order in which they are thrown.
    std::vector<std::size_t> m_thrownAfter; ///< How many, after each step.
    bool m_throwsOthers = false;
    DartBoard* m_board;
    QLabel* m_estimate = makeParagraph("", "Estimate");
};

} // namespace warptally
