#include "app/views/explore/top_values_panel.h"

#include "app/charts/chart_text.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"

namespace warptally {

TopValuesPanel::TopValuesPanel(Document& document, Inspection& inspection)
    : m_inspection(inspection), m_query(
                                    this, [this] { refresh(); }, document.engine()) {
    setLayout(makeColumn({m_note, {makeScroller(m_table, "page"), 1}}, {4}));
    onThemeChange(this, [this] { refresh(); });
}

std::optional<std::size_t> TopValuesPanel::listed() const {
    return isVisible() ? std::optional<std::size_t>(m_content.channels.size() == 1 ? 100 : 10) : std::nullopt;
}

void TopValuesPanel::setContent(const ChartContent& content) {
    if (content.result != m_content.result || content.channels != m_content.channels ||
        content.labels != m_content.labels) {
        m_content = content;
        ask();
    }
}

void TopValuesPanel::ask() {
    m_query.ask(m_content.result, listed() ? std::optional(Questions{m_content.channels, listed()}) : std::nullopt);
    refresh();
}

void TopValuesPanel::refresh() {
    const std::shared_ptr<const Answers>& answers = m_query.answers();
    const std::optional<Diagnostic>& failure = m_query.failure();
    m_note->setText(failure ? capitalized(qt(failure->text)) : "Counting…");
    m_note->setVisible(!answers);
    std::vector<FactTable::Line> lines;
    for (const auto& [channel, top] : answers ? answers->top : std::map<unsigned, TopValues>()) {
        const DatasetInfo& info = m_content.result->source;
        const bool isAlone = info.channelCount() == 1;
        lines.push_back({{isAlone ? "Different values" : "Different in " + shortChannelName(info.channels[channel]),
                          {},
                          isAlone ? theme().text : theme().channelColor(info.channels, channel)},
                         {qt(grouped(top.distinct))},
                         {}});
        lines.push_back({{"Value"}, {"Count", {}, theme().muted}, {"Share", {}, theme().muted}});
        for (const auto& [value, count] : top.commonest) {
            const QString text =
                isFloat(info.type) ? qt(spell({value, value}, info.type)) : valueLabel(value, m_content.labels);
            const ValueSelection selection{"Value " + text.toStdString() +
                                               (isAlone ? "" : " in " + printable(info.channels[channel].name)),
                                           info.type,
                                           {channel},
                                           {keysOf(info.type, value)}};
            lines.push_back(
                {{text, "Click to see where.", {}, [this, selection] { m_inspection.select(selection); }},
                 {qt(grouped(count))},
                 {qt(percent(static_cast<double>(count) / static_cast<double>(m_content.result->samples(channel))))}});
        }
    }
    m_table->setLines(std::move(lines));
}

} // namespace warptally
