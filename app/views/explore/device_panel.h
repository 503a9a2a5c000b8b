#pragma once

#include "app/document/document.h"
#include "app/widgets/controls.h"
#include "app/widgets/fact_table.h"

namespace warptally {

class SmMap;

/// The device that counted, and the launch with the arithmetic behind it.
class DevicePanel : public QFrame {
    Q_OBJECT

public:
    explicit DevicePanel(Document& document);

    /// The rest of what there is to say of a card, which need not stay in sight. The caller lays it out.
    QFrame* details() const { return m_details; }

private:
    void refresh();
    void showCpu(const Plan& plan);
    void showGpu(const DeviceProperties& device, const Plan& plan);

    Document& m_document;
    QFrame* m_details = new QFrame;
    FactTable* m_device = new FactTable("Device");
    FactTable* m_launch = new FactTable("Launch", false);
    QFormLayout* m_choices = makeForm();
    Select* m_card = new Select;
    Select* m_cap = new Select({"All of it"});
    SmMap* m_map;
    QLabel* m_note = makeParagraph("muted");
};

} // namespace warptally
