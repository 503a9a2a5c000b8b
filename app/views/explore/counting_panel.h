#pragma once

#include "app/document/document.h"
#include "app/widgets/controls.h"

namespace warptally {

/// Method, parameters, bins, range and region.
class CountingPanel : public QFrame {
    Q_OBJECT

public:
    explicit CountingPanel(Document& document);

private:
    void refresh();
    void showParameters(const Request& request);

    Document& m_document;
    Select* m_method = new Select;
    QFormLayout* m_parameters = makeForm();
    Select* m_bins;
    Select* m_range;
    Select* m_spacing;
    Select* m_region;
    std::string m_parametersOf;
    bool m_marked = false; ///< Whether the list says yet which methods have no card to run on.
};

} // namespace warptally
