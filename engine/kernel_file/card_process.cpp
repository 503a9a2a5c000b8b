#include "engine/kernel_file/card_process.h"

#include "engine/core/wording.h"
#include "engine/gpu/cold_stopwatch.h"
#include "engine/process/messages.h"
#include "kernels/runtime/cards.h"
#include "kernels/runtime/loaded_ptx.h"

#include <fmt/format.h>

namespace warptally {
namespace {

namespace ptx = kernels::ptx;

constexpr std::string_view childArgument = "serve-as-card-process";
constexpr std::chrono::seconds timeLimit(30);

nlohmann::json toJson(const ptx::Launch& launch) {
    nlohmann::json arguments = nlohmann::json::array();
    for (const ptx::Argument& argument : launch.arguments) {
        arguments.push_back({argument.bits, argument.array ? nlohmann::json(*argument.array) : nlohmann::json()});
    }
    return {launch.kernel, launch.grid.sides, launch.block.sides, launch.sharedBytes, arguments};
}

ptx::Launch launchFrom(const nlohmann::json& json) {
    ptx::Launch launch{json[0], {json[1]}, {json[2]}, json[3]};
    for (const nlohmann::json& argument : json[4]) {
        launch.arguments.push_back(
            {argument[0], argument[1].is_null() ? std::nullopt : std::optional(argument[1].get<ptx::FixedVariable>())});
    }
    return launch;
}

/// The child's side.
class CardServer {
public:
    nlohmann::json answer(const nlohmann::json& request, const std::vector<std::byte>& data) {
        if (request.contains("card")) {
            m_card = kernels::openCard(request["card"]);
            m_ptx.assign(reinterpret_cast<const char*>(data.data()), data.size());
            m_stopwatch.emplace(*m_card);
        } else if (!request.contains("launches")) {
            m_inputs[request["slot"]] = m_card->uploaded(data);
        } else {
            return run(request);
        }
        return nlohmann::json::object();
    }

private:
    nlohmann::json run(const nlohmann::json& request) {
        if (!m_loaded || request["fresh"]) {
            m_loaded = kernels::loadPtx(*m_card, m_ptx);
        }
        std::vector<ptx::Launch> launches;
        std::vector<unsigned> registers;
        for (const nlohmann::json& each : request["launches"]) {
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
    ask({{"card", m_card.index}}, std::as_bytes(std::span(text)));
}

nlohmann::json CardProcess::ask(const nlohmann::json& request, std::span<const std::byte> data) {
    const std::string& name = m_kernel.file().name;
    m_child.allow(timeLimit + std::chrono::seconds(data.size() >> 27));
    try {
        nlohmann::json answer = exchangeMessages(m_child, request, data);
        if (answer.contains("failure")) {
            throw DeviceError(fmt::format("{} failed on the card. {}", name, answer["failure"].get<std::string>()));
        }
        return answer;
    } catch (const platform::ChildProcess::TimedOut&) {
        throw DeviceError(
            fmt::format("{} did not end on the card within {} seconds, and was stopped.", name, timeLimit.count()));
    } catch (const NoAnswer&) {
        throw DeviceError(name + " failed on the card. Its process ended.");
    }
}

void CardProcess::upload(unsigned slot, std::span<const std::byte> samples) {
    ask({{"slot", slot}}, samples);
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
    nlohmann::json request{
        {"slot", slot}, {"bins", job.bins}, {"scratch", job.scratchBytes}, {"fresh", m_kernel.keepsState()}};
    for (const ptx::Launch& launch : job.launches) {
        request["launches"].push_back(toJson(launch));
    }
    const nlohmann::json answer = ask(request, {});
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
    serveMessages([&](const nlohmann::json& request, const std::vector<std::byte>& data) {
        return Reply{server.answer(request, data)};
    });
    return true;
}

} // namespace warptally
