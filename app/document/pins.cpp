#include "app/document/pins.h"

#include "app/document/parts.h"
#include "app/widgets/controls.h"
#include "engine/core/wording.h"
#include "engine/report/descriptions.h"
#include "engine/saved/result.h"

namespace warptally {

/// It has an engine of its own, which keeps its data open and leaves the card to the data on show.
struct Pins::Pin {
    Pin(QString title, Engine& first)
        : name(std::move(title)), engine(first.companion()),
          analysis(
              &document, [this](const auto& /*failure*/) { emit document.changed(); }, *engine) {}

    QString name;
    Source source;
    bool followsReading = false;
    std::optional<unsigned> channel;
    std::unique_ptr<Engine> engine;
    Document document{*engine};
    AnalysisQuery analysis;
    std::optional<Request> asked;
    bool isPending = false;
    std::shared_ptr<const Result> answer; ///< To `asked`, unless that is pending. It has the best analysis so far.
};

Pins::Pins(Document& document) : m_document(document) {
    m_taking.setSingleShot(true);
    connect(&m_taking, &QTimer::timeout, this, &Pins::takeCounts);
    connect(&document, &Document::changed, this, &Pins::askForCounts);
    connect(&document, &Document::moved, this, &Pins::removeThoseIn);
    connect(&document, &Document::replaced, this, [this] {
        if (m_pins.remove_if(std::mem_fn(&Pin::followsReading)) != 0) {
            emit changed();
        }
    });
}

void Pins::removeThoseIn(const std::string& path) {
    if (m_pins.remove_if([&](const Pin& pin) {
            const auto* const file = std::get_if<FileSource>(&pin.source);
            return file != nullptr &&
                   (file->path == path || file->path.starts_with((std::filesystem::path(path) / "").string()));
        }) != 0) {
        emit changed();
        emit m_document.remarked("A pin was removed: the other machine's file has the same path.");
    }
}

Pins::~Pins() = default;

Pins::Pin* Pins::add(const QString& name, const ChartContent& shown) {
    const std::size_t channels = std::max<std::size_t>(shown.channels.size(), 1);
    std::size_t series = channels + shown.channels.size(); // The open data, and the new pin.
    for (const Pin& pin : m_pins) {
        series += pin.channel ? 1 : channels;
    }
    // One pin is always allowed, also beside four channels.
    if (series > mostSeries && !m_pins.empty()) {
        m_document.reportFailure({"The chart shows at most " + counted(mostSeries, "histogram") + ". Remove a pin" +
                                  (channels > 1 ? ", or show one channel." : ".")});
        return nullptr;
    }
    Pin& pin = m_pins.emplace_back(name, m_document.engine());
    // Later, because it may then be removed.
    connect(&pin.document, &Document::changed, &m_taking, qOverload<>(&QTimer::start));
    return &pin;
}

void Pins::pin(const ChartContent& shown) {
    const Result& result = *shown.result;
    if (result.stage != Stage::Complete) {
        m_document.reportFailure({"These counts are not complete. Let the count finish, and pin them then."});
        return;
    }
    const std::optional<unsigned> channel =
        shown.channels.size() == 1 ? std::optional(shown.channels[0]) : std::nullopt;
    if (std::ranges::any_of(
            m_pins, [&](const Pin& pin) { return pin.source == result.request.source && pin.channel == channel; })) {
        emit m_document.remarked("This is pinned already. Choose other data to see beside it.");
        return;
    }
    const bool namesChannel = channel && (result.source.channelCount() > 1 || result.subset().luma);
    const std::string name =
        (namesChannel ? printable(result.source.channels[*channel].name) + " of " : "") + describeSubject(result);
    if (Pin* const pin = add(qt(name), shown)) {
        pin->source = result.request.source;
        pin->channel = channel;
        askForCounts();
        emit changed();
    }
}

void Pins::pinFile(const std::string& path, const ChartContent& shown) {
    if (Pin* const pin = add(qt(shortName({path, ""})), shown)) {
        pin->source = FileSource{path};
        pin->followsReading = true;
        askForCounts();
        emit changed();
    }
}

void Pins::remove(std::size_t index) {
    if (index < m_pins.size()) {
        m_pins.erase(std::next(m_pins.begin(), static_cast<std::ptrdiff_t>(index)));
        widenBins();
        emit changed();
    }
}

void Pins::clear() {
    m_pins.clear();
    widenBins();
    emit changed();
}

QStringList Pins::names() const {
    QStringList all;
    std::ranges::transform(m_pins, std::back_inserter(all), &Pin::name);
    return all;
}

std::vector<Pinned> Pins::latest() const {
    std::vector<Pinned> all;
    for (const Pin& pin : m_pins) {
        if (pin.answer) {
            all.push_back({pin.answer, pin.channel, pin.name});
        }
    }
    return all;
}

bool Pins::isCounting() const {
    return std::ranges::any_of(m_pins, &Pin::isPending);
}

bool Pins::isWorking() const {
    return m_taking.isActive() ||
           std::ranges::any_of(m_pins, [](const Pin& pin) { return pin.isPending || pin.analysis.isWorking(); });
}

/// The pin's full scale over the open data's. It is 1 unless both are unsigned integers of at most 16 bits.
double Pins::depthRatio(const Pin& pin) const {
    const auto hasDepth = [](const auto& result) {
        return result && isNarrow(result->source.type) && !isSigned(result->source.type) && !result->execution.saved;
    };
    return hasDepth(pin.answer) && hasDepth(m_followed)
               ? static_cast<double>((pin.answer->source.ceiling() + 1) / (m_followed->source.ceiling() + 1))
               : 1;
}

bool Pins::differInDepth() const {
    return std::ranges::any_of(m_pins, [this](const Pin& pin) { return depthRatio(pin) != 1; });
}

void Pins::setFullScale(bool on) {
    m_fullScale = on;
    m_widened.reset();
    askForCounts();
    emit changed();
}

std::vector<Pinned> Pins::countedFor(const Result& result) const {
    std::vector<Pinned> ready;
    for (const Pin& pin : m_pins) {
        if (m_followed.get() == &result && pin.answer && !pin.isPending) {
            ready.push_back({pin.answer, pin.channel, pin.name});
        }
    }
    return ready;
}

void Pins::askForCounts() {
    const std::shared_ptr<const Result>& result = m_document.result();
    if (!result || result->stage != Stage::Complete) {
        return;
    }
    const bool isNew = std::exchange(m_followed, result) != result;
    for (Pin& pin : m_pins) {
        Request request{pin.source, optionsFor(result->histogram.bins())};
        if (auto* const file = std::get_if<FileSource>(&request.source);
            pin.followsReading && !isSavedResult(file->path)) {
            *file = wayOfReading(*result).only(file->path);
            request.reloads = result->request.reloads;
        }
        const double ratio = m_fullScale ? depthRatio(pin) : 1; // A power of two, so the edges stay exact.
        std::ranges::for_each(request.bins.edges, [ratio](double& edge) { edge *= ratio; });
        if (std::optional<Interval>& range = request.bins.range) {
            range = {range->low * ratio, range->high * ratio};
        }
        if (request != std::exchange(pin.asked, request)) {
            pin.isPending = true;
            pin.document.follow(request, pin.followsReading ? Choices::CarriedOver : Choices::Binding);
        }
    }
    if (isNew && !m_pins.empty()) { // Later, because the document is still telling of this result.
        m_taking.start();
    }
}

void Pins::takeCounts() {
    for (auto pin = m_pins.begin(); pin != m_pins.end(); ++pin) {
        const std::shared_ptr<const Result>& counted = pin->document.result();
        if (!pin->asked || pin->document.isCounting()) {
            continue;
        }
        const auto requireBins = [&] {
            if (!counted || counted->stage != Stage::Complete ||
                counted->histogram.bins() != chooseBins(pin->asked->bins, SampleType::F64)) {
                throw Error(pin->name.toStdString() + " is a saved result, with other bins.");
            }
        };
        if (const std::optional<Diagnostic> failure =
                pin->document.failure() ? pin->document.failure() : attempt(requireBins)) {
            m_pins.erase(pin);
            takeCounts();
            m_document.reportFailure(*failure);
            return;
        }
        pin->analysis.follow(counted);
        if (std::exchange(pin->isPending, false) || pin->answer->analysis != pin->analysis.analysis()) {
            auto analyzed = std::make_shared<Result>(*counted);
            analyzed->analysis = pin->analysis.analysis();
            pin->answer = std::move(analyzed);
            pin->name = pin->followsReading ? qt(nameWithPart(counted->source)) : pin->name;
        }
    }
    askForCounts();      // Only now is the depth of a new one known.
    if (!isCounting()) { // The chart waits for all of them.
        widenBins();
        emit changed();
    }
}

/// Bins that are taken from the data should cover all of it.
void Pins::widenBins() {
    const Request* const asked = m_document.request();
    if (asked == nullptr || !m_followed || m_document.isCounting() || isCounting() || asked->bins.range ||
        !asked->bins.edges.empty()) {
        return;
    }
    Request request = *asked;
    std::optional<Interval>& cover = request.bins.alsoCover;
    cover.reset();
    for (const Pin& pin : m_pins) {
        if (!pin.answer) {
            continue;
        }
        const std::optional<unsigned> channel = pin.channel || !m_followed->channel
                                                    ? pin.channel
                                                    : counterpartOf(*m_followed, *m_followed->channel, *pin.answer);
        const Summary all = channel ? pin.answer->summaries.at(*channel) : pooled(pin.answer->summaries);
        if (all.min && all.max) {
            const Interval own =
                m_fullScale && depthRatio(pin) != 1
                    ? Interval{0, static_cast<double>(m_followed->source.ceiling())}
                    : Interval{static_cast<double>(all.min->value), static_cast<double>(all.max->value)};
            cover = {std::min(cover.value_or(own).low, own.low), std::max(cover.value_or(own).high, own.high)};
        }
    }
    const bool isCovered = !cover || (cover->low >= m_followed->extent.low && cover->high < m_followed->extent.high);
    if (request == *asked || (!asked->bins.alsoCover && isCovered)) {
        m_widened.reset();
    } else if (request != std::exchange(m_widened, request)) {
        m_document.follow(request);
    }
}

} // namespace warptally
