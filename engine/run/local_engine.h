// The engine of this machine.
#pragma once

#include "engine/run/engine.h"
#include "engine/run/session.h"

#include <atomic>
#include <mutex>

namespace warptally {

class LocalEngine final : public Engine {
public:
    using CardLister = std::function<kernels::CardList()>;

    /// A lenient one also opens a file that holds a saved result as that result.
    explicit LocalEngine(FallbackPolicy policy, const CardOpener& openCard = kernels::openCard,
                         CardLister listCards = kernels::listCards)
        : m_policy(policy), m_openCard(openCard), m_listCards(std::move(listCards)), m_session(policy, openCard) {}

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
    Result savedResult(const Request& request, const std::string& path);
    void keepOpen(Stage stage);
    template <class Answer, class Ask>
    std::optional<Answer> askCard(const std::shared_ptr<const SourceInfo>& whole, const Subset& subset, Ask ask);
    std::shared_ptr<Dataset> open(const std::shared_ptr<const SourceInfo>& data, const std::stop_token& stop);

    FallbackPolicy m_policy;
    CardOpener m_openCard;
    CardLister m_listCards;
    std::atomic<double> m_driverSeconds = 0; ///< The part of CUDA's start that listing the cards took.

    std::mutex m_counting; ///< Guards these two.
    Session m_session;
    std::optional<Result> m_saved;

    std::mutex m_opening; ///< Guards these two.
    OpenSource m_newest;
    OpenSource m_lastComplete; ///< A window goes back to it where the newest fails halfway.
};

} // namespace warptally
