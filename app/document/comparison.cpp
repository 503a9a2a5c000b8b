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

Comparison::Comparison(Engine& engine)
    : m_reader(
          this, [this](const auto& /*failure*/) { emit changed(); },
          [](std::monostate, const auto& /*progress*/) { return recorded().size(); }),
      m_race(this, std::bind_front(&Comparison::receive, this), std::bind_front(&Engine::benchmark, &engine)) {}

void Comparison::start(std::vector<BenchCase> cases, int device, const BenchSettings& settings) {
    const bool alike = m_run && m_run->settings == settings && device == m_device;
    m_device = device;
    m_kept = alike ? m_run->cases : std::vector<CaseResult>();
    std::erase_if(m_kept,
                  [&](const CaseResult& old) { return std::ranges::count(cases, old.sweep, &BenchCase::sweep) != 0; });
    m_race.forget();
    m_race.start({std::move(cases), settings, device});
    emit changed();
}

void Comparison::cancel() {
    m_race.forget();
    emit changed();
}

void Comparison::receive(const std::optional<Diagnostic>& failure) {
    if (failure) {
        emit failed(*failure);
        emit changed();
    } else {
        m_run = *m_race.answer();
        m_run->cases.insert(m_run->cases.begin(), m_kept.begin(), m_kept.end());
        closeLoaded();
    }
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
    m_reader.ask({});
    return m_reader.answer() != nullptr;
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
