#pragma once

#include "app/document/comparison.h"
#include "app/document/document.h"
#include "app/widgets/controls.h"

#include <QProgressBar>

namespace warptally {

/// Progress and Cancel while counting, and the timing afterwards.
class StatusLine : public QFrame {
    Q_OBJECT

public:
    StatusLine(Document& document, Comparison& comparison, Segments* views);

private:
    void refresh();
    bool isComparing() const { return m_views->current() == 1; }

    Document& m_document;
    Comparison& m_comparison;
    Segments* m_views;
    ElidedLabel* m_text = new ElidedLabel("muted");
    QProgressBar* m_progress = new QProgressBar;
    QPushButton* m_cancel = makeButton("Cancel", "small");
    QPushButton* m_again = makeButton("Count again", "small");
    QString m_remark;
    QTimer m_remarkShown;
};

} // namespace warptally
