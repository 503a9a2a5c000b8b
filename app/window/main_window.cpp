#include "app/window/main_window.h"

#include "app/document/file_kinds.h"
#include "app/views/compare/compare_view.h"
#include "app/views/explore/explore_view.h"
#include "app/views/learn/kernel_panel.h"
#include "app/views/learn/learn_view.h"
#include "app/views/welcome_view.h"
#include "app/widgets/logo.h"
#include "app/window/banner.h"
#include "app/window/bars.h"
#include "app/window/menu_entries.h"
#include "app/window/menus.h"
#include "engine/report/descriptions.h"

#include <QDropEvent>
#include <QGuiApplication>
#include <QMimeData>
#include <QScreen>
#include <QStackedWidget>

namespace warptally {
namespace {

QString droppedFile(const QDropEvent& event) {
    const QList<QUrl> urls = event.mimeData()->urls();
    return urls.isEmpty() ? QString() : urls.front().toLocalFile();
}

} // namespace

MainWindow::MainWindow(Document& document, Comparison& comparison, Preferences& preferences)
    : m_document(document), m_comparison(comparison), m_preferences(preferences),
      m_explore(new ExploreView(document, [this] { return folder(); })),
      m_compare(new CompareView(document, comparison)), m_learn(new LearnView(document, comparison)),
      m_views(new Segments("View", {"Explore", "Compare", "Learn"})) {
    QWidget* const header = makeHeaderBar(document, m_views, [this] { askForFile(); });
    QWidget* const welcome = makeWelcomeView(document, [this] { askForFile(); });
    auto* views = new QStackedWidget;
    QLayout* const middle =
        makeColumn({new Banner(document), {views, 1}}, {.spacing = 10, .margins = {12, 10, 12, 10}});
    QWidget* const status = makeStatusLine(document, comparison, m_views);
    setCentralWidget(makeFrame(makeColumn({header, {middle, 1}, status}, {.spacing = 0})));
    // The views go in last, because Qt styles a whole tree of widgets again each time that it gets a new parent.
    for (QWidget* const view : std::initializer_list<QWidget*>{welcome, m_explore, m_compare, m_learn}) {
        views->addWidget(view);
    }
    addMenus(*this, document, comparison);

    setWindowIcon(logoIcon());
    setWindowTitle("WarpTally");
    setAcceptDrops(true);
    centralWidget()->setFocus();
    // With room for the title bar, on a screen that is no larger.
    const bool onDesktop = QGuiApplication::platformName() != "offscreen";
    resize(onDesktop ? QSize(1280, 720).boundedTo(screen()->availableSize() - QSize(4, 32)) : QSize(1280, 720));
    // Qt also declines a sound geometry, from a screen of another width. That begins with its magic number.
    if (const QByteArray geometry = preferences.layout("window");
        !geometry.isEmpty() && !restoreGeometry(geometry) && !geometry.startsWith(saveGeometry().left(4))) {
        preferences.resetDamaged();
    }
    if (const std::string notice = preferences.notice().toStdString(); !notice.empty()) {
        // Later, or opening a file from the command line would clear it.
        QTimer::singleShot(0, this, [this, notice] { m_document.reportFailure({notice}); });
    }
    m_explore->splitter()->restoreState(preferences.layout("explore"));

    Course& course = m_learn->model().course();
    course.restore(preferences.course());
    connect(&course, &Course::stateChanged, this, [this, &course] { m_preferences.setCourse(course.state()); });
    KernelDraft& draft = m_learn->model().ownDraft();
    draft.restore(preferences.kernel());
    connect(&draft, &KernelDraft::stateChanged, this, [this, &draft] { m_preferences.setKernel(draft.state()); });
    connect(m_learn, &LearnView::presentingChanged, this, [this, header, status](bool presenting) {
        header->setVisible(!presenting);
        status->setVisible(!presenting);
        menuBar()->setMaximumHeight(presenting ? 0 : QWIDGETSIZE_MAX); // A hidden one would lose its shortcuts.
        setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
    });
    connect(m_learn, &LearnView::raceWanted, this, [this](const BenchCase& benchCase) {
        showView(Compare);
        m_compare->race(benchCase);
    });
    const auto refresh = [this, views, welcome] {
        const auto& result = m_document.result();
        QWidget* const exploring = result ? m_explore : welcome;
        QWidget* const view = std::array<QWidget*, 3>{exploring, m_compare, m_learn}.at(m_views->current());
        if (view != views->currentWidget()) {
            m_learn->setPresenting(false);
            centralWidget()->setFocus();
            views->setCurrentWidget(view);
        }
        // Qt takes a single "[*]" for its modified mark.
        setWindowTitle(result ? qt(shortName(result->source)).replace("[*]", "[*][*]") + " – WarpTally" : "WarpTally");
    };
    connect(&document, &Document::changed, this, refresh);
    connect(m_views, &Segments::currentChanged, this, refresh);
    connect(&document, &Document::opened, this, [this](const Source& source) {
        if (const auto* file = std::get_if<FileSource>(&source);
            file != nullptr && file->path != "-" && !m_pasted.contains(QFile::decodeName(file->path.c_str()))) {
            m_preferences.addRecentFile(QFile::decodeName(m_explore->listing().folderOf(file->path).c_str()));
        }
    });
}

void MainWindow::showView(View view) {
    m_views->setCurrent(view);
}

KernelPanel& MainWindow::writeKernel() {
    KernelPanel& editor = m_learn->writeKernel();
    showView(Learn);
    editor.setFocus();
    return editor;
}

void MainWindow::openFile(const QString& path) {
    const FileSource file{QFile::encodeName(path).toStdString()};
    QFileInfo(path).isDir() ? openTogether(file) : m_document.open(file);
}

void MainWindow::openTogether(const FileSource& files) {
    m_explore->listing().open(m_document.requestFor(files));
}

QString MainWindow::folder() const {
    const FileSource* const file = m_document.file();
    const QString open = file != nullptr ? QFile::decodeName(file->path.c_str()) : "";
    const QString known = open.isEmpty() || m_pasted.contains(open) ? m_preferences.recentFiles().value(0) : open;
    return known.isEmpty() ? known : QFileInfo(known).absolutePath();
}

void MainWindow::askForFile() {
    askToOpen(*this, "Open a file", folder(), openFilters(), std::bind_front(&MainWindow::openFile, this));
}

void MainWindow::paste() {
    if (const std::optional<Diagnostic> failure = attempt([this] { openFile(m_pasted.take()); })) {
        m_document.reportFailure(*failure);
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedFile(*event).isEmpty()) {
        event->setDropAction(Qt::CopyAction); // Never a move, after which the sender would delete the file.
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    if (m_learn->isVisible() && droppedFile(*event).endsWith(".cu")) {
        writeKernel().open(droppedFile(*event));
        return;
    }
    if (m_learn->isVisible() && (droppedFile(*event).endsWith(".md") || QFileInfo(droppedFile(*event)).isDir())) {
        m_learn->open(droppedFile(*event));
        return;
    }
    std::vector<std::string> others;
    for (const QUrl& url : event->mimeData()->urls().mid(1)) {
        others.insert(others.end(), url.isLocalFile() ? 1 : 0, QFile::encodeName(url.toLocalFile()).toStdString());
    }
    // Of two files, the second is pinned. More are listed.
    if (others.size() > 1 || (!others.empty() && QFileInfo(droppedFile(*event)).isDir())) {
        openTogether({.path = QFile::encodeName(droppedFile(*event)).toStdString(), .otherPaths = others});
        return;
    }
    openFile(droppedFile(*event));
    others.empty() ? void() : m_explore->pinFile(others.front());
}

void MainWindow::closeEvent(QCloseEvent* /*event*/) {
    m_document.cancel();
    m_comparison.cancel();
    m_learn->model().finishKeeping();
    m_learn->setPresenting(false);
    m_preferences.setLayout("window", saveGeometry());
    if (m_document.result()) {
        m_preferences.setLayout("explore", m_explore->splitter()->saveState());
    }
}

} // namespace warptally
