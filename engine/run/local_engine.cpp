#include "engine/run/local_engine.h"

#include "engine/core/clock.h"
#include "engine/core/errors.h"
#include "engine/core/parallel.h"
#include "engine/core/platform.h"
#include "engine/core/wording.h"
#include "engine/dataset/array_view.h"
#include "engine/formats/formats.h"
#include "engine/io/text_file.h"
#include "engine/measure/race.h"
#include "engine/saved/result.h"
#include "engine/saved/values.h"

namespace warptally {
namespace {

/// A picture in Fortran order is paired row by row.
DatasetInfo asPaired(DatasetInfo info) {
    info.page = info.pages == 1 ? 0 : info.page;
    return info;
}

} // namespace

std::unique_ptr<Engine> LocalEngine::companion() {
    return std::make_unique<LocalEngine>(m_policy, leaveCardAlone, [] { return kernels::CardList{}; });
}

Processor LocalEngine::processor() {
    return {platform::processorName(), workerCount()};
}

FolderContent LocalEngine::browse(const std::string& folder, const std::stop_token& stop) {
    std::error_code failure;
    FolderContent content{std::filesystem::absolute(folder.empty() ? "." : folder).lexically_normal()};
    std::map<std::string, FolderContent::Item> sorted;
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(content.path, failure)) {
        throwIfStopped(stop);
        std::error_code gone;
        if (const std::string name = entry.path().filename(); !name.starts_with('.')) {
            sorted[naturalKey(name)] = {name, entry.is_directory(gone),
                                        entry.is_regular_file(gone) ? entry.file_size(gone) : 0};
        }
    }
    if (failure) {
        throw FileError(folder, "it cannot be listed: " + failure.message() + ".");
    }
    std::ranges::transform(sorted, std::back_inserter(content.items), [](const auto& item) { return item.second; });
    return content;
}

kernels::CardList LocalEngine::cards(const std::stop_token& /*stop*/) {
    const Clock clock;
    kernels::CardList list = m_listCards();
    m_driverSeconds += clock.seconds();
    // CUDA starts while the user is still choosing a file. If it fails, the first count will find out again, and say
    // so.
    if (const std::unique_lock idle(m_counting, std::try_to_lock);
        idle && m_policy == FallbackPolicy::Lenient && !m_newest.description) {
        attempt([this] { m_session.card(0); });
    }
    return list;
}

std::vector<std::string> LocalEngine::files(const FileSource& source, const std::stop_token& stop) {
    return filesOf(source, stop);
}

EntryRows LocalEngine::list(const std::string& path, const Progress<EntryRows>& progress) {
    return summarizeEntries(path, progress);
}

Result LocalEngine::savedResult(const Request& request, const std::string& path) {
    if (!m_saved || m_saved->source.path != path || m_saved->request.reloads != request.reloads) {
        try {
            m_saved = loadResult(path);
        } catch (const FileError& error) {
            throw DecodeError(path, error.problem);
        }
    }
    m_saved->request = request;
    m_saved->request.source = FileSource{path};
    return inBinsOf(m_saved->request, *m_saved);
}

void LocalEngine::keepOpen(Stage stage) {
    const std::scoped_lock lock(m_opening);
    m_newest = m_session.whole();
    m_lastComplete = stage == Stage::Complete ? m_newest : m_lastComplete;
}

Result LocalEngine::count(const Request& request, const Progress<Result>& progress) {
    const std::scoped_lock lock(m_counting);
    const auto* const file = std::get_if<FileSource>(&request.source);
    if (m_policy == FallbackPolicy::Lenient && file != nullptr && file->raw == RawOptions{} &&
        isSavedResult(file->path)) {
        return savedResult(request, file->path);
    }
    m_saved.reset();
    const std::function<void(Result)> onPartial = [&](Result partial) {
        keepOpen(partial.stage);
        progress.onPartial(std::move(partial));
    };
    Result result = m_session.count(request, {progress.stop, progress.onPartial ? onPartial : nullptr});
    keepOpen(result.stage);
    return result;
}

std::shared_ptr<Dataset> LocalEngine::open(const std::shared_ptr<const SourceInfo>& data, const std::stop_token& stop) {
    std::unique_lock lock(m_opening);
    const OpenSource source = m_newest.description == data         ? m_newest
                              : m_lastComplete.description == data ? m_lastComplete
                                                                   : OpenSource{data};
    lock.unlock();
    return source.dataset(stop);
}

/// The CPU takes over while the card is counting, and where it fails.
template <class Answer, class Ask>
std::optional<Answer> LocalEngine::askCard(const std::shared_ptr<const SourceInfo>& whole, const Subset& subset,
                                           Ask ask) {
    const std::unique_lock idle(m_counting, std::try_to_lock);
    try {
        const std::optional<OnDevice> data = idle ? m_session.onDevice(whole, subset) : std::nullopt;
        return data ? ask(*data) : std::nullopt;
    } catch (const DeviceError&) {
        return std::nullopt;
    }
}

