#include "engine/remote/server.h"

#include "engine/core/clock.h"
#include "engine/process/platform.h"
#include "engine/remote/fields.h"
#include "engine/remote/protocol.h"
#include "engine/run/local_engine.h"

#include <fstream>
#include <list>
#include <thread>

namespace warptally::wire {
namespace {

class Server {
public:
    explicit Server(FallbackPolicy policy) { m_engines[0] = std::make_shared<LocalEngine>(policy); }
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server() {
        std::ranges::for_each(m_jobs, [](Job& job) { job.thread.request_stop(); });
    }

    void run() {
        send(std::string(greeting) + std::to_string(version) + "\n");
        while (std::optional<Frame> frame = readFrame(platform::readFromParent)) {
            m_jobs.remove_if([](const Job& job) { return job.isDone.load(); });
            if (frame->kind == Frame::Question) {
                begin(*std::move(frame));
            } else if (const auto job = std::ranges::find(m_jobs, frame->number, &Job::number); job != m_jobs.end()) {
                job->thread.request_stop();
            }
        }
    }

private:
    struct Job {
        std::uint32_t number = 0;
        std::atomic<bool> isDone = false;
        std::jthread thread;
    };

    /// One question, with its arguments still to be read.
    struct Asked {
        Server& server;
        std::uint32_t number;
        Reader in;
        std::stop_token stop = {};
        Throttle throttle = {};

        template <class T>
        T next() {
            return take<T>(in);
        }

        template <class T>
        void reply(const T& value, Frame::Kind kind = Frame::Answer) {
            Writer out{server.m_identities};
            put(out, value);
            server.send(Frame{kind, number, std::move(out.bytes)}.bytes());
        }

        /// The first partial answer is sent at once, and then at most ten a second.
        template <class T>
        Progress<T> progress() {
            return {stop, [this, isFirst = true](T partial) mutable {
                        if constexpr (std::same_as<T, Result>) {
                            partial.values.reset();
                        }
                        if (std::exchange(isFirst, false) || throttle.isDue() || std::same_as<T, BenchRun>) {
                            reply(partial, Frame::Partial);
                        }
                    }};
        }

        void guarded(const std::function<void()>& work) {
            if (const std::optional<Diagnostic> failure = attempt(work)) {
                reply(*failure, Frame::Failure);
            }
        }
    };

    void send(const std::string& bytes) {
        const std::scoped_lock lock(m_writing);
        platform::writeToOutput(std::as_bytes(std::span(bytes))); // Where the other end has gone, our input ends too.
    }

    /// What changes the server itself is done at once, and so in order.
    void begin(Frame frame) {
        Asked asked{*this, frame.number, {m_identities, frame.payload}};
        const auto call = static_cast<Call>(asked.next<std::uint8_t>());
        const auto engineNumber = asked.next<std::uint64_t>();
        if (call <= Call::AddKernel) {
            asked.guarded([&] {
                if (call == Call::Put) {
                    store(asked);
                } else if (call == Call::AddKernel) {
                    addKernelMethod(asked.next<KernelMethodSource>());
                } else if (call == Call::Close && engineNumber != 0) {
                    m_engines.erase(engineNumber);
                }
                asked.reply(m_sent ? m_sent->path().string() : std::string());
            });
            return;
        }
        std::shared_ptr<Engine>& engine = m_engines[engineNumber];
        engine = engine ? engine : m_engines[0]->companion();
        Job& job = m_jobs.emplace_back();
        job.number = frame.number;
        job.thread = std::jthread(
            [this, &job, call, engine, arguments = std::string(asked.in.bytes)](const std::stop_token& stop) {
                const StopScope scope(stop);
                Asked own{*this, job.number, {m_identities, arguments}, stop};
                own.guarded([&] { answer(call, *engine, own); });
                job.isDone = true;
            });
    }

