#include "engine/learn/facts.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/learn/known_cards.h"
#include "engine/synthetic/darts.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

namespace warptally {
namespace {

class Facts {
public:
    template <class Number>
    void add(const std::string& name, Number value, std::string text = {}) {
        const auto number = static_cast<double>(value);
        m_facts[name] = {number, text.empty() ? rounded(number) : std::move(text)};
    }

    /// A name, or one name over another.
    std::string textOf(const std::string& expression) const {
        const std::size_t slash = expression.find('/');
        if (slash == std::string::npos) {
            return at(expression).second;
        }
        return rounded(at(expression.substr(0, slash)).first / at(expression.substr(slash + 1)).first);
    }

    std::string filled(const std::string& text) const {
        std::string result;
        std::size_t done = 0;
        for (std::size_t open = text.find('{'); open != std::string::npos; open = text.find('{', done)) {
            const std::size_t close = std::min(text.find('}', open), text.size());
            const bool escaped = open > 0 && text[open - 1] == '\\';
            result += text.substr(done, open - done - (escaped ? 1 : 0));
            result += escaped ? "{" : textOf(text.substr(open + 1, close - open - 1));
            done = std::min((escaped ? open : close) + 1, text.size());
        }
        return result + text.substr(done);
    }

private:
    static std::string rounded(double number) { return readable(number >= 100 ? std::round(number) : number, 3); }

    const std::pair<double, std::string>& at(const std::string& name) const {
        const auto found = m_facts.find(name);
        if (found == m_facts.end()) {
            throw UsageError(
                fmt::format("This lesson asks for {{{}}}, and there is no such fact.", name.substr(0, 40)));
        }
        return found->second;
    }

    std::map<std::string, std::pair<double, std::string>> m_facts;
};

void addTrace(Facts& facts, const std::string& side, const Trace& trace) {
    const Outcome& outcome = trace.outcome();
    const TraceInput& input = trace.input();
    facts.add("samples", input.view().samples());
    facts.add("bins", input.bins.size());
    for (const CounterInfo& counter : allCounters()) {
        facts.add(side + std::string(counter.id), outcome.total.*counter.field);
    }
    facts.add(side + "steps", outcome.steps);
    facts.add(side + "blocks", outcome.launch.grid);
    facts.add(side + "threads", outcome.launch.block.threads);
    facts.add(side + "shared_kb", static_cast<double>(outcome.launch.block.sharedBytes) / 1024);
    if (outcome.histogram) {
        facts.add(side + "counted", outcome.histogram->samples(0));
    }
    if (outcome.tallestBin) {
        facts.add(side + "tallest_bin", *outcome.tallestBin);
        std::set<std::uintptr_t> partners; // Of lane 0: a new one in each round.
        for (std::size_t index = 0; index < trace.size(); ++index) {
            if (const Step& step = trace.at(index).step; step.operation == Operation::WarpExchange) {
                partners.insert(step.addresses[0]);
            }
        }
        facts.add(side + "shuffle_rounds", partners.size());
    }
    if (outcome.picked == generateKernel) {
        facts.add(side + "same_bytes", outcome.bytesLikeTheCpus);
        facts.add("bytes", input.data.size());
    }
    if (input.recipe && input.recipe->distribution == Distribution::Darts) {
        const std::vector<Dart> darts = dartsOf(*input.recipe);
        const auto inside = std::ranges::count(darts, true, &Dart::inside);
        facts.add("inside", inside);
        facts.add("pi", 4 * static_cast<double>(inside) / static_cast<double>(darts.size()));
    }
}

void addCards(Facts& facts, const kernels::BlockNeeds& block) {
    facts.add("block.threads", block.threads);
    facts.add("block.shared_kb", block.sharedBytes / 1024);
    for (const DeviceProperties& card : knownCards()) {
        std::string name = lowerCase(card.name) + ".";
        std::erase(name, ' ');
        const LaunchPlan plan = planLaunch(card, block, ~0U);
        facts.add(name + "sms", card.smCount);
        facts.add(name + "threads", card.threadsPerSm);
        facts.add(name + "shared_kb", card.sharedPerBlock / 1024);
        facts.add(name + "counters", card.sharedPerBlock / sizeof(std::uint32_t));
        facts.add(name + "blocks", plan.occupancy.blocksPerSm);
        facts.add(name + "grid", plan.grid);
        facts.add(name + "occupancy", plan.occupancy.share, percent(plan.occupancy.share));
        facts.add(name + "limit", 0, plan.occupancy.limitedBy);
    }
}

void addSpeeds(Facts& facts, const Match& match) {
    const CaseResult& race = match.result;
    for (std::size_t row = 0; row < race.rows.size(); ++row) {
        facts.add(fmt::format("speed.{}", row + 1), race.rows[row].gigabytesPerSecond());
    }
    if (!race.ceiling || race.rows.empty()) {
        return;
    }
    const auto bytes = static_cast<double>(race.bytes);
    facts.add("speed.ceiling", race.ceiling->gigabytesPerSecond());
    facts.add("speed.bus", bytes / race.uploadSeconds / 1e9);
    facts.add("race.size", bytes, byteSize(race.bytes));
    facts.add("race.cores", match.run->machine.cores);
    const std::map<double, std::string> steps{{race.uploadSeconds, "upload"},
                                              {race.countSeconds(race.rows.front()), "kernel"},
                                              {race.rows.front().downloadSeconds, "download"}};
    for (const auto& [seconds, name] : steps) {
        facts.add("time." + name, seconds, duration(seconds));
    }
    facts.add("time.longest", steps.rbegin()->first, steps.rbegin()->second);
    facts.add("time.start", match.run->machine.startSeconds, duration(match.run->machine.startSeconds));
}

} // namespace

LessonText readLesson(const Lesson& lesson, std::span<const Trace* const> traces, std::span<const BenchRun> recorded) {
    Facts facts;
    facts.add("lanes", kernels::warpLanes);
    facts.add("banks", sharedBanks);
    facts.add("sector_bytes", sectorBytes);
    for (std::size_t side = 0; side < traces.size(); ++side) {
        addTrace(facts, side == 0 ? "left." : "right.", *traces[side]);
    }
    addCards(facts, lesson.block);
    if (const std::optional<Match> match = findMatch(recorded, lesson.race)) {
        addSpeeds(facts, *match);
    }
    LessonText lessonText{
        facts.filled(lesson.body), facts.filled(lesson.question), {}, 0, facts.filled(lesson.explanation)};
    for (const std::string& choice : lesson.choices) {
        lessonText.choices.push_back(facts.filled(choice));
    }
    const std::string answer = facts.textOf(lesson.answer);
    if (std::ranges::count(lessonText.choices, answer) != 1) {
        throw UsageError(
            fmt::format("This lesson's answer is {}, and exactly one of its choices must be that.", answer));
    }
    lessonText.rightChoice =
        static_cast<std::size_t>(std::ranges::find(lessonText.choices, answer) - lessonText.choices.begin());
    return lessonText;
}

} // namespace warptally
