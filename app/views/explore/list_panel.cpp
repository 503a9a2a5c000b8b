#include "app/views/explore/list_panel.h"

#include "app/views/explore/row_delegate.h"
#include "engine/core/wording.h"

#include <QHeaderView>
#include <QScopedValueRollback>

namespace warptally {

ListPanel::ListPanel(Document& document, RowModel& model) : m_listing(model.listing()), m_model(model) {
    setName(this, "List");
    setName(m_filter, "Filter");
    setName(m_figure, "Figure listed");
    setName(m_table, "Rows");
    m_scope->setObjectName("Scope of the list");
    m_state->setObjectName("Listed so far");
    m_filter->setPlaceholderText("Filter");
    m_filter->setClearButtonEnabled(true);
    std::ranges::for_each(rowFigureNames, [this](const char* name) { m_figure->addItem(name); });
    m_figure->setMinimumContentsLength(8);
    m_together->setCheckable(true);
    m_together->setToolTip("Count them all as one histogram.");
    QPushButton* const save = makeButton("Export…", "quiet");
    save->setToolTip("Save these rows as CSV, with all their figures.");

    m_table->setModel(&model);
    m_table->setItemDelegate(new RowDelegate(m_table, document, model));
    m_table->setFrameShape(NoFrame);
    m_table->setShowGrid(false);
    m_table->setTabKeyNavigation(false);
    m_table->setSelectionBehavior(QTableView::SelectRows);
    m_table->setSelectionMode(QTableView::SingleSelection);
    m_table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setMinimumSectionSize(1);
    QHeaderView* const header = m_table->horizontalHeader();
    header->setHighlightSections(false);
    header->setSectionResizeMode(QHeaderView::Fixed);
    header->setSectionResizeMode(RowModel::Name, QHeaderView::Stretch);
    header->resizeSection(RowModel::Picture, 54);
    header->resizeSection(RowModel::Figure, fontMetrics().horizontalAdvance("-0.0001234") + 4);
    header->setSortIndicator(-1, Qt::AscendingOrder);
    header->setSortIndicatorClearable(true);
    m_table->setSortingEnabled(true);
    header->setSortIndicatorShown(false);
    fillBox(makeCard(this),
            {makeRow({m_kinds, Stretch{1}}, {0, {4, 0, 0, 0}}),
             makeRow({{m_filter, 1}, m_figure}, {6}),
             {m_table, 1},
             m_scope,
             makeRow({m_together, {m_state, 1, Qt::AlignRight}, save}, {2})},
            BoxStyle{6, {10, 10, 10, 8}});

    connect(m_kinds, &QTabBar::currentChanged, this, [this](int tab) {
        if (!m_refreshing && tab >= 0) {
            m_listing.showKind(m_listing.kinds().at(tab));
        }
    });
    connect(m_filter, &QLineEdit::textChanged, &model, &RowModel::setFilter);
    connect(m_figure, &Select::chosen, this,
            [this] { m_model.setFigure(static_cast<RowFigure>(m_figure->currentIndex())); });
    connect(m_together, &QPushButton::clicked, &m_listing, &Listing::setPooled);
    connect(save, &QPushButton::clicked, this, &ListPanel::exportWanted);
    connect(header, &QHeaderView::sortIndicatorChanged, m_table, &QTableView::scrollToTop);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& selected) {
                if (!m_refreshing) {
                    selected.isEmpty() ? QTimer::singleShot(0, this, &ListPanel::refresh)
                                       : m_listing.pick(m_model.order().at(selected.front().top()));
                }
            });
    connect(&m_listing, &Listing::changed, this, &ListPanel::refresh);
    connect(&model, &RowModel::changed, this, &ListPanel::refresh);
    hide();
}

void ListPanel::offerKinds() {
    const std::vector<RowKind>& kinds = m_listing.kinds();
    while (m_kinds->count() != std::ssize(kinds)) {
        m_kinds->count() < std::ssize(kinds) ? void(m_kinds->addTab({})) : m_kinds->removeTab(0);
    }
    for (int tab = 0; tab < m_kinds->count(); ++tab) {
        if (const QString title = capitalized(qt(m_listing.nounOf(kinds[tab]))) + "s"; title != m_kinds->tabText(tab)) {
            m_kinds->setTabText(tab, title);
        }
        if (kinds[tab] == m_listing.kind()) {
            m_kinds->setCurrentIndex(tab);
        }
    }
}

void ListPanel::refresh() {
    if (m_refreshing) {
        return;
    }
    const QScopedValueRollback guard(m_refreshing, true);
    const bool isNew = std::exchange(m_names, m_listing.names()) != m_listing.names();
    if (isNew) {
        m_filter->clear();
        const auto longest = std::max_element(m_names.cbegin(), m_names.cend(),
                                              [](const QString& a, const QString& b) { return a.size() < b.size(); });
        const QHeaderView* const header = m_table->horizontalHeader();
        const int room = width() - 36 - header->sectionSize(RowModel::Picture) - header->sectionSize(RowModel::Figure);
        const bool fits = longest == m_names.cend() || fontMetrics().horizontalAdvance(*longest) <= room;
        m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() * (fits ? 1 : 2) + 9);
    }
    setVisible(!m_listing.kinds().empty());
    offerKinds();
    const std::vector<std::size_t>& order = m_model.order();
    const std::optional<std::size_t> current = m_listing.current();
    const QModelIndex line = m_model.index(static_cast<int>(std::ranges::find(order, current) - order.begin()), 0);
    if (!line.isValid() || !m_table->selectionModel()->isSelected(line)) {
        m_table->setAutoScroll(isNew || current != m_current); // Not when it has only moved, as others were counted.
        line.isValid() ? m_table->setCurrentIndex(line) : m_table->clearSelection();
        m_table->setAutoScroll(true);
    }
    m_current = current;
    const FileSource counted = m_listing.request().value_or(OverviewRequest{}).source;
    m_scope->setText(counted.subset.roi                                    ? "Counted only in the region"
                     : counted.mask || counted.subset.ignored != Ignored{} ? "Counted without what is left out"
                                                                           : "");
    m_scope->setVisible(!m_scope->text().isEmpty());
    m_together->setVisible(m_listing.canPool());
    m_together->setChecked(!current);
    const std::string all = grouped(m_names.size());
    m_state->setText(qt(m_listing.isWorking()                 ? percent(m_listing.progress())
                        : std::ssize(order) != m_names.size() ? grouped(order.size()) + " of " + all
                                                              : all));
}

} // namespace warptally
