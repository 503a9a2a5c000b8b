#include "engine/remote/remote_engine.h"

#include "engine/remote/fields.h"
#include "engine/run/counting.h"

namespace warptally {

template <class Answer, class... Arguments>
Answer RemoteEngine::call(Call which, const Progress<Answer>& progress, const Arguments&... arguments) {
    const std::shared_ptr<Connection::Visit> visit = m_connection->visit();
    // A question about a result is about the data as it was counted.
    constexpr bool refreshes = !(... || (std::same_as<Arguments, DataQuery> || std::same_as<Arguments, Result>));
    wire::Writer out = wire::questionFor(which, m_number, m_connection->identities());
    out.placePath = [&](const std::string& path, std::uint64_t neededBytes) {
        if (m_connection->isLocal(path)) {
            return visit->files.place(path, neededBytes, refreshes, progress.stop);
        }
        // There, it would be the link itself.
        return path != "-" ? path : throw UsageError("Standard input is on this machine, so it must be sent.");
    };
    (wire::put(out, arguments), ...);
    const auto readerOf = [&](const std::string& payload) {
        return wire::Reader(m_connection->identities(), payload,
                            std::bind_front(&SentFiles::restorePaths, &visit->files));
    };
    try {
        const wire::Frame last = visit->link.ask(std::move(out.bytes), progress.stop, [&](const std::string& partial) {
            wire::Reader in = readerOf(partial);
            if (progress.onPartial) {
                progress.onPartial(wire::take<Answer>(in));
            }
        });
        wire::Reader in = readerOf(last.payload);
        if (last.kind == wire::Frame::Failure) {
            visit->link.throwFailure(in);
        }
        return wire::take<Answer>(in);
    } catch (const wire::Malformed&) {
        visit->link.refuse();
    }
}

void RemoteEngine::expect(bool holds) const {
    if (!holds) {
        m_connection->visit()->link.refuse();
    }
}

RemoteEngine::~RemoteEngine() {
    attempt([this] {
        m_connection->visit()->link.tellLater(
            wire::questionFor(Call::Close, m_number, m_connection->identities()).bytes);
    });
}

std::unique_ptr<Engine> RemoteEngine::companion() {
    return std::make_unique<RemoteEngine>(m_connection, m_connection->newEngineNumber());
}

Processor RemoteEngine::processor() {
    return call<Processor>(Call::Processor, {});
}

kernels::CardList RemoteEngine::cards(const std::stop_token& stop) {
    return call<kernels::CardList>(Call::Cards, {stop});
}

FolderContent RemoteEngine::browse(const std::string& folder, const std::stop_token& stop) {
    return call<FolderContent>(Call::Browse, {stop}, folder);
}

std::vector<std::string> RemoteEngine::files(const FileSource& source, const std::stop_token& stop) {
    auto paths = call<std::vector<std::string>>(Call::Files, {stop}, source);
    expect(!paths.empty());
    return paths;
}

EntryRows RemoteEngine::list(const std::string& path, const Progress<EntryRows>& progress) {
    return call(Call::List, progress, FileSource{path});
}

Result RemoteEngine::count(const Request& request, const Progress<Result>& progress) {
    std::unique_lock lock(m_mutex);
    const std::shared_ptr<const Result> last = m_last;
    lock.unlock();
    if (std::optional<Result> result = last ? rebinned(*last, request) : std::nullopt) {
        return *std::move(result);
    }
    m_connection->offerMethod(request.method, progress.stop);
    // Of a saved result, the engine says which of the choices it has kept.
    const auto own = [&](Result result) {
        result.request = result.whole ? request : result.request;
        return result;
    };
    const auto onPartial = [&](Result partial) {
        if (progress.onPartial) {
            progress.onPartial(own(std::move(partial)));
        }
    };
    Result result = own(call<Result>(Call::Count, {progress.stop, onPartial}, request));
    lock.lock();
    m_last = result.values ? std::make_shared<const Result>(result) : nullptr;
    return result;
}

Analysis RemoteEngine::analyze(const Result& result, const Progress<Analysis>& progress) {
    return call(Call::Analyze, progress, result);
}

Answers RemoteEngine::answer(const Result& result, const Questions& questions, const std::stop_token& stop) {
    if (result.values) {
        return answersTo(questions, result.countedData(), nullptr, stop);
    }
    Answers answers = call<Answers>(Call::Answer, {stop}, result, questions);
    const auto wasAsked = [&](const auto& answer) { return std::ranges::count(questions.channels, answer.first) != 0; };
    expect(std::ranges::all_of(answers.top, wasAsked) && std::ranges::all_of(answers.thresholds, wasAsked));
    return answers;
}

Overview RemoteEngine::overview(const OverviewRequest& request, const Progress<Overview>& progress) {
    Overview soFar;
    const auto onPartial = [&](const Overview& more) {
        soFar.rows.insert(soFar.rows.end(), more.rows.begin(), more.rows.end());
        soFar.progress = more.progress;
        if (progress.onPartial) {
            progress.onPartial(soFar);
        }
    };
    return call<Overview>(Call::Overview, {progress.stop, onPartial}, request);
}

JointResult RemoteEngine::joint(const JointRequest& request, const std::stop_token& stop) {
    m_connection->offerMethod(request.counting.method, stop);
    return call<JointResult>(Call::Joint, {stop}, request);
}

Thumbnail RemoteEngine::thumbnail(const DataQuery& query, const Progress<Thumbnail>& progress) {
    Thumbnail thumbnail = call<Thumbnail>(Call::Thumbnail, {progress.stop}, query);
    expect(thumbnail.grid == query.grid && thumbnail.channels == query.channels);
    return thumbnail;
}

Envelope RemoteEngine::envelope(const DataQuery& query, const Progress<Envelope>& progress) {
    return call(Call::Envelope, progress, query);
}

Marks RemoteEngine::mark(const DataQuery& query, const Progress<Marks>& progress) {
    Marks marks = call<Marks>(Call::Mark, {progress.stop}, query);
    expect(marks.grid == query.grid);
    return marks;
}

Matches RemoteEngine::find(const DataQuery& query, const Progress<Matches>& progress) {
    return call(Call::Find, progress, query);
}

std::string RemoteEngine::bytes(const DataQuery& query, const std::stop_token& stop) {
    std::string bytes = call<wire::Blob>(Call::Bytes, {stop}, query).bytes;
    expect(bytes.size() == query.grid.area.within(frameOf(query.data->info)).pixels() * query.data->info.pixelBytes());
    return bytes;
}

std::vector<std::string> RemoteEngine::head(const std::string& path, const std::stop_token& stop) {
    return call<std::vector<std::string>>(Call::Head, {stop}, FileSource{path});
}

TraceInput RemoteEngine::read(const Excerpt& excerpt, const BinOptions& bins, const std::stop_token& stop) {
    return call<TraceInput>(Call::Read, {stop}, excerpt, bins);
}

Judgement RemoteEngine::judge(const KernelFile& file, const Assignment& assignment, const std::stop_token& stop) {
    // On this machine: it needs no card, and the editor steps through the compiled kernel.
    return judgeKernel(file, assignment, compilerFor(file), stop);
}

BenchRun RemoteEngine::benchmark(const BenchRequest& request, const Progress<BenchRun>& progress) {
    for (const BenchCase& benchCase : request.cases) {
        for (const MethodConfig& config : benchCase.configs) {
            m_connection->offerMethod(config.method, progress.stop);
        }
    }
    return call(Call::Benchmark, progress, request);
}

} // namespace warptally
