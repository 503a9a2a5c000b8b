// The races of the Compare view: those run here, those loaded from a file, and those that ship with the program.
#pragma once

#include "engine/jobs/runner.h"
#include "engine/measure/race.h"

#include <QObject>

namespace warptally {

class Comparison : public QObject {
    Q_OBJECT

public:
    explicit Comparison(CardOpener openCard);

    /// The latest race, and the latest sweep along each axis. Null before the first.
    const BenchRun* ownRun() const { return m_run ? &*m_run : nullptr; }
    /// The one that was loaded, or else that.
    const BenchRun* run() const { return m_loaded ? &*m_loaded : ownRun(); }
    /// The name of the file that `run()` came from; empty where it was measured here.
    const QString& loadedFrom() const { return m_loadedFrom; }
    bool isRacing() const { return m_job.has_value(); }
    double progress() const { return m_progress; }

    /// Cases replace earlier ones of the same sweep.
    void start(std::vector<BenchCase> cases, int device = 0, const BenchSettings& settings = {});
    /// What has been timed so far stays.
    void cancel();
    /// A file, or one of `recordedRuns()`. Throws FileError.
    void load(const QString& path);

    void closeLoaded();

    /// Whether `recorded()` will return at once. If not, they are read in the background, and `changed` follows.
    bool askForRecorded();
    bool isReadingRecorded() const { return m_reader.joinable() && !m_hasRecorded; }

    /// Paths in the program's resources.
    static QStringList recordedRuns();
    /// All of those. The first call reads them, which is too slow for the GUI thread.
    static const std::vector<BenchRun>& recorded();
    /// What stands in for a GPU where there is none.
    static const BenchRun& standIn();

signals:
    void changed();
    void failed(const warptally::Failure& failure);

private:
    struct Report {
        std::optional<BenchRun> run;
        double progress = 0;
        bool ended = false;
        std::optional<Failure> failure = {};
    };

    void receive();

    CardOpener m_openCard;
    std::optional<BenchRun> m_run;
    std::vector<CaseResult> m_kept; ///< From earlier jobs.
    std::optional<BenchRun> m_loaded;
    QString m_loadedFrom;
    std::optional<std::uint64_t> m_job;
    double m_progress = 0;
    int m_device = 0;
    bool m_hasRecorded = false;
    std::jthread m_reader;
    Worker<Report> m_worker;
};

} // namespace warptally
