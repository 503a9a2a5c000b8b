#include "app/views/explore/explore_view.h"

#include "app/views/explore/chart_card.h"
#include "app/views/explore/counting_panel.h"
#include "app/views/explore/device_panel.h"
#include "app/views/explore/entry_view.h"
#include "app/views/explore/findings_panel.h"
#include "app/views/explore/preview_panel.h"
#include "app/views/explore/reading_panel.h"
#include "app/views/explore/selection_panel.h"
#include "app/views/explore/statistics.h"

#include <QScrollArea>

namespace warptally {
namespace {

constexpr int gutter = 10;

} // namespace

ExploreView::ExploreView(Document& document)
    : m_document(document), m_inspection(document), m_overlay(document),
      m_chart(new ChartCard(document, m_inspection, m_overlay)), m_preview(new PreviewPanel(document, m_inspection)),
      m_statistics(new StatisticsCard(m_inspection)), m_findings(new FindingsPanel(document, m_inspection)),
      m_selection(new SelectionPanel(document, m_inspection)), m_dataCard(new TabCard("Data")),
      m_exporter(document, m_inspection, m_overlay, *m_chart) {
    m_splitter->addWidget(m_chart);
    m_splitter->addWidget(makeLowerRow());
    m_splitter->setHandleWidth(gutter);
    m_splitter->setStretchFactor(0, 1);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->setSizes({400, 1});
    setLayout(makeRow({{m_splitter, 1}, makeSidePanel()}, {gutter}));

    connect(m_chart, &ChartCard::changed, this, [this] {
        m_statistics->setContent(m_chart->content());
        m_findings->setOverlay(m_chart->content().overlay);
        m_preview->showChannel(m_chart->channel());
        arrange();
    });
    connect(m_preview->enlarge(), &QPushButton::toggled, this, &ExploreView::enlargePreview);
}

ExploreView::~ExploreView() {
    // They refer to members, which would otherwise go first.
    qDeleteAll(QList<QWidget*>{m_splitter, findChild<QScrollArea*>(QString(), Qt::FindDirectChildrenOnly)});
}

bool ExploreView::isWorking() const {
    return m_document.isCounting() || m_inspection.isWorking() || m_overlay.isWorking() || m_overlay.isAnalyzing() ||
           m_exporter.isWorking();
}

QWidget* ExploreView::makeLowerRow() {
    m_dataCard->addPage("Entries", new EntryView(m_document, m_inspection));
    m_dataCard->addPage("Preview", m_preview);
    m_dataCard->tabs()->setCurrentIndex(1);
    m_dataCard->tabs()->hide();
    m_dataCard->layout()->setContentsMargins(12, 10, 12, 6);
    auto* row = new QWidget;
    row->setMinimumHeight(10 * (fontMetrics().height() + 5) + 28);
    m_lowerRow = fillBox(new QHBoxLayout(row), {}, BoxStyle{gutter});
    for (QWidget* const card : std::initializer_list<QWidget*>{m_dataCard, m_statistics, m_findings}) {
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        m_lowerRow->addWidget(card, 1);
    }

    return row;
}

QWidget* ExploreView::makeSidePanel() {
    auto* panels = new QWidget;
    m_side = fillBox(new QVBoxLayout(panels), {}, BoxStyle{gutter});
    for (QFrame* const panel :
         std::initializer_list<QFrame*>{new CountingPanel(m_document), new ReadingPanel(m_document), m_selection}) {
        panel->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
        m_side->addWidget(panel);
    }
    m_side->addWidget(new DevicePanel(m_document), 1);
    m_side->addStretch();
    QScrollArea* const scroller = makeScroller(panels);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->setFixedWidth(fontMetrics().horizontalAdvance("Occupancy  12.5%, limited by shared memory") + 56);
    // A selection opens below the controls, so that they stay put. Where that is out of sight, the panel scrolls to it.
    connect(
        m_selection, &SelectionPanel::opened, scroller,
        [this, scroller] {
            QTimer::singleShot(0, scroller, [this, scroller] { scroller->ensureWidgetVisible(m_selection, 0, 0); });
        },
        Qt::QueuedConnection);
    return scroller;
}

void ExploreView::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

/// The findings move to the side where a table of tensors needs the room of two cards, or the window is narrow.
void ExploreView::arrange() {
    const ChartContent& content = m_chart->content();
    if (!content.result) {
        return;
    }
    const DatasetInfo& info = content.result->source;
    const bool listsEntries = info.entries.size() > 1 && info.content != Content::Table;
    if (listsEntries != std::exchange(m_listsEntries, listsEntries)) {
        m_dataCard->tabs()->setVisible(listsEntries);
        m_dataCard->tabs()->setCurrentIndex(info.isAmongArrays() ? 0 : 1);
    }
    const bool aside = listsEntries || width() < 160 * fontMetrics().horizontalAdvance('x');
    if (aside != (m_lowerRow->indexOf(m_findings) < 0)) {
        aside ? m_side->insertWidget(0, m_findings) : m_lowerRow->addWidget(m_findings);
        const int height = 10 * fontMetrics().height() + 24;
        m_findings->setMinimumHeight(aside ? height : 0);
        m_findings->setMaximumHeight(aside ? height : QWIDGETSIZE_MAX);
    }

    const bool narrow = content.channels.size() == 1 && !content.overlay;
    const std::array stretches{listsEntries || m_preview->enlarge()->isChecked() ? 68
                               : narrow                                          ? 40
                                                                                 : 33,
                               narrow ? 29 : 37, 30};
    for (int card = 0; card < m_lowerRow->count(); ++card) {
        m_lowerRow->setStretch(card, stretches.at(card));
    }
}

void ExploreView::enlargePreview(bool large) {
    m_statistics->setVisible(!large);
    arrange();
    m_usualSizes = large ? m_splitter->sizes() : m_usualSizes;
    m_splitter->setSizes(large ? QList<int>{1, m_splitter->height()} : m_usualSizes);
}

} // namespace warptally
