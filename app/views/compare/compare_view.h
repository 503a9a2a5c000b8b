#pragma once

#include "app/document/comparison.h"
#include "app/document/document.h"
#include "app/views/compare/phases.h"
#include "app/views/compare/recommendation.h"
#include "app/widgets/controls.h"

namespace warptally {

class RaceSetup;
class ShownRuns;
class SweepChart;

/// A race of the chosen methods, and below it a sweep.
class CompareView : public QWidget {
    Q_OBJECT

public:
    CompareView(Document& document, Comparison& comparison);

    void startRace() { start(true, false); }
    void startSweep() { start(false, true); }
    /// Failures show in the window's banner.
    void start(bool withRace, bool withSweep);
    /// Sets up this race, and starts it.
    void race(const BenchCase& benchCase);
    void load(const QString& path);
    /// CSV, a PNG picture, or otherwise JSON, by the name.
    void save(const QString& path);

    /// Every row, and none of the controls.
    std::unique_ptr<QWidget> makePicture() const;
    void copyPicture();
    void copyTable();
    void copyCommand();
    bool isWorking() const { return m_recommendation->isWorking(); }

    Segments* phases() const { return m_phases; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeControls();
    QWidget* makeRaceCard();
    QWidget* makeSweepCard();
    std::string axis() const;
    void refresh();
    void showRace(const ShownRuns& shownRuns);
    void showSweep(const ShownRuns& shownRuns);

    Document& m_document;
    Comparison& m_comparison;
    RaceSetup* m_setup;
    Segments* m_phases = new Segments("What is timed", {"Kernel", "End to end"});
    QPushButton* m_race = makeButton("Race", "primary");
    Select* m_cases = new Select;
    QStringList m_caseTitles;
    QLabel* m_legend = makePhaseLegend("Phases", {Phase::Read, Phase::Upload, Phase::Count, Phase::Download});
    Recommendation* m_recommendation;
    RaceTable* m_table;
    std::vector<RaceTable::Section> m_sections;
    Segments* m_axis = new Segments("Sweep over", {"Bins", "Size", "Data", "K", "Copies", "Grid", "Block"});
    ElidedLabel* m_sweepCaption = new ElidedLabel("muted");
    QPushButton* m_allLines = makeButton("All lines", "quiet");
    QPushButton* m_sweep = makeButton("Sweep");
    SweepChart* m_chart;
};

} // namespace warptally
