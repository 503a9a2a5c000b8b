#include "app/window/banner.h"

#include "app/document/remedies.h"
#include "app/views/explore/lines_dialog.h"
#include "engine/formats/formats.h"

namespace warptally {

Banner::Banner(Document& document) : m_document(document) {
    setName(m_text, "Message");
    m_text->setWordWrap(true);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    setName(m_entries, "Another entry");
    m_entries->setMinimumContentsLength(14);
    m_entries->hide();
    setLayout(makeRow({{m_text, 1}, m_entries, m_buttons, m_showLines, m_dismiss}, {.margins = {16, 7, 10, 7}}));
    connect(m_showLines, &QPushButton::clicked, this, [this] { (new LinesDialog(m_document, window()))->open(); });
    connect(m_entries, &Select::chosen, this,
            [this] { m_document.apply(Remedy(m_remedies.at(m_entries->currentData().toUInt()))); });
    connect(m_dismiss, &QPushButton::clicked, this, [this] {
        m_dismissedNotices = m_document.failure() ? m_dismissedNotices : m_text->text();
        m_document.dismissFailure();
    });
    connect(&document, &Document::opened, this, [this] { m_dismissedNotices.clear(); });
    connect(&document, &Document::changed, this, &Banner::refresh);
    hide();
}

/// Entries may be thousands, so they go into a list. Any other remedy is a button.
void Banner::offer(std::vector<Remedy> remedies) {
    std::erase_if(remedies, [](const Remedy& remedy) { return labelOf(remedy).isEmpty(); });
    if (remedies == m_remedies) {
        return;
    }
    m_remedies = std::move(remedies);
    m_entries->clear();
    while (const std::unique_ptr<QLayoutItem> item{m_buttons->takeAt(0)}) {
        item->widget()->setParent(nullptr); // It may be in the middle of its click.
        item->widget()->deleteLater();
    }
    for (unsigned index = 0; const Remedy& remedy : m_remedies) {
        if (remedy.option == Option::Entry || remedy.option == Option::Column) {
            m_entries->setPlaceholderText(remedy.option == Option::Entry ? "Another array" : "Another column");
            m_entries->addItem(labelOf(remedy), index);
        } else {
            QPushButton* const button = makeButton(labelOf(remedy), "small");
            connect(button, &QPushButton::clicked, this, [this, remedy] { m_document.apply(remedy); });
            m_buttons->addWidget(button);
        }
        ++index;
    }
    m_entries->setVisible(m_entries->count() != 0);
}

void Banner::refresh() {
    const std::optional<Diagnostic>& failure = m_document.failure();
    const std::shared_ptr<const Result>& result = m_document.result();
    QStringList texts;
    std::vector<Remedy> remedies;
    for (const Diagnostic& shown : failure  ? std::vector{*failure}
                                   : result ? result->notices
                                            : std::vector<Diagnostic>()) {
        if (shown.kind != Diagnostic::Part &&
            shown.kind != Diagnostic::Comb) { // The controls and the chart tell those.
            texts += inWindowTerms(shown);
            remedies.insert(remedies.end(), shown.remedies.begin(), shown.remedies.end());
        }
    }
    const QString text = !failure && texts.join(' ') == m_dismissedNotices ? "" : texts.join(' ');
    setRole(this, failure ? "banner" : "card");
    m_text->setText(text);
    m_text->setAccessibleDescription(text);
    const FileSource* const file = failure && !remedies.empty() ? m_document.latestFile() : nullptr;
    const Format* const format = file != nullptr ? formatSuggestedBy(file->path) : nullptr;
    m_showLines->setVisible(file != nullptr &&
                            (file->asTable || (format != nullptr && format->content == Content::Table)));
    offer(std::move(remedies));
    setVisible(!text.isEmpty());
}

} // namespace warptally
