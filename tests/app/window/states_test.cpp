// Every transition of the Document's state machine.
#include "app/document/count_state.h"
#include "tests/support/suite.h"

namespace warptally::tests {

class StatesTest : public QObject {
    Q_OBJECT

    static Request requestFor(const std::string& path) { return {FileSource{path}}; }

    static std::shared_ptr<const Result> resultOf(const std::string& path, Stage stage) {
        auto result =
            std::make_shared<Result>(Result{{path, "raw"}, Histogram(BinSpec::even(1, 0, 1), 1), {}, {}, {}, {}});
        result->stage = stage;
        result->request = requestFor(path);
        return result;
    }

    /// Applies events, such as "submit a" or "fail". Returns the phase, with a "!" where the last starts a count.
    static QString play(CountState& state, const QString& events) {
        bool starts = false;
        for (const QString& event : events.split(", ", Qt::SkipEmptyParts)) {
            const std::string path = event.section(' ', 1).toStdString();
            const std::map<QString, std::function<bool()>> actions{
                {"submit", [&] { return state.submit({requestFor(path)}); }},
                {"follow", [&] { return state.follow({requestFor(path)}); }},
                {"wait", [&] { return state.endFirstMoment(); }},
                {"partial", [&] { return state.receive(resultOf(path, Stage::Counting)); }},
                {"complete", [&] { return state.receive(resultOf(path, Stage::Complete)); }},
                {"fail", [&] { return state.fail(); }},
                {"cancel", [&] {
                     state.cancel();
                     return false;
                 }}};
            starts = actions.at(event.section(' ', 0, 0))();
        }
        return QStringList{"Idle", "Starting", "Queued", "Counting", "Failed"}.at(state.phase()) + (starts ? "!" : "");
    }

private slots:
    void transitions_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("after");
        // After submit, follow, wait and cancel; and where a count is under way, partial, complete and fail.
        QTest::newRow("Idle") << ""
                              << "Starting! Starting! Idle Idle";
        QTest::newRow("Failed") << "submit a, fail"
                                << "Starting! Starting! Failed Idle";
        QTest::newRow("Starting") << "submit a"
                                  << "Starting! Queued Counting Idle Starting Idle Failed";
        QTest::newRow("Queued") << "submit a, follow b"
                                << "Starting! Queued Starting! Idle Queued Starting! Starting!";
        QTest::newRow("Counting") << "submit a, wait"
                                  << "Starting! Starting! Counting Idle Counting Idle Failed";
    }

    void transitions() {
        QFETCH(const QString, before);
        QStringList reached;
        for (const char* const event : {"submit c", "follow c", "wait", "cancel", "partial a", "complete a", "fail"}) {
            CountState state;
            QCOMPARE(play(state, before).remove('!'), QTest::currentDataTag());
            if (state.isCounting() || reached.size() < 4) {
                reached += play(state, event);
            }
        }
        QTEST(reached.join(' '), "after");
    }

    void whatStaysOnShow_data() {
        QTest::addColumn<QString>("shown");
        QTest::addColumn<QString>("asked");
        QTest::newRow("submit a, complete a, submit b") << "a"
                                                        << "b";
        QTest::newRow("submit a, complete a, submit b, fail") << "a"
                                                              << "a";
        QTest::newRow("submit a, complete a, submit b, partial b, fail") << "a"
                                                                         << "a";
        QTest::newRow("submit a, complete a, submit b, cancel") << "a"
                                                                << "a";
        QTest::newRow("submit a, partial a, cancel, submit b, fail") << "a"
                                                                     << "a";
        QTest::newRow("submit a, partial a, fail") << ""
                                                   << "";
        QTest::newRow("submit a, follow b, follow c, complete a") << "a"
                                                                  << "c";
    }

    void whatStaysOnShow() {
        CountState state;
        play(state, QTest::currentDataTag());
        QTEST(QString(state.result() ? state.result()->source.path.c_str() : ""), "shown");
        QTEST(QString(state.request() != nullptr ? std::get<FileSource>(state.request()->source).path.c_str() : ""),
              "asked");
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(states, StatesTest)
#include "states_test.moc"
