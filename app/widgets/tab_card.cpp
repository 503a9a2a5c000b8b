#include "app/widgets/tab_card.h"

#include "app/widgets/controls.h"

namespace warptally {

TabCard::TabCard(const QString& name) {
    setName(m_tabs, name);
    m_tabs->setDrawBase(false);
    m_tabs->setExpanding(false);
    m_tabs->setUsesScrollButtons(false);
    m_tabs->setElideMode(Qt::ElideRight);
    setRole(this, "card");
    setLayout(makeColumn({m_tabs, {m_pages, 1}}, {.spacing = 6, .margins = {16, 10, 16, 10}}));
    connect(m_tabs, &QTabBar::currentChanged, m_pages, &QStackedWidget::setCurrentIndex);
}

void TabCard::addPage(const QString& title, QWidget* page) {
    m_pages->addWidget(page);
    m_tabs->addTab(title);
}

} // namespace warptally
