#pragma once

#include "app/widgets/controls.h"

namespace warptally {

class BarList;

/// Where the time goes for bytes that start in host memory, by their amount, from a recorded run.
class BusPanel : public QFrame {
    Q_OBJECT

public:
    BusPanel();

protected:
    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void refresh();

    Segments* m_size = new Segments("Amount of data", {});
    Segments* m_started = new Segments("CUDA", {"CUDA is running", "CUDA must start"});
    QLabel* m_legend = new QLabel;
    BarList* m_times;
    BarList* m_ratios;
    QLabel* m_verdict = makeLabel({}, "title");
    QLabel* m_provenance = makeLabel({}, "muted");
};

} // namespace warptally
