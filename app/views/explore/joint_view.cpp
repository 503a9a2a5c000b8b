#include "app/views/explore/joint_view.h"

#include "app/document/parts.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"
#include "engine/report/descriptions.h"

namespace warptally {
namespace {

unsigned jointBinAt(const BinSpec& bins, double place) {
    return std::min(static_cast<unsigned>(place * bins.size()), bins.size() - 1);
}

/// "red 16 to 31"
QString describeSide(const JointResult& joint, std::size_t side, unsigned first, unsigned last) {
    const std::span<const double> edges = joint.bins[side].edges();
    const SampleType type = joint.types[side];
    const std::optional<KeyRange> keys = isFloat(type) ? std::nullopt : keysOfBins(type, joint.bins[side], first, last);
    const std::string low = readable(keys ? valueOfKey(type, keys->first) : edges[first], 4);
    const std::string high = readable(keys ? valueOfKey(type, keys->last) : edges[last + 1], 4);
    return qt(printable(joint.names[side]) + " " + (low == high ? low : low + " to " + high));
}

HeatMap mapOf(const std::shared_ptr<const JointResult>& joint, bool logarithmic) {
    const auto axisOf = [&](std::size_t side) {
        const BinSpec& bins = joint->bins[side];
        return HeatMap::Axis{{bins.low(), bins.high()},
                             isFloat(joint->types[side]) ? TickSteps::Decimal : TickSteps::Whole};
    };
    const auto fullest = static_cast<std::size_t>(std::ranges::max_element(joint->counts) - joint->counts.begin());
    const std::uint64_t most = joint->counts[fullest];
    const auto middleOf = [&](std::size_t side, std::size_t bin) {
        return (static_cast<double>(bin) + 0.5) / joint->bins[side].size();
    };
    HeatMap::Layer layer{"pairs", [] { return theme().accent; }, {}};
    for (const std::uint64_t count : joint->counts) {
        layer.shades.push_back(
            count == 0 ? 0 : shadeOf(static_cast<double>(count), 1, static_cast<double>(most), logarithmic));
    }
    return {static_cast<int>(joint->bins[0].size()),
            static_cast<int>(joint->bins[1].size()),
            {std::move(layer)},
            axisOf(0),
            axisOf(1),
            {qt(printable(joint->names[0])), qt(printable(joint->names[1]))},
            qt("Shade: up to " + counted(most, "pair") + ", in the ring" + (logarithmic ? "; logarithmic" : "")),
            [joint](const QPointF& place) {
                const unsigned x = jointBinAt(joint->bins[0], place.x());
                const unsigned y = jointBinAt(joint->bins[1], place.y());
                return describeSide(*joint, 0, x, x) + ", " + describeSide(*joint, 1, y, y) + ": " +
                       qt(counted(joint->counts[std::size_t{x} * joint->bins[1].size() + y], "pair"));
            },
            QPointF(middleOf(0, fullest / joint->bins[1].size()), middleOf(1, fullest % joint->bins[1].size()))};
}

} // namespace

JointView::JointView(Document& document, Inspection& inspection, Pins& pins)
    : m_document(document), m_inspection(inspection), m_pins(pins),
      m_query(
          this,
          [this](const std::optional<Diagnostic>& failure) {
              m_problem = failure ? inWindowTerms(*failure) : "";
              draw();
          },
          [&engine = document.engine()](const JointRequest& request, const auto& progress) {
              return engine.joint(request, progress.stop);
          }) {
    setName(m_chart, "Joint histogram");
    QFormLayout* const form = makeForm();
    QFormLayout* const manders = makeForm();
    manders->setContentsMargins({});
    m_manders->setLayout(manders);
    for (const int side : {0, 1}) {
        const QString axis = side == 0 ? "X" : "Y";
        auto* field = new Select({"Otsu", "Triangle", "0"}, true);
        setName(m_sides.at(side), axis);
        setName(field, axis + " present above");
        field->setToolTip("For Manders' coefficients: a rule, a value, or a percentile such as 95%.");
        form->addRow(makeLabel(axis, "muted"), m_sides.at(side));
        manders->addRow(makeLabel(axis + " above", "muted"), field);
        connect(field, &Select::chosen, this, [this, side](const QString& text) {
            m_document.guarded([&] { m_thresholds.at(side) = thresholdRuleSpelt(text.toStdString()); });
        });
    }
    QFrame* const controls = makeFrame(makeColumn({form, m_figures, m_manders, Stretch{1}}, {10, {0, 8, 0, 0}}));
    controls->setFixedWidth(fontMetrics().horizontalAdvance("Manders, X  1,234,567,890") + 24);
    setLayout(makeRow({{m_chart, 1}, controls}, {0}));

    connect(m_sides[0], &Select::chosen, this, [this] {
        // Pairs are shown in the preview of the open column, so that is always x.
        if (const Choice choice = m_choices[0].at(m_sides[0]->currentIndex());
            choice.name && m_document.result()->source.channelCount() == 1) {
            m_document.revise([&](Request& request) { chooseEntry(request, *choice.name); });
        }
        refresh();
    });
    connect(m_sides[1], &Select::chosen, this, &JointView::refresh);
    connect(m_chart, &HeatMapChart::picked, this, &JointView::select);
    connect(&document, &Document::changed, this, &JointView::refresh);
    connect(&pins, &Pins::changed, this, &JointView::refresh);
    connect(&inspection, &Inspection::changed, this, [this] {
        if (!m_inspection.pairs()) {
            m_chart->setBox({}, true);
        }
    });
    m_chart->setBox({}, true);
}

void JointView::setLogarithmic(bool logarithmic) {
    if (logarithmic != std::exchange(m_logarithmic, logarithmic)) {
        draw();
    }
}

void JointView::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void JointView::hideEvent(QHideEvent* /*event*/) {
    refresh();
}

void JointView::offer(const Result& result) {
    const DatasetInfo& info = result.source;
    std::vector<Choice> own;
    for (const Channel& channel : info.channelCount() > 1 ? info.channels : Channels()) {
        own.push_back({qt(printable(channel.name)), channel.name});
    }
    const auto open = std::ranges::find(info.entries, info.entry, &Entry::name);
    for (const Entry& entry : info.entries) {
        if (info.channelCount() == 1 && info.entries.size() > 1 && entry.countable && !entry.holdsLabels &&
            open != info.entries.end() && elementsOf(entry.axes) == elementsOf(open->axes)) {
            own.push_back({qt(printable(entry.name)), entry.name});
        }
    }
    std::array<std::vector<Choice>, 2> choices{own.empty() ? std::vector<Choice>{{qt(shortName(info))}} : own, own};
    for (const Pinned& pin : m_pins.latest()) {
        const Channels& channels = pin.result->source.channels;
        for (unsigned channel = 0; channel < channels.size(); ++channel) {
            if (pin.channel.value_or(channel) == channel && pin.result->whole) {
                choices[1].push_back({pin.channel || channels.size() == 1
                                          ? pin.name
                                          : qt(printable(channels[channel].name)) + " of " + pin.name,
                                      channels.size() > 1 ? std::optional(channels[channel].name) : std::nullopt,
                                      pin.result->request.source});
            }
        }
    }
    choices[1].push_back({.label = "Next sample", .isNext = true});
    const auto labelsOf = [](const std::vector<Choice>& all) {
        QStringList labels;
        std::ranges::transform(all, std::back_inserter(labels), &Choice::label);
        return labels;
    };
    for (const std::size_t side : {0, 1}) {
        Select* const field = m_sides[side];
        const QStringList labels = labelsOf(choices[side]);
        const QString was = field->currentText();
        const bool isNew = labels != labelsOf(m_choices[side]);
        if (isNew) {
            field->clear();
            field->addItems(labels);
        }
        if (side == 0 && info.channelCount() == 1 && !own.empty()) {
            field->setCurrentIndex(static_cast<int>(labels.indexOf(qt(printable(info.entry)))));
        } else if (isNew) { // By default, y is the first that is not x.
            const int usual = side == 1 && labels.front() == m_sides[0]->currentText() ? 1 : 0;
            field->setCurrentIndex(labels.contains(was) && was != "Next sample" ? static_cast<int>(labels.indexOf(was))
                                                                                : usual);
        }
        field->setToolTip(plainToolTip(field->currentText()));
    }
    m_choices = std::move(choices);
}

void JointView::refresh() {
    const std::shared_ptr<const Result>& result = m_document.result();
    if (!isVisible() || !result || m_document.isCounting() || !result->whole) {
        // It would hold up the count. What it last drew stays until there is something newer.
        if (isWorking()) {
            m_query.forget();
        }
        if (result && (result->whole != m_counted || !m_counted)) {
            m_query.forget();
            m_problem = result->whole ? "" : "A saved result has no pairs to count.";
            draw();
        }
        return;
    }
    offer(*result);
    if (m_sides[0]->currentIndex() < 0) {
        m_query.forget();
        m_problem = "Choose a column of numbers.";
        draw();
        return;
    }
    const Choice& x = m_choices[0].at(m_sides[0]->currentIndex());
    const Choice& y = m_choices[1].at(m_sides[1]->currentIndex());
    JointRequest request{{result->request.source, y.source, x.name, y.name, y.isNext}, {}};
    const bool hasStains = result->source.height != 0; // Manders' coefficients are for pictures.
    request.thresholds = hasStains ? m_thresholds : request.thresholds;
    m_manders->setVisible(hasStains);
    if (isFloat(result->source.type) && result->source.pixels < 1 << 16) {
        request.bins[0].bins = request.bins[1].bins = 64; // Or each cell would be a speck.
    }
    request.counting.device = result->request.device;
    if (std::exchange(m_counted, result->whole) != result->whole) {
        m_query.forget();
    }
    if (request != m_query.question()) {
        m_problem.clear();
        m_query.start(request);
        if (m_inspection.pairs()) {
            m_inspection.select({});
        }
        if (!m_query.answer()) {
            draw();
        }
    }
}

void JointView::draw() {
    const std::shared_ptr<const JointResult>& joint = m_query.answer();
    if (!joint) {
        m_chart->setMap(nullptr, m_problem.isEmpty() ? "Counting…" : m_problem);
        m_figures->setLines({});
        return;
    }
    const auto coefficient = [](const std::optional<double>& value, const QString& meaning) {
        return FactTable::Cell{value ? QString::number(std::round(*value * 1000) / 1000 + 0.0, 'f', 3) : "–", meaning};
    };
    std::vector<FactTable::Line> lines{
        {{"Pearson"}, coefficient(joint->pearson, "From the samples, not from the bins. A constant side has none.")}};
    for (std::size_t side = 0; side < 2 && !m_manders->isHidden(); ++side) {
        const QString meaning = qt("The share of the sum of " + printable(joint->names[side]) + " that is where " +
                                   printable(joint->names[1 - side]) + " is above " +
                                   readable(joint->thresholds[1 - side]) + ". Values below 0 have none.");
        lines.push_back(
            {{side == 0 ? "Manders, X" : "Manders, Y", meaning}, coefficient(joint->manders[side], meaning)});
    }
    lines.insert(lines.end(), m_manders->isHidden() ? 0 : 1,
                 {{"Thresholds"}, {qt(rounded(joint->thresholds[0], 4) + "; " + rounded(joint->thresholds[1], 4))}});
    for (const auto& [name, count] :
         {std::pair("Pairs", joint->pairs), {"In no cell", joint->outside}, {"Left out", joint->ignored}}) {
        lines.insert(lines.end(), count != 0 ? 1 : 0, {{name}, {qt(grouped(count))}});
    }
    HeatMap map = mapOf(joint, m_logarithmic);
    map.captions.title = qt(describeSubject(*m_document.result()));
    map.captions.note = qt(counted(joint->pairs, "pair")) + (joint->pearson ? "; Pearson " + lines[0][1].text : "");
    m_chart->setMap(std::make_shared<const HeatMap>(std::move(map)));
    m_figures->setLines(std::move(lines));
}

void JointView::select(const QPointF& from, const QPointF& to) {
    const std::shared_ptr<const JointResult> joint = result();
    const std::optional<JointRequest>& asked = request();
    if (!joint || !asked || from == to) {
        m_inspection.select({});
        return;
    }
    const QRectF box = QRectF(from, to).normalized();
    PairSelection pairs{asked->pairs, {}};
    QStringList title;
    std::array<std::array<double, 2>, 2> ends{{{box.left(), box.right()}, {box.top(), box.bottom()}}};
    for (const std::size_t side : {0, 1}) {
        const BinSpec& bins = joint->bins[side];
        const unsigned first = jointBinAt(bins, ends[side][0]);
        const unsigned last = jointBinAt(bins, ends[side][1]);
        const std::optional<KeyRange> keys = keysOfBins(joint->types[side], bins, first, last);
        if (!keys) {
            m_inspection.select({});
            return;
        }
        pairs.keys[side] = *keys;
        title += describeSide(*joint, side, first, last);
        ends[side] = {1.0 * first / bins.size(), (last + 1.0) / bins.size()};
    }
    m_inspection.selectPairs(ValueSelection{title.join(" with ").toStdString()}, pairs);
    m_chart->setBox({QPointF(ends[0][0], ends[1][0]), QPointF(ends[0][1], ends[1][1])}, true);
}

} // namespace warptally
