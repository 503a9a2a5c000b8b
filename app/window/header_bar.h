#pragma once

#include "app/document/document.h"
#include "app/widgets/controls.h"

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

} // namespace warptally
