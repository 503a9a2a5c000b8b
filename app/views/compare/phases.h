// The parts of a time from end to end, which have the same names and colours wherever bars stack them.
#pragma once

#include <QLabel>

namespace warptally {

enum class Phase { Start, Read, Upload, Count, Download };

QColor phaseColor(Phase phase);

class PhaseLegend : public QLabel {
    Q_OBJECT

public:
    PhaseLegend(const QString& name, std::vector<Phase> phases);

protected:
    void changeEvent(QEvent* event) override;

private:
    void refresh();

    std::vector<Phase> m_phases;
};

} // namespace warptally
