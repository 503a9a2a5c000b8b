#include "engine/remote/remote_engine.h"

#include "engine/remote/fields.h"
#include "engine/run/counting.h"

namespace warptally {

template <class Answer, class... Arguments>
Answer RemoteEngine::call(Call which, const Progress<Answer>& progress, const Arguments&... arguments) {
    Connection& connection = *m_connection;
    wire::Writer out{connection.identities(),
                     [&](const std::string& path) { return connection.place(path, progress.stop); }};
    out.number(static_cast<std::uint64_t>(which));
    out.number(m_number);
    (wire::put(out, arguments), ...);
    const auto readerOf = [&](const std::string& payload) {
        return wire::Reader(connection.identities(), payload, std::bind_front(&Connection::restorePaths, &connection));
    };
    const std::shared_ptr<Link> link = connection.link();
    try {
        const wire::Frame last = link->ask(std::move(out.bytes), progress.stop, [&](const std::string& partial) {
            wire::Reader in = readerOf(partial);
            progress.onPartial ? progress.onPartial(wire::take<Answer>(in)) : void();
        });
        wire::Reader in = readerOf(last.payload);
        last.kind == wire::Frame::Failure ? throwFailure(in, connection.host().name) : void();
        return wire::take<Answer>(in);
    } catch (const wire::Malformed&) {
        link->refuse();
    }
}

RemoteEngine::~RemoteEngine() {
    attempt([this] {
        if (const std::shared_ptr<Link> link = m_connection->link(); m_number != 0 && link->state() == Link::Up) {
            wire::Writer out{m_connection->identities()};
            out.number(static_cast<std::uint64_t>(Call::Close));
            out.number(m_number);
            link->tell(std::move(out.bytes), {});
        }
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
    return call<std::vector<std::string>>(Call::Files, {stop}, source);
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
        progress.onPartial ? progress.onPartial(own(std::move(partial))) : void();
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
        progress.onPartial ? progress.onPartial(soFar) : void();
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
    return judgeKernel(file, assignment, compilerFor(file),
                       stop); // Here: it needs no card, and the editor steps through it.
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
