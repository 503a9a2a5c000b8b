#include "app/views/explore/findings_panel.h"

#include "app/document/parts.h"
#include "app/document/remedies.h"
#include "app/views/explore/row_figures.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"
#include "engine/report/descriptions.h"

#include <QMouseEvent>
#include <QPainter>
#include <QStyledItemDelegate>

namespace warptally {
namespace {

enum FindingRole { DetailRole = Qt::UserRole, SeverityRole, LinkRole };

/// A dot, the title, the detail below it, and a link to any remedy.
class FindingDelegate : public QStyledItemDelegate {
public:
    FindingDelegate(QListWidget* list, std::function<void(int row)> onLink)
        : QStyledItemDelegate(list), m_list(list), m_onLink(std::move(onLink)) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        return {0, heightOf(option, index.data()) + heightOf(option, index.data(DetailRole)) +
                       linkHeight(option, index) + 2 * margin + 1};
    }

    bool editorEvent(QEvent* event, QAbstractItemModel* /*model*/, const QStyleOptionViewItem& option,
                     const QModelIndex& index) override {
        const int height = linkHeight(option, index);
        const bool isOnLink =
            event->type() == QEvent::MouseButtonRelease && height != 0 &&
            static_cast<QMouseEvent*>(event)->position().y() >= option.rect.bottom() - margin - height;
        if (isOnLink) {
            m_onLink(index.row());
        }
        return isOnLink;
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        const bool focused =
            option.state.testFlag(QStyle::State_HasFocus) && option.state.testFlag(QStyle::State_KeyboardFocusChange);
        const bool hovered =
            option.state.testFlag(QStyle::State_MouseOver) && index.flags().testFlag(Qt::ItemIsSelectable);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(focused ? QPen(theme().accent) : Qt::NoPen);
        painter->setBrush(selected ? theme().selected : hovered ? theme().field : theme().card);
        painter->drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
        painter->setPen(Qt::NoPen);
        painter->setBrush(
            std::array{theme().good, theme().accent, theme().warning}.at(index.data(SeverityRole).toUInt()));
        painter->drawEllipse(
            QPointF(option.rect.left() + 10, option.rect.top() + margin + option.fontMetrics.height() / 2.0), 4, 4);
        QRect text(option.rect.left() + indent, option.rect.top() + margin, textWidth(), option.rect.height());
        painter->setPen(theme().text);
        painter->drawText(text, Qt::TextWordWrap, index.data().toString());
        text.translate(0, heightOf(option, index.data()) + 1);
        painter->setPen(selected ? theme().text : theme().muted);
        painter->drawText(text, Qt::TextWordWrap, index.data(DetailRole).toString());
        text.translate(0, heightOf(option, index.data(DetailRole)) + 2);
        painter->setPen(theme().accent);
        painter->drawText(text, 0, index.data(LinkRole).toString());
        painter->restore();
    }

private:
    static constexpr int indent = 22;
    static constexpr int margin = 5;

    int textWidth() const { return m_list->width() - indent - 12; } // With room for a scroll bar.
    int heightOf(const QStyleOptionViewItem& option, const QVariant& text) const {
        return option.fontMetrics.boundingRect(0, 0, textWidth(), 1000, Qt::TextWordWrap, text.toString()).height();
    }

    static int linkHeight(const QStyleOptionViewItem& option, const QModelIndex& index) {
        return index.data(LinkRole).toString().isEmpty() ? 0 : option.fontMetrics.height() + 2;
    }

    QListWidget* m_list;
    std::function<void(int row)> m_onLink;
};

QString scopeOf(const Result& result, bool hasOthers) {
    const DatasetInfo& info = result.source;
    if (result.channel && info.channelCount() > 1) {
        return "in " + qt(printable(info.channels[*result.channel].name)) +
               (result.subset().roi ? ", in the region" : "");
    }
    if (result.subset().roi) {
        return "in the region";
    }
    if (info.files > 1) {
        return "in all files";
    }
    if (info.pages > 1 && !info.isFlat()) {
        return info.page ? "on page " + QString::number(*info.page) : "on all pages";
    }
    if (info.entries.size() > 1) {
        return "in " + qt(printable(info.entry));
    }
    return hasOthers ? "in " + qt(shortName(info)) : "";
}

} // namespace

FindingsPanel::FindingsPanel(Document& document, Inspection& inspection, Listing& listing)
    : m_document(document), m_inspection(inspection), m_listing(listing) {
    setName(m_list, "List of findings");
    m_list->setItemDelegate(new FindingDelegate(m_list, [this](int row) {
        // Later, because the list is still in the middle of this click.
        QTimer::singleShot(0, this, [this, remedy = m_items.at(row).finding.remedy.value()] {
            m_document.revise(std::bind_front(apply, remedy));
        });
    }));
    m_list->setResizeMode(QListView::Adjust);
    m_list->setWordWrap(true);
    m_list->setVerticalScrollMode(QListView::ScrollPerPixel);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setMouseTracking(true);
    m_note->setWordWrap(true);
    m_note->setContentsMargins(6, 0, 0, 0);
    setName(this, "Findings");
    QLayout* const heading = makeRow({makeLabel("Findings", "title"), {m_scope, 1}}, {.margins = {6, 0, 6, 0}});
    fillBox(makeCard(this), {heading, m_note, {m_list, 1}}, BoxStyle{4, {10, 12, 8, 8}});
    connect(m_list, &QListWidget::itemClicked, this, &FindingsPanel::pick);
    connect(m_list, &QListWidget::itemActivated, this, &FindingsPanel::pick);
    connect(&inspection, &Inspection::changed, this, &FindingsPanel::refresh);
    connect(&listing, &Listing::changed, this, &FindingsPanel::refresh);
}

