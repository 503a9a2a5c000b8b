#pragma once

#include "app/widgets/controls.h"
#include "engine/data/darts.h"
#include "engine/trace/trace.h"

namespace warptally {

class DartBoard;

/// The darts that the `generate` kernel has thrown so far, and the estimate of π that they give.
class DartsPanel : public QFrame {
    Q_OBJECT

public:
    DartsPanel();

    void showStep(const Trace* trace, std::size_t index);

private:
    DartBoard* m_board;
    QLabel* m_estimate = makeLabel();
};

} // namespace warptally
