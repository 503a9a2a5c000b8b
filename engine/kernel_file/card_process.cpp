#include "engine/kernel_file/card_process.h"

#include "engine/core/wording.h"
#include "engine/gpu/cold_stopwatch.h"
#include "engine/report/json.h"
#include "kernels/runtime/cards.h"
#include "kernels/runtime/loaded_ptx.h"

#include <fmt/format.h>

namespace warptally {
namespace {

namespace ptx = kernels::ptx;

constexpr std::string_view childArgument = "serve-as-card-process";
constexpr std::chrono::seconds timeLimit(30);

/// Each message is this, some JSON, and perhaps data.
using Lengths = std::array<std::uint64_t, 2>;

Json toJson(const ptx::Launch& launch) {
    Json arguments = Json::array();
    for (const ptx::Argument& argument : launch.arguments) {
        arguments.push_back({argument.bits, orNull(argument.array)});
    }
    return {launch.kernel, launch.grid.sides, launch.block.sides, launch.sharedBytes, arguments};
}

ptx::Launch launchFrom(const Json& json) {
    ptx::Launch launch{json[0], {json[1]}, {json[2]}, json[3]};
    for (const Json& argument : json[4]) {
        launch.arguments.push_back(
            {argument[0], argument[1].is_null() ? std::nullopt : std::optional(argument[1].get<ptx::FixedVariable>())});
    }
    return launch;
}

/// The child's side.
class CardServer {
public:
    Json answer(const Json& request, const std::vector<std::byte>& data) {
        if (request.contains("card")) {
            m_card = kernels::openCard(request["card"]);
            m_ptx.assign(reinterpret_cast<const char*>(data.data()), data.size());
            m_stopwatch.emplace(*m_card);
        } else if (!request.contains("launches")) {
            m_inputs[request["slot"]] = m_card->uploaded(data);
        } else {
            return run(request);
        }
        return Json::object();
    }

private:
    Json run(const Json& request) {
        if (!m_loaded || request["fresh"]) {
            m_loaded = kernels::loadPtx(*m_card, m_ptx);
        }
        std::vector<ptx::Launch> launches;
        std::vector<unsigned> registers;
        for (const Json& each : request["launches"]) {
            registers.push_back(m_loaded->prepare(launches.emplace_back(launchFrom(each))));
        }
        const std::size_t bins = request["bins"];
        const kernels::Buffer counters = m_card->allocate(bins * sizeof(std::uint32_t));
        const kernels::Buffer scratch = m_card->allocate(request["scratch"]);
        const double seconds = m_stopwatch.value().time([&] {
            m_card->zero(counters.get(), bins * sizeof(std::uint32_t));
            for (const ptx::Launch& launch : launches) {
                m_loaded->launch(launch, {m_inputs.at(request["slot"]).get(), counters.get(), scratch.get()});
            }
        });
        return {{"seconds", seconds},
                {"registers", registers.front()},
                {"counts", m_card->downloaded<std::uint32_t>(counters, bins)}};
    }

    std::unique_ptr<kernels::Device> m_card;
    std::string m_ptx;
    std::unique_ptr<kernels::LoadedPtx> m_loaded;
    std::optional<ColdStopwatch> m_stopwatch;
    std::map<unsigned, kernels::Buffer> m_inputs;
};

} // namespace

CardProcess::CardProcess(const CompiledKernel& kernel, kernels::DeviceProperties card, const std::stop_token& stop)
    : m_kernel(kernel), m_card(std::move(card)),
      m_child({.words = {platform::ownProgram(), std::string(childArgument)}, .converses = true}, stop) {
    // An older card takes the same PTX, unless it uses what that card lacks.
    std::string text = kernel.file().ptx;
    if (const std::size_t target = text.find(".target sm_80"); m_card.major < 8 && target != std::string::npos) {
        text.replace(target, 13, fmt::format(".target sm_{}{}", m_card.major, m_card.minor));
    }
    ask(jsonText({{"card", m_card.index}}), std::as_bytes(std::span(text)));
}

std::string CardProcess::ask(const std::string& request, std::span<const std::byte> data) {
    const std::string& name = m_kernel.file().name;
    Lengths lengths{request.size(), data.size()};
    std::string answer;
    m_child.allow(timeLimit + std::chrono::seconds(data.size() >> 27));
    try {
        m_child.write(std::as_bytes(std::span(lengths)));
        m_child.write(std::as_bytes(std::span(request)));
        m_child.write(data);
        answer.resize(m_child.read(std::as_writable_bytes(std::span(lengths))) == sizeof lengths ? lengths[0] : 0);
        answer.resize(m_child.read(std::as_writable_bytes(std::span(answer))));
    } catch (const platform::ChildProcess::TimedOut&) {
        throw DeviceError(
            fmt::format("{} did not end on the card within {} seconds, and was stopped.", name, timeLimit.count()));
    }
    const Json json = Json::parse(answer, nullptr, false);
    if (json.is_discarded() || json.contains("error")) {
        throw DeviceError(fmt::format("{} failed on the card. {}", name,
                                      json.is_discarded() ? "Its process ended." : json["error"].get<std::string>()));
    }
    return answer;
}

void CardProcess::upload(unsigned slot, std::span<const std::byte> samples) {
    ask(jsonText({{"slot", slot}}), samples);
    m_samples[slot] = samples.size() / bytesOf(m_kernel.file().histogram.type);
}

CardProcess::Answer CardProcess::run(unsigned slot) {
    if (m_samples.at(slot) == 0) {
        return {std::vector<std::uint32_t>(m_kernel.file().histogram.bins.size())};
    }
    ptx::Job job;
    try {
        job = m_kernel.jobFor(m_samples.at(slot), m_card);
    } catch (const Fault& refused) {
        throw Declined(
            fmt::format("{}, line {}: {}", m_kernel.file().name, refused.problem.line, refused.problem.message));
    }
    Json request{{"slot", slot}, {"bins", job.bins}, {"scratch", job.scratchBytes}, {"fresh", m_kernel.keepsState()}};
    for (const ptx::Launch& launch : job.launches) {
        request["launches"].push_back(toJson(launch));
    }
    const Json answer = Json::parse(ask(jsonText(request), {}));
    m_plan = m_kernel.planOf(job, m_card);
    m_plan.block.registersPerThread = answer["registers"];
    m_plan.occupancy = kernels::occupancyOf(m_card, m_plan.block);
    return {answer["counts"], answer["seconds"]};
}

bool serveAsCardProcess(int argc, const char* const* argv) {
    if (argc != 2 || argv[1] != childArgument) {
        return false;
    }
    CardServer server;
    for (Lengths lengths; platform::readFromParent(std::as_writable_bytes(std::span(lengths)));) {
        std::string answer;
        const std::optional<Diagnostic> failure = attempt([&] {
            std::vector<std::byte> request(lengths[0]);
            std::vector<std::byte> data(lengths[1]);
            if (platform::readFromParent(request) && platform::readFromParent(data)) {
                const auto* const text = reinterpret_cast<const char*>(request.data());
                answer = jsonText(server.answer(Json::parse(text, text + request.size()), data));
            }
        });
        answer = failure ? jsonText({{"error", failure->text}}) : answer;
        lengths = {answer.size(), 0};
        platform::writeToParent(std::as_bytes(std::span(lengths)));
        platform::writeToParent(std::as_bytes(std::span(answer)));
    }
    return true;
}

} // namespace warptally
