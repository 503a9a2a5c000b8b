// The real window, worked as a user would.
#pragma once

#include "app/widgets/controls.h"
#include "app/widgets/fact_table.h"
#include "app/window/main_window.h"
#include "tests/support/files.h"
#include "tests/support/stand_in_card.h"
#include "tests/support/suite.h"

#include <QAction>
#include <QLineEdit>
#include <QSignalSpy>

namespace warptally::tests {

struct DrivenWindow {
    Preferences preferences;
    Document document;
    Comparison comparison;
    MainWindow window{document, comparison, preferences};

    explicit DrivenWindow(const CardOpener& openCard = noCard, bool remembered = false,
                          const std::function<kernels::CardList()>& listCards = kernels::listCards)
        : preferences(remembered), document(openCard, listCards), comparison(openCard) {
        window.show();
    }

    template <class Widget>
    Widget* find(const QString& name) const {
        auto* const widget = window.findChild<Widget*>(name);
        if (widget == nullptr) {
            qFatal("The window has no '%s'.", qPrintable(name));
        }
        return widget;
    }

    QString text(const QString& label) const { return find<QLabel>(label)->text(); }
    QStringList values(const QString& table, const QString& line) const {
        return find<FactTable>(table)->valuesOf(line);
    }
    void click(const QString& button) const { QTest::mouseClick(find<QPushButton>(button), Qt::LeftButton); }
    void open(const std::string& path) { window.openFile(qt(path)); }

    void pick(const QString& field, const QString& item) const {
        auto* const select = find<Select>(field);
        select->setCurrentIndex(select->findText(item, Qt::MatchStartsWith));
        emit select->textActivated(select->currentText());
    }

    void type(const QString& field, const QString& text) const {
        auto* const select = find<Select>(field);
        select->lineEdit()->selectAll();
        QTest::keyClicks(select, text);
        QTest::keyClick(select, Qt::Key_Return);
        QCoreApplication::processEvents();
    }

    /// Returns false where `sender` falls silent first.
    template <class Sender>
    static bool waitUntil(Sender& sender, const std::function<bool()>& holds) {
        constexpr int patienceMilliseconds = 120'000;
        QSignalSpy changes(&sender, &Sender::changed);
        while (!holds() && changes.wait(patienceMilliseconds)) {
        }
        return holds();
    }

    bool settle() {
        return waitUntil(document, [this] { return !document.isCounting(); });
    }

    bool awaitPartial(const std::string& method) {
        return waitUntil(document, [&] {
            return document.result() && document.result()->stage == Stage::Counting &&
                   document.result()->execution.plan.method == method;
        });
    }
};

} // namespace warptally::tests
