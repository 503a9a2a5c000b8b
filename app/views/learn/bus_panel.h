#pragma once

#include "app/document/comparison.h"
#include "app/widgets/controls.h"

namespace warptally {

class BarList;

/// Where the time goes for bytes that start in host memory, by their amount, from a recorded run.
class BusPanel : public QFrame {
    Q_OBJECT

public:
    BusPanel();

    /// It is empty until then, because the recorded runs are slow to read.
    void showRecorded();

private:
    void refresh();

    std::vector<const CaseResult*> m_sizes;
    Select* m_size = new Select;
    Segments* m_started = new Segments("CUDA", {"CUDA is running", "CUDA must start"});
    BarList* m_times;
    BarList* m_ratios;
    QLabel* m_verdict = makeParagraph("title", "Winner");
    QLabel* m_provenance = makeParagraph("muted");
};

} // namespace warptally