Analysis LocalEngine::analyze(const Result& result, const Progress<Analysis>& progress) {
    const auto profiles = askCard<std::vector<Profile>>(result.whole, result.subset(), [&](const OnDevice& data) {
        return result.values ? std::nullopt : profilesOn(data, result.summaries, progress.stop);
    });
    return analyzeData(result.countedData(), open(result.whole, progress.stop), result.subset(), progress, profiles);
}

Answers LocalEngine::answer(const Result& result, const Questions& questions, const std::stop_token& stop) {
    requireAmong(questions.channels, result.summaries.size());
    const std::shared_ptr<Dataset> data =
        result.values ? nullptr : openSubsetInAnyOrder(open(result.whole, stop), result.subset());
    return answersTo(questions, result.countedData(), data.get(), stop);
}

Overview LocalEngine::overview(const OverviewRequest& request, const Progress<Overview>& progress) {
    return overviewOf(request, progress);
}

JointResult LocalEngine::joint(const JointRequest& request, const std::stop_token& stop) {
    const std::scoped_lock lock(m_counting);
    return m_session.countPairs(request, stop);
}

Thumbnail LocalEngine::thumbnail(const DataQuery& query, const Progress<Thumbnail>& progress) {
    const std::stop_token& stop = progress.stop;
    const std::shared_ptr<Dataset> page = pageOf(open(query.data, stop), query.grid.page, stop);
    requireAmong(query.channels, page->info().channelCount());
    return readThumbnail(page, query.grid, query.channels, query.subset, stop);
}

Envelope LocalEngine::envelope(const DataQuery& query, const Progress<Envelope>& progress) {
    const std::shared_ptr<Dataset> whole = open(query.data, progress.stop);
    // Entropy is of the bytes as they lie.
    const std::shared_ptr<Dataset> data =
        whole->info().hasOffsets() ? whole : openSubset(whole, {.ignored = query.subset.ignored});
    return scanEnvelope(*data, query.grid, progress);
}

Marks LocalEngine::mark(const DataQuery& query, const Progress<Marks>& progress) {
    const std::stop_token& stop = progress.stop;
    if (query.pairs) {
        return marksOf(hitsOf(*query.pairs, stop), asPaired(query.data->info), query.subset, query.grid);
    }
    return markMatches(pageOf(open(query.data, stop), query.grid.page, stop), query.subset, query.selection, query.grid,
                       stop);
}

Matches LocalEngine::find(const DataQuery& query, const Progress<Matches>& progress) {
    if (query.pairs) {
        return matchesOf(hitsOf(*query.pairs, progress.stop), asPaired(query.data->info), query.subset);
    }
    const std::shared_ptr<Dataset> whole = open(query.data, progress.stop);
    if (const auto tiles = askCard<std::vector<unsigned>>(query.data, query.subset, [&](const OnDevice& data) {
            return data.inRowOrder ? matchesByTileOn(data, query.selection) : std::optional<std::vector<unsigned>>();
        })) {
        return matchesInTiles(whole, query.subset, query.selection, *tiles, progress.stop);
    }
    const auto onPartial = [&](const std::vector<Matches>& all) {
        if (progress.onPartial) {
            progress.onPartial(all.front());
        }
    };
    return findMatches(whole, query.subset, {query.selection}, {progress.stop, onPartial}).front();
}

std::string LocalEngine::bytes(const DataQuery& query, const std::stop_token& stop) {
    const DatasetInfo& info = query.data->info;
    const PixelRegion area = query.grid.area.within(frameOf(info));
    std::string bytes(area.pixels() * info.pixelBytes(), '\0');
    open(query.data, stop)->read(area.x, area.pixels(), reinterpret_cast<std::byte*>(bytes.data()));
    const auto* const file = std::get_if<FileSource>(&query.data->source);
    for (auto sample = bytes.begin(); sample != bytes.end() && file != nullptr && file->raw.bigEndian;
         sample += bytesOf(info.type)) {
        std::reverse(sample, sample + bytesOf(info.type));
    }
    return bytes;
}

std::vector<std::string> LocalEngine::head(const std::string& path, const std::stop_token& stop) {
    return firstLinesOf(InputFile(path, stop));
}

TraceInput LocalEngine::read(const Excerpt& excerpt, const BinOptions& bins, const std::stop_token& stop) {
    const std::shared_ptr<Dataset> dataset = openSource(excerpt.source, stop);
    const DatasetInfo& info = dataset->info();
    const std::uint64_t count =
        std::min(divideUp(excerpt.samples.value_or(info.samples()), info.channelCount()), info.pixels);
    return traceInputOf(*dataset, bins,
                        static_cast<std::uint64_t>(excerpt.place * static_cast<long double>(info.pixels - count)),
                        count);
}

Judgement LocalEngine::judge(const KernelFile& file, const Assignment& assignment, const std::stop_token& stop) {
    return judgeKernel(file, assignment, compilerFor(file), stop);
}

BenchRun LocalEngine::benchmark(const BenchRequest& request, const Progress<BenchRun>& progress) {
    RaceCard card = openRaceCard([&] { return m_openCard(request.device); });
    card.startSeconds += card.device ? m_driverSeconds.load() : 0;
    return race(request.cases, request.settings, card, progress);
}

} // namespace warptally
