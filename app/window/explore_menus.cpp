// The menus that work on the open data.
#include "app/document/file_kinds.h"
#include "app/views/explore/chart_card.h"
#include "app/views/explore/explore_view.h"
#include "app/views/explore/preview_panel.h"
#include "app/views/explore/selection_panel.h"
#include "app/views/explore/statistics.h"
#include "app/window/main_window.h"
#include "app/window/menu_entries.h"
#include "app/window/menus.h"
#include "app/window/synthetic_dialog.h"
#include "engine/core/wording.h"
#include "engine/report/descriptions.h"
#include "engine/synthetic/built_in_samples.h"

namespace warptally {
namespace {

/// Adds entries that need something open, and show Explore.
struct ExploreEntries {
    MainWindow& window;
    Document& document;
    QMenu* menu;
    std::function<bool()> applies = [] { return true; };

    ExploreEntries onlyWhile(const std::function<bool()>& holds) const { return {window, document, menu, holds}; }

    QAction* add(const QString& text, const QKeySequence& shortcut, const std::function<void()>& act) const {
        QAction* const action = addEntry(menu, text, shortcut, [&shown = window, act] {
            shown.showView(MainWindow::Explore);
            act();
        });
        const auto holds = [&open = document, also = applies] { return open.result() && also(); };
        enableWhile(action, document, holds);
        enableWhile(action, window.explore().inspection(), holds);
        enableWhile(action, window.explore().overlay(), holds);
        return action;
    }
};

void addOpenEntries(QMenu* menu, MainWindow& window, Document& document) {
    addEntry(menu, "&Open…", QKeySequence::Open, [&window] { window.askForFile(); });
    addEntry(menu, "Open &Folder…", {}, [&window] {
        askForFolder(window, "Open a folder", window.folder(),
                     [&window](const QString& path) { window.openFile(path); });
    });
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
    addEntry(menu, "Open S&ynthetic…", QKeySequence("Ctrl+G"), [&] { askForSynthetic(window, document); });
}

void addExportEntries(QMenu* parent, MainWindow& window, Document& document) {
    const ExploreEntries entries{window, document, parent->addMenu("&Export")};
    for (const auto& [text, key, suffix, format] : {std::tuple("Counts as &CSV…", "Ctrl+Shift+S", "csv", Exporter::Csv),
                                                    {"Counts as &JSON…", "", "json", Exporter::Json},
                                                    {"Chart as &PNG…", "Ctrl+Shift+P", "png", Exporter::Png},
                                                    {"Chart as &SVG…", "", "svg", Exporter::Svg}}) {
        entries.add(text, QKeySequence(key), [&window, &document, suffix = suffix, format = format] {
            const QString name =
                QFileInfo(qt(shortName(document.result()->source))).completeBaseName() + "-histogram." + suffix;
            askToSave(window, "Export", QDir(window.folder()).filePath(name), suffix,
                      [&window, format](const QString& path) { window.explore().exporter().save(format, path); });
        });
    }
}

void addPreviewEntries(const ExploreEntries& entries, ExploreView& explore) {
    PreviewPanel& preview = explore.preview();
    const auto ofStack = entries.onlyWhile([&open = entries.document] { return open.result()->source.pages > 1; });
    ofStack.add("Ne&xt Page", QKeySequence("Ctrl+]"), [&preview] { preview.pages()->step(1); });
    ofStack.add("Pre&vious Page", QKeySequence("Ctrl+["), [&preview] { preview.pages()->step(-1); });
    const auto mirror = [](QAction* action, QPushButton* button) {
        action->setCheckable(true);
        QObject::connect(button, &QPushButton::toggled, action, &QAction::setChecked);
    };
    mirror(ofStack.add("&All Pages", QKeySequence("Ctrl+\\"), [&preview] { preview.allPages()->click(); }),
           preview.allPages());
    entries.menu->addSeparator();
    mirror(entries.add("&Enlarge Preview", QKeySequence("F4"), [&preview] { preview.enlarge()->click(); }),
           preview.enlarge());
    entries.add("&Fit Preview", {}, [&preview] { preview.view()->fit(); });
    entries.menu->addMenu("&Contrast")->addActions(preview.contrasts());
}

} // namespace

void addFileMenu(MainWindow& window, Document& document, Comparison& comparison) {
    QMenu* const menu = window.menuBar()->addMenu("&File");
    const ExploreEntries entries{window, document, menu};
    addOpenEntries(menu, window, document);
    const auto ofFile = entries.onlyWhile([&document] { return document.file() != nullptr; });
    ofFile.add("&Next in Folder", QKeySequence("Alt+Right"), [&document] { document.stepThroughFolder(1); });
    ofFile.add("&Previous in Folder", QKeySequence("Alt+Left"), [&document] { document.stepThroughFolder(-1); });
    menu->addSeparator();
    Overlay& overlay = window.explore().overlay();
    entries.add("O&verlay a Second File…", QKeySequence("Ctrl+D"), [&window, &overlay] {
        askToOpen(window, "Overlay a second file", window.folder(), openFilters(),
                  [&overlay](const QString& path) { overlay.open(QFile::encodeName(path).toStdString()); });
    });
    const auto ofOverlay = entries.onlyWhile([&overlay] { return overlay.path().has_value(); });
    ofOverlay.add("Close Overla&y", QKeySequence("Ctrl+Shift+D"), [&overlay] { overlay.close(); });
    addExportEntries(menu, window, document);
    menu->addSeparator();
    QAction* const asBytes = addEntry(menu, "Read as Raw &Bytes", QKeySequence("Ctrl+B"), [&document] {
        document.open(FileSource{document.file()->path, {.forced = !document.file()->raw.forced}});
    });
    asBytes->setCheckable(true);
    enableWhile(asBytes, document, [asBytes, &document] {
        asBytes->setChecked(document.file() != nullptr && document.file()->raw.forced);
        return document.file() != nullptr;
    });
    enableWhile(addEntry(menu, "Re&load", QKeySequence("F5"), [&document] { document.countAgain(); }), document,
                [&document] { return document.request() != nullptr; });
    Inspection& inspection = window.explore().inspection();
    const auto isBusy = [&] { return document.isCounting() || comparison.isRacing(); };
    QAction* const cancel = addEntry(menu, "&Cancel", QKeySequence::Cancel, [&, isBusy] {
        !isBusy() ? inspection.select({}) : comparison.isRacing() ? comparison.cancel() : document.cancel();
    });
    const auto canCancel = [&inspection, isBusy] { return isBusy() || inspection.selection(); };
    enableWhile(cancel, document, canCancel);
    enableWhile(cancel, comparison, canCancel);
    enableWhile(cancel, inspection, canCancel);
    menu->addSeparator();
    addEntry(menu, "&Quit", QKeySequence("Ctrl+Q"), [&window] { window.close(); });
}

void addEditMenu(MainWindow& window, Document& document) {
    const ExploreEntries entries{window, document, window.menuBar()->addMenu("&Edit")};
    ExploreView& explore = window.explore();
    entries.add("&Copy Chart as Picture", QKeySequence::Copy, [&explore] { explore.exporter().copyPicture(); });
    entries.add("Copy Counts as &Table", QKeySequence("Ctrl+Shift+C"), [&explore] { explore.exporter().copyTable(); });
    entries.add("Copy Co&mmand", QKeySequence("Ctrl+Alt+C"), [&explore] { explore.exporter().copyCommand(); });
    addEntry(entries.menu, "&Paste", QKeySequence::Paste, [&window] { window.paste(); });
    entries.menu->addSeparator();
    const auto ofSelection = entries.onlyWhile([&explore] { return explore.inspection().selection().has_value(); });
    ofSelection.add("&Next Match", QKeySequence("F3"), [&explore] { explore.selection().step(1); });
    ofSelection.add("Pre&vious Match", QKeySequence("Shift+F3"), [&explore] { explore.selection().step(-1); });
    const auto ofValues = entries.onlyWhile([&explore] { return explore.selection().canLeaveOut(); });
    ofValues.add("&Leave Out Selected Values", QKeySequence::Delete, [&] { explore.selection().leaveOutValues(); });
    entries.add("Go to M&inimum", {}, [&explore] { explore.statistics().goToExtreme(false); });
    entries.add("Go to M&aximum", {}, [&explore] { explore.statistics().goToExtreme(true); });
    entries.menu->addSeparator();
    ofSelection.add("Clear &Selection", QKeySequence("Ctrl+Shift+A"), [&explore] { explore.inspection().select({}); });
    const auto ofRegion = entries.onlyWhile([&document] { return document.result()->subset().roi.has_value(); });
    ofRegion.add("Clear &Region", QKeySequence("Ctrl+A"), [&document] { document.setRegion({}); });
}

void addExploreMenu(MainWindow& window, Document& document) {
    const ExploreEntries entries{window, document, window.menuBar()->addMenu("E&xplore")};
    ExploreView& explore = window.explore();
    ChartCard& chart = explore.chart();
    entries.add("Zoom &In", {}, [&chart] { chart.zoomBy(2); })
        ->setShortcuts({QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")});
    entries.add("Zoom &Out", QKeySequence("Ctrl+-"), [&chart] { chart.zoomBy(0.5); });
    entries.add("Reset &Zoom", QKeySequence("Ctrl+0"), [&chart] { chart.zoomTo({}); });
    entries.menu->addSeparator();
    addSwitch(entries.menu, "&Logarithmic Counts", QKeySequence("Ctrl+L"), chart.scale());
    addSwitch(entries.menu, "&Running Sums", QKeySequence("Ctrl+U"), chart.sums());
    entries.add("&Next Channel", QKeySequence("Ctrl+K"), [&chart] { chart.showNextChannel(); });
    enableWhile(addChoices(entries.menu, "La&bels", {"&Decimal", "&Hexadecimal", "&Characters"}, chart.labels()), chart,
                [&chart] { return chart.content().result && !chart.labels()->isHidden(); });
    enableWhile(addChoices(entries.menu, "Overla&y As", {"&Counts", "&Shares", "&Difference"}, chart.overlayMode()),
                explore.overlay(), [&explore] { return explore.overlay().path().has_value(); });
    entries.menu->addSeparator();
    addPreviewEntries(entries, explore);
}

} // namespace warptally
