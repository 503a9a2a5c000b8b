#include "app/widgets/tab_card.h"

#include "app/widgets/controls.h"

namespace warptally {

TabCard::TabCard(const QString& name) : m_tabs(makeTabs(name)) {
    setRole(this, "card");
    setLayout(makeColumn({m_tabs, {m_pages, 1}}, {.spacing = 6, .margins = {16, 10, 16, 10}}));
    connect(m_tabs, &QTabBar::currentChanged, m_pages, &QStackedWidget::setCurrentIndex);
}

void TabCard::addPage(const QString& title, QWidget* page) {
    m_pages->addWidget(page);
    m_tabs->addTab(title);
}

void TabCard::offerPage(QWidget* page, bool isOffered) {
    if (const int tab = m_pages->indexOf(page); m_tabs->isTabVisible(tab) != isOffered) {
        m_tabs->setCurrentIndex(m_tabs->currentIndex() == tab ? 0 : m_tabs->currentIndex());
        m_tabs->setTabVisible(tab, isOffered);
        m_tabs->updateGeometry();
    }
}

} // namespace warptally
