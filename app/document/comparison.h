// The races of the Compare view: those run here, those loaded from a file, and those that ship with the program.
#pragma once

#include "app/document/async_query.h"
#include "engine/run/engine.h"

namespace warptally {

class Comparison : public QObject {
    Q_OBJECT

public:
    explicit Comparison(Engine& engine);

    /// The latest race, and the latest sweep along each axis. Null before the first.
    const BenchRun* ownRun() const { return m_run ? &*m_run : nullptr; }
    /// The one that was loaded, or else that.
    const BenchRun* run() const { return m_loaded ? &*m_loaded : ownRun(); }
    /// The name of the file that `run()` came from; empty where it was measured here.
    const QString& loadedFrom() const { return m_loadedFrom; }
    bool isRacing() const { return m_race.isWorking(); }
    double progress() const { return m_race.answer() ? m_race.answer()->progress : 0; }

    /// Cases replace earlier ones of the same sweep.
    void start(std::vector<BenchCase> cases, int device = 0, const BenchSettings& settings = {});
    /// What has been timed so far stays.
    void cancel();
    /// A file, or one of `recordedRuns()`. Throws FileError.
    void load(const QString& path);

    void closeLoaded();

    /// Whether `recorded()` will return at once. If not, they are read in the background, and `changed` follows.
    bool askForRecorded();
    bool isReadingRecorded() const { return m_reader.isWorking(); }

    /// Paths in the program's resources.
    static QStringList recordedRuns();
    /// All of those. The first call reads them, which is too slow for the GUI thread.
    static const std::vector<BenchRun>& recorded();
    /// What stands in for a GPU where there is none.
    static const BenchRun& standIn();

signals:
    void changed();
    void failed(const warptally::Diagnostic& failure);

private:
    void receive(const std::optional<Diagnostic>& failure);

    std::optional<BenchRun> m_run;
    std::vector<CaseResult> m_kept; ///< From earlier races.
    std::optional<BenchRun> m_loaded;
    QString m_loadedFrom;
    int m_device = 0;
    AsyncQuery<std::monostate, std::size_t> m_reader;
    AsyncQuery<BenchRequest, BenchRun> m_race;
};

} // namespace warptally
