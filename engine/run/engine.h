// The one way into the engine, for the window and the command line alike.
#pragma once

#include "engine/inspect/envelope.h"
#include "engine/inspect/matches.h"
#include "engine/inspect/thumbnail.h"
#include "engine/kernel_file/judge.h"
#include "engine/measure/bench_run.h"
#include "engine/run/entry_table.h"
#include "engine/run/joint.h"
#include "engine/run/overview.h"
#include "engine/trace/experiment.h"
#include "kernels/runtime/cards.h"
#include "kernels/runtime/kernel_load.h"

namespace warptally {

class Connection;

/// A question about the data behind a result. Each call reads only the fields that it needs.
struct DataQuery {
    std::shared_ptr<const SourceInfo> data;
    Grid grid = {};
    std::vector<unsigned> channels = {};
    Subset subset = {};
    ValueSelection selection = {};
    std::optional<PairSelection> pairs = {}; ///< Takes the place of `selection`.

    bool operator==(const DataQuery&) const = default;
};

/// A few samples for the emulator.
struct Excerpt {
    Source source;
    double place = 0;                          ///< From 0 at the start of the data to 1 at its end.
    std::optional<std::uint64_t> samples = {}; ///< With none, all of them.

    bool operator==(const Excerpt&) const = default;
};

struct BenchRequest {
    std::vector<BenchCase> cases;
    BenchSettings settings = {};
    int device = 0;
};

struct Processor {
    std::string name;
    unsigned cores = 0;
};

struct FolderContent {
    struct Item {
        std::string name;
        bool isFolder = false;
        std::uint64_t bytes = 0;
    };

    std::string path; ///< Absolute.
    std::vector<Item> items = {};
};

/// Questions and answers are plain values. Every call blocks, may come from any thread, and throws Error or Cancelled.
class Engine {
public:
    virtual ~Engine() = default;

    /// Null where it runs on this machine.
    virtual Connection* connection() { return nullptr; }
    /// What keeps the calls that are under way waiting, where that is known. It alone does not block.
    virtual std::string delay() { return kernels::KernelLoad::notice(); }
    /// A further engine on the same machine, which keeps other data open and leaves the card to this one.
    virtual std::unique_ptr<Engine> companion() = 0;
    virtual Processor processor() = 0;
    /// With a driver, the first call takes a good part of a second.
    virtual kernels::CardList cards(const std::stop_token& stop) = 0;
    /// Without hidden files, in natural order.
    virtual FolderContent browse(const std::string& folder, const std::stop_token& stop) = 0;
    /// Those that a folder or several paths stand for.
    virtual std::vector<std::string> files(const FileSource& source, const std::stop_token& stop) = 0;
    virtual EntryRows list(const std::string& path, const Progress<EntryRows>& progress) = 0;
    /// After a failure to open, what was open stays open.
    virtual Result count(const Request& request, const Progress<Result>& progress) = 0;
    /// For a complete result that has data: the percentiles and findings that take further passes.
    virtual Analysis analyze(const Result& result, const Progress<Analysis>& progress) = 0;
    /// For a complete result. Without a value table, it must have data.
    virtual Answers answer(const Result& result, const Questions& questions, const std::stop_token& stop) = 0;
    virtual Overview overview(const OverviewRequest& request, const Progress<Overview>& progress) = 0;
    virtual JointResult joint(const JointRequest& request, const std::stop_token& stop) = 0;
    // The preview of a picture, that of other data, and a selection's marks on either.
    virtual Thumbnail thumbnail(const DataQuery& query, const Progress<Thumbnail>& progress) = 0;
    virtual Envelope envelope(const DataQuery& query, const Progress<Envelope>& progress) = 0;
    virtual Marks mark(const DataQuery& query, const Progress<Marks>& progress) = 0;
    virtual Matches find(const DataQuery& query, const Progress<Matches>& progress) = 0;
    /// Of raw data: the pixels of the grid's area, as its file has them.
    virtual std::string bytes(const DataQuery& query, const std::stop_token& stop) = 0;
    /// The first few hundred lines of a text, each cut to a readable length.
    virtual std::vector<std::string> head(const std::string& path, const std::stop_token& stop) = 0;
    virtual TraceInput read(const Excerpt& excerpt, const BinOptions& bins, const std::stop_token& stop) = 0;
    /// Compiles a kernel file, and tries it in the emulator.
    virtual Judgement judge(const KernelFile& file, const Assignment& assignment, const std::stop_token& stop) = 0;
    /// Without a card, only the CPU is timed.
    virtual BenchRun benchmark(const BenchRequest& request, const Progress<BenchRun>& progress) = 0;
};

/// For a request whose choices were made for other data. Those that do not suit this are dropped, with a notice, and
/// `Result::request` has the rest.
Result countCarriedOver(Engine& engine, Request request, const Progress<Result>& progress);

} // namespace warptally
