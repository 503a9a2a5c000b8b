#include "app/document/comparison.h"

#include "app/document/small_file.h"
#include "engine/saved/run.h"

#include <QDir>

namespace warptally {
namespace {

BenchRun readRun(const QString& path) {
    return parseBenchJson(readSmallFile(path, 32 << 20, "a saved run").toStdString(), path.toStdString());
}

} // namespace

Comparison::Comparison(CardOpener openCard)
    : m_openCard(std::move(openCard)),
      m_worker([this] { QMetaObject::invokeMethod(this, &Comparison::receive, Qt::QueuedConnection); }) {}

void Comparison::start(std::vector<BenchCase> cases, int device, const BenchSettings& settings) {
    const bool alike = m_run && m_run->settings == settings && device == m_device;
    m_device = device;
    m_kept = alike ? m_run->cases : std::vector<CaseResult>();
    std::erase_if(m_kept,
                  [&](const CaseResult& old) { return std::ranges::count(cases, old.sweep, &BenchCase::sweep) != 0; });
    m_progress = 0;
    m_job = m_worker.submit([this, cases = std::move(cases), device, settings](const std::stop_token& stop,
                                                                               const Worker<Report>::Post& post) {
        Report report;
        report.failure = attempt([&] {
            const RaceCard card = openRaceCard([&] { return m_openCard(device); });
            race(cases, settings, card, stop, [&](const BenchRun& soFar, double progress) {
                report = {soFar, progress};
                post(report);
            });
        });
        report.ended = true;
        post(report);
    });
    emit changed();
}

void Comparison::cancel() {
    m_worker.cancel();
    m_job.reset();
    emit changed();
}

void Comparison::receive() {
    std::optional<Worker<Report>::Mail> mail = m_worker.take();
    if (!mail || mail->job != m_job) {
        return;
    }
    Report& report = mail->message;
    if (report.run) {
        m_run = std::move(report.run);
        m_run->cases.insert(m_run->cases.begin(), m_kept.begin(), m_kept.end());
        m_loaded.reset();
        m_loadedFrom.clear();
    }
    m_progress = report.progress;
    if (report.ended) {
        m_job.reset();
    }
    if (report.failure) {
        emit failed(*report.failure);
    }
    emit changed();
}

void Comparison::load(const QString& path) {
    m_loaded = readRun(path);
    m_loadedFrom = QFileInfo(path).fileName();
    cancel();
}

void Comparison::closeLoaded() {
    m_loaded.reset();
    m_loadedFrom.clear();
    emit changed();
}

bool Comparison::askForRecorded() {
    if (!m_reader.joinable()) {
        const auto announce = [this] {
            m_hasRecorded = true;
            emit changed();
        };
        m_reader = std::jthread([this, announce] {
            recorded();
            QMetaObject::invokeMethod(this, announce, Qt::QueuedConnection);
        });
    }
    return m_hasRecorded;
}

QStringList Comparison::recordedRuns() {
    QStringList paths;
    for (const QFileInfo& file : QDir(":/recorded").entryInfoList()) {
        paths += file.filePath();
    }
    return paths;
}

const std::vector<BenchRun>& Comparison::recorded() {
    static const std::vector<BenchRun> runs = [] {
        std::vector<BenchRun> all;
        std::ranges::transform(recordedRuns(), std::back_inserter(all), readRun);
        // Where several have a race, the ladder's comes first, so that the same figure shows everywhere.
        std::stable_partition(all.begin(), all.end(), [](const BenchRun& run) { return run.preset == "ladder"; });
        return all;
    }();
    return runs;
}

const BenchRun& Comparison::standIn() {
    return recorded().front();
}

} // namespace warptally
