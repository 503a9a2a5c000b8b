// The real window, worked as a user would.
#pragma once

#include "app/charts/histogram_chart.h"
#include "app/views/explore/explore_view.h"
#include "app/widgets/controls.h"
#include "app/widgets/fact_table.h"
#include "app/widgets/theme.h"
#include "app/window/main_window.h"
#include "app/window/remote_file_dialog.h"
#include "engine/run/local_engine.h"
#include "tests/support/files.h"
#include "tests/support/piped_engine.h"
#include "tests/support/stand_in_card.h"
#include "tests/support/suite.h"

#include <QAction>
#include <QFileDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QListWidget>
#include <QSignalSpy>
#include <QTableView>
#include <QWheelEvent>

namespace warptally::tests {

/// With the cards that it really has.
inline std::unique_ptr<Engine> thisMachine() {
    return std::make_unique<LocalEngine>(FallbackPolicy::Lenient);
}

struct DrivenWindow {
    static constexpr int patienceMilliseconds = 120'000;

    Preferences preferences;
    std::unique_ptr<Engine> engine;
    Document document{*engine};
    Comparison comparison{*engine};
    MainWindow window{document, comparison, preferences};

    /// It sees no card but those it is given. Without any, and with WARPTALLY_TEST_PIPED set, its engine is another
    /// process.
    explicit DrivenWindow(const CardOpener& openCard = {}, bool remembered = false,
                          const LocalEngine::CardLister& listCards = listNoCards)
        : DrivenWindow(
              !openCard && qEnvironmentVariableIsSet("WARPTALLY_TEST_PIPED")
                  ? pipedEngine()
                  : std::make_unique<LocalEngine>(FallbackPolicy::Lenient, openCard ? openCard : noCard, listCards),
              remembered) {}

    explicit DrivenWindow(std::unique_ptr<Engine> own, bool remembered = false)
        : preferences(remembered), engine(std::move(own)) {
        window.show();
        QCoreApplication::processEvents();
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
    void open(const std::string& path) { window.openData(path, QFileInfo(qt(path)).isDir()); }

    void trigger(const QString& entry) const { find<QAction>(entry)->trigger(); }
    HistogramChart* chart() const { return find<HistogramChart>("Histogram"); }
    Inspection& inspection() const { return window.explore().inspection(); }

    bool openAndSettle(const std::string& path) {
        open(path);
        return settle() && !document.failure();
    }

    /// In the dialog that a menu entry opens.
    void chooseFile(const QString& entry, const std::string& path) const {
        trigger(entry);
        if (auto* const remote = window.findChild<RemoteFileDialog*>()) {
            emit remote->chosen(path, false);
            delete remote;
            return;
        }
        auto* const dialog = window.findChild<QFileDialog*>();
        emit dialog->fileSelected(qt(path));
        delete dialog;
    }

    QStringList items(const QString& list) const {
        QStringList texts;
        for (const QListWidgetItem* const item : find<QListWidget>(list)->findItems("", Qt::MatchContains)) {
            texts += item->text();
        }
        return texts;
    }

    void clickItem(const QString& name, int row) const {
        auto* const list = find<QListWidget>(name);
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualItemRect(list->item(row)).center());
    }

    /// Of the list, from the top.
    QStringList listed(int column = RowModel::Name) const {
        const QAbstractItemModel* const model = find<QTableView>("Rows")->model();
        QStringList cells;
        for (int row = 0; row < model->rowCount(); ++row) {
            cells += model->index(row, column).data().toString();
        }
        return cells;
    }

    void clickRow(const QString& name) const {
        auto* const table = find<QTableView>("Rows");
        const QModelIndex index = table->model()->index(static_cast<int>(listed().indexOf(name)), 0);
        QVERIFY2(index.isValid(), qPrintable("The list has no row " + name));
        table->scrollTo(index);
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, table->visualRect(index).center());
    }

    void sortRows(int column) const {
        QHeaderView* const header = find<QTableView>("Rows")->horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                          {header->sectionViewportPosition(column) + header->sectionSize(column) / 2, 5});
    }

    void clickTab(const QString& title) const {
        for (QTabBar* const tabs : window.findChildren<QTabBar*>()) {
            for (int tab = 0; tab < tabs->count(); ++tab) {
                if (tabs->tabText(tab) == title && tabs->isVisible() && tabs->isTabVisible(tab)) {
                    QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(tab).center());
                    return;
                }
            }
        }
        qFatal("The window has no tab '%s'.", qPrintable(title));
    }

    QPoint barAt(double value) const {
        const QRectF area = chart()->chart()->plotArea();
        return QPointF(area.left() + chart()->barLayout().x.placeOf(value) * area.width(), area.center().y()).toPoint();
    }

    static void mouse(QWidget* widget, QEvent::Type type, QPoint at, Qt::MouseButton button = Qt::LeftButton) {
        QMouseEvent event(type, at, widget->mapToGlobal(at), type == QEvent::MouseMove ? Qt::NoButton : button, button,
                          {});
        QCoreApplication::sendEvent(widget, &event);
    }

    static void drag(QWidget* widget, QPoint from, QPoint to, Qt::MouseButton button = Qt::LeftButton) {
        mouse(widget, QEvent::MouseButtonPress, from, button);
        mouse(widget, QEvent::MouseMove, (from + to) / 2, button);
        mouse(widget, QEvent::MouseMove, to, button);
        mouse(widget, QEvent::MouseButtonRelease, to, button);
    }

    static void wheel(QWidget* widget, QPoint at, int notches) {
        QWheelEvent event(at, widget->mapToGlobal(at), {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(widget, &event);
    }

    void pick(const QString& field, const QString& item) const {
        auto* const select = find<Select>(field);
        const int index = select->findText(item, Qt::MatchStartsWith);
        QVERIFY2(index >= 0, qPrintable(field + " does not offer " + item));
        select->setCurrentIndex(index);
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
        QSignalSpy changes(&sender, &Sender::changed);
        while (!holds() && changes.wait(patienceMilliseconds)) {
        }
        return holds();
    }

    bool settle() {
        QTimer patience;
        patience.setSingleShot(true);
        patience.start(patienceMilliseconds);
        do {
            QCoreApplication::processEvents(window.explore().isWorking() ? QEventLoop::WaitForMoreEvents
                                                                         : QEventLoop::AllEvents);
            QCoreApplication::processEvents(); // A new layout may need a new preview.
        } while (window.explore().isWorking() && patience.isActive());
        return patience.isActive();
    }

    bool awaitCards() {
        return waitUntil(document, [&] { return document.cards() != nullptr; });
    }

    bool awaitPartial(const std::string& method) {
        return waitUntil(document, [&] {
            return document.result() && document.result()->stage == Stage::Counting &&
                   document.result()->execution.plan.method == method;
        });
    }
};

} // namespace warptally::tests
