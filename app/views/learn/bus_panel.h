#pragma once

#include "app/document/comparison.h"
#include "app/widgets/controls.h"
#include "engine/learn/lesson.h"

namespace warptally {

class BarList;

/// Where the time goes for bytes that start in host memory, by their amount, from a recorded run.
class BusPanel : public QFrame {
    Q_OBJECT

public:
    BusPanel();

    /// It is empty until then, because the recorded runs are slow to read. The lesson's race stands in for theirs of
    /// its size, so that both give the same figures. While `waits`, the GPU's times are withheld.
    void showFor(const Lesson& lesson, bool waits);

private:
    void refresh();

    std::vector<CaseResult> m_sizes;
    std::shared_ptr<const BenchRun> m_ownSpeeds; ///< Keeps the next alive.
    const BenchRun* m_ownRun = nullptr;
    std::uint64_t m_ownBytes = 0;
    bool m_waits = false;
    QLabel* m_ratiosTitle = makeParagraph("muted");
    Select* m_size = new Select;
    Segments* m_started = new Segments("CUDA", {"CUDA is running", "CUDA must start"});
    BarList* m_times;
    BarList* m_ratios;
    QLabel* m_verdict = makeParagraph("title", "Winner");
    QLabel* m_provenance = makeParagraph("muted");
};

} // namespace warptally
