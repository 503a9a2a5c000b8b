// Results go to standard output or a file; messages and progress to standard error.
#pragma once

#include "app/options/figure_style.h"
#include "engine/core/diagnostic.h"
#include "engine/io/output_file.h"
#include "engine/report/text_table.h"
#include "engine/run/engine.h"

#include <thread>

namespace warptally {

void printMessage(std::string_view message);
void printNotices(const std::string& subject, const std::vector<Diagnostic>& notices);

/// One line that is rewritten in place and then erased. It shows only on a terminal.
class ProgressLine {
public:
    ProgressLine() = default;
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine();

    bool visible() const { return m_visible; }
    void show(std::string_view activity, double share);

private:
    bool m_visible = platform::standardErrorIsTerminal();
    bool m_shown = false;
};

/// While it lives, it says what the user is waiting for. Each new answer of `delay` is a line of its own, also an empty
/// one. On a terminal, it also tells that the other machine is awaited, and how much of a file has been sent to it.
class WaitReport {
public:
    explicit WaitReport(std::function<std::string()> delay, const Connection* connection = nullptr);

private:
    void look();

    std::function<std::string()> m_delay;
    const Connection* m_connection;
    std::string m_saidOfDelay;
    std::string m_saidOfLink;
    std::optional<ProgressLine> m_sending;
    std::jthread m_thread; ///< Last, so that it ends first.
};

class Destination {
public:
    void addOptions(Options& options, bool offerCsv);
    /// Before the work is done: checks `-o`, or else ends the program once nobody reads its output. Throws FileError,
    /// or UsageError for the name of a chart unless the command `canDraw` one.
    void prepare(const std::vector<std::string>& inputs, bool canDraw = false);
    /// JSON then names the engine's machine, where that is another.
    void nameHostOf(Engine& engine);
    /// From --format, or else from the name after `-o`.
    ReportFormat format() const;
    /// Where the name after `-o` is that of a chart, and there is no --format.
    std::optional<FigureFormat> figure() const { return m_format ? std::nullopt : figureFormatOf(m_path.value_or("")); }
    void deliver(std::string_view report);

private:
    std::optional<ReportFormat> m_format;
    std::optional<std::string> m_path;
    std::string m_host;
    std::optional<OutputFile> m_file;
    std::optional<platform::OutputWatch> m_watch;
};

} // namespace warptally
