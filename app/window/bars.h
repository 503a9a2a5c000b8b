// The strips around the views.
#pragma once

#include "app/document/comparison.h"
#include "app/document/document.h"
#include "app/widgets/controls.h"

#include <QProgressBar>

namespace warptally {

/// Open, what is open, the views, and the device.
class HeaderBar : public QFrame {
    Q_OBJECT

public:
    HeaderBar(Document& document, Segments* views);

signals:
    void openWanted();

private:
    void refresh();

    Document& m_document;
    ElidedLabel* m_name = new ElidedLabel("title");
    ElidedLabel* m_description = new ElidedLabel("muted");
    QLabel* m_light = makeLabel("●", "muted");
    QLabel* m_device = makeLabel({}, "muted");
};

/// A failure in place, with what can be done about it; or else what a user should know of the result.
class Banner : public QFrame {
    Q_OBJECT

public:
    explicit Banner(Document& document);

private:
    void refresh();

    Document& m_document;
    QLabel* m_text = makeLabel();
    QPushButton* m_countBytes = makeButton("Count its bytes", "small");
    QPushButton* m_point = makeButton("Decimal point", "small");
    QPushButton* m_comma = makeButton("Decimal comma", "small");
    Select* m_columns = new Select;
    QPushButton* m_dismiss = makeButton("Dismiss", "small");
    QString m_dismissedNotices;
};

/// Progress and Cancel while counting, and the timing afterwards.
class StatusLine : public QFrame {
    Q_OBJECT

public:
    StatusLine(Document& document, Comparison& comparison, Segments* views);

private:
    void refresh();
    void showRace();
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
