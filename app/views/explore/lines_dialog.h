#pragma once

#include "app/document/document.h"
#include "app/widgets/controls.h"

#include <QDialog>
#include <QListWidget>

namespace warptally {

/// The first lines of a table, of which one can be picked as the header or as an end of the data. It deletes itself.
class LinesDialog : public QDialog {
    Q_OBJECT

public:
    LinesDialog(Document& document, QWidget* parent);

private:
    void refresh();

    Document& m_document;
    QListWidget* m_list = new QListWidget;
    QLabel* m_outcome = makeLabel({}, "muted");
    AsyncQuery<std::string, std::vector<std::string>> m_lines;
};

} // namespace warptally
