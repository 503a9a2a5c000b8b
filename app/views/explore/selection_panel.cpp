#include "app/views/explore/selection_panel.h"

#include "app/document/remedies.h"
#include "engine/core/wording.h"
#include "engine/report/descriptions.h"

#include <QClipboard>
#include <QGuiApplication>

namespace warptally {

SelectionPanel::SelectionPanel(Document& document, Inspection& inspection)
    : m_document(document), m_inspection(inspection) {
    setName(this, "Selection");
    setName(m_list, "Places");
    setRole(m_list, "dense");
    m_summary->setObjectName("Matches");
    m_title->setObjectName("Selected");
    m_list->setUniformItemSizes(true);
    m_list->setFixedHeight(3 * (fontMetrics().height() + 6));
    QPushButton* const copy = makeButton("Copy", "quiet");
    copy->setToolTip("Copy this list.");
    QPushButton* const clear = makeButton("Clear", "quiet");
    m_leaveOut->setToolTip("Count without these values.");
    fillBox(makeCard(this),
            {makeRow({{m_title, 1}, copy, clear}, {2}), makeRow({{m_summary, 1}, m_leaveOut}, {6}), m_list},
            BoxStyle{2, {16, 8, 16, 8}});
    connect(m_leaveOut, &QPushButton::clicked, this, &SelectionPanel::leaveOutValues);
    m_title->setWordWrap(true);
    m_summary->setWordWrap(true);

    connect(clear, &QPushButton::clicked, this, [this] { m_inspection.select({}); });
    connect(copy, &QPushButton::clicked, this, [this] {
        QString text;
        for (int row = 0; row < m_list->count(); ++row) {
            text += m_list->item(row)->text() + "\n";
        }
        QGuiApplication::clipboard()->setText(text);
        emit m_document.remarked("Copied " + qt(counted(m_list->count(), "line")) + ".");
    });
    connect(m_list, &QListWidget::itemSelectionChanged, this,
            [this] { visit(m_list->selectedItems().isEmpty() ? -1 : m_list->row(m_list->selectedItems().front())); });
    connect(&inspection, &Inspection::changed, this, &SelectionPanel::refresh);
    hide();
}

bool SelectionPanel::canLeaveOut() const {
    const std::optional<ValueSelection>& selection = m_inspection.selection();
    return selection && !selection->keys.empty() && m_inspection.data() != nullptr &&
           !std::holds_alternative<Synthetic>(m_document.result()->request.source);
}

void SelectionPanel::leaveOutValues() {
    if (const std::optional<ValueSelection> selection = m_inspection.selection()) {
        m_document.revise([&](Request& request) { leaveOut(*selection, request); });
    }
}

void SelectionPanel::step(int by) {
    if (const int rows = m_list->count(); rows != 0) {
        const int now = m_list->selectedItems().isEmpty() ? (by > 0 ? -1 : 0) : m_list->currentRow();
        m_list->setCurrentRow((now + by + rows) % rows, QItemSelectionModel::ClearAndSelect);
    }
}

void SelectionPanel::visit(int row) {
    if (row >= 0 && m_listsPages) {
        m_inspection.showPage(std::next(m_matches->byPage.begin(), row)->first);
    } else if (row >= 0) {
        m_inspection.goTo(m_matches->first.at(row));
    }
}

void SelectionPanel::list(const Matches& matches, const DatasetInfo& info) {
    m_listsPages = matches.byPage.size() > 1 && !info.isFlat();
    QStringList lines;
    if (m_listsPages) {
        for (const auto& [page, pixels] : matches.byPage) {
            if (lines.size() == mostListedMatches) {
                break;
            }
            lines += qt("page " + std::to_string(page) + ": " + counted(pixels, "pixel"));
        }
    } else {
        for (const Place& place : matches.first) {
            lines += qt(describePlace(info, place));
        }
    }
    m_list->addItems(lines);
}

void SelectionPanel::refresh() {
    const std::optional<ValueSelection>& selection = m_inspection.selection();
    const DatasetInfo* const whole = m_inspection.data();
    if (m_matches != m_inspection.matches()) {
        const QSignalBlocker quiet(m_list);
        m_matches = m_inspection.matches();
        m_list->clear();
        if (m_matches) {
            list(*m_matches, *whole);
        }
    }
    setVisible(selection.has_value());
    if (!selection) {
        return;
    }
    m_title->setText(qt(selection->title));
    m_list->setVisible(whole != nullptr);
    m_leaveOut->setVisible(canLeaveOut());
    if (!m_matches || m_inspection.isSearching()) {
        m_summary->setText(whole == nullptr ? "A saved result has no data to search." : "Searching…");
        return;
    }
    const DatasetInfo& info = m_document.result()->source;
    const double share = static_cast<double>(m_matches->pixels) / static_cast<double>(info.pixels);
    const std::string where = m_listsPages ? ", on " + counted(m_matches->byPage.size(), "page") + ":"
                              : m_matches->pixels > m_matches->first.size()
                                  ? ". The first " + grouped(m_matches->first.size()) + ":"
                                  : ":";
    m_summary->setText(m_matches->pixels == 0
                           ? "None is here."
                           : qt(counted(m_matches->pixels, pixelNoun(info)) + ", or " + percent(share) + where));
}

} // namespace warptally
