#include "app/views/explore/device_panel.h"

#include "app/widgets/theme.h"
#include "engine/core/platform.h"
#include "engine/core/wording.h"
#include "engine/report/descriptions.h"

#include <QPainter>

namespace warptally {

/// A tile for each SM, with a stripe for each block that it can hold. Stripes that the grid fills are lit.
class SmMap : public QWidget {
public:
    void setLaunch(const LaunchPlan& launch) {
        m_launch = launch;
        setFixedHeight(static_cast<int>(divideUp(launch.smCount, columns()) * rowHeight));
        setVisible(launch.grid != 0);
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        const double pitch = (width() + 2.0) / columns();
        const unsigned stripes = m_launch.occupancy.blocksPerSm;
        const double stripeWidth = (pitch - 2) / stripes;
        for (unsigned sm = 0; sm < m_launch.smCount; ++sm) {
            const unsigned row = sm / columns();
            for (unsigned stripe = 0; stripe < stripes; ++stripe) {
                painter.setBrush(stripe * m_launch.smCount + sm < m_launch.grid ? theme().accent : theme().grid);
                painter.drawRect(QRectF(sm % columns() * pitch + stripe * stripeWidth, row * rowHeight,
                                        stripeWidth - (stripeWidth > 3 && stripe + 1 < stripes ? 0.7 : 0),
                                        rowHeight - 2));
            }
        }
    }

private:
    static constexpr double rowHeight = 12;
    unsigned columns() const { return std::clamp(m_launch.smCount, 8U, 22U); }

    LaunchPlan m_launch;
};

DevicePanel::DevicePanel(Document& document) : m_document(document), m_map(new SmMap) {
    setName(m_map, "Blocks on each multiprocessor");
    m_device->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed); // A card's long name is elided.
    m_note->setContentsMargins(0, 4, 0, 0);
    m_launch->setContentsMargins(0, 6, 0, 2);
    for (const unsigned kilobytes : sharedMemoryCaps) {
        m_cap->addItem(QString("At most %1 KB").arg(kilobytes), kilobytes);
    }
    m_cap->setItemData(0, 0U);
    m_cap->setToolTip("Plans as for a card with less shared memory a block, such as a GeForce card.");
    addField(m_choices, "Card", m_card);
    addField(m_choices, "Shared", m_cap);
    makeCard(this)->addWidget(m_device);
    fillBox(makeCard(m_details, "On the card"), {m_map, m_launch, m_note, m_choices});
    connect(m_card, &Select::chosen, this,
            [this] { m_document.revise([this](Request& request) { request.device = m_card->currentIndex(); }); });
    connect(m_cap, &Select::chosen, this, [this] {
        m_document.revise([this](Request& request) { request.sharedKilobytes = m_cap->currentData().toUInt(); });
    });
    connect(&document, &Document::changed, this, &DevicePanel::refresh);
}

void DevicePanel::refresh() {
    const auto& result = m_document.result();
    const Request* const request = m_document.request();
    if (!result || !request) {
        return;
    }
    const Execution& execution = result->execution;
    setVisible(!execution.saved);
    m_details->setVisible(!execution.saved &&
                          (execution.device || (m_document.cards() && m_document.cards()->cards.size() > 1)));
    execution.device ? showGpu(*execution.device, execution.plan) : showCpu(execution.plan);
    if (const auto& list = m_document.cards(); list && m_card->count() == 0) {
        for (const DeviceProperties& card : list->cards) {
            m_card->addItem(QString("%1: %2").arg(m_card->count()).arg(qt(card.name).remove("NVIDIA ")));
        }
    }
    m_card->setCurrentIndex(request->device.value_or(0));
    m_cap->setCurrentIndex(m_cap->findData(request->sharedKilobytes));
    for (const auto& [field, shown] : {std::pair(m_card, m_card->count() > 1), {m_cap, execution.device.has_value()}}) {
        field->setVisible(shown);
        m_choices->labelForField(field)->setVisible(shown);
    }
}

void DevicePanel::showCpu(const Plan& plan) {
    static const QString here = qt(platform::processorName());
    const QString processor = m_document.engine().connection() == nullptr ? here : "Of the other machine";
    const std::shared_ptr<const kernels::CardList>& cards = m_document.cards();
    const QString why =
        cards && cards->cards.empty()
            ? qt(cards->whyNone) + " You can still pick a GPU method: its real kernel then runs in the emulator."
            : QString();
    m_device->setLines(
        {{{"Device"}, {why.isEmpty() ? "" : "No GPU", why, theme().muted}},
         {{"CPU", processor},
          {qt(counted(plan.cpuThreads, "thread") + (plan.launch.detail.empty() ? "" : ", " + plan.launch.detail)),
           processor}}});
    m_launch->hide();
    m_map->hide();
    m_note->hide();
}

void DevicePanel::showGpu(const DeviceProperties& device, const Plan& plan) {
    const LaunchPlan& launch = plan.launch;
    const QString name = qt(device.name);
    std::vector<FactTable::Line> lines{
        {{"Device"}, {QString(name).remove("NVIDIA ").remove("GeForce "), name}},
        {{"Multiprocessors"}, {qt(grouped(device.smCount))}},
        {{"Grid"}, {launch.grid != 0 ? qt(describeGrid(launch)) : "chosen by the library"}}};
    if (launch.grid != 0) {
        lines.push_back({{"Block"}, {qt(counted(launch.block.threads, "thread"))}});
        lines.push_back({{"Occupancy"},
                         {qt(readable(launch.occupancy.share * 100, 3) + "%"),
                          qt(describeOccupancy(launch)) +
                              ". It is the share of an SM's threads that these blocks can keep resident."}});
    }
    m_device->setLines(lines);
    lines = {{{"Compute capability"}, {QString("%1.%2").arg(device.major).arg(device.minor)}},
             {{"Memory"}, {qt(byteSize(device.memoryBytes))}},
             {{"Shared, an SM"}, {qt(describeShared(device.sharedPerSm))}}};
    if (launch.grid != 0) {
        lines.push_back({{"Shared, a block"}, {qt(describeShared(launch.block.sharedBytes))}});
        lines.push_back({{"Occupancy limit"}, {qt(launch.occupancy.limitedBy)}});
    }
    if (!launch.detail.empty()) {
        lines.push_back({{"Counters"}, {qt(launch.detail)}});
    }
    m_launch->setLines(lines);
    m_launch->show();
    m_map->setLaunch(launch);
    QStringList notes;
    if (launch.grid != 0) {
        notes += "Each SM has room for " + qt(counted(launch.occupancy.blocksPerSm, "block")) + ".";
    }
    if (!plan.reason.empty()) {
        notes += qt("Auto picked " + plan.method + ". " + plan.reason);
    }
    m_note->setText(notes.join(' '));
    m_note->show();
}

} // namespace warptally
