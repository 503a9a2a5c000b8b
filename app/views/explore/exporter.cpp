#include "app/views/explore/exporter.h"

#include "app/charts/figure.h"
#include "app/options/shell_command.h"
#include "app/views/explore/chart_card.h"
#include "app/widgets/snapshot.h"
#include "engine/core/wording.h"
#include "engine/io/output_file.h"
#include "engine/report/count_json.h"
#include "engine/report/count_table.h"

#include <QClipboard>
#include <QFile>
#include <QGuiApplication>

namespace warptally {

Exporter::Exporter(Document& document, Inspection& inspection, const Overlay& overlay, const ChartCard& chart)
    : m_document(document), m_inspection(inspection), m_overlay(overlay), m_chart(chart) {}

bool Exporter::isComplete() {
    const bool complete = m_document.result() && m_document.result()->stage == Stage::Complete &&
                          !m_document.isCounting() && m_chart.content().result == m_document.result() &&
                          !m_overlay.isWorking();
    if (!complete) {
        m_document.reportFailure({"These counts are not complete. Let the count finish, and try again."});
    }
    return complete;
}

std::vector<unsigned> Exporter::channels() const {
    return reportedChannels(*m_chart.content().result);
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

void Exporter::save(Format format, const QString& path) {
    if (!isComplete()) {
        return;
    }
    const ChartContent& content = m_chart.content();
    const auto text = [format, content, shown = channels(), analysis = m_inspection.analysis(),
                       image = format == Png ? figureImage(content) : QImage(),
                       svg = format == Svg ? figureSvg(content) : QByteArray()] {
        if (format == Json) {
            Result analyzed = *content.result;
            analyzed.analysis = analysis;
            return countJson(analyzed, shown);
        }
        return format == Csv ? countTable(*content.result, shown, ',', content.overlay.get())
                             : (format == Png ? pngOf(image) : svg).toStdString();
    };
    const std::string name = QFile::encodeName(path).toStdString();
    const std::vector<std::string> inputs{content.overlay ? content.overlay->source.path : "",
                                          content.result->source.path,
                                          m_document.file() != nullptr ? m_document.file()->mask.value_or("") : ""};
    const auto write = [text, name, inputs] {
        OutputFile file(name, inputs);
        file.write(text());
        file.commit();
        return printable(name);
    };
    QStringList lacking;
    if (format == Json && content.overlay) {
        lacking += "the overlay";
    }
    if (format == Json && m_inspection.isAnalyzing()) {
        lacking += "what was still being analysed";
    }
    inBackground(write, [this, lacking](const std::string& saved) {
        emit m_document.remarked("Saved " + qt(saved) +
                                 (lacking.isEmpty() ? "" : ", without " + lacking.join(" and ")));
    });
}

void Exporter::copyPicture() {
    if (isComplete()) {
        QGuiApplication::clipboard()->setImage(figureImage(m_chart.content()));
        emit m_document.remarked("Copied the chart as a picture.");
    }
}

void Exporter::copyTable() {
    constexpr unsigned mostBins = 1'000'000; // A spreadsheet has few more rows.
    if (m_document.result() && m_document.result()->histogram.bins().size() > mostBins) {
        m_document.reportFailure(
            {"At most " + counted(mostBins, "bin") + " can be copied as a table. Use File > Export > Counts as CSV."});
    } else if (isComplete()) {
        inBackground([content = m_chart.content(),
                      shown = channels()] { return countTable(*content.result, shown, '\t', content.overlay.get()); },
                     [this](const std::string& table) {
                         QGuiApplication::clipboard()->setText(qt(table));
                         emit m_document.remarked("Copied the counts as a table.");
                     });
    }
}

void Exporter::copyCommand() {
    if (isComplete()) {
        const ChartContent& content = m_chart.content();
        const std::optional<unsigned> channel = m_chart.channel();
        QString command = qt(shellCommand(*content.result, channel));
        if (content.overlay) {
            command += "; " + qt(shellCommand(*content.overlay,
                                              channel ? counterpartOf(*content.result, *channel, *content.overlay)
                                                      : std::nullopt));
        }
        QGuiApplication::clipboard()->setText(command);
        emit m_document.remarked("Copied: " + command.left(400));
    }
}

} // namespace warptally
