#include "app/views/compare/recommendation.h"

#include "app/widgets/controls.h"
#include "engine/core/wording.h"
#include "engine/run/registry.h"

#include <fmt/format.h>

namespace warptally {
namespace {

constexpr std::uint64_t emulatedSamples = 1 << 15;

/// Among the exact rows. Null where there is none.
const Row* fastestOnCard(const CaseResult& result) {
    const Row* best = nullptr;
    for (const Row& row : result.rows) {
        const bool counts = row.onGpu && row.verdict == Verdict::Exact;
        best = counts && (best == nullptr || row.gigabytesPerSecond() > best->gigabytesPerSecond()) ? &row : best;
    }
    return best;
}

} // namespace

Recommendation::Recommendation(Engine& engine)
    : m_costs(
          this, [this](const auto& /*failure*/) { refresh(); }, // Some methods and sizes the emulator does not take.
          [&engine](const Question& question, const Progress<QString>& progress) {
              const TraceInput input =
                  engine.read({question.source, 0.5, emulatedSamples}, question.bins, progress.stop);
              const Counters costs =
                  explain({question.config.method, question.config.settings}, input, progress.stop).outcome.total;
              return qt(" On " + counted(input.view().samples(), "sample") +
                        " from the middle of this data, the emulator counts " +
                        counted(costs.sharedAtomics, "shared atomic") + ", " +
                        counted(costs.globalAtomics, "global one") + ", " + counted(costs.collisions, "collision") +
                        " and " + counted(costs.bankConflicts, "bank conflict") + ".");
          }) {
    setName(this, "Recommendation");
    setTextFormat(Qt::PlainText);
    setWordWrap(true);
    setContentsMargins(3, 4, 0, 4);
    hide();
}

void Recommendation::recommend(const std::vector<RaceTable::Section>& sections,
                               const std::optional<BenchCase>& benchCase) {
    const auto section =
        std::ranges::find_if(sections, [](const auto& each) { return fastestOnCard(each.result) != nullptr; });
    const Row* const best = section != sections.end() ? fastestOnCard(section->result) : nullptr;
    m_verdict.clear();
    const std::vector<const Method*> methods = allMethods();
    const MethodConfig config = best == nullptr                 ? MethodConfig{}
                                : best->config.method == "auto" ? MethodConfig{best->plan.method}
                                                                : best->config;
    const auto method = std::ranges::find(methods, config.method, &Method::id);
    if (best == nullptr || method == methods.end() || !benchCase) {
        m_costs.forget();
    } else {
        const std::optional<double> ratio = section->result.ratioToPeer(*best);
        m_verdict =
            qt("On a card, use " + config.label() + ": " + speedFigure(best->gigabytesPerSecond()) + " GB/s" +
               (ratio && config.method != "cub" ? fmt::format(", or {:.2f} times CUB,", *ratio) : "") +
               (section->standsIn ? " in the nearest recording. " : " in this race. ") + (*method)->info().summary);
        // Only a recording is known to stand for the controls as they are now.
        const Question question{benchCase->source, benchCase->bins, config};
        if (!section->standsIn || question != m_costs.question()) {
            m_costs.forget();
            if (section->standsIn) {
                m_costs.start(question);
            }
        }
    }
    refresh();
}

void Recommendation::refresh() {
    setText(m_verdict + (m_costs.answer() ? *m_costs.answer() : ""));
    setVisible(!m_verdict.isEmpty());
}

} // namespace warptally
