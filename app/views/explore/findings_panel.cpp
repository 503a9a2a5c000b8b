#include "app/views/explore/findings_panel.h"

#include "app/widgets/theme.h"

#include <QPainter>
#include <QStyledItemDelegate>

namespace warptally {
namespace {

enum FindingRole { DetailRole = Qt::UserRole, SeverityRole };

/// A dot, the title, and the detail below it.
class FindingDelegate : public QStyledItemDelegate {
public:
    explicit FindingDelegate(QListWidget* list) : QStyledItemDelegate(list), m_list(list) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        return {0, heightOf(option, index.data()) + heightOf(option, index.data(DetailRole)) + 2 * margin + 1};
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
        painter->restore();
    }

private:
    static constexpr int indent = 22;
    static constexpr int margin = 5;

    int textWidth() const { return m_list->width() - indent - 12; } // With room for a scroll bar.
    int heightOf(const QStyleOptionViewItem& option, const QVariant& text) const {
        return option.fontMetrics.boundingRect(0, 0, textWidth(), 1000, Qt::TextWordWrap, text.toString()).height();
    }

    QListWidget* m_list;
};

} // namespace

FindingsPanel::FindingsPanel(Inspection& inspection) : m_inspection(inspection) {
    setName(m_list, "List of findings");
    m_list->setItemDelegate(new FindingDelegate(m_list));
    m_list->setResizeMode(QListView::Adjust);
    m_list->setWordWrap(true);
    m_list->setVerticalScrollMode(QListView::ScrollPerPixel);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setMouseTracking(true);
    m_note->setWordWrap(true);
    QVBoxLayout* const layout = makeCard(this, "Findings");
    layout->setContentsMargins(10, 12, 8, 8);
    layout->setSpacing(4);
    for (QLabel* const label : {findChild<QLabel*>(), m_note}) {
        label->setContentsMargins(6, 0, 0, 0);
    }
    layout->addWidget(m_note);
    layout->addWidget(m_list, 1);
    connect(m_list, &QListWidget::itemClicked, this, &FindingsPanel::pick);
    connect(m_list, &QListWidget::itemActivated, this, &FindingsPanel::pick);
    connect(&inspection, &Inspection::changed, this, &FindingsPanel::refresh);
}

void FindingsPanel::pick(QListWidgetItem* item) {
    if (item->flags().testFlag(Qt::ItemIsSelectable)) {
        m_inspection.select(m_analysis->findings.at(m_list->row(item)).selection);
    }
}

void FindingsPanel::list(const std::vector<Finding>& findings) {
    m_list->clear();
    for (const Finding& finding : findings) {
        const bool canShow = !finding.selection.keys.empty() && m_inspection.data() != nullptr;
        auto* item = new QListWidgetItem(qt(finding.title), m_list);
        item->setData(DetailRole, qt(finding.detail) + (canShow ? " Click to see where." : ""));
        item->setData(SeverityRole, static_cast<int>(finding.severity));
        item->setData(Qt::AccessibleDescriptionRole, qt(finding.detail));
        item->setFlags(canShow ? Qt::ItemIsEnabled | Qt::ItemIsSelectable : Qt::ItemIsEnabled);
    }
}

void FindingsPanel::refresh() {
    if (const std::shared_ptr<const Analysis> analysis = m_inspection.analysis(); analysis != m_analysis) {
        m_analysis = analysis;
        list(analysis ? analysis->findings : std::vector<Finding>());
    }
    for (int row = 0; row < m_list->count(); ++row) {
        m_list->item(row)->setSelected(m_inspection.selection() == m_analysis->findings[row].selection);
    }
    m_note->setText(!m_analysis                  ? "They follow the count."
                    : m_inspection.isAnalyzing() ? "Looking…"
                                                 : "Nothing stands out.");
    m_note->setVisible(m_list->count() == 0);
}

} // namespace warptally
