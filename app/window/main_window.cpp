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
#include "app/window/device_chooser.h"
#include "app/window/menu_entries.h"
#include "app/window/menus.h"
#include "app/window/remote_file_dialog.h"
#include "engine/remote/connection.h"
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
      m_devices(new DeviceChooser(document)), m_views(new Segments("View", {"Explore", "Compare", "Learn"})) {
    QWidget* const header = makeHeaderBar(document, m_views, m_devices, [this] { askForFile(); });
    QWidget* const welcome = makeWelcomeView(document, [this] { askForFile(); });
    auto* views = new QStackedWidget;
    QLayout* const middle =
        makeColumn({new Banner(document), {views, 1}}, {.spacing = 10, .margins = {12, 10, 12, 10}});
    QWidget* const status = makeStatusLine(document, comparison, m_views);
    setCentralWidget(makeFrame(makeColumn({header, {middle, 1}, status}, {.spacing = 0})));
    // The views go in last, because Qt styles a whole tree of widgets again each time that it gets a new parent.
    for (QWidget* const page : std::initializer_list<QWidget*>{welcome, m_explore, m_compare, m_learn}) {
        views->addWidget(page);
    }
    addMenus(*this, document, comparison);

    setWindowIcon(logoIcon());
    setWindowTitle("WarpTally");
    setAcceptDrops(true);
    centralWidget()->setFocus();
    // With room for the title bar, on a screen that is no larger.
    const bool onDesktop = QGuiApplication::platformName() != "offscreen";
    resize(onDesktop ? QSize(1280, 720).boundedTo(screen()->availableSize() - QSize(4, 32)) : QSize(1280, 720));
    // Qt also refuses a valid geometry from a screen of another width. Only one without Qt's magic number is damaged.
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
        QWidget* const page = std::array<QWidget*, 3>{exploring, m_compare, m_learn}.at(m_views->current());
        if (page != views->currentWidget()) {
            m_learn->setPresenting(false);
            centralWidget()->setFocus();
            views->setCurrentWidget(page);
            emit changed();
        }
        // Qt takes a single "[*]" for its modified mark.
        setWindowTitle(result ? qt(shortName(result->source)).replace("[*]", "[*][*]") + " – WarpTally" : "WarpTally");
    };
    connect(&document, &Document::changed, this, refresh);
    connect(m_views, &Segments::currentChanged, this, refresh);
    connect(&document, &Document::opened, this, [this](const Source& source) {
        if (const auto* file = std::get_if<FileSource>(&source);
            file != nullptr && file->path != "-" && isHere(file->path) &&
            !m_pasted.contains(QFile::decodeName(file->path.c_str()))) {
            m_preferences.addRecentFile(QFile::decodeName(m_explore->listing().folderOf(file->path).c_str()));
        }
    });
}

MainWindow::View MainWindow::view() const {
    return static_cast<View>(m_views->current());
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

bool MainWindow::isHere(const std::string& path) const {
    const Connection* const connection = m_document.engine().connection();
    return connection == nullptr || connection->isLocal(path);
}

void MainWindow::openFile(const QString& path) {
    const std::string name = QFile::encodeName(path).toStdString();
    m_document.noteWhere(name, Whereabouts::Here);
    openData(name, QFileInfo(path).isDir());
}

void MainWindow::openData(const std::string& path, bool isFolder) {
    isFolder ? m_explore->listing().open(m_document.requestFor(FileSource{path})) : m_document.open(FileSource{path});
}

QString MainWindow::folder() const {
    const FileSource* const file = m_document.file();
    const QString open = file != nullptr && isHere(file->path) ? QFile::decodeName(file->path.c_str()) : "";
    const QString known = open.isEmpty() || m_pasted.contains(open) ? m_preferences.recentFiles().value(0) : open;
    return known.isEmpty() ? known : QFileInfo(known).absolutePath();
}

void MainWindow::askForData(const QString& title, Wanted wanted,
                            const std::function<void(const std::string&, bool)>& use) {
    const auto askHere = [this, title, wanted, use] {
        const auto useLocal = [this, use](const QString& path) {
            m_document.noteWhere(QFile::encodeName(path).toStdString(), Whereabouts::Here);
            use(QFile::encodeName(path).toStdString(), QFileInfo(path).isDir());
        };
        wanted == Wanted::Folder ? warptally::askForFolder(*this, title, folder(), useLocal)
                                 : askToOpen(*this, title, folder(), openFilters(), useLocal);
    };
    if (m_document.engine().connection() == nullptr) {
        askHere();
        return;
    }
    const FileSource* const file = m_document.file();
    auto* dialog = new RemoteFileDialog(
        m_document.engine(), title,
        file != nullptr && !isHere(file->path) ? std::filesystem::path(file->path).parent_path() : "",
        wanted != Wanted::File, this);
    connect(dialog, &RemoteFileDialog::localWanted, this, askHere);
    connect(dialog, &RemoteFileDialog::chosen, this, [this, use](const std::string& path, bool isFolder) {
        m_document.noteWhere(path, Whereabouts::There);
        use(path, isFolder);
    });
    dialog->open();
}

void MainWindow::askForFile() {
    askForData("Open a file", Wanted::Any, std::bind_front(&MainWindow::openData, this));
}

void MainWindow::askForFolder() {
    askForData("Open a folder", Wanted::Folder, std::bind_front(&MainWindow::openData, this));
}

void MainWindow::askForFileToPin() {
    askForData("Pin a file", Wanted::File,
               [this](const std::string& path, bool /*isFolder*/) { m_explore->pinFile(path); });
}

void MainWindow::askToSaveRun(const QString& suffix) {
    showView(Compare);
    askToSave(*this, "Save this run", QDir(folder()).filePath("race." + suffix), suffix,
              std::bind_front(&CompareView::save, m_compare));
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
    const QString first = droppedFile(*event);
    const bool isFolder = QFileInfo(first).isDir();
    if (m_learn->isVisible() && first.endsWith(".cu")) {
        writeKernel().open(first);
        return;
    }
    if (m_learn->isVisible() && (first.endsWith(".md") || isFolder)) {
        m_learn->open(first);
        return;
    }
    FileSource files{QFile::encodeName(first).toStdString()};
    std::vector<std::string>& others = files.otherPaths;
    m_document.noteWhere(files.path, Whereabouts::Here);
    for (const QUrl& url : event->mimeData()->urls().mid(1)) {
        if (url.isLocalFile()) {
            others.push_back(QFile::encodeName(url.toLocalFile()).toStdString());
            m_document.noteWhere(others.back(), Whereabouts::Here);
        }
    }
    // Of two files, the second is pinned. More are listed.
    if (others.size() > 1 || (!others.empty() && isFolder)) {
        m_explore->listing().open(m_document.requestFor(files));
        return;
    }
    openData(files.path, isFolder);
    if (!others.empty()) {
        m_explore->pinFile(others.front());
    }
}

void MainWindow::closeEvent(QCloseEvent* /*event*/) {
    m_document.cancel();
    m_comparison.cancel();
    m_learn->model().flushEdits();
    m_learn->setPresenting(false);
    m_preferences.setLayout("window", saveGeometry());
    if (m_document.result()) {
        m_preferences.setLayout("explore", m_explore->splitter()->saveState());
    }
}

} // namespace warptally
