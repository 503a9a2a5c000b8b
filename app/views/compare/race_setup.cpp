#include "app/views/compare/race_setup.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/measure/presets.h"
#include "engine/measure/sweep.h"
#include "engine/report/descriptions.h"
#include "engine/run/registry.h"

#include <QWidgetAction>

namespace warptally {
namespace {

constexpr int openData = -1;

/// Unlike a menu entry, it leaves the menu open. All of its row takes a click.
class MenuBox : public QCheckBox {
public:
    using QCheckBox::QCheckBox;

protected:
    bool hitButton(const QPoint& point) const override { return rect().contains(point); }
};

} // namespace

RaceSetup::RaceSetup(Document& document) : m_document(document) {
    for (const Distribution distribution : allDistributions) {
        m_data->addItem("Synthetic: " + qt(nameOf(distribution)), static_cast<int>(distribution));
    }
    for (const SampleType type : allSampleTypes) {
        m_type->addItem(qt(nameOf(type)));
    }
    for (qulonglong bytes = 1 << 20; bytes <= qulonglong{4} << 30; bytes *= 4) {
        m_size->addItem(qt(byteSize(bytes)), bytes);
    }
    m_size->showText("16 MiB");
    for (unsigned bins = 4; bins <= 1 << 20; bins *= 4) {
        m_bins->addItem(qt(counted(bins, "bin")), bins);
    }
    m_bins->showText("256 bins");
    for (const bool all : {true, false}) {
        m_methods->addAction(all ? "All" : "None", this, [this, all] {
            m_variants.clear();
            for (QCheckBox* const box : m_methods->findChildren<QCheckBox*>()) {
                box->setChecked(all);
            }
        });
    }
    m_methods->addSeparator();
    offerMethods();
    m_methodsButton->setMenu(m_methods);
    m_methodsButton->setToolTip("The methods that race, and whose results are shown");

    setLayout(makeRow({m_data, m_type, m_size, m_bins, m_methodsButton}));
    const std::array<std::tuple<Select*, const char*, int>, 4> fields{{{m_data, "Data to race on", 17},
                                                                       {m_type, "Sample type", 4},
                                                                       {m_size, "Size", 7},
                                                                       {m_bins, "Number of bins", 11}}};
    for (const auto& [field, name, characters] : fields) {
        setName(field, name);
        field->setToolTip(name);
        field->setMinimumContentsLength(characters);
        field->setMinimumWidth(field->fontMetrics().averageCharWidth() * characters * 3 / 4 + 40);
        connect(field, &Select::chosen, this, &RaceSetup::refresh);
    }
    connect(m_size, &Select::chosen, this, [this] { m_sized = true; });
    connect(&document, &Document::opened, this, &RaceSetup::followDocument);
    connect(&document, &Document::changed, this, [this] {
        if (const auto& cards = m_document.cards(); cards && !std::exchange(m_sized, true)) {
            m_size->showText(cards->cards.empty() ? "16 MiB" : "1 GiB");
            refresh();
        }
    });
    refresh();
}

/// Gives a box to each that has none yet.
void RaceSetup::offerMethods() {
    for (const Method* const method : allMethods()) {
        if (boxOf(method->id()) != nullptr) {
            continue;
        }
        auto* box = new MenuBox(qt(method->id()).replace("&", "&&"));
        box->setObjectName(qt(method->id()));
        box->setToolTip(plainToolTip(qt(method->info().summary)));
        box->setChecked(true);
        connect(box, &QCheckBox::clicked, this, [this, id = method->id()] {
            std::erase_if(m_variants, [&](const MethodConfig& variant) { return variant.method == id; });
        });
        connect(box, &QCheckBox::toggled, this, &RaceSetup::refresh);
        auto* action = new QWidgetAction(m_methods);
        action->setDefaultWidget(box);
        m_methods->addAction(action);
    }
}

void RaceSetup::followDocument() {
    if (m_data->itemData(0) == openData) {
        m_data->removeItem(0);
    }
    if (const auto& result = m_document.result(); result && result->whole) {
        m_data->insertItem(0, qt(shortName(result->source)), openData);
        m_data->setCurrentIndex(0);
    }
    refresh();
}

bool RaceSetup::usesOpenData() const {
    return m_data->currentData() == openData;
}

void RaceSetup::refresh() {
    for (Select* const field : {m_type, m_size, m_bins}) {
        field->setVisible(!usesOpenData());
    }
    m_methodsButton->setText(qt(counted(configs().size(), "method")));
    emit changed();
}

QCheckBox* RaceSetup::boxOf(const std::string& method) const {
    return m_methods->findChild<QCheckBox*>(qt(method));
}

bool RaceSetup::leavesOut(const std::string& method) const {
    const QCheckBox* const box = boxOf(method);
    return box != nullptr && !box->isChecked();
}

void RaceSetup::tickMethodsOf(const BenchRun& run) {
    for (const CaseResult& result : run.cases) {
        for (const Row& row : result.rows) {
            if (leavesOut(row.config.method)) {
                boxOf(row.config.method)->setChecked(true);
            }
        }
    }
}

std::vector<MethodConfig> RaceSetup::configs() const {
    const Request* const request = m_document.request();
    std::vector<MethodConfig> chosen;
    for (const MethodConfig& config : allMethodConfigs()) {
        if (leavesOut(config.method)) {
            continue;
        }
        const std::size_t before = chosen.size();
        std::ranges::copy_if(m_variants, std::back_inserter(chosen),
                             [&](const MethodConfig& variant) { return variant.method == config.method; });
        if (chosen.size() == before) {
            chosen.push_back(
                {config.method, request && request->method == config.method ? request->settings : Settings{}});
        }
    }
    return chosen;
}

BenchCase RaceSetup::benchCase() const {
    if (configs().empty()) {
        throw UsageError("Tick at least one method to race.");
    }
    if (const Request* const request = m_document.request(); request && usesOpenData()) {
        const auto& result = m_document.result();
        return {request->source, result && result->request == *request ? result->plainBins() : request->bins,
                configs()};
    }
    BenchCase made = caseInBins(static_cast<Distribution>(m_data->currentData().toInt()),
                                sampleTypeNamed(m_type->currentText().toStdString()),
                                m_size->currentData().toULongLong(), m_bins->currentData().toUInt(), configs());
    auto& recipe = std::get<Synthetic>(made.source);
    if (m_ownCase && std::get<Synthetic>(m_ownCase->source).type == recipe.type &&
        m_ownCase->binCount() == made.bins.bins) {
        recipe.alphabet = std::get<Synthetic>(m_ownCase->source).alphabet;
        made.bins = m_ownCase->bins;
    }
    return made;
}

std::vector<BenchCase> RaceSetup::sweep(const std::string& axis) const {
    const BenchCase chosen = benchCase();
    const bool hasCard = m_document.cards() && !m_document.lacksCard();
    if (hasCard && !(usesOpenData() && (axis == "size" || axis == "data"))) {
        return sweepCases(chosen, axis);
    }
    // A file has only one size and distribution; and the CPU's lines must be on the data of the recorded ones.
    std::vector<BenchCase> cases = sweepCases(
        syntheticCase(Distribution::Uniform, SampleType::U8, hasCard ? 1 << 30 : 16 << 20, 0, chosen.configs), axis);
    std::erase_if(cases, [hasCard](const BenchCase& one) {
        return !hasCard && std::get<Synthetic>(one.source).samples > 64 << 20;
    });
    return cases;
}

void RaceSetup::choose(const BenchCase& benchCase) {
    const auto& recipe = std::get<Synthetic>(benchCase.source);
    const unsigned bins = benchCase.binCount();
    const bool hasOwnKernel = !std::ranges::all_of(benchCase.configs, isBuiltInMethod, &MethodConfig::method);
    m_ownCase = hasOwnKernel ? std::optional(benchCase) : std::nullopt;
    offerMethods();
    if (m_bins->findData(bins) < 0) {
        m_bins->addItem(qt(counted(bins, "bin")), bins);
    }
    m_data->setCurrentIndex(m_data->findData(static_cast<int>(recipe.distribution)));
    m_type->showText(qt(nameOf(recipe.type)));
    m_bins->setCurrentIndex(m_bins->findData(bins));
    m_variants = benchCase.configs;
    for (QCheckBox* const box : m_methods->findChildren<QCheckBox*>()) {
        const std::string method = box->objectName().toStdString();
        const bool standsIn = method == "cpu" && m_document.lacksCard(); // So that something is measured.
        box->setChecked(standsIn || std::ranges::count(m_variants, method, &MethodConfig::method) != 0);
    }
    refresh();
}

} // namespace warptally
