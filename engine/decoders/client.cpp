#include "engine/decoders/client.h"

#include "engine/core/host_buffer.h"
#include "engine/dataset/chunked_dataset.h"
#include "engine/dataset/deferred_picture.h"
#include "engine/decoders/protocol.h"
#include "engine/process/messages.h"

#include <condition_variable>

namespace warptally {
namespace {

/// Beside this code in a build folder, and otherwise where it is installed, as seen from bin, lib or lib/ARCH.
std::filesystem::path decoderPath(const DecoderProgram& program, const std::string& path) {
    for (const char* const folder : {".", "../libexec/warptally", "../../libexec/warptally"}) {
        std::filesystem::path found =
            platform::findProgram(platform::ownFolder() / folder / ("warptally-decode-" + std::string(program.name)));
        if (!found.empty()) {
            return found;
        }
    }
    refuseWithout(path, program.format, program.library);
}

/// Starts a process for each thread that asks at the same time.
class DecoderPool {
public:
    DecoderPool(const DecoderProgram& program, const InputFile& file)
        : m_program(program), m_file(share(file)), m_path(decoderPath(program, file.path())) {}

    const SharedFile& file() const { return m_file; }

    /// `understand` may throw nlohmann::json::exception.
    void ask(const nlohmann::json& request, std::span<std::byte> target, const std::stop_token& stop,
             const std::function<void(const nlohmann::json&)>& understand = {}) {
        Lease lease(*this);
        try {
            if (!lease.child) {
                lease.child = std::make_unique<platform::ChildProcess>(
                    platform::ChildProcess::Command{.words = {m_path, m_file->path()},
                                                    .converses = true,
                                                    .handed = &m_file->handle(),
                                                    .outlivesThread = true});
            }
            lease.child->stopWith(stop);
            lease.child->allow(std::chrono::hours(24)); // It limits its own work. A disk may take any time.
            const nlohmann::json answer = exchangeMessages(*lease.child, request, {}, target);
            if (answer.contains("refusal")) {
                throw DecodeError(m_file->path(), answer.at("failure"));
            }
            if (answer.contains("failure")) {
                refuseDamaged(*m_file, m_program.format, answer.at("failure").get<std::string>());
            }
            if (understand) {
                understand(answer);
            }
            lease.isReusable = true;
            return;
        } catch (const NoAnswer&) {
            lease.child.reset();
        } catch (const nlohmann::json::exception&) {
            lease.child.reset();
        }
        refuseDamaged(*m_file, m_program.format, std::string(m_program.library) + " crashed on it, or did not finish");
    }

    /// Frees the memory of those that are idle.
    void dismiss() {
        const std::scoped_lock lock(m_mutex);
        m_idle.clear();
    }

private:
    static constexpr unsigned mostProcesses = 8; // Each has its own copy of the library's state.

    /// A process that has failed is not used again.
    struct Lease {
        explicit Lease(DecoderPool& from) : pool(from) {
            std::unique_lock lock(pool.m_mutex);
            pool.m_returned.wait(lock, [this] { return pool.m_busy < mostProcesses; });
            ++pool.m_busy;
            if (!pool.m_idle.empty()) { // The last to be used may still have the chunk that is wanted.
                child = std::move(pool.m_idle.back());
                pool.m_idle.pop_back();
            }
        }
        Lease(const Lease&) = delete;
        Lease& operator=(const Lease&) = delete;
        ~Lease() {
            const std::scoped_lock lock(pool.m_mutex);
            if (isReusable) {
                pool.m_idle.push_back(std::move(child));
            }
            --pool.m_busy;
            pool.m_returned.notify_one();
        }

        DecoderPool& pool;
        std::unique_ptr<platform::ChildProcess> child;
        bool isReusable = false;
    };

    DecoderProgram m_program;
    SharedFile m_file;
    std::filesystem::path m_path;
    std::mutex m_mutex;
    std::condition_variable m_returned;
    unsigned m_busy = 0;
    std::vector<std::unique_ptr<platform::ChildProcess>> m_idle;
};

class DecodedChunks final : public Chunks {
public:
    /// Small chunks are asked for many at a time.
    DecodedChunks(const Tiling& stored, unsigned sampleBytes, std::shared_ptr<DecoderPool> pool, nlohmann::json request)
        : Chunks(stored.coarsened(mebibyte / sampleBytes)), m_sampleBytes(sampleBytes), m_pool(std::move(pool)),
          m_request(std::move(request)) {}

    void read(const Box& box, std::byte* target) override {
        nlohmann::json request = m_request;
        request["box"] = nlohmann::json::array({box.start, box.size});
        m_pool->ask(request, {target, volumeOf(box.size) * m_sampleBytes}, StopScope::current());
    }

private:
    unsigned m_sampleBytes;
    std::shared_ptr<DecoderPool> m_pool;
    nlohmann::json m_request;
};

std::shared_ptr<Dataset> datasetFrom(const nlohmann::json& answer, const std::shared_ptr<DecoderPool>& pool,
                                     nlohmann::json request) {
    DatasetInfo info = infoFrom(answer.at("info"));
    info.path = pool->file()->path();
    if (answer.contains("storage")) {
        return openStored(std::move(info), pool->file(), {answer["storage"].at(0), answer["storage"].at(1)});
    }
    if (answer.contains("tiling")) {
        const Tiling tiling{answer["tiling"].at(0), answer["tiling"].at(1)};
        return openChunked(info, std::make_shared<DecodedChunks>(tiling, bytesOf(info.type), pool, std::move(request)));
    }
    request["picture"] = true;
    return std::make_shared<DeferredPicture>(std::move(info), [pool, request](MemoryDataset& picture) {
        pool->ask(request, {picture.row(0), picture.info().bytes()}, StopScope::current());
        pool->dismiss();
    });
}

} // namespace

Container openWithDecoder(const DecoderProgram& program, const InputFile& file, const FileSource& source,
                          const std::stop_token& stop) {
    const auto pool = std::make_shared<DecoderPool>(program, file);
    DecoderListing listing;
    pool->ask({{"list", source.selection.entry.value_or("")}}, {}, stop,
              [&](const nlohmann::json& answer) { listing = listingFrom(answer); });
    const auto locators = std::make_shared<const std::vector<std::string>>(std::move(listing.locators));
    const auto open = [pool, locators](std::size_t entry, std::uint64_t page) {
        const nlohmann::json request{{"open", locators->at(entry)}, {"page", page}};
        std::shared_ptr<Dataset> dataset;
        pool->ask(request, {}, StopScope::current(),
                  [&](const nlohmann::json& answer) { dataset = datasetFrom(answer, pool, request); });
        return dataset;
    };
    return {.entries = std::move(listing.entries),
            .open = open,
            .notices = std::move(listing.notices),
            .preferred = listing.preferred};
}

} // namespace warptally
