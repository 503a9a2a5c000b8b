#include "app/window/menus.h"

#include "app/views/compare/compare_view.h"
#include "app/views/explore/explore_view.h"
#include "app/views/learn/learn_view.h"
#include "app/widgets/theme.h"
#include "app/window/main_window.h"
#include "app/window/synthetic_dialog.h"
#include "engine/core/wording.h"
#include "engine/data/built_in_samples.h"

#include <QActionGroup>
#include <QFileDialog>
#include <QMessageBox>

namespace warptally {
namespace {

QAction* addEntry(QMenu* menu, const QString& text, const QKeySequence& shortcut, const std::function<void()>& act) {
    QAction* const action = menu->addAction(text);
    action->setObjectName(QString(text).remove('&'));
    action->setShortcut(shortcut);
    QObject::connect(action, &QAction::triggered, menu, act);
    return action;
}

/// Keeps an entry enabled only while `holds`.
template <class State>
void enableWhile(QAction* action, State& state, const std::function<bool()>& holds) {
    action->setEnabled(holds());
    QObject::connect(&state, &State::changed, action, [action, holds] { action->setEnabled(holds()); });
}

void askForFile(QWidget& window, const QString& title, const QString& suffix, QFileDialog::AcceptMode mode,
                const std::function<void(const QString&)>& use) {
    auto* dialog = new QFileDialog(&window, title, {}, suffix.toUpper() + " (*." + suffix + ")");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(mode);
    dialog->setDefaultSuffix(suffix);
    QObject::connect(dialog, &QFileDialog::fileSelected, &window, use);
    dialog->open();
}

void addFileMenu(MainWindow& window, Document& document, Comparison& comparison) {
    QMenu* const menu = window.menuBar()->addMenu("&File");
    addEntry(menu, "&Open…", QKeySequence::Open, [&window] { window.askForFile(); });
    QMenu* const recent = menu->addMenu("Open &Recent");
    recent->setObjectName("Open Recent");
    QObject::connect(recent, &QMenu::aboutToShow, recent, [recent, &window] {
        recent->clear();
        for (const QString& path : window.preferences().recentFiles()) {
            addEntry(recent, qt(printable(path.toStdString())).replace("&", "&&"), {},
                     [&window, path] { window.openFile(path); });
        }
        if (recent->isEmpty()) {
            recent->addAction("No recent files")->setEnabled(false);
        }
    });
    QMenu* const samples = menu->addMenu("Open &Sample");
    for (const BuiltInSample& sample : builtInSamples()) {
        addEntry(samples, qt(sample.title), {},
                 [&document, id = std::string(sample.id)] { document.open(SampleSource{id}); });
    }
    addEntry(menu, "Open S&ynthetic…", QKeySequence("Ctrl+G"),
             [&] { (new SyntheticDialog(document, &window))->open(); });
    const auto openFile = [&document] {
        return document.request() ? std::get_if<FileSource>(&document.request()->source) : nullptr;
    };
    QAction* const asBytes = addEntry(menu, "Read as Raw &Bytes", QKeySequence("Ctrl+B"), [&document, openFile] {
        const FileSource file = *openFile();
        document.open(FileSource{file.path, {.forced = !file.raw.forced}});
    });
    asBytes->setCheckable(true);
    enableWhile(asBytes, document, [asBytes, openFile] {
        asBytes->setChecked(openFile() != nullptr && openFile()->raw.forced);
        return openFile() != nullptr;
    });
    menu->addSeparator();
    enableWhile(addEntry(menu, "Count &Again", QKeySequence("F5"), [&document] { document.countAgain(); }), document,
                [&document] { return document.request().has_value(); });
    QAction* const cancel = addEntry(menu, "&Cancel", QKeySequence::Cancel,
                                     [&] { comparison.isRacing() ? comparison.cancel() : document.cancel(); });
    const auto busy = [&] { return document.isCounting() || comparison.isRacing(); };
    enableWhile(cancel, document, busy);
    enableWhile(cancel, comparison, busy);
    menu->addSeparator();
    addEntry(menu, "&Quit", QKeySequence("Ctrl+Q"), [&window] { window.close(); });
}

void addSwitch(QMenu* menu, const QString& text, const QKeySequence& shortcut, Segments* segments) {
    QAction* const action =
        addEntry(menu, text, shortcut, [segments] { segments->setCurrent(1 - segments->current()); });
    action->setCheckable(true);
    QObject::connect(segments, &Segments::currentChanged, action,
                     [action](int index) { action->setChecked(index == 1); });
}

void addViewMenu(MainWindow& window, ExploreView& explore) {
    QMenu* const menu = window.menuBar()->addMenu("&View");
    addEntry(menu, "&Explore", QKeySequence("Ctrl+1"), [&window] { window.showView(MainWindow::Explore); });
    addEntry(menu, "&Compare", QKeySequence("Ctrl+2"), [&window] { window.showView(MainWindow::Compare); });
    addEntry(menu, "Le&arn", QKeySequence("Ctrl+3"), [&window] { window.showView(MainWindow::Learn); });
    menu->addSeparator();
    addSwitch(menu, "&Logarithmic Counts", QKeySequence("Ctrl+L"), explore.scale());
    addSwitch(menu, "&Running Sums", QKeySequence("Ctrl+U"), explore.sums());
    addEntry(menu, "&Next Channel", QKeySequence("Ctrl+K"), [&explore] { explore.showNextChannel(); });
    menu->addSeparator();
    QMenu* const themes = menu->addMenu("&Theme");
    auto* group = new QActionGroup(themes);
    for (const auto& [text, choice] :
         {std::pair<const char*, std::optional<bool>>{"&System", {}}, {"&Light", false}, {"&Dark", true}}) {
        QAction* const action = addEntry(themes, text, {}, [&window, dark = choice] {
            window.preferences().setDark(dark);
            applyTheme(dark);
        });
        action->setCheckable(true);
        action->setChecked(window.preferences().dark() == choice);
        group->addAction(action);
    }
}

void addCompareMenu(MainWindow& window) {
    QMenu* const menu = window.menuBar()->addMenu("&Compare");
    CompareView& view = window.compare();
    const auto inView = [&window](const std::function<void()>& act) {
        return [&window, act] {
            window.showView(MainWindow::Compare);
            act();
        };
    };
    const auto askForPath = [&](const QString& title, const QString& suffix, void (CompareView::*use)(const QString&)) {
        return inView([&window, &view, title, suffix, use] {
            askForFile(window, title, suffix,
                       use == &CompareView::save ? QFileDialog::AcceptSave : QFileDialog::AcceptOpen,
                       std::bind_front(use, &view));
        });
    };
    addEntry(menu, "&Race", QKeySequence("Ctrl+R"), inView([&view] { view.startRace(); }));
    addEntry(menu, "S&weep", QKeySequence("Ctrl+Shift+R"), inView([&view] { view.startSweep(); }));
    addSwitch(menu, "&End to End", QKeySequence("Ctrl+E"), view.phases());
    menu->addSeparator();
    addEntry(menu, "&Load Run…", QKeySequence("Ctrl+Shift+O"), askForPath("Load a run", "json", &CompareView::load));
    QMenu* const recorded = menu->addMenu("Re&corded Runs");
    for (const QString& path : Comparison::recordedRuns()) {
        addEntry(recorded, QFileInfo(path).baseName(), {}, inView([&view, path] { view.load(path); }));
    }
    addEntry(menu, "&Save Run as JSON…", QKeySequence::Save, askForPath("Save this run", "json", &CompareView::save));
    addEntry(menu, "Export CS&V…", {}, askForPath("Export this run", "csv", &CompareView::save));
    addEntry(menu, "Export &Picture…", {}, askForPath("Export a picture", "png", &CompareView::save));
}

void addLearnMenu(MainWindow& window) {
    QMenu* const menu = window.menuBar()->addMenu("&Learn");
    LearnView& view = window.learn();
    for (const auto& [text, key, by] :
         {std::tuple("&Next Lesson", "Ctrl+Down", 1), {"&Previous Lesson", "Ctrl+Up", -1}}) {
        addEntry(menu, text, QKeySequence(key), [&window, &view, by = by] {
            window.showView(MainWindow::Learn);
            view.turnLessons(by);
        });
    }
    addEntry(menu, "&Open Lesson…", {}, [&window, &view] {
        askForFile(window, "Open a lesson", "md", QFileDialog::AcceptOpen, [&window, &view](const QString& path) {
            window.showView(MainWindow::Learn);
            view.addLesson(path);
        });
    });
    menu->addSeparator();
    menu->addActions(view.playerCommands());
}

} // namespace

void addMenus(MainWindow& window, Document& document, Comparison& comparison) {
    addFileMenu(window, document, comparison);
    addViewMenu(window, window.explore());
    addCompareMenu(window);
    addLearnMenu(window);
    addEntry(window.menuBar()->addMenu("&Help"), "&About WarpTally", {}, [&window] {
        QMessageBox::about(&window, "About WarpTally",
                           "WarpTally " WARPTALLY_VERSION
                           "\n\nExact histograms of pictures and of any other file, counted on the GPU or the CPU.");
    });
}

} // namespace warptally
