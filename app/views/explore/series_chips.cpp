#include "app/views/explore/series_chips.h"

#include "app/charts/chart_text.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"
#include "engine/report/descriptions.h"

#include <QStyleOptionButton>
#include <QStylePainter>

namespace warptally {
namespace {

constexpr std::size_t mostOverlaid = 4;

} // namespace

/// Its name gives way where there is no room.
class Chip : public QPushButton {
public:
    /// `mark` follows the name, and `hint` says what a click does.
    Chip(QString mark, QString hint) : m_mark(std::move(mark)), m_hint(std::move(hint)) {
        setRole(this, "chip");
        setFocusPolicy(Qt::TabFocus);
        setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    }

    void showName(const QString& name) {
        if (name != std::exchange(m_name, name)) {
            setText(QString(name).replace("&", "&&") + m_mark);
            setToolTip(plainToolTip(name + "\n" + m_hint));
        }
    }

    QSize minimumSizeHint() const override { return {52, sizeHint().height()}; }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QStyleOptionButton option;
        initStyleOption(&option);
        const int room = fontMetrics().horizontalAdvance(m_name) + 1 - (sizeHint().width() - width());
        option.text = fontMetrics().elidedText(m_name, Qt::ElideLeft, room).replace("&", "&&") + m_mark;
        QStylePainter(this).drawControl(QStyle::CE_PushButton, option);
    }

private:
    QString m_name;
    QString m_mark;
    QString m_hint;
};

SeriesChips::SeriesChips(Document& document, Pins& pins)
    : m_document(document), m_pins(pins), m_own(new Chip("", "Click to pick its colour.")) {
    setName(m_own, "Open series");
    setName(m_manyChannels, "Channel");
    m_manyChannels->setMinimumContentsLength(12);
    m_fewChannels->hide(); // Together they would widen the window, and no data needs both.
    m_manyChannels->hide();
    m_pin->setToolTip("Keep this histogram on the chart while you look at another file, page, column or region.");
    setLayout(makeRow({m_fewChannels, m_manyChannels, m_own, m_row, m_pin}, {6}));
    connect(m_fewChannels, &Segments::currentChanged, this, &SeriesChips::choose);
    connect(m_manyChannels, &Select::activated, this, &SeriesChips::choose);
    connect(m_own, &QPushButton::clicked, this,
            [this] { askForColor(*this, qt(m_channels.at(0).name), theme().channelColor(m_channels, 0)); });
    connect(m_pin, &QPushButton::clicked, this, &SeriesChips::pinWanted);
}

void SeriesChips::offerChannels(const Result& result) {
    const DatasetInfo& info = result.whole ? result.whole->info : result.source;
    const bool offersLuma = info.hasColors() && result.whole;
    if (info.channels == m_channels && offersLuma == m_offersLuma) {
        return;
    }
    m_channels = info.channels;
    m_offersLuma = offersLuma;
    QStringList choices{info.hasColors() ? "RGB" : "All"};
    for (const Channel& each : m_channels) {
        choices += shortChannelName(each);
    }
    const bool many = m_channels.size() > mostOverlaid || choices.join("").size() > 28;
    if (many) {
        choices = QStringList{m_channels.size() > mostOverlaid ? "First four" : "All"};
        for (const Channel& each : m_channels) {
            choices += qt(printable(each.name));
        }
    }
    choices += offersLuma ? QStringList{"Luma"} : QStringList();
    m_fewChannels->setChoices(many ? QStringList() : choices);
    m_fewChannels->setVisible(!many && m_channels.size() > 1);
    m_manyChannels->clear();
    m_manyChannels->addItems(choices);
    m_manyChannels->setVisible(many);
}

void SeriesChips::choose(int index) {
    index = index < m_manyChannels->count() ? index : 0;
    m_document.revise([&](Request& request) {
        changeSubset(request.source, [&](Subset& subset) { subset.luma = index == lumaChoice(); });
        request.channel.reset();
        if (index != 0 && index != lumaChoice()) {
            request.channel = static_cast<unsigned>(index - 1);
        }
    });
}

std::vector<unsigned> shownChannels(const Result& result) {
    const Channels& names = result.source.channels;
    if (result.channel) {
        return {*result.channel};
    }
    std::vector<unsigned> channels;
    for (unsigned each = 0; each < std::min(names.size(), mostOverlaid); ++each) {
        channels.insert(channels.end(), each == 3 && names.size() == 4 && result.source.hasColors() ? 0 : 1, each);
    }
    return channels;
}

void SeriesChips::offerPins() {
    if (std::exchange(m_pinned, m_pins.names()) == m_pins.names()) {
        return;
    }
    for (QPushButton* const chip : std::exchange(m_chips, {})) {
        chip->setParent(nullptr); // It may be in the middle of its click.
        chip->deleteLater();
    }
    for (const QString& name : m_pinned) {
        auto* chip = new Chip("  ×", "Click to remove it.");
        chip->showName(name);
        setName(chip, "Remove " + name);
        connect(chip, &QPushButton::clicked, this, [this, index = m_chips.size()] { m_pins.remove(index); });
        m_row->addWidget(m_chips.emplace_back(chip));
    }
}

void SeriesChips::refresh(const std::vector<ChartTrace>& traces, bool withPins) {
    const Result& result = *m_document.result();
    const Request& request = *m_document.request();
    const QSignalBlocker quiet(m_fewChannels);
    offerChannels(result);
    offerPins();
    const auto* const asked = request.channel ? std::get_if<unsigned>(&*request.channel) : nullptr;
    const int found = request.channel && result.channel ? static_cast<int>(*result.channel) + 1 : 0;
    const int chosen = asked != nullptr ? static_cast<int>(*asked) + 1 : found;
    m_choice = subsetOf(request.source).luma ? std::max(lumaChoice(), 0) : chosen;
    m_fewChannels->setCurrent(m_choice);
    m_manyChannels->setCurrentIndex(m_choice);
    for (unsigned channel = 0; channel < std::min(m_channels.size(), mostOverlaid); ++channel) {
        m_fewChannels->setColor(static_cast<int>(channel) + 1, theme().channelColor(m_channels, channel));
    }
    m_own->setVisible(m_channels.size() == 1);
    m_own->showName(
        qt(result.source.entries.size() > 1 ? printable(result.source.entry) : nameWithPart(result.source)));
    setDot(m_own, theme().channelColor(m_channels, 0));
    m_pin->setVisible(withPins);
    for (qsizetype index = 0; index < m_chips.size(); ++index) {
        const auto trace = std::ranges::find_if(
            traces, [&](const ChartTrace& each) { return each.pin != nullptr && each.pin->name == m_pinned[index]; });
        m_chips[index]->setVisible(withPins);
        setDot(m_chips[index], trace != traces.end() && !trace->swatch.isDashed ? trace->swatch.color : theme().muted);
    }
}

} // namespace warptally
