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

    /// The panel is empty until this is called, because the recorded runs are slow to read. The lesson's own race
    /// replaces the recorded one of its size, so that both give the same figures. `waits` withholds the GPU's times.
    void showFor(const Lesson& lesson, bool waits);

private:
    void refresh();

    std::vector<CaseResult> m_sizes;
    std::shared_ptr<const BenchRun> m_ownSpeeds; ///< Keeps `m_ownRun` alive.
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
