#include "engine/learn/facts.h"

#include "engine/core/errors.h"
#include "engine/core/number_text.h"
#include "engine/core/wording.h"
#include "engine/learn/known_cards.h"
#include "engine/learn/markdown.h"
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

    /// A name; or names and numbers that multiply and divide, from left to right.
    std::string textOf(const std::string& expression) const {
        if (expression.find_first_of("*/") == expression.npos) {
            return at(expression).second;
        }
        double value = 1;
        for (std::size_t start = 0; start <= expression.size();) {
            const std::size_t end = std::min(expression.find_first_of("*/", start), expression.size());
            const std::string term = expression.substr(start, end - start);
            const std::optional<double> number = numberSpelt<double>(term);
            const double factor = number ? *number : at(term).first;
            value = start != 0 && expression[start - 1] == '/' ? value / factor : value * factor;
            start = end + 1;
        }
        return rounded(value);
    }

    std::string filled(const std::string& text) const {
        std::string result;
        Fences fences;
        for (std::size_t start = 0; start < text.size();) {
            const std::string line = text.substr(start, std::min(text.find('\n', start), text.size()) - start + 1);
            result += filledLine(line, fences.isCode(line));
            start += line.size();
        }
        return result;
    }

private:
    /// In code, a brace is only a brace unless a fact's name follows it.
    std::string filledLine(const std::string& line, bool isFenced) const {
        std::string result;
        bool isQuoted = false;
        for (std::size_t at = 0; at < line.size(); ++at) {
            const bool isEscape = line.compare(at, 2, "\\{") == 0;
            const std::size_t close = line[at] == '{' ? std::min(line.find('}', at), line.size()) : at;
            const std::string inside = close == at ? "" : line.substr(at + 1, close - at - 1);
            isQuoted = isQuoted != (line[at] == '`');
            if (line[at] == '{' && (!(isFenced || isQuoted) || m_facts.contains(inside.substr(0, inside.find('/'))))) {
                result += textOf(inside);
                at = close;
            } else {
                at += isEscape ? 1 : 0;
                result += line[at];
            }
        }
        return result;
    }

    static std::string rounded(double number) { return readable(number >= 100 ? std::round(number) : number, 3); }

    const std::pair<double, std::string>& at(const std::string& name) const {
        const auto found = m_facts.find(name);
        if (found == m_facts.end()) {
            throw UsageError(
                fmt::format("This lesson asks for {{{}}}, and there is no such fact. For a brace, write \\{{.",
                            trimmed(name).substr(0, 40)));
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
        facts.add(side + "bins_used", std::ranges::count_if(outcome.histogram->counts(0), std::identity()));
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
        facts.add(name + "sm_shared_kb", card.sharedPerSm / 1024);
        facts.add(name + "reserved_kb", card.sharedReserved / 1024);
        facts.add(name + "counters", card.sharedPerBlock / sizeof(std::uint32_t));
        facts.add(name + "blocks", plan.occupancy.blocksPerSm);
        facts.add(name + "grid", plan.grid);
        facts.add(name + "occupancy", plan.occupancy.share, percent(plan.occupancy.share));
        facts.add(name + "limit", 0, plan.occupancy.limitedBy);
    }
}

/// `data` is a distribution and a dot, or nothing.
void addRows(Facts& facts, const std::string& data, const CaseResult& race) {
    for (std::size_t row = 0; row < race.rows.size(); ++row) {
        const double seconds = race.countSeconds(race.rows[row]);
        facts.add(fmt::format("speed.{}{}", data, row + 1), race.rows[row].gigabytesPerSecond());
        facts.add(fmt::format("time.{}{}", data, row + 1), seconds, duration(seconds));
    }
}

void addFirstRace(Facts& facts, const Match& match) {
    const CaseResult& race = match.result;
    addRows(facts, "", race);
    if (!race.ceiling || race.rows.empty()) {
        return;
    }
    const auto bytes = static_cast<double>(race.bytes);
    facts.add("speed.ceiling", race.ceiling->gigabytesPerSecond());
    facts.add("speed.bus", bytes / race.uploadSeconds / 1e9);
    facts.add("race.size", bytes, byteSize(race.bytes));
    facts.add("race.samples", race.bytes / bytesOf(race.type));
    facts.add("time.ceiling", race.countSeconds(*race.ceiling), duration(race.countSeconds(*race.ceiling)));
    facts.add("race.cores", match.run->machine.cores);
    const std::set<std::pair<double, std::string>> steps{{race.uploadSeconds, "upload"},
                                                         {race.countSeconds(race.rows.front()), "kernel"},
                                                         {race.rows.front().downloadSeconds, "download"}};
    for (const auto& [seconds, name] : steps) {
        facts.add("time." + name, seconds, duration(seconds));
    }
    facts.add("time.longest", steps.rbegin()->first, steps.rbegin()->second);
    facts.add("time.start", match.run->machine.startSeconds, duration(match.run->machine.startSeconds));
}

} // namespace

LessonText readLesson(const Lesson& lesson, std::span<const Trace* const> traces, const RecordedRuns& recorded) {
    Facts facts;
    facts.add("lanes", kernels::warpLanes);
    facts.add("banks", sharedBanks);
    facts.add("sector_bytes", sectorBytes);
    for (std::size_t side = 0; side < traces.size(); ++side) {
        addTrace(facts, side == 0 ? "left." : "right.", *traces[side]);
    }
    addCards(facts, lesson.block);
    for (const BenchCase& race : lesson.races) {
        if (const std::optional<Match> match = speedsOf(lesson, race, recorded)) {
            addRows(facts, match->result.data + ".", match->result);
            if (&race == lesson.races.data()) {
                addFirstRace(facts, *match);
            }
        }
    }
    LessonText text = lesson.text;
    for (std::string* const part : {&text.body, &text.question, &text.explanation, &text.task}) {
        *part = facts.filled(*part);
    }
    for (std::vector<std::string>* const list : {&text.choices, &text.hints}) {
        std::ranges::transform(*list, list->begin(), std::bind_front(&Facts::filled, &facts));
    }
    if (!text.choices.empty() && !text.rightChoice) {
        const std::string answer = facts.textOf(lesson.answer);
        if (std::ranges::count(text.choices, answer) != 1) {
            throw UsageError(
                fmt::format("This lesson's answer is {}, and exactly one of its choices must be that.", answer));
        }
        text.rightChoice = std::ranges::find(text.choices, answer) - text.choices.begin();
    }
    return text;
}

} // namespace warptally
