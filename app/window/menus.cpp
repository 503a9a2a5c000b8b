#include "app/window/menus.h"

#include "app/views/explore/explore_view.h"
#include "app/widgets/theme.h"
#include "app/window/main_window.h"
#include "engine/core/wording.h"
#include "engine/data/built_in_samples.h"

#include <QActionGroup>
#include <QFile>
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
void enableWhile(QAction* action, Document& document, const std::function<bool()>& holds) {
    action->setEnabled(holds());
    QObject::connect(&document, &Document::changed, action, [action, holds] { action->setEnabled(holds()); });
}

void addFileMenu(MainWindow& window, Document& document) {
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
        return openFile() != nullptr && openFile()->path != "-";
    });
    menu->addSeparator();
    enableWhile(addEntry(menu, "Count &Again", QKeySequence("F5"), [&document] { document.countAgain(); }), document,
                [&document] { return document.request().has_value(); });
    enableWhile(addEntry(menu, "&Cancel Counting", QKeySequence::Cancel, [&document] { document.cancel(); }), document,
                [&document] { return document.isCounting(); });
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

} // namespace

void addMenus(MainWindow& window, Document& document, ExploreView& explore) {
    addFileMenu(window, document);
    addViewMenu(window, explore);
    addEntry(window.menuBar()->addMenu("&Help"), "&About WarpTally", {}, [&window] {
        QMessageBox::about(&window, "About WarpTally",
                           "WarpTally " WARPTALLY_VERSION
                           "\n\nExact histograms of pictures and of any other file, counted on the GPU or the CPU.");
    });
}

} // namespace warptally
