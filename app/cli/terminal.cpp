#include "app/cli/terminal.h"

#include "app/options/shell_words.h"
#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/remote/connection.h"

#include <fmt/format.h>

#include <condition_variable>
#include <cstdio>

namespace warptally {
namespace {

constexpr const char* eraseLine = "\r\033[K";

} // namespace

void printMessage(std::string_view message) {
    std::fputs(fmt::format("warptally-cli: {}\n", printable(message)).c_str(), stderr);
}

void printNotices(const std::string& subject, const std::vector<Diagnostic>& notices) {
    for (const Diagnostic& notice : notices) {
        printMessage(subject + ": " + inFlags(notice));
    }
}

ProgressLine::~ProgressLine() {
    if (m_shown) {
        std::fputs(eraseLine, stderr);
    }
}

void ProgressLine::show(std::string_view activity, double share) {
    if (m_visible) {
        std::fputs(fmt::format("{}{:3.0f}%  {}", eraseLine, 100 * share, printable(activity)).c_str(), stderr);
        m_shown = true;
    }
}

WaitReport::WaitReport(std::function<std::string()> delay, const Connection* connection)
    : m_delay(std::move(delay)), m_connection(platform::standardErrorIsTerminal() ? connection : nullptr),
      m_thread([this](const std::stop_token& stop) {
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any pause;
          while (!pause.wait_for(lock, stop, std::chrono::milliseconds(100), [&] { return stop.stop_requested(); })) {
              look();
          }
      }) {}

void WaitReport::look() {
    if (const std::string delay = m_delay(); delay != std::exchange(m_saidOfDelay, delay)) {
        std::fputs((delay + "\n").c_str(), stderr);
    }
    if (m_connection == nullptr) {
        return;
    }
    const std::shared_ptr<Connection::Visit> visit = m_connection->visit();
    // While it starts, only news is told: ssh may be asking for a password.
    if (const std::string words = visit->link.lastWords();
        visit->link.state() == Link::Starting && words != std::exchange(m_saidOfLink, words)) {
        printMessage("Waiting for " + m_connection->host().name + ": " + words);
    }
    if (const std::optional<SentFiles::Sending> sending = visit->files.sending()) {
        (m_sending ? *m_sending : m_sending.emplace()).show("sending " + sending->path, sending->share);
    } else {
        m_sending.reset();
    }
}

void Destination::nameHostOf(Engine& engine) {
    m_host = engine.connection() != nullptr ? engine.connection()->host().name : "";
}

void Destination::addOptions(Options& options, bool offerCsv) {
    options.group("Output");
    if (!offerCsv) {
        options.choice("--format", {"text", "json"}, "By default, text",
                       [this](std::size_t index) { m_format = index == 0 ? ReportFormat::Text : ReportFormat::Json; });
        return;
    }
    options.choice("--format", {"text", "csv", "json"}, "By default, what the name after -o suggests, or text",
                   [this](std::size_t index) { m_format = static_cast<ReportFormat>(index); });
    options.value("-o,--output", "FILE", "Write to this file, whole or not at all",
                  [this](const std::string& path) { m_path = path; });
}

void Destination::prepare(const std::vector<std::string>& inputs, bool canDraw) {
    if (figure() && !canDraw) {
        throw UsageError("-o: this command draws no chart. Give another name, or --format.");
    }
    if (m_path && *m_path != "-") {
        m_file.emplace(*m_path, inputs);
    } else {
        m_watch.emplace();
    }
}

ReportFormat Destination::format() const {
    const std::string name = lowerCase(m_path.value_or(""));
    const ReportFormat unlessJson = name.ends_with(".csv") ? ReportFormat::Csv : ReportFormat::Text;
    return m_format.value_or(name.ends_with(".json") ? ReportFormat::Json : unlessJson);
}

void Destination::deliver(std::string_view report) {
    std::string named;
    if (!m_host.empty() && format() == ReportFormat::Json) { // A host's name needs no escapes.
        report = named = fmt::format("{},\"host\":\"{}\"}}\n", report.substr(0, report.rfind('}')), m_host);
    }
    m_watch.reset(); // A reader may leave once it has the whole report, and that is no failure.
    if (m_file) {
        m_file->write(report);
        m_file->commit();
    } else if (std::fwrite(report.data(), 1, report.size(), stdout) != report.size() || std::fflush(stdout) != 0) {
        throw FileError("standard output", "it cannot be written: " + std::generic_category().message(errno) + ".");
    }
}

} // namespace warptally
