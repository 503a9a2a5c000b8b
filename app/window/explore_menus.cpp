// The menus that work on the open data.
#include "app/views/compare/compare_view.h"
#include "app/views/explore/chart_card.h"
#include "app/views/explore/explore_view.h"
#include "app/views/explore/list_panel.h"
#include "app/views/explore/preview_panel.h"
#include "app/views/explore/selection_panel.h"
#include "app/views/explore/statistics_card.h"
#include "app/window/device_chooser.h"
#include "app/window/main_window.h"
#include "app/window/menu_entries.h"
#include "app/window/menus.h"
#include "app/window/synthetic_dialog.h"
#include "engine/core/wording.h"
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

    /// While Compare is in sight, `inCompare` is done instead, where there is one.
    QAction* add(const QString& text, const QKeySequence& shortcut, const std::function<void()>& act,
                 const std::function<void()>& inCompare = {}) const {
        const auto compares = [&shown = window, inCompare] { return inCompare && shown.view() == MainWindow::Compare; };
        QAction* const action = addEntry(menu, text, shortcut, [&shown = window, act, inCompare, compares] {
            if (compares()) {
                inCompare();
                return;
            }
            shown.showView(MainWindow::Explore);
            act();
        });
        const auto holds = [&open = document, also = applies, compares] {
            return compares() || (open.result() && also());
        };
        enableWhile(action, window, holds);
        enableWhile(action, document, holds);
        enableWhile(action, window.explore().inspection(), holds);
        enableWhile(action, window.explore().pins(), holds);
        enableWhile(action, window.explore().listing(), holds);
        return action;
    }
};

void addOpenEntries(QMenu* menu, MainWindow& window, Document& document) {
    addEntry(menu, "&Open…", QKeySequence::Open, [&window] { window.askForFile(); });
    addEntry(menu, "Open &Folder…", {}, [&window] { window.askForFolder(); });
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
    ExploreView& explore = window.explore();
    for (const auto& [text, key, suffix, format] :
         {std::tuple("Counts as &CSV…", "Ctrl+Shift+S", "csv", ReportFormat::Csv),
          {"Counts as &JSON…", "", "json", ReportFormat::Json}}) {
        entries.add(
            text, QKeySequence(key),
            [&explore, suffix = suffix, format = format] {
                explore.askWhereToSave(std::array{"histogram", "joint", "overview"}.at(explore.chart().tab()), suffix,
                                       std::bind_front(&Exporter::saveCounts, &explore.exporter(), format));
            },
            [&window, suffix = suffix] { window.askToSaveRun(suffix); });
    }
    entries.menu->addSeparator();
    entries.add("Chart as a &Figure…", QKeySequence("Ctrl+Shift+F"), [&explore] { explore.editFigure(); });
    for (const auto& [text, key, format] : {std::tuple("Chart as &PNG…", "Ctrl+Shift+P", FigureFormat::Png),
                                            {"Chart as &SVG…", "", FigureFormat::Svg},
                                            {"Chart as P&DF…", "", FigureFormat::Pdf}}) {
        entries.add(
            text, QKeySequence(key), [&explore, format = format] { explore.askToSaveFigure(format); },
            format == FigureFormat::Png ? [&window] { window.askToSaveRun("png"); } : std::function<void()>());
    }
    entries.menu->addSeparator();
    entries.onlyWhile([&explore] { return !explore.listing().kinds().empty(); }).add("&List as CSV…", {}, [&explore] {
        explore.askToSaveRows();
    });
    entries.add("Threshold as a &Mask…", {}, [&explore] { explore.askToSaveMask(); });
    entries.onlyWhile([&document] { return document.result()->source.hasOffsets(); })
        .add("&Region's Bytes…", {}, [&explore] { explore.askToSaveRegion(); });
}

