// The `main` of every decoder's program. It is given the file's path, and the open file or folder.
#include "engine/core/host_buffer.h"
#include "engine/core/platform.h"
#include "engine/decoders/protocol.h"
#include "engine/process/messages.h"

namespace warptally {
namespace {

nlohmann::json refusalOf(const std::string& problem) {
    return {{"failure", problem}, {"refusal", true}};
}

class DecoderServer {
public:
    explicit DecoderServer(InputFile file) : m_file(std::move(file)) {}

    Reply answer(const nlohmann::json& request) {
        try {
            return request.contains("list") ? list(request["list"]) : open(request);
        } catch (const FileError& error) {
            return {refusalOf(error.problem)};
        } catch (const std::bad_alloc&) {
            return {nlohmann::json::object({{"failure", "it needs more memory than is free"}})};
        }
    }

private:
    Decoder& decoder() {
        constexpr std::uint64_t mostHeaderBytes = 300 * mebibyte;
        allowWorkFor(m_file.size() != 0 ? std::min(m_file.size(), mostHeaderBytes) : mostHeaderBytes);
        m_decoder = m_decoder ? std::move(m_decoder) : openDecoder(m_file);
        return *m_decoder;
    }

    Reply list(const std::string& wanted) {
        m_opened.reset();
        return {messageOf(decoder().list(wanted))};
    }

    Reply open(const nlohmann::json& request) {
        const std::pair<std::string, std::uint64_t> key(request["open"], request["page"]);
        const bool reads = request.contains("box") || request.contains("picture");
        if (!m_opened || m_key != key || !reads) {
            m_opened.reset();
            m_opened = decoder().open(key.first, key.second, reads);
            m_key = key;
        }
        return reads ? read(*m_opened, request) : Reply{describe(*m_opened)};
    }

    static nlohmann::json describe(const Decoded& decoded) {
        nlohmann::json answer{{"info", messageOf(decoded.info)}};
        if (decoded.storage) {
            answer["storage"] = {decoded.storage->offset, decoded.storage->bigEndian};
        } else if (decoded.chunks) {
            answer["tiling"] = {decoded.chunks->tiling().shape, decoded.chunks->tiling().tile};
        }
        return answer;
    }

    Reply read(const Decoded& decoded, const nlohmann::json& request) {
        const unsigned sampleBytes = bytesOf(decoded.info.type);
        if (decoded.chunks) {
            const Box box{request["box"][0], request["box"][1]};
            m_samples.resize(volumeOf(box.size) * sampleBytes);
            allowWorkFor(
                2 * std::max<std::uint64_t>(m_samples.size(), volumeOf(decoded.chunks->tiling().tile) * sampleBytes));
            decoded.chunks->read(box, m_samples.data());
        } else {
            m_samples.assign(decoded.info.bytes(), {});
            allowWorkFor(m_samples.size());
            decoded.picture(m_samples.data());
        }
        return {nlohmann::json::object(), m_samples};
    }

    InputFile m_file;
    std::unique_ptr<Decoder> m_decoder;
    std::pair<std::string, std::uint64_t> m_key;
    std::optional<Decoded> m_opened;
    std::vector<std::byte> m_samples;
};

} // namespace

void refuseOnCrash(const std::string& problem) {
    answerOnCrash(refusalOf(problem));
}

void allowWorkFor(std::uint64_t bytes) {
    static const std::uint64_t memory = platform::availableMemory() + 256 * mebibyte; // Stacks of threads count too.
    platform::limitSelf(std::chrono::seconds(4 + bytes / mebibyte), memory);
}

} // namespace warptally

int main(int argc, char** argv) {
    using namespace warptally;
    if (argc != 2) {
        std::fputs("WarpTally starts this program itself.\n", stderr);
        return 2;
    }
    const std::optional<Diagnostic> failure = attempt([path = argv[1]] {
        const auto handed = std::make_shared<platform::File>(platform::File::handedOver());
        DecoderServer server({handed, path, handed->size().value_or(0)});
        serveMessages(
            [&](const nlohmann::json& request, const std::vector<std::byte>&) { return server.answer(request); });
    });
    return failure ? 1 : 0;
}
