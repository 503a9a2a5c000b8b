#include "app/views/explore/explore_view.h"

#include "app/views/explore/bytes_panel.h"
#include "app/views/explore/counting_panel.h"
#include "app/views/explore/device_panel.h"
#include "app/views/explore/extracts.h"
#include "app/views/explore/figure_dialog.h"
#include "app/views/explore/findings_panel.h"
#include "app/views/explore/list_panel.h"
#include "app/views/explore/preview_panel.h"
#include "app/views/explore/reading_panel.h"
#include "app/views/explore/selection_panel.h"
#include "app/views/explore/statistics_card.h"
#include "app/views/explore/threshold_panel.h"
#include "app/views/explore/top_values_panel.h"
#include "engine/report/descriptions.h"

#include <QDir>

namespace warptally {
namespace {

constexpr int gutter = 10;

} // namespace

ExploreView::ExploreView(Document& document, std::function<QString()> folder)
    : m_document(document), m_folder(std::move(folder)), m_inspection(document), m_listing(document), m_rows(m_listing),
      m_pins(document), m_list(new ListPanel(document, m_rows)),
      m_chart(new ChartCard(document, m_inspection, m_pins, m_rows)),
      m_preview(new PreviewPanel(document, m_inspection)), m_statistics(new StatisticsCard(m_inspection)),
      m_top(new TopValuesPanel(document, m_inspection)), m_threshold(new ThresholdPanel(document, m_inspection)),
      m_bytes(new BytesPanel(document, m_inspection)), m_findings(new FindingsPanel(document, m_inspection, m_listing)),
      m_selection(new SelectionPanel(document, m_inspection)),
      m_exporter(document, m_inspection, m_pins, m_rows, *m_chart, [this] {
          return Questions{{}, m_top->listed(), m_threshold->rule()};
      }) {
    m_splitter->addWidget(m_chart);
    m_splitter->addWidget(makeLowerRow());
    m_splitter->setHandleWidth(gutter);
    m_splitter->setStretchFactor(0, 3);
    m_splitter->setStretchFactor(1, 2);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->setSizes({380, 218});
    m_list->setFixedWidth(fontMetrics().horizontalAdvance("a-plate-well-01.tif") + 156);
    setLayout(makeRow({m_list, {m_splitter, 1}, makeSidePanel()}, {gutter}));

    connect(m_chart, &ChartCard::changed, this, &ExploreView::followChart);
    connect(m_threshold, &ThresholdPanel::changed, this,
            [this] { m_chart->histogram().setCuts(m_threshold->marks()); });
    connect(&m_chart->histogram(), &HistogramChart::cutWanted, m_threshold, &ThresholdPanel::cutAt);
    connect(m_threshold, &ThresholdPanel::maskWanted, this, &ExploreView::askToSaveMask);
    connect(m_bytes, &BytesPanel::saveWanted, this, &ExploreView::askToSaveRegion);
    connect(m_list, &ListPanel::exportWanted, this, &ExploreView::askToSaveRows);
    connect(m_preview->enlarge(), &QPushButton::toggled, this, &ExploreView::enlargePreview);
}

ExploreView::~ExploreView() {
    // They refer to members, which would otherwise go first.
    qDeleteAll(findChildren<QWidget*>(QString(), Qt::FindDirectChildrenOnly));
}

bool ExploreView::isWorking() const {
    return m_document.isCounting() || m_document.isStepping() || m_inspection.isWorking() || m_listing.isWorking() ||
           m_pins.isWorking() || m_chart->isWorking() || m_top->isWorking() || m_threshold->isWorking() ||
           m_bytes->isWorking() || m_exporter.isWorking();
}

QWidget* ExploreView::makeLowerRow() {
    m_statistics->addPage("Top values", m_top);
    m_statistics->addPage("Threshold", m_threshold);
    m_statistics->addPage("Bytes", m_bytes);
    QFrame* const preview = makeFrame(makeColumn({m_preview}, {0, {12, 10, 12, 6}}), "card");
    preview->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* row = new QWidget;
    row->setMinimumHeight(10 * (fontMetrics().height() + 5) + 28);
    row->setLayout(makeRow({{preview, 1}, {m_statistics, 1}}, {gutter}));
    return row;
}

QWidget* ExploreView::makeSidePanel() {
    m_news->setLayout(makeColumn({{m_findings, 1}, m_selection}, {gutter}));
    m_findings->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    auto* device = new DevicePanel(m_document);
    auto* panels = new QWidget;
    QBoxLayout* const controls = fillBox(new QVBoxLayout(panels), {}, BoxStyle{gutter});
    for (QFrame* const panel : std::initializer_list<QFrame*>{new CountingPanel(m_document),
                                                              new ReadingPanel(m_document), device->details()}) {
        panel->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
        controls->addWidget(panel);
    }
    controls->addStretch();
    QScrollArea* const scroller = makeScroller(panels);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    QFrame* const side = makeFrame(makeColumn({m_news, {scroller, 1}, device}, {gutter}));
    side->setFixedWidth(fontMetrics().horizontalAdvance("Grid  132 SMs × 1,000 = 132,000 blocks") + 50);
    return side;
}

/// The findings and the selection share a height that follows only the window's, so that the controls stay put.
void ExploreView::resizeEvent(QResizeEvent* /*event*/) {
    m_news->setFixedHeight(std::max(window()->height() * 3 / 10, 14 * fontMetrics().height() + 36));
}

void ExploreView::followChart() {
    const ChartContent& content = m_chart->content();
    m_rows.setChannels(content.channels);
    m_statistics->setContent(content);
    m_top->setContent(content);
    m_threshold->setContent(content);
    m_findings->setPins(content.pins);
    m_preview->showChannels(m_chart->channel(), content.channels);
    m_statistics->offerPage(m_bytes, content.result->whole && content.result->whole->info.hasOffsets());
}

void ExploreView::enlargePreview(bool large) {
    m_statistics->setVisible(!large);
    m_usualSizes = large ? m_splitter->sizes() : m_usualSizes;
    m_splitter->setSizes(large ? QList<int>{1, m_splitter->height()} : m_usualSizes);
}

void ExploreView::showThreshold() {
    m_preview->enlarge()->setChecked(false);
    m_statistics->showPage(m_threshold);
    m_threshold->findChild<Select*>()->setFocus(Qt::ShortcutFocusReason);
    m_threshold->findChild<QLineEdit*>()->selectAll();
}

void ExploreView::askWhereToSave(const QString& what, const QString& suffix, const UsePath& use) {
    const std::optional<OverviewRequest> listed = what == "overview" ? m_listing.request() : std::nullopt;
    const QString name =
        QFileInfo(qt(shortName(listed ? DatasetInfo{listed->source.path, ""} : m_document.result()->source)))
            .completeBaseName() +
        "-" + what + "." + suffix;
    askToSave(*window(), "Export", QDir(m_folder()).filePath(name), suffix, use);
}

void ExploreView::askToSaveFigure(FigureFormat format) {
    askWhereToSave(std::array{"histogram", "joint", "overview"}.at(m_chart->tab()),
                   std::array{"png", "svg", "pdf"}.at(static_cast<std::size_t>(format)),
                   std::bind_front(&Exporter::saveFigure, &m_exporter, format));
}

void ExploreView::askToSaveRows() {
    askWhereToSave("overview", "csv", std::bind_front(&Exporter::saveRows, &m_exporter, ReportFormat::Csv));
}

void ExploreView::askToSaveMask() {
    m_document.guarded([this] {
        m_threshold->above(); // It throws where there is none.
        askWhereToSave("mask", suitsMaskPicture(m_document.result()->whole->info) ? "png" : "npy",
                       [this](const QString& path) {
                           m_document.guarded([&] { m_exporter.saveMask(m_threshold->above(), path); });
                       });
    });
}

void ExploreView::askToSaveRegion() {
    const Result& result = *m_document.result();
    if (const std::optional<PixelRegion> region = result.subset().roi; region && result.source.hasOffsets()) {
        askWhereToSave(qt(describePosition(result.whole->info, region->x)), "bin",
                       std::bind_front(&Exporter::saveRegion, &m_exporter));
    } else {
        m_document.reportFailure(
            {"There is no region of bytes to save. Drag on the preview, or type one under Region."});
    }
}

void ExploreView::editFigure() {
    auto* dialog = new FigureDialog(*m_chart, m_exporter.style(), this);
    connect(dialog, &FigureDialog::saveWanted, this, &ExploreView::askToSaveFigure);
    dialog->open();
}

} // namespace warptally
