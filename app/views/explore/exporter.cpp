#include "app/views/explore/exporter.h"

#include "app/charts/figure.h"
#include "app/options/host_options.h"
#include "app/options/shell_command.h"
#include "app/views/explore/extracts.h"
#include "engine/core/wording.h"
#include "engine/report/count_json.h"
#include "engine/report/joint_report.h"
#include "engine/report/overview_report.h"

#include <QClipboard>
#include <QFile>
#include <QGuiApplication>

namespace warptally {

Exporter::Exporter(Document& document, Inspection& inspection, const Pins& pins, const RowModel& rows,
                   const ChartCard& chart, std::function<Questions()> questions)
    : m_document(document), m_inspection(inspection), m_pins(pins), m_rows(rows), m_chart(chart),
      m_questions(std::move(questions)) {}

bool Exporter::require(bool isComplete) {
    if (!isComplete) {
        m_document.reportFailure({"These counts are not complete. Let the count finish, and try again."});
    }
    return isComplete;
}

bool Exporter::isComplete(ChartCard::Tab tab) {
    const std::shared_ptr<const Result>& result = m_document.result();
    const Listing& listing = m_rows.listing();
    if (tab == ChartCard::Overview && !listing.request() && !m_document.isCounting()) {
        m_document.reportFailure({"These rows have no figures of their own to export."});
        return false;
    }
    return require(result && result->stage == Stage::Complete && !m_document.isCounting() &&
                   (tab == ChartCard::Histogram ? m_chart.content().result == result && !m_pins.isCounting()
                    : tab == ChartCard::Joint   ? m_chart.joint().result() != nullptr
                                                : !listing.isWorking() && !m_chart.isWorking()));
}

void Exporter::inBackground(const std::function<std::string()>& make,
                            const std::function<void(const std::string&)>& use) {
    if (m_unreported++ == 0) {
        m_jobs.clear();
    }
    m_jobs.push_back(std::async(std::launch::async, [this, make, use] {
        std::string made;
        const std::optional<Diagnostic> failure = attempt([&] { made = make(); });
        QMetaObject::invokeMethod(
            this,
            [this, use, failure, made = std::move(made)] {
                --m_unreported;
                failure ? m_document.reportFailure(*failure) : use(made);
            },
            Qt::QueuedConnection);
    }));
}

std::vector<std::string> Exporter::inputs() const {
    std::vector<std::string> paths = m_rows.listing().files();
    std::vector<Pinned> all = m_pins.latest();
    all.push_back({m_document.result(), {}, {}});
    for (const Pinned& each : all) {
        if (const auto* const file = std::get_if<FileSource>(&each.result->request.source)) {
            paths.insert(paths.end(), {file->path, file->mask.value_or("")});
            paths.insert(paths.end(), file->otherPaths.begin(), file->otherPaths.end());
        }
    }
    return paths;
}

void Exporter::write(const QString& path, const std::function<void(OutputFile&)>& fill, const QString& remark) {
    inBackground(
        [fill, name = QFile::encodeName(path).toStdString(), read = inputs()] {
            OutputFile file(name, read);
            fill(file);
            file.commit();
            return printable(name);
        },
        [this, remark](const std::string& saved) { emit m_document.remarked("Saved " + qt(saved) + remark); });
}

std::function<std::string()> Exporter::countsOf(ChartCard::Tab tab, ReportFormat format, char separator) const {
    if (tab == ChartCard::Joint) {
        return [joint = m_chart.joint().result(), format] { return jointReport(*joint, format); };
    }
    if (tab == ChartCard::Overview) {
        Overview listed;
        for (const std::size_t index : m_rows.order()) {
            const Listing::Row& row = m_rows.listing().rows().at(index);
            listed.rows.insert(listed.rows.end(), row ? 1 : 0, row);
        }
        return [listed, format] { return overviewReport(listed, format); };
    }
    return [format, separator, content = m_chart.content(), analysis = m_inspection.analysis()] {
        if (format == ReportFormat::Csv) {
            return countTable(*content.result, reportedChannels(*content.result), separator, pinnedColumnsOf(content));
        }
        Result analyzed = *content.result;
        analyzed.analysis = analysis;
        return countJson(analyzed, reportedChannels(analyzed));
    };
}

void Exporter::saveCounts(ReportFormat format, const QString& path) {
    if (!isComplete(m_chart.tab())) {
        return;
    }
    QStringList lacking;
    if (format == ReportFormat::Json && m_chart.tab() == ChartCard::Histogram) {
        lacking += QStringList(m_chart.content().pins.empty() ? 0 : 1, "what is pinned");
        lacking += QStringList(m_inspection.isAnalyzing() ? 1 : 0, "what was still being analysed");
    }
    write(
        path, [text = countsOf(m_chart.tab(), format, ',')](OutputFile& file) { file.write(text()); },
        lacking.isEmpty() ? "" : ", without " + lacking.join(" and "));
}

void Exporter::saveRows(ReportFormat format, const QString& path) {
    if (isComplete(ChartCard::Overview)) {
        write(path, [text = countsOf(ChartCard::Overview, format, ',')](OutputFile& file) { file.write(text()); });
    }
}

void Exporter::saveFigure(FigureFormat format, const QString& path) {
    if (isComplete(m_chart.tab())) {
        write(path, [bytes = figureFile(m_chart.chartInSight(), m_style, format)](OutputFile& file) {
            file.write(std::as_bytes(std::span(bytes)));
        });
    }
}

void Exporter::saveMask(const ValueSelection& selection, const QString& path) {
    const Result& result = *m_document.result();
    if (!path.endsWith(".png", Qt::CaseInsensitive) && !path.endsWith(".npy", Qt::CaseInsensitive)) {
        throw Error("A mask is saved as .png or .npy. Give it a name that ends so.");
    }
    if (require(result.whole && !m_document.isCounting())) {
        write(path, std::bind_front(path.endsWith(".png", Qt::CaseInsensitive) ? writeMaskPicture : writeMaskArray,
                                    std::ref(m_document.engine()),
                                    DataQuery{result.whole, {}, {}, result.subset(), selection}));
    }
}

void Exporter::saveRegion(const QString& path) {
    const Result& result = *m_document.result();
    const std::optional<PixelRegion> region = result.subset().roi;
    if (require(region && result.whole && result.whole->info.hasOffsets() && !m_document.isCounting())) {
        write(path, std::bind_front(writeRegion, std::ref(m_document.engine()),
                                    DataQuery{result.whole, {0, region.value_or(PixelRegion{})}}));
    }
}

void Exporter::copyPicture() {
    if (isComplete(m_chart.tab())) {
        QGuiApplication::clipboard()->setImage(figureImage(m_chart.chartInSight(), m_style));
        emit m_document.remarked("Copied the chart as a picture.");
    }
}

void Exporter::copyTable() {
    constexpr unsigned mostBins = 1'000'000; // A spreadsheet has few more rows.
    const bool isHistogram = m_chart.tab() == ChartCard::Histogram;
    if (isHistogram && m_document.result() && m_document.result()->histogram.bins().size() > mostBins) {
        m_document.reportFailure(
            {"At most " + counted(mostBins, "bin") + " can be copied as a table. Use File > Export > Counts as CSV."});
    } else if (isComplete(m_chart.tab())) {
        inBackground(countsOf(m_chart.tab(), ReportFormat::Csv, '\t'), [this, isHistogram](const std::string& table) {
            QGuiApplication::clipboard()->setText(qt(table));
            emit m_document.remarked(isHistogram ? "Copied the counts as a table." : "Copied as CSV.");
        });
    }
}

void Exporter::copyCommand() {
    if (!isComplete(m_chart.tab())) {
        return;
    }
    m_document.guarded([this] {
        const ChartContent& content = m_chart.content();
        const Result& result = *m_document.result();
        const std::optional<unsigned> channel = m_chart.channel();
        const ChartCard::Tab tab = m_chart.tab();
        std::string command = tab == ChartCard::Histogram ? shellCommand(result, channel, m_questions())
                              : tab == ChartCard::Joint
                                  ? shellCommand(m_chart.joint().request().value(), result)
                                  : shellCommand(m_rows.listing().request().value(), result.source);
        command += result.whole ? hostWords(m_document.engine(), result.request.source) : "";
        for (const Pinned& pin : tab == ChartCard::Histogram ? content.pins : std::vector<Pinned>()) {
            const std::optional<unsigned> own =
                pin.channel || !channel ? pin.channel : counterpartOf(result, *channel, *pin.result);
            command += "; " + shellCommand(*pin.result, pin.result->source.channelCount() > 1 ? own : std::nullopt);
            command += pin.result->whole ? hostWords(m_document.engine(), pin.result->request.source) : "";
        }
        QGuiApplication::clipboard()->setText(qt(command));
        emit m_document.remarked("Copied: " + qt(command).left(400));
    });
}

} // namespace warptally
