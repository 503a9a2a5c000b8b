#include "app/views/explore/counting_panel.h"

#include "app/options/values.h"
#include "app/views/explore/leave_out_field.h"
#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/report/descriptions.h"
#include "engine/run/registry.h"

#include <fmt/format.h>

namespace warptally {
namespace {

constexpr const char* automatic = "Automatic";
constexpr const char* allOfIt = "All of it";
constexpr const char* perValue = "One per value";

bool isAutomatic(const QString& text) {
    return QString(automatic).startsWith(text.trimmed(), Qt::CaseInsensitive);
}

void chooseBins(BinOptions& options, const QString& text) {
    BinOptions chosen{.range = options.range, .openEnd = options.openEnd, .logarithmic = options.logarithmic};
    if (text == perValue) {
        chosen = {.exact = true};
    } else if (text.startsWith("width ", Qt::CaseInsensitive)) {
        chosen.width = parseNumber(text.mid(6).toStdString());
        chosen.logarithmic = false;
    } else if (!isAutomatic(text)) {
        chosen.bins = parseCount(withoutDigitGroups(text).toStdString(), maxBins);
    }
    chosen.zoom = options.zoom;
    chosen.alsoCover = options.alsoCover;
    options = chosen;
}

void chooseRange(BinOptions& options, QString text) {
    options.range = options.zoom = std::nullopt;
    if (!isAutomatic(text)) {
        options.range = parseInterval(text.replace(" to ", ":").replace(u'−', '-').toStdString());
        options.exact = false;
        options.edges.clear();
    }
}

QString binsText(const BinOptions& options) {
    if (options.width) {
        return qt(fmt::format("Width {}", *options.width));
    }
    if (options.bins) {
        return qt(grouped(*options.bins));
    }
    if (!options.edges.empty()) {
        return "Given edges";
    }
    return options.exact ? perValue : automatic;
}

std::optional<PixelRegion> regionFrom(QString text, const DatasetInfo& info) {
    if (text.trimmed().isEmpty() || text.startsWith("all", Qt::CaseInsensitive)) {
        return std::nullopt;
    }
    if (info.height != 0) {
        return parseRegion(text.toStdString());
    }
    const QStringList ends = text.remove(',').replace(" to ", ":").split(':');
    const std::uint64_t origin = info.hasOffsets() ? info.firstByte : 0;
    const std::uint64_t unit = info.hasOffsets() ? info.pixelBytes() : 1;
    const std::uint64_t first = parseCount(ends.front().toStdString());
    const std::uint64_t end = parseCount(ends.back().toStdString());
    if (ends.size() != 2 || first < origin || first >= end || end - origin > info.pixels * unit) {
        throw UsageError(Option::Region, fmt::format("give a start and a later end, within {} to {}.",
                                                     describePosition(info, 0), describePosition(info, info.pixels)));
    }
    return PixelRegion{(first - origin) / unit, 0, divideUp(end - origin, unit) - (first - origin) / unit, 1};
}

QString regionText(const std::optional<PixelRegion>& roi, const DatasetInfo& info) {
    if (!roi) {
        return allOfIt;
    }
    return qt(info.height != 0 ? fmt::format("{}, {}, {}, {}", roi->x, roi->y, roi->width, roi->height)
                               : describePosition(info, roi->x) + " to " + describePosition(info, roi->x + roi->width));
}

} // namespace

CountingPanel::CountingPanel(Document& document)
    : m_document(document),
      m_bins(new Select({automatic, perValue, "16", "64", "256", "1,024", "4,096", "65,536"}, true)),
      m_range(new Select({automatic, "0 to 1", "-1 to 1", "0 to 256", "0 to 4096", "0 to 65536"}, true)),
      m_spacing(new Select({"Even", "Logarithmic"})), m_region(new Select({allOfIt}, true)) {
    for (const Method* const method : allMethods()) {
        const int place = method->runsOn() == RunsOn::Either ? 0 : m_method->count();
        m_method->insertItem(place, qt(method->id()) + (method->info().reliable ? "" : " (loses counts)"),
                             qt(method->id()));
        m_method->setItemData(place, plainToolTip(qt(method->info().summary)), Qt::ToolTipRole);
    }
    m_bins->setToolTip("Pick one, or type a number of bins, or a width such as “width 10”.");
    m_range->setToolTip("Pick one, or type two numbers, such as “-0.5 to 2”.");

    QFormLayout* const top = makeForm();
    QFormLayout* const bottom = makeForm();
    fillBox(makeCard(this, "Counting"), {top, m_parameters, bottom}, BoxStyle{5, {16, 10, 16, 10}});
    addField(top, "Method", m_method);
    addField(bottom, "Bins", m_bins);
    addField(bottom, "Range", m_range);
    addField(bottom, "Spacing", m_spacing);
    addField(bottom, "Region", m_region);
    addField(bottom, "Leave out", new LeaveOutField(document));
    connect(m_region, &Select::chosen, this, [this](const QString& text) {
        if (!m_document.result() || !m_document.result()->whole) {
            return;
        }
        m_document.revise(
            [&](Request& request) {
                changeSubset(request.source,
                             [&](Subset& subset) { subset.roi = regionFrom(text, m_document.result()->whole->info); });
            },
            Option::Region);
    });

    connect(m_method, &Select::chosen, this, [this] {
        m_document.revise([this](Request& request) {
            if (const std::string method = m_method->currentData().toString().toStdString(); method != request.method) {
                request.method = method;
                request.settings.clear();
            }
        });
    });
    connect(m_bins, &Select::chosen, this, [this](const QString& text) {
        m_document.revise([&](Request& request) { chooseBins(request.bins, text); }, Option::Bins);
    });
    connect(m_range, &Select::chosen, this, [this](const QString& text) {
        m_document.revise([&](Request& request) { chooseRange(request.bins, text); }, Option::Range);
    });
    connect(m_spacing, &Select::chosen, this, [this] {
        m_document.revise([this](Request& request) {
            BinOptions& bins = request.bins;
            bins.logarithmic = m_spacing->currentIndex() == 1;
            bins.zoom.reset();
            if (bins.logarithmic) {
                bins = {.bins = bins.bins,
                        .range = bins.range,
                        .openEnd = bins.openEnd,
                        .logarithmic = true,
                        .alsoCover = bins.alsoCover};
            }
        });
    });
    connect(&document, &Document::changed, this, &CountingPanel::refresh);
}

void CountingPanel::refresh() {
    const Request* const request = m_document.request();
    if (!request) {
        return;
    }
    if (m_document.lacksCard() && !std::exchange(m_marked, true)) {
        for (int item = 0; item < m_method->count(); ++item) {
            const Method& method = methodNamed(m_method->itemData(item).toString().toStdString());
            if (method.runsOn() == RunsOn::Gpu && method.info().reliable) {
                m_method->setItemText(item,
                                      qt(method.id()) + (method.id() == "cub" ? " (needs a card)" : " (emulated)"));
            }
        }
    }
    const auto& result = m_document.result();
    const bool picked = request->method == "auto" && result && !m_document.isBusy() &&
                        result->request.method == "auto" && !result->execution.saved;
    m_method->setItemText(0, picked ? qt(fmt::format("auto ({})", result->execution.plan.method)) : "auto");
    m_method->setCurrentIndex(m_method->findData(qt(request->method)));
    const BinOptions& bins = request->bins;
    m_bins->showText(binsText(bins));
    m_range->showText(bins.range ? qt(fmt::format("{} to {}", bins.range->low, bins.range->high)) : automatic);
    m_spacing->setCurrentIndex(bins.logarithmic ? 1 : 0);
    showParameters(*request);
    const bool hasData = result && result->whole;
    m_method->setEnabled(hasData || !result);
    for (Select* const field : {m_bins, m_range, m_spacing}) {
        field->setEnabled(hasData || !result || result->values);
    }
    m_region->setEnabled(hasData && !std::holds_alternative<Synthetic>(request->source));
    m_region->showText(hasData ? regionText(subsetOf(request->source).roi, result->whole->info) : allOfIt);
    m_region->setToolTip(hasData && result->source.height != 0
                             ? "Drag on the preview, or type X, Y, width and height, such as “10, 20, 640, 480”."
                             : "Drag on the preview, or type where it starts and ends, such as “0x1000 to 0x2000”.");
}

void CountingPanel::showParameters(const Request& request) {
    const std::vector<Parameter>& parameters = methodNamed(request.method).info().parameters;
    if (request.method != std::exchange(m_parametersOf, request.method)) {
        while (m_parameters->rowCount() != 0) {
            m_parameters->removeRow(0);
        }
        QWidget* previous = m_method;
        for (const Parameter& parameter : parameters) {
            auto* field =
                new Select({automatic, QString::number(parameter.least), QString::number(parameter.most)}, true);
            field->setToolTip(plainToolTip(
                qt(fmt::format("{}, from {} to {}.", parameter.description, parameter.least, parameter.most))));
            addField(m_parameters, capitalized(qt(parameter.name)), field);
            setTabOrder(std::exchange(previous, field), field);
            connect(
                field, &Select::chosen, this,
                [this, name = parameter.name](const QString& text) {
                    m_document.revise([&](Request& revised) {
                        revised.settings.erase(name);
                        if (!isAutomatic(text)) {
                            parseSetting(name + "=" + text.toStdString(), revised.settings);
                        }
                    });
                },
                Qt::QueuedConnection);
        }
    }
    for (int row = 0; row < m_parameters->rowCount(); ++row) {
        const auto setting = request.settings.find(parameters[row].name);
        static_cast<Select*>(m_parameters->itemAt(row, QFormLayout::FieldRole)->widget())
            ->showText(setting == request.settings.end() ? automatic : QString::number(setting->second));
    }
}

} // namespace warptally