void FindingsPanel::pick(QListWidgetItem* item) {
    const Item clicked = m_items.at(m_list->row(item));
    if (clicked.act) {
        clicked.act();
    } else if (!clicked.finding.selection.keys.empty()) {
        m_inspection.select(clicked.finding.selection);
    }
}

void FindingsPanel::setPins(const std::vector<Pinned>& pins) {
    m_pins = pins;
    refresh();
}

void FindingsPanel::addOtherRows() {
    const std::optional<std::size_t> current = m_shown.current;
    const auto add = [&](const char* what, const auto& measure) {
        std::uint64_t count = 0;
        std::pair<double, std::size_t> worst;
        for (std::size_t index = 0; index < m_rows.size() && current; ++index) {
            if (const double amount = m_rows[index] && index != current ? measure(*m_rows[index]) : 0; amount > 0) {
                ++count;
                worst = amount > worst.first ? std::pair(amount, index) : worst;
            }
        }
        if (count != 0) {
            m_items.push_back(
                {{"", Severity::Warning,
                  std::string(what) + " in " + counted(count, "other " + m_listing.nounOf(m_listing.kind())),
                  "Click for " + std::string(m_listing.kind() == RowKind::Page ? "page " : "") +
                      m_listing.names()[static_cast<qsizetype>(worst.second)].toStdString() + "."},
                 [this, index = worst.second] { m_listing.pick(index); }});
        }
    };
    if (m_listing.kind() == RowKind::Entry && m_document.result()->source.content != Content::Table) {
        add("NaN or infinity",
            [](const OverviewRow& row) { return figureOf(row, {0}, RowFigure::NotFinite).value_or(0); });
        add("Outliers",
            [](const OverviewRow& row) { return figureOf(row, {0}, RowFigure::Peak).value_or(0) - outlierDeviations; });
    } else if (m_listing.kind() != RowKind::Entry) {
        add("Warnings", [](const OverviewRow& row) {
            return static_cast<double>(std::ranges::count(row.findings, Severity::Warning, &Finding::severity) +
                                       (row.problem ? 1 : 0));
        });
    }
}

void FindingsPanel::gather(const DatasetInfo& info) {
    m_items.clear();
    for (Finding finding : m_shown.analysis->findings) {
        finding.selection = m_inspection.data() != nullptr ? finding.selection : ValueSelection{};
        const bool canFollow =
            m_inspection.data() != nullptr &&
            (m_document.file() != nullptr || std::holds_alternative<SampleSource>(m_document.result()->request.source));
        finding.remedy = canFollow ? finding.remedy : std::nullopt;
        finding.detail += finding.selection.keys.empty() ? "" : " Click to see where.";
        m_items.push_back({std::move(finding)});
    }
    addOtherRows();
    if (info.pages > (info.hasMaskBand ? 2 : 1) && info.page) {
        m_items.push_back({{"", Severity::Note, counted(info.pages - 1, "other page") + " not counted",
                            "Click to count all pages together."},
                           [this] { m_document.revise([](Request& request) { choosePage(request, {}); }); }});
    }
    for (const Pinned& pin : m_pins) {
        if (!pin.result->analysis || pin.result->request.source == m_document.result()->request.source) {
            continue;
        }
        for (const Finding& finding : pin.result->analysis->findings) {
            if (finding.severity == Severity::Warning) {
                m_items.push_back(
                    {{"", finding.severity, describeSubject(*pin.result) + ": " + finding.title, finding.detail}});
            }
        }
    }
    std::ranges::stable_sort(m_items, std::greater{}, [](const Item& item) { return item.finding.severity; });
}

void FindingsPanel::refresh() {
    const std::shared_ptr<const Result>& result = m_document.result();
    // The other rows are told of once all are known, so that the list does not change under the pointer.
    const std::vector<Listing::Row> none;
    const std::vector<Listing::Row>& rows = m_listing.isWorking() ? none : m_listing.rows();
    const bool rowsChanged = rows != m_rows;
    if (rowsChanged) {
        m_rows = rows;
    }
    Shown now{m_inspection.analysis(), m_listing.current(), {}};
    std::ranges::transform(m_pins, std::back_inserter(now.ofPins),
                           [](const Pinned& pin) { return pin.result->analysis; });
    if (now != std::exchange(m_shown, now) || rowsChanged) {
        m_list->clear();
        now.analysis ? gather(result->source) : m_items.clear();
        for (const auto& [finding, act] : m_items) {
            auto* item = new QListWidgetItem(qt(finding.title), m_list);
            item->setData(DetailRole, qt(finding.detail).replace("–", "–\u2060")); // A range stays on one line.
            item->setData(LinkRole, finding.remedy ? labelOf(*finding.remedy) : "");
            item->setData(SeverityRole, static_cast<int>(finding.severity));
            item->setData(Qt::AccessibleDescriptionRole, qt(finding.detail));
            item->setFlags(act || !finding.selection.keys.empty() ? Qt::ItemIsEnabled | Qt::ItemIsSelectable
                                                                  : Qt::ItemIsEnabled);
        }
    }
    for (int row = 0; row < m_list->count(); ++row) {
        m_list->item(row)->setSelected(m_inspection.selection() == m_items[row].finding.selection);
    }
    m_scope->setText(result ? scopeOf(*result, !m_pins.empty() || m_listing.files().size() > 1) : "");
    const char* const ifNone = m_inspection.isAnalyzing() ? "Looking…" : "Nothing stands out.";
    m_note->setText(now.analysis ? ifNone : "They follow the count.");
    m_note->setVisible(m_list->count() == 0);
}

} // namespace warptally
