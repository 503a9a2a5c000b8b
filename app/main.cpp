#include "app/charts/figure.h"
#include "app/options/count_options.h"
#include "app/options/host_options.h"
#include "app/options/shell_words.h"
#include "app/options/values.h"
#include "app/views/compare/compare_view.h"
#include "app/views/explore/explore_view.h"
#include "app/views/learn/kernel_panel.h"
#include "app/views/learn/learn_view.h"
#include "app/widgets/snapshot.h"
#include "app/widgets/theme.h"
#include "app/window/device_chooser.h"
#include "app/window/main_window.h"
#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/io/output_file.h"
#include "engine/kernel_file/card_process.h"
#include "engine/run/registry.h"

#include <QApplication>

#include <QFileInfo>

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
    std::optional<std::string> figure;
    FigureStyle style;
    std::optional<std::string> run;
    HostOptions host;

    std::vector<std::string> inputs() const {
        std::vector<std::string> all = files;
        for (const std::optional<std::string>& path : {overlay, count.file.mask, lesson, count.kernelFile, run}) {
            if (path) {
                all.push_back(*path);
            }
        }
        return all;
    }

    void addTo(Options options) {
        using Text = const std::string&;
        options.value("FILE", "...", "The first is opened. Several, or a folder's, are listed",
                      [this](Text path) { files.push_back(path); });
        options.group("Window");
        options.choice("--view", {"explore", "compare", "learn"}, "The view to start in",
                       [this](std::size_t index) { view = static_cast<MainWindow::View>(index); });
        options.value("--overlay", "FILE", "A second file, pinned to the chart", [this](Text path) { overlay = path; });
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
        options.value("--figure", "OUT", "Save the histogram as .png, .svg or .pdf, and exit; needs no display",
                      [this](Text path) {
                          figure = figureFormatOf(path) ? path
                                                        : throw UsageError("the name must end in .png, .svg or .pdf.");
                      });
        options.value("--run", "FILE.json", "Start in Compare, with a saved run", [this](Text path) {
            run = path;
            view = MainWindow::Compare;
        });
        style.addOptions(options);
        host.addTo(options);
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

void finish(MainWindow& window, const Document& document, const Comparison& comparison) {
    while (window.explore().isWorking() || comparison.isRacing() || window.learn().model().isWorking() ||
           window.learn().model().ownDraft().isChecking() || comparison.isReadingRecorded() ||
           window.compare().isWorking() || (!document.cards() && !document.failure())) {
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

/// Draws the run of `compare`, or the histogram where that is null.
void saveFigure(const CompareView* compare, ExploreView& explore, const Document& document, FigureFormat format,
                OutputFile& file) {
    if (const std::optional<Diagnostic>& failure = document.failure();
        failure || (!document.result() && compare == nullptr)) {
        throw Error(failure ? inFlags(*failure) : "--figure needs a FILE to count.");
    }
    if (compare != nullptr) {
        format == FigureFormat::Png ? writeSnapshot(*compare->makePicture(), file)
                                    : throw UsageError("A run is drawn only as .png.");
        file.commit();
        return;
    }
    const FigureStyle& style = explore.exporter().style();
    const ChartContent content = explore.chart().content();
    for (std::size_t index = 0; index < style.colors.size(); ++index) {
        const QColor color(qt(style.colors[index]));
        if (!color.isValid() || index >= content.channels.size()) {
            throw UsageError("--colors: " +
                             (color.isValid() ? "the chart has only " + counted(index, "channel")
                                              : "'" + style.colors[index] + "' is no colour") +
                             ".");
        }
        pickColor(qt(content.result->source.channels[content.channels[index]].name), color);
    }
    const QByteArray bytes = figureFile(explore.chart().histogram(), style, format);
    file.write(std::as_bytes(std::span(bytes)));
    file.commit();
}

/// Shows a failure too, and then throws it.
void saveScreenshot(MainWindow& window, const Document& document, const Comparison& comparison, OutputFile& file) {
    const auto finishWork = [&] { finish(window, document, comparison); };
    finishWork();
    if (window.compare().isVisible() && !document.failure() && comparison.loadedFrom().isEmpty()) {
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

/// Returns the machine that the user has asked for in place of this window's, if any.
std::optional<Host> showWindow(const WindowOptions& options, Preferences& preferences,
                               std::optional<OutputFile>& output) {
    const CountOptions& count = options.count;
    const std::unique_ptr<Engine> engine =
        options.host.startEngine(FallbackPolicy::Lenient, output ? std::vector<std::string>() : environmentForSsh());
    Document document(*engine);
    Comparison comparison(*engine);
    for (const std::string& path : options.host.sends ? options.inputs() : std::vector<std::string>()) {
        document.noteWhere(path, Whereabouts::Here);
    }
    MainWindow window(document, comparison, preferences);
    window.showView(options.view);
    if (options.lesson) {
        openLesson(window.learn().model(), *options.lesson);
    }
    if (count.kernelFile) {
        window.writeKernel().open(QFile::decodeName(count.kernelFile->c_str()));
    }
    window.resize(options.size.value_or(window.size()));
    if (options.run) {
        window.compare().load(QFile::decodeName(options.run->c_str()));
    }
    ExploreView& explore = window.explore();
    explore.exporter().style() = options.style;
    explore.chart().scale()->setCurrent(options.style.logCounts ? 1 : 0);
    if (!count.sample && (options.files.size() > 1 || (!options.files.empty() && engine->connection() != nullptr) ||
                          QFileInfo(QFile::decodeName(count.file.path.c_str())).isDir())) {
        explore.listing().open(count.request());
    } else if (!options.files.empty() || count.sample) {
        document.submit(count.request());
    }
    if (options.overlay) {
        explore.pinFile(*options.overlay);
    }
    window.setAttribute(Qt::WA_DontShowOnScreen, output.has_value());
    window.show();
    if (output) {
        finish(window, document, comparison);
        const std::optional<FigureFormat> format = figureFormatOf(options.figure.value_or(""));
        !format ? saveScreenshot(window, document, comparison, *output)
                : saveFigure(options.run ? &window.compare() : nullptr, explore, document, *format, *output);
        return std::nullopt;
    }
    std::optional<Host> next;
    QObject::connect(&window.devices(), &DeviceChooser::hostWanted, &window, [&](const Host& host) {
        next = host;
        window.close();
        QApplication::exit();
    });
    QApplication::exec();
    return next;
}

int run(int argc, char** argv) {
    WindowOptions options;
    OptionParser parser("warptally", "Shows the exact histogram of a picture or of any other file.");
    options.addTo(parser.options());
    if (!parser.parse(argc, argv)) {
        return 0;
    }
    CountOptions& count = options.count;
    std::ranges::for_each(options.files, std::bind_front(&CountOptions::addPath, &count));
    validate(count.bins);
    methodNamed(count.method).validate(count.settings);
    if (options.screenshot && options.figure) {
        throw UsageError("Give --screenshot or --figure, not both.");
    }
    std::optional<OutputFile> output;
    if (const std::optional<std::string> path = options.figure ? options.figure : options.screenshot) {
        output.emplace(*path, options.inputs());
    }
    if (options.figure) { // The same on every machine, and also where a display is named that cannot be reached.
        for (const char* const name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
            qunsetenv(name);
        }
    }
    requireDisplay(output.has_value());

    int ownArguments = 1;
    const QApplication application(ownArguments, argv);
    QApplication::setApplicationName("WarpTally");
    QApplication::setDesktopFileName("warptally");
    platform::reportFileSizeLimit();
    Preferences preferences(!output);
    applyTheme(options.dark ? options.dark : preferences.dark());
    // Another machine gets a window of its own, in the place of the last.
    for (std::optional<Host> next = showWindow(options, preferences, output); next;) {
        const auto fresh = std::make_unique<WindowOptions>();
        fresh->host.host = *next;
        next = showWindow(*fresh, preferences, output);
    }
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    if (serveAsCardProcess(argc, argv)) {
        return 0;
    }
    if (const std::optional<int> answered = answerForSsh(argc, argv)) {
        return *answered;
    }
    int code = 0;
    if (const std::optional<Diagnostic> failure = attempt([&] { code = run(argc, argv); })) {
        std::fprintf(stderr, "warptally: %s\n", printable(inFlags(*failure)).c_str());
        return failure->kind == Diagnostic::Usage ? 2 : 1;
    }
    return code;
}