    /// A piece of a file, in order. The answer is the folder that all of them are in.
    void store(Asked& asked) {
        const std::filesystem::path name = std::filesystem::path(asked.next<std::string>()).lexically_normal();
        const auto offset = asked.next<std::uint64_t>();
        const Blob piece = asked.next<Blob>();
        require(name.is_relative() && !name.empty() && *name.begin() != "..");
        const std::filesystem::path path = (m_sent ? *m_sent : m_sent.emplace()).path() / name;
        std::filesystem::create_directories(path.parent_path());
        if (offset == 0 || offset == removal) { // Whoever has the old one open keeps it.
            std::filesystem::remove(path);
        }
        if (offset == removal) {
            return;
        }
        std::ofstream file(path, std::ios::binary | std::ios::app);
        // An earlier piece may have failed, unheard.
        if (!file || std::filesystem::file_size(path) != offset ||
            !file.write(piece.bytes.data(), std::ssize(piece.bytes)).flush()) {
            throw Error("The file could not be stored there. Check the room in its TMPDIR.");
        }
    }

    static void answer(Call call, Engine& engine, Asked& asked) {
        const std::stop_token& stop = asked.stop;
        const auto query = [&] {
            DataQuery whole = asked.next<DataQuery>();
            require(whole.data != nullptr);
            return whole;
        };
        const auto counted = [&] {
            Result result = asked.next<Result>();
            require(result.whole != nullptr);
            return result;
        };
        switch (call) {
        case Call::Processor:
            return asked.reply(engine.processor());
        case Call::Cards:
            return asked.reply(engine.cards(stop));
        case Call::Browse:
            return asked.reply(engine.browse(asked.next<std::string>(), stop));
        case Call::Files:
            return asked.reply(engine.files(asked.next<FileSource>(), stop));
        case Call::List:
            return asked.reply(engine.list(asked.next<FileSource>().path, asked.progress<EntryRows>()));
        case Call::Count:
            return asked.reply(engine.count(asked.next<Request>(), asked.progress<Result>()));
        case Call::Analyze:
            return asked.reply(engine.analyze(counted(), asked.progress<Analysis>()));
        case Call::Answer: {
            const Result result = counted();
            return asked.reply(engine.answer(result, asked.next<Questions>(), stop));
        }
        case Call::Overview:
            return overview(engine, asked);
        case Call::Joint:
            return asked.reply(engine.joint(asked.next<JointRequest>(), stop));
        case Call::Thumbnail:
            return asked.reply(engine.thumbnail(query(), asked.progress<Thumbnail>()));
        case Call::Envelope:
            return asked.reply(engine.envelope(query(), asked.progress<Envelope>()));
        case Call::Mark:
            return asked.reply(engine.mark(query(), asked.progress<Marks>()));
        case Call::Find:
            return asked.reply(engine.find(query(), asked.progress<Matches>()));
        case Call::Bytes:
            return asked.reply(Blob{engine.bytes(query(), stop)});
        case Call::Head:
            return asked.reply(engine.head(asked.next<FileSource>().path, stop));
        case Call::Read: {
            const auto excerpt = asked.next<Excerpt>();
            return asked.reply(engine.read(excerpt, asked.next<BinOptions>(), stop));
        }
        case Call::Benchmark:
            return asked.reply(engine.benchmark(asked.next<BenchRequest>(), asked.progress<BenchRun>()));
        default:
            throw Error("The warptally-cli there is too old for this. Install a newer one.");
        }
    }

    /// Each partial answer has only the rows that are new.
    static void overview(Engine& engine, Asked& asked) {
        std::ptrdiff_t sent = 0;
        const auto onPartial = [&](Overview partial) {
            partial.rows.erase(partial.rows.begin(),
                               partial.rows.begin() + std::exchange(sent, std::ssize(partial.rows)));
            asked.reply(partial, Frame::Partial);
        };
        asked.reply(engine.overview(asked.next<OverviewRequest>(), {asked.stop, onPartial}));
    }

    Identities m_identities;
    std::mutex m_writing;
    std::optional<platform::TemporaryFolder> m_sent;
    std::map<std::uint64_t, std::shared_ptr<Engine>> m_engines;
    std::list<Job> m_jobs; ///< Last, so that their threads end first.
};

} // namespace
} // namespace warptally::wire

void warptally::serveEngine(FallbackPolicy policy) {
    wire::Server(policy).run();
}
