#pragma once

#include "app/document/inspection.h"
#include "app/widgets/controls.h"

#include <QListWidget>

namespace warptally {

/// The findings, in plain words. A click on one selects its samples.
class FindingsPanel : public QFrame {
    Q_OBJECT

public:
    explicit FindingsPanel(Inspection& inspection);

private:
    void refresh();
    void list(const std::vector<Finding>& findings);
    void pick(QListWidgetItem* item);

    Inspection& m_inspection;
    QListWidget* m_list = new QListWidget;
    QLabel* m_note = makeLabel({}, "muted");
    std::shared_ptr<const Analysis> m_analysis;
};

} // namespace warptally
