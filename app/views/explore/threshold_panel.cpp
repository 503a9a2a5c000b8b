#include "app/views/explore/threshold_panel.h"

#include "app/charts/chart_text.h"
#include "app/document/remedies.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"

namespace warptally {
namespace {

/// Of the values over `cut`, with any infinity.
std::optional<KeyRange> keysOver(SampleType type, Value cut) {
    const kernels::Encoding& encoding = encodingOf(type);
    if (!isFloat(type)) {
        return keysIn({std::floor(cut) + 1, std::numeric_limits<Value>::infinity()}, type);
    }
    auto below = static_cast<double>(cut);
    below = below > cut ? std::nextafter(below, -HUGE_VAL) : below;
    return KeyRange{firstKeyFrom(type, below, true).value_or(encoding.lastFinite + 1), encoding.lastFinite + 1};
}

/// Of the values that are not over `cut`.
std::optional<KeyRange> keysUpTo(SampleType type, Value cut) {
    const std::optional<KeyRange> over = keysOver(type, cut);
    const std::uint64_t first = isFloat(type) ? encodingOf(type).firstFinite - 1 : 0;
    return over && over->first == first
               ? std::nullopt
               : std::optional(KeyRange{first, over ? over->first - 1 : encodingOf(type).lastFinite});
}

std::optional<KeyRange> keysUnder(SampleType type, Value cut) {
    return keysUpTo(type, std::nextafter(cut, -std::numeric_limits<Value>::infinity()));
}

} // namespace

ThresholdPanel::ThresholdPanel(Document& document, Inspection& inspection)
    : m_document(document), m_inspection(inspection), m_query(
                                                          this, [this] { refresh(); }, document.engine()) {
    setName(m_field, "Cut at");
    m_field->setToolTip("Pick a rule, or type a value or a percentile. The line on the chart can then be dragged.");
    m_symmetric->setCheckable(true);
    m_symmetric->setToolTip("Clip the magnitudes, and give the error of quantising what is left to 8 and to 4 bits.");
    m_light->setCheckable(true);
    QPushButton* const save = makeButton("Save mask…", "quiet");
    QPushButton* const only = makeButton("Count only these", "quiet");
    m_light->setToolTip("Light up the samples above the threshold, wherever it goes.");
    only->setToolTip("Leave out the samples that are not above the threshold.");
    m_actions->setLayout(makeRow({m_light, save, only, Stretch{1}}, {2}));
    setLayout(makeColumn({makeRow({makeLabel("Cut at", "muted"), {m_field, 1}, m_symmetric}, {8}),
                          m_note,
                          {makeScroller(m_table, "page"), 1},
                          m_actions},
                         {4}));
    connect(m_field, &Select::chosen, this, [this](const QString& typed) {
        const QString text = withoutDigitGroups(typed.trimmed());
        const bool isNone = text.isEmpty() || text.compare("None", Qt::CaseInsensitive) == 0;
        m_document.guarded(
            [&] { setRule(isNone ? std::nullopt : std::optional(thresholdRuleSpelt(text.toStdString()))); });
    });
    connect(m_symmetric, &QPushButton::toggled, this, [this](bool on) {
        setRule(on && !m_rule ? ThresholdRule{ThresholdRule::Percentile, 99.9L} : m_rule);
    });
    connect(m_light, &QPushButton::clicked, this, [this](bool on) {
        m_light->setChecked(false);
        m_document.guarded([&] {
            if (on) {
                above();
            }
            m_light->setChecked(on);
        });
        light();
    });
    connect(&inspection, &Inspection::changed, this, [this] { // The user has made another selection, or cleared it.
        if (m_lit && m_inspection.selection() != m_lit && m_document.result() == m_content.result) {
            m_light->setChecked(false);
            m_lit.reset();
        }
    });
    connect(save, &QPushButton::clicked, this, &ThresholdPanel::maskWanted);
    connect(only, &QPushButton::clicked, this, [this] { m_document.guarded([this] { countOnlyAbove(); }); });
    onThemeChange(this, [this] { refresh(); });
}

std::optional<ThresholdRule> ThresholdPanel::rule() const {
    std::optional<ThresholdRule> applied = m_rule;
    if (applied) {
        applied->symmetric = m_symmetric->isChecked() && m_content.result && isSigned(m_content.result->source.type);
    }
    return applied;
}

void ThresholdPanel::setContent(const ChartContent& content) {
    if (content.result != m_content.result || content.channels != m_content.channels) {
        m_content = content;
        setRule(m_rule);
    }
}

void ThresholdPanel::cutAt(Value value) {
    setRule(ThresholdRule{ThresholdRule::Given, rule().value_or(ThresholdRule{}).symmetric ? std::abs(value) : value});
}

void ThresholdPanel::setRule(const std::optional<ThresholdRule>& rule) {
    m_rule = rule;
    m_query.ask(m_content.result, rule ? std::optional(Questions{m_content.channels, {}, this->rule()}) : std::nullopt);
    refresh();
}

std::optional<Threshold> ThresholdPanel::thresholdOf(unsigned channel) const {
    const std::shared_ptr<const Answers>& answers = m_query.answers();
    return answers && answers->thresholds.contains(channel) ? answers->thresholds.at(channel) : std::nullopt;
}

QString ThresholdPanel::spelt(Value value) const {
    return (rule().value_or(ThresholdRule{}).symmetric ? "±" : "") + qt(readable(value));
}

std::vector<CutMark> ThresholdPanel::marks() const {
    const std::optional<ThresholdRule> asked = rule();
    std::vector<CutMark> all;
    if (!asked) {
        return all;
    }
    const bool isGiven = asked->kind == ThresholdRule::Given;
    const QString name = isGiven ? "" : m_field->currentText() + ": ";
    for (const unsigned channel : std::span(m_content.channels).first(isGiven ? 0 : m_content.channels.size())) {
        if (const std::optional<Threshold> cut = thresholdOf(channel); cut && !isWorking()) {
            all.push_back({cut->value, name + spelt(cut->value),
                           m_content.channels.size() > 1 ? std::optional(channel) : std::nullopt});
        }
    }
    all.insert(all.end(), isGiven ? 1 : 0, {asked->value, spelt(asked->value), {}});
    for (std::size_t index = 0, end = all.size(); index < end && asked->symmetric; ++index) {
        all.push_back({-all[index].value - (isFloat(m_content.result->source.type) ? 0 : 1), "", all[index].channel});
    }
    return all;
}

ValueSelection ThresholdPanel::above() const {
    const std::optional<Threshold> cut =
        m_content.channels.size() == 1 ? thresholdOf(m_content.channels[0]) : std::nullopt;
    if (!cut || isWorking() || !m_content.result->whole || m_document.result() != m_content.result) {
        throw Error(m_content.channels.size() > 1 ? "Each channel is cut on its own. Choose one above the chart."
                                                  : "There is no threshold on the open data yet.");
    }
    const SampleType type = m_content.result->source.type;
    const bool symmetric = rule().value_or(ThresholdRule{}).symmetric;
    ValueSelection selection{(symmetric ? "Beyond " : "Above ") + spelt(cut->value).toStdString(), type,
                             m_content.channels};
    for (const std::optional<KeyRange>& keys :
         {keysOver(type, cut->value), symmetric ? keysUnder(type, -cut->value) : std::nullopt}) {
        selection.keys.insert(selection.keys.end(), keys ? 1 : 0, keys.value_or(KeyRange{}));
    }
    return selection;
}

void ThresholdPanel::light() {
    std::optional<ValueSelection> wanted;
    if (m_light->isChecked()) {
        attempt([&] { wanted = above(); });
    }
    const bool isOurs = m_lit && m_inspection.selection() == m_lit;
    if (wanted || !isOurs || !isWorking()) { // What is lit stays until the next cut is known.
        m_lit = wanted;
        if (wanted || isOurs) {
            m_inspection.select(wanted);
        }
    }
}

void ThresholdPanel::countOnlyAbove() {
    m_light->setChecked(false);
    ValueSelection rest = above();
    const Value cut = thresholdOf(m_content.channels[0]).value_or(Threshold{}).value;
    const std::optional<KeyRange> keys = keysUpTo(rest.type, cut);
    const std::optional<KeyRange> under =
        rule().value_or(ThresholdRule{}).symmetric ? keysUnder(rest.type, -cut) : std::nullopt;
    const KeyRange inside{under ? under->last + 1 : keys.value_or(KeyRange{}).first, keys.value_or(KeyRange{}).last};
    rest.keys.assign(keys && inside.first <= inside.last ? 1 : 0, inside);
    cutAt(cut); // A rule would go on to cut what is left.
    m_document.revise([&](Request& request) { leaveOut(rest, request); });
}

std::vector<FactTable::Line> ThresholdPanel::lines() const {
    const bool clips = rule().value_or(ThresholdRule{}).symmetric;
    const bool isAlone = m_content.channels.size() == 1;
    std::vector<FactTable::Line> all{{{""}}, {{"Value"}}};
    for (const char* const name : clips ? std::vector{"Clipped", "Kept", "RMS error, 8 bits", "RMS error, 4 bits"}
                                        : std::vector{"Above", "Mean above", "At or below", "Mean at or below"}) {
        all.push_back({{name}});
    }
    for (const unsigned channel : m_content.channels) {
        const Channels& channels = m_content.result->source.channels;
        const std::optional<Threshold> found = thresholdOf(channel);
        const Threshold cut = found.value_or(Threshold{});
        const auto samples = [&](const Threshold::Side& side) {
            const QString count = qt(grouped(side.samples));
            const QString share =
                qt(percent(static_cast<double>(side.samples) /
                           static_cast<double>(std::max<std::uint64_t>(m_content.result->samples(channel), 1))));
            return FactTable::Cell{isAlone ? count + " · " + share : share, count};
        };
        const auto mean = [](const Threshold::Side& side) {
            return FactTable::Cell{side.mean ? qt(rounded(*side.mean, 4)) : "–"};
        };
        const auto error = [&](std::size_t which) {
            const double rms = cut.errors ? cut.errors->at(which) : 0;
            const QString ratio =
                rms > 0 && isAlone ? QString(" · %1 dB").arg(20 * std::log10(cut.rms / rms), 0, 'f', 1) : "";
            return FactTable::Cell{
                cut.errors ? qt(rounded(rms, 3)) + ratio : "–",
                "The RMS error of clipping and rounding to even levels, and the signal's ratio to it."};
        };
        const std::array cells{FactTable::Cell{spelt(cut.value), qt(readable(cut.value, 17))}, samples(cut.above),
                               clips ? samples(cut.atOrBelow) : mean(cut.above),
                               clips ? error(0) : samples(cut.atOrBelow), clips ? error(1) : mean(cut.atOrBelow)};
        all[0].push_back({shortChannelName(channels[channel]), {}, theme().channelColor(channels, channel)});
        for (std::size_t line = 0; line < cells.size(); ++line) {
            all[line + 1].push_back(found ? cells[line] : FactTable::Cell{"–"});
            all[line + 1].back().color = isWorking() ? theme().muted : QColor();
        }
    }
    all.erase(all.begin(), all.begin() + (isAlone ? 1 : 0));
    return all;
}

void ThresholdPanel::refresh() {
    if (!m_content.result) {
        return;
    }
    const QString text = !m_rule                                     ? "none"
                         : m_rule->kind == ThresholdRule::Given      ? qt(readable(m_rule->value, 15))
                         : m_rule->kind == ThresholdRule::Percentile ? qt(readable(m_rule->value, 10)) + "%"
                                                                     : qt(spell(*m_rule));
    m_field->showText(capitalized(text));
    m_symmetric->setVisible(isSigned(m_content.result->source.type));
    const std::optional<Diagnostic>& failure = m_query.failure();
    m_note->setText(failure  ? inWindowTerms(*failure)
                    : m_rule ? ""
                             : "Pick a rule, or type a value or a percentile. It stays from file to file.");
    m_note->setVisible(!m_note->text().isEmpty());
    m_table->setLines(m_rule && !failure ? lines() : std::vector<FactTable::Line>());
    m_actions->setVisible(m_rule && m_content.result->whole);
    light();
    emit changed();
}

} // namespace warptally
