#include "app/options/count_options.h"
#include "app/options/shell_command.h"
#include "app/options/values.h"
#include "app/views/compare/compare_view.h"
#include "app/views/explore/explore_view.h"
#include "app/views/learn/kernel_panel.h"
#include "app/views/learn/learn_view.h"
#include "app/widgets/snapshot.h"
#include "app/widgets/theme.h"
#include "app/window/main_window.h"
#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/io/output_file.h"
#include "engine/kernel_file/card_process.h"
#include "engine/run/local_engine.h"
#include "engine/run/registry.h"

#include <QApplication>

#include <QFile>

#include <cstdio>

using namespace warptally;

namespace {

struct WindowOptions {
    std::vector<std::string> files;
    CountOptions count;
    std::optional<bool> dark;
    MainWindow::View view = MainWindow::Explore;
    std::optional<std::string> screenshot;
    std::optional<QSize> size;
    std::optional<std::string> lesson;
    std::optional<std::string> overlay;

    void addTo(Options options) {
        using Text = const std::string&;
        options.value("FILE", "...", "The first is opened; the others go to File > Open Recent",
                      [this](Text path) { files.push_back(path); });
        options.group("Window");
        options.choice("--view", {"explore", "compare", "learn"}, "The view to start in",
                       [this](std::size_t index) { view = static_cast<MainWindow::View>(index); });
        options.value("--overlay", "FILE", "A second file, counted in the same bins",
                      [this](Text path) { overlay = path; });
        options.value("--lesson", "N|FILE.md|FOLDER",
                      "Start in Learn, with a lesson from its list or a file, or with a course", [this](Text text) {
                          lesson = text;
                          view = MainWindow::Learn;
                      });
        options.value("--kernel", "FILE.cu", "Start in Learn, with your own kernel in the editor",
                      [this](Text path) { count.kernelFile = path; });
        options.choice("--theme", {"light", "dark"}, "By default, as the system",
                       [this](std::size_t index) { dark = index == 1; });
        options.value("--size", "WxH", "The window's size", [this](Text text) {
            const std::size_t cross = text.find('x');
            const auto side = [](Text number) { return static_cast<int>(parseCount(number, 16384)); };
            size = QSize(side(text.substr(0, cross)), side(cross == std::string::npos ? "" : text.substr(cross + 1)));
        });
        options.value("--screenshot", "OUT.png", "Save the finished view, and exit; needs no display",
                      [this](Text path) { screenshot = path; });
        count.addDataOptions(options);
        count.addMethodOptions(options);
    }
};

void requireDisplay(bool forScreenshot) {
    if (!qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
        !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        return;
    }
    if (!forScreenshot) {
        throw Error("There is no display to open a window on. Use warptally-cli count FILE, or --screenshot.");
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    // That platform has no desktop, and says so at length.
    qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& message) {
        if (type == QtCriticalMsg || type == QtFatalMsg) {
            std::fprintf(stderr, "warptally: %s\n", qPrintable(message));
        }
    });
}

void openLesson(LessonModel& model, const std::string& which) {
    if (which.find_first_not_of("0123456789") != std::string::npos) {
        model.open(QFile::decodeName(which.c_str()));
    } else if (const std::uint64_t number = parseCount(which, model.course().lessons().size()); number != 0) {
        model.openLesson(number - 1);
    } else {
        throw UsageError("--lesson: lessons count from 1.");
    }
}

/// Shows a failure too, and then throws it.
void saveScreenshot(MainWindow& window, const Document& document, const Comparison& comparison, OutputFile& file) {
    const auto finishWork = [&] {
        while (window.explore().isWorking() || comparison.isRacing() || window.learn().model().isWorking() ||
               window.learn().model().ownDraft().isChecking() || comparison.isReadingRecorded() || !document.cards()) {
            QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
    };
    finishWork();
    if (window.compare().isVisible() && !document.failure()) {
        window.compare().start(true, true);
        finishWork();
    }
    for (int round = 0; round < 5; ++round) {
        QApplication::processEvents(); // Layouts settle from the inside out.
        finishWork();
    }
    writeSnapshot(window, file);
    file.commit();
    if (const std::optional<Diagnostic>& failure = document.failure()) {
        throw Error(inFlags(*failure));
    }
}

int run(int argc, char** argv) {
    WindowOptions options;
    OptionParser parser("warptally", "Shows the exact histogram of a picture or of any other file.");
    options.addTo(parser.options());
    if (!parser.parse(argc, argv)) {
        return 0;
    }
    CountOptions& count = options.count;
    count.file.path = options.files.empty() ? "" : options.files.front();
    validate(count.bins);
    methodNamed(count.method).validate(count.settings);
    std::optional<OutputFile> screenshot;
    if (options.screenshot) {
        std::vector<std::string> inputs = options.files;
        inputs.insert(inputs.end(), {options.overlay.value_or(""), count.file.mask.value_or(""),
                                     options.lesson.value_or(""), count.kernelFile.value_or("")});
        screenshot.emplace(*options.screenshot, inputs);
    }
    requireDisplay(screenshot.has_value());

    int ownArguments = 1;
    const QApplication application(ownArguments, argv);
    QApplication::setApplicationName("WarpTally");
    QApplication::setDesktopFileName("warptally");
    platform::reportFileSizeLimit();
    Preferences preferences(!screenshot);
    applyTheme(options.dark ? options.dark : preferences.dark());
    LocalEngine engine(FallbackPolicy::Lenient);
    Document document(engine);
    Comparison comparison(engine);
    MainWindow window(document, comparison, preferences);
    window.showView(options.view);
    if (options.lesson) {
        openLesson(window.learn().model(), *options.lesson);
    }
    if (count.kernelFile) {
        window.writeKernel().open(QFile::decodeName(count.kernelFile->c_str()));
    }
    window.resize(options.size.value_or(window.size()));
    for (auto file = options.files.rbegin(); file != options.files.rend() && options.files.size() > 1; ++file) {
        preferences.addRecentFile(QFile::decodeName(file->c_str()));
    }
    if (!options.files.empty() || count.sample) {
        document.submit(count.request());
    }
    if (options.overlay) {
        window.explore().overlay().open(*options.overlay);
    }
    window.setAttribute(Qt::WA_DontShowOnScreen, screenshot.has_value());
    window.show();
    if (screenshot) {
        saveScreenshot(window, document, comparison, *screenshot);
        return 0;
    }
    return QApplication::exec();
}

} // namespace

int main(int argc, char** argv) {
    if (serveAsCardProcess(argc, argv)) {
        return 0;
    }
    int code = 0;
    if (const std::optional<Diagnostic> failure = attempt([&] { code = run(argc, argv); })) {
        std::fprintf(stderr, "warptally: %s\n", printable(inFlags(*failure)).c_str());
        return failure->kind == Diagnostic::Usage ? 2 : 1;
    }
    return code;
}
