#include "app/views/learn/occupancy_panel.h"

#include "app/views/learn/bar_list.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"
#include "engine/learn/known_cards.h"
#include "engine/report/descriptions.h"

namespace warptally {

OccupancyPanel::OccupancyPanel(Document& document)
    : m_cards(knownCards()), m_limits(new BarList("Limits", 1.45)), m_everyCard(new BarList("Every card", 1.2)) {
    for (const DeviceProperties& card : m_cards) {
        m_card->addItem(qt(card.name));
    }
    QFormLayout* const form = makeForm();
    addField(form, "Card model", m_card);
    for (const auto& [dial, name, least, most] : {std::tuple(&m_warps, "Threads a block", 1, 32),
                                                  {&m_kilobytes, "Shared memory a block", 0, 227},
                                                  {&m_registers, "Registers a thread", 16, 255}}) {
        setName(dial->slider, name);
        dial->slider->setRange(least, most);
        dial->figure->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        form->addRow(makeLabel(name, "muted"), makeRow({{dial->slider, 1}, dial->figure}));
        connect(dial->slider, &QSlider::valueChanged, this, &OccupancyPanel::refresh);
    }
    fillBox(makeCard(this, "Occupancy calculator"),
            {form, m_resources, m_limits, m_verdict, Gap{12}, m_everyCardTitle, m_everyCard, Stretch{1}});
    connect(m_card, &Select::currentIndexChanged, this, &OccupancyPanel::refresh);
    onThemeChange(this, [this] { refresh(); });
    connect(&document, &Document::changed, this, [this, &document] {
        if (const auto& list = document.cards(); list && m_cards.size() == knownCards().size()) {
            for (const DeviceProperties& card : list->cards) {
                m_cards.push_back(card);
                m_card->addItem(qt(card.name) + " (in this machine)");
            }
        }
    });
}

void OccupancyPanel::setBlock(const kernels::BlockNeeds& block) {
    m_card->setCurrentIndex(0);
    m_warps.slider->setValue(static_cast<int>(divideUp(block.threads, kernels::warpLanes)));
    m_kilobytes.slider->setValue(static_cast<int>(block.sharedBytes / 1024));
    m_registers.slider->setValue(static_cast<int>(block.registersPerThread));
    refresh();
}

void OccupancyPanel::showEveryCard(bool shown) {
    m_everyCardTitle->setText(shown ? "Occupancy of the same block on every card"
                                    : "Make your prediction, and the same block shows here on every card.");
    m_everyCard->setVisible(shown);
}

void OccupancyPanel::refresh() {
    const kernels::BlockNeeds block{m_warps.slider->value() * kernels::warpLanes,
                                    std::size_t{1024} * m_kilobytes.slider->value(),
                                    static_cast<unsigned>(m_registers.slider->value())};
    for (const Dial* const dial : {&m_warps, &m_kilobytes, &m_registers}) {
        dial->figure->setFixedWidth(fontMetrics().horizontalAdvance("0,000 KB"));
    }
    m_warps.figure->setText(qt(grouped(block.threads)));
    m_kilobytes.figure->setText(QString("%1 KB").arg(m_kilobytes.slider->value()));
    m_registers.figure->setText(qt(grouped(block.registersPerThread)));
    const DeviceProperties& card = m_cards.at(m_card->currentIndex());
    m_resources->setText(qt("An SM of this card holds " + counted(card.threadsPerSm, "thread") + ", " +
                            describeShared(card.sharedPerSm) + " of shared memory, " +
                            counted(card.registersPerSm, "register") + " and " + counted(card.blocksPerSm, "block") +
                            ". By each alone, there is room for:"));
    const LaunchPlan plan = planLaunch(card, block, ~0U);
    std::vector<BarList::Bar> limits;
    for (const auto& [blocks, name] : blockLimits(card, block)) {
        const bool endless = blocks > card.threadsPerSm / kernels::warpLanes;
        limits.push_back({name,
                          {{static_cast<double>(endless ? card.threadsPerSm / kernels::warpLanes : blocks),
                            blocks == plan.occupancy.blocksPerSm ? theme().warning : theme().accent}},
                          endless ? "plenty" : qt(counted(blocks, "block"))});
    }
    m_limits->setBars(std::move(limits));
    m_verdict->setText(qt(plan.grid == 0 ? "This block does not fit: it is limited by " + plan.occupancy.limitedBy + "."
                                         : describeGrid(plan) + ". Occupancy " + describeOccupancy(plan) + "."));
    std::vector<BarList::Bar> every;
    for (const DeviceProperties& other : m_cards) {
        const LaunchPlan there = planLaunch(other, block, ~0U);
        every.push_back({qt(other.name),
                         {{there.occupancy.share, &other == &card ? theme().accent : theme().muted},
                          {1 - there.occupancy.share, theme().grid}},
                         there.grid == 0 ? "does not fit" : qt(describeOccupancy(there))});
    }
    m_everyCard->setBars(std::move(every));
}

} // namespace warptally
