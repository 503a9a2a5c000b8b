// The engine of another machine.
#pragma once

#include "engine/remote/connection.h"
#include "engine/run/engine.h"

namespace warptally {

/// What follows from a value table is worked out here, so that narrow data is binned again without a round trip.
class RemoteEngine final : public Engine {
public:
    /// The engine with the number 0 has the card.
    explicit RemoteEngine(std::shared_ptr<Connection> connection, std::uint64_t number = 0)
        : m_connection(std::move(connection)), m_number(number) {}
    ~RemoteEngine() override;

    Connection* connection() override { return m_connection.get(); }
    std::string delay() override { return m_connection->visit()->link.lastLine(); }
    std::unique_ptr<Engine> companion() override;
    Processor processor() override;
    kernels::CardList cards(const std::stop_token& stop) override;
    FolderContent browse(const std::string& folder, const std::stop_token& stop) override;
    std::vector<std::string> files(const FileSource& source, const std::stop_token& stop) override;
    EntryRows list(const std::string& path, const Progress<EntryRows>& progress) override;
    Result count(const Request& request, const Progress<Result>& progress) override;
    Analysis analyze(const Result& result, const Progress<Analysis>& progress) override;
    Answers answer(const Result& result, const Questions& questions, const std::stop_token& stop) override;
    Overview overview(const OverviewRequest& request, const Progress<Overview>& progress) override;
    JointResult joint(const JointRequest& request, const std::stop_token& stop) override;
    Thumbnail thumbnail(const DataQuery& query, const Progress<Thumbnail>& progress) override;
    Envelope envelope(const DataQuery& query, const Progress<Envelope>& progress) override;
    Marks mark(const DataQuery& query, const Progress<Marks>& progress) override;
    Matches find(const DataQuery& query, const Progress<Matches>& progress) override;
    std::string bytes(const DataQuery& query, const std::stop_token& stop) override;
    std::vector<std::string> head(const std::string& path, const std::stop_token& stop) override;
    TraceInput read(const Excerpt& excerpt, const BinOptions& bins, const std::stop_token& stop) override;
    Judgement judge(const KernelFile& file, const Assignment& assignment, const std::stop_token& stop) override;
    BenchRun benchmark(const BenchRequest& request, const Progress<BenchRun>& progress) override;

private:
    using Call = wire::Call;

    template <class Answer, class... Arguments>
    Answer call(Call which, const Progress<Answer>& progress, const Arguments&... arguments);
    /// Ends the link, and throws Error, where an answer does not fit its question.
    void expect(bool holds) const;

    std::shared_ptr<Connection> m_connection;
    std::uint64_t m_number;
    std::mutex m_mutex;
    std::shared_ptr<const Result> m_last;
};

} // namespace warptally
