#pragma once

#include "app/document/document.h"
#include "app/widgets/controls.h"
#include "engine/measure/bench_run.h"

#include <QCheckBox>
#include <QMenu>

namespace warptally {

/// The data to race on, and the methods to time.
class RaceSetup : public QWidget {
    Q_OBJECT

public:
    explicit RaceSetup(Document& document);

    /// Whether the data is what Explore has open, with its bins. Otherwise it is synthetic.
    bool usesOpenData() const;
    /// A method that Explore has parameters for takes part with them. Throws UsageError.
    BenchCase benchCase() const;
    /// The cases of a sweep along `axis`. Throws UsageError.
    std::vector<BenchCase> sweep(const std::string& axis) const;
    std::vector<MethodConfig> configs() const;
    /// Whether the method has a box, and it is not ticked.
    bool leavesOut(const std::string& method) const;
    /// The other boxes stay as they are.
    void tickMethodsOf(const BenchRun& run);
    /// Takes the synthetic data, bins and methods of `benchCase`. The size stays.
    void choose(const BenchCase& benchCase);

signals:
    void changed();

private:
    QCheckBox* boxOf(const std::string& method) const;
    void offerMethods();
    void followDocument();
    void refresh();

    Document& m_document;
    Select* m_data = new Select;
    Select* m_type = new Select;
    Select* m_size = new Select;
    Select* m_bins = new Select;
    QPushButton* m_methodsButton = makeButton("Methods");
    QMenu* m_methods = new QMenu(this);
    std::vector<MethodConfig> m_variants; ///< Those of `choose`, with their parameters, until their boxes are clicked.
    /// The race of a kernel file, which fixes its edges. They hold while its type and number of bins stay chosen.
    std::optional<BenchCase> m_ownCase;
    bool m_sized = false; ///< Whether the user, or the list of cards, has settled the size.
};

} // namespace warptally
