#include "app/window/menus.h"

#include "app/views/compare/compare_view.h"
#include "app/views/learn/kernel_panel.h"
#include "app/views/learn/learn_view.h"
#include "app/widgets/theme.h"
#include "app/window/main_window.h"
#include "app/window/menu_entries.h"

#include <QActionGroup>
#include <QMessageBox>

namespace warptally {
namespace {

void addViewMenu(MainWindow& window) {
    QMenu* const menu = window.menuBar()->addMenu("&View");
    addEntry(menu, "&Explore", QKeySequence("Ctrl+1"), [&window] { window.showView(MainWindow::Explore); });
    addEntry(menu, "&Compare", QKeySequence("Ctrl+2"), [&window] { window.showView(MainWindow::Compare); });
    addEntry(menu, "Le&arn", QKeySequence("Ctrl+3"), [&window] { window.showView(MainWindow::Learn); });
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

void addCompareMenu(MainWindow& window, Comparison& comparison) {
    QMenu* const menu = window.menuBar()->addMenu("&Compare");
    CompareView& view = window.compare();
    const auto inView = [&window](const std::function<void()>& act) {
        return [&window, act] {
            window.showView(MainWindow::Compare);
            act();
        };
    };
    const auto saving = [&window](const QString& suffix) { return [&window, suffix] { window.askToSaveRun(suffix); }; };
    addEntry(menu, "&Race", QKeySequence("Ctrl+R"), inView([&view] { view.startRace(); }));
    addEntry(menu, "S&weep", QKeySequence("Ctrl+Shift+R"), inView([&view] { view.startSweep(); }));
    addSwitch(menu, "&End to End", QKeySequence("Ctrl+E"), view.phases());
    menu->addSeparator();
    addEntry(menu, "&Load Run…", QKeySequence("Ctrl+Shift+O"), inView([&window, &view] {
                 askToOpen(window, "Load a run", window.folder(), "Runs (*.json)",
                           std::bind_front(&CompareView::load, &view));
             }));
    QMenu* const recorded = menu->addMenu("Re&corded Runs");
    for (const QString& path : Comparison::recordedRuns()) {
        addEntry(recorded, QFileInfo(path).baseName(), {}, inView([&view, path] { view.load(path); }));
    }
    enableWhile(addEntry(menu, "Close Loa&ded Run", {}, [&comparison] { comparison.closeLoaded(); }), comparison,
                [&comparison] { return !comparison.loadedFrom().isEmpty(); });
    addEntry(menu, "&Save Run as JSON…", QKeySequence::Save, saving("json"));
    addEntry(menu, "Export CS&V…", {}, saving("csv"));
    addEntry(menu, "Export &Picture…", {}, saving("png"));
}

/// While an editor is in sight, it has the shortcuts that other menus use for the same verbs. With none in sight, they
/// act on the user's own kernel.
void addKernelEntries(QMenu* menu, MainWindow& window) {
    LearnView& view = window.learn();
    const auto add = [&](const char* text, const QKeySequence& key, void (KernelPanel::*act)()) {
        const auto takesIt = [&view, opens = act == &KernelPanel::askToOpen] {
            return view.editorInSight() != nullptr && (!opens || view.model().showsOwnKernel());
        };
        QAction* const own = addEntry(menu, text, {}, [&window, &view, takesIt, act] {
            ((takesIt() ? *view.editorInSight() : window.writeKernel()).*act)();
        });
        const QList<QAction*> all = window.findChildren<QAction*>();
        const auto lender = std::ranges::find(all, key, &QAction::shortcut);
        QObject::connect(&view, &LearnView::editorChanged, own,
                         [takesIt, own, key, other = lender == all.end() ? nullptr : *lender] {
                             own->setShortcut(takesIt() ? key : QKeySequence());
                             if (other != nullptr) {
                                 other->setShortcut(takesIt() ? QKeySequence() : key);
                             }
                         });
    };
    addEntry(menu, "&Write a Kernel", QKeySequence("Ctrl+Shift+K"), [&window] { window.writeKernel(); });
    add("Open &Kernel…", QKeySequence::Open, &KernelPanel::askToOpen);
    add("&Save Kernel", QKeySequence::Save, &KernelPanel::save);
    add("Save Kernel &As…", QKeySequence("Ctrl+Shift+S"), &KernelPanel::askToSaveAs);
    add("&Check Kernel", QKeySequence("Ctrl+Return"), &KernelPanel::check);
    add("&Race Kernel", QKeySequence("Ctrl+R"), &KernelPanel::race);
}

void addLearnMenu(MainWindow& window) {
    QMenu* const menu = window.menuBar()->addMenu("&Learn");
    LearnView& view = window.learn();
    for (const auto& [text, key, by] :
         {std::tuple("&Next Lesson", "Ctrl+Down", 1), {"&Previous Lesson", "Ctrl+Up", -1}}) {
        addEntry(menu, text, QKeySequence(key), [&window, &view, by = by] {
            window.showView(MainWindow::Learn);
            view.stepThroughLessons(by);
        });
    }
    addEntry(menu, "Pr&esent", Qt::Key_F11, [&window, &view] {
        window.showView(MainWindow::Learn);
        view.setPresenting(!view.isPresenting());
    });
    menu->addSeparator();
    const auto open = [&window, &view](const QString& path) {
        window.showView(MainWindow::Learn);
        view.open(path);
    };
    addEntry(menu, "&Open Lesson…", {},
             [&window, open] { askToOpen(window, "Open a lesson", {}, "Lessons (*.md)", open); });
    addEntry(menu, "Open Co&urse…", {},
             [&window, open] { askForFolder(window, "Open a folder of lessons", {}, open); });
    addEntry(menu, "&Built-in Course", {}, [open] { open({}); });
    addEntry(menu, "&Forget Answers", {}, [&view] { view.model().course().forgetAnswers(); });
    menu->addSeparator();
    addKernelEntries(menu, window);
    menu->addSeparator();
    menu->addMenu("S&tep")->addActions(view.playerCommands());
}

} // namespace

void addMenus(MainWindow& window, Document& document, Comparison& comparison) {
    addFileMenu(window, document, comparison);
    addEditMenu(window, document);
    addViewMenu(window);
    addExploreMenu(window, document);
    addCompareMenu(window, comparison);
    addLearnMenu(window);
    QMenu* const help = window.menuBar()->addMenu("&Help");
    addEntry(help, "&Mouse and Keys", QKeySequence::HelpContents, [&window] {
        QMessageBox::about(
            &window, "Mouse and keys",
            "On the chart\nThe wheel, or + and −, zooms. A double click zooms out again.\nA click selects a bar, and a "
            "drag several. Once zoomed in, a drag pans, and selects with Shift.\nThe arrows go from bar to bar, and "
            "Enter selects.\nA click with Ctrl leaves out a bar's values, and Delete those that are selected.\n"
            "A threshold's line can be dragged.\n\nOn the joint histogram\nA drag lights up the pixels of a rectangle. "
            "So do the arrows with Shift, and then Enter.\n\n"
            "On the preview\nA drag draws a region, or moves it. A click outside it clears it.\nThe wheel zooms, and a "
            "drag with the right button pans.\n\nThe menus show every other shortcut.");
    });
    addEntry(help, "&About WarpTally", {}, [&window] {
        QMessageBox::about(&window, "About WarpTally",
                           "WarpTally " WARPTALLY_VERSION
                           "\n\nExact histograms of pictures and of any other file, counted on the GPU or the CPU.");
    });
}

} // namespace warptally
