#pragma once

#include <QFrame>
#include <QStackedWidget>
#include <QTabBar>

namespace warptally {

/// A card whose heading is a row of tabs.
class TabCard : public QFrame {
    Q_OBJECT

public:
    explicit TabCard(const QString& name);

    void addPage(const QString& title, QWidget* page);
    void showPage(QWidget* page) { m_tabs->setCurrentIndex(m_pages->indexOf(page)); }
    /// Shows or hides its tab.
    void offerPage(QWidget* page, bool isOffered);
    QTabBar* tabs() const { return m_tabs; }

private:
    QTabBar* m_tabs;
    QStackedWidget* m_pages = new QStackedWidget;
};

} // namespace warptally