void addPinEntries(const ExploreEntries& entries, ExploreView& explore) {
    Pins& pins = explore.pins();
    entries.add("&Pin This Histogram", QKeySequence("Ctrl+P"), [&explore] { explore.chart().pin(); });
    entries.add("Pin a Fi&le…", QKeySequence("Ctrl+D"), [&window = entries.window] { window.askForFileToPin(); });
    const auto hasPins = [&pins] { return !pins.names().isEmpty(); };
    entries.onlyWhile(hasPins).add("Re&move Pins", QKeySequence("Ctrl+Shift+D"), [&pins] { pins.clear(); });
    enableWhile(addChoices(entries.menu, "Pin&s As", {"&Counts", "&Shares", "&Difference"}, explore.chart().pinMode()),
                pins, hasPins);
    QMenu* const colors = entries.menu->addMenu("Colo&urs");
    QObject::connect(colors, &QMenu::aboutToShow, colors, [colors, &explore] {
        colors->clear();
        for (const ChartTrace& trace : explore.chart().histogram().traces()) {
            addEntry(colors, QString(trace.name).replace("&", "&&") + "…", {},
                     [&explore, name = trace.colorName, now = trace.swatch.color] { askForColor(explore, name, now); });
        }
    });
    enableWhile(colors->menuAction(), entries.document,
                [&open = entries.document] { return open.result() != nullptr; });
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
    Listing& listing = window.explore().listing();
    const auto ofFile = entries.onlyWhile([&document] { return document.file() != nullptr; });
    ofFile.add("&Next in Folder", QKeySequence("Alt+Right"), [&listing] { listing.stepThroughFiles(1); });
    ofFile.add("&Previous in Folder", QKeySequence("Alt+Left"), [&listing] { listing.stepThroughFiles(-1); });
    menu->addSeparator();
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
    addEntry(menu, "Connect &To…", {}, [&window] { window.devices().askForHost(); });
    addEntry(menu, "&Quit", QKeySequence("Ctrl+Q"), [&window] { window.close(); });
}

void addEditMenu(MainWindow& window, Document& document) {
    const ExploreEntries entries{window, document, window.menuBar()->addMenu("&Edit")};
    ExploreView& explore = window.explore();
    entries.add(
        "&Copy Chart as Picture", QKeySequence::Copy, [&explore] { explore.exporter().copyPicture(); },
        [&window] { window.compare().copyPicture(); });
    entries.add(
        "Copy Counts as &Table", QKeySequence("Ctrl+Shift+C"), [&explore] { explore.exporter().copyTable(); },
        [&window] { window.compare().copyTable(); });
    entries.add(
        "Copy Co&mmand", QKeySequence("Ctrl+Alt+C"), [&explore] { explore.exporter().copyCommand(); },
        [&window] { window.compare().copyCommand(); });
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
    entries.add("&Histogram", QKeySequence("Ctrl+H"), [&chart] { chart.showTab(ChartCard::Histogram); });
    entries.add("&Joint Histogram", QKeySequence("Ctrl+J"), [&chart] { chart.showTab(ChartCard::Joint); });
    const auto ofList = entries.onlyWhile([&explore] { return !explore.listing().kinds().empty(); });
    ofList.add("Overvie&w", QKeySequence("Ctrl+M"), [&chart] { chart.showTab(ChartCard::Overview); });
    ofList.add("Filter the List", QKeySequence::Find, [&explore] { explore.list().focusFilter(); });
    entries.add("&Threshold", QKeySequence("Ctrl+T"), [&explore] { explore.showThreshold(); });
    entries.menu->addSeparator();
    entries.add("Zoom &In", {}, [&chart] { chart.histogram().zoomBy(2); })
        ->setShortcuts({QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")});
    entries.add("Zoom &Out", QKeySequence("Ctrl+-"), [&chart] { chart.histogram().zoomBy(0.5); });
    entries.add("Reset &Zoom", QKeySequence("Ctrl+0"), [&chart] { chart.zoomTo({}); });
    entries.menu->addSeparator();
    addSwitch(entries.menu, "&Logarithmic Counts", QKeySequence("Ctrl+L"), chart.scale());
    addSwitch(entries.menu, "&Running Sums", QKeySequence("Ctrl+U"), chart.sums());
    entries.add("&Next Channel", QKeySequence("Ctrl+K"), [&chart] { chart.showNextChannel(); });
    enableWhile(addChoices(entries.menu, "La&bels", {"&Decimal", "&Hexadecimal", "&Characters"}, chart.labels()), chart,
                [&chart] { return chart.content().result && !chart.labels()->isHidden(); });
    entries.menu->addSeparator();
    addPinEntries(entries, explore);
    entries.menu->addSeparator();
    addPreviewEntries(entries, explore);
}

} // namespace warptally
