#pragma once

#include "app/widgets/controls.h"
#include "engine/synthetic/darts.h"
#include "engine/trace/trace.h"

namespace warptally {

class DartBoard;

/// The darts that the `generate` kernel has thrown so far, and the estimate of π that they give.
class DartsPanel : public QFrame {
    Q_OBJECT

public:
    DartsPanel();

    /// Throws all the darts of a trace, which must be of `generate` on darts. Null clears the board.
    void setTrace(const Trace* trace);
    void showStep(std::size_t index);

private:
    std::vector<Dart> m_darts;              ///< In the order in which they are thrown.
    std::vector<std::size_t> m_thrownAfter; ///< How many, after each step.
    DartBoard* m_board;
    QLabel* m_estimate = makeParagraph("", "Estimate");
};

} // namespace warptally
