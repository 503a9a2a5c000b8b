#include "app/window/banner.h"

#include "engine/core/wording.h"

#include <QRegularExpression>

namespace warptally {
namespace {

/// A message about an option begins with its flag. Here that becomes the name of its field.
QString inWindowTerms(QString message) {
    static const QRegularExpression leadingOption("^--(?:set )?([a-z-]+)");
    if (const QRegularExpressionMatch match = leadingOption.match(message); match.hasMatch()) {
        const QString name = match.captured(1) == "roi" ? "region" : match.captured(1).replace('-', ' ');
        message.replace(0, match.capturedLength(), name.left(1).toUpper() + name.mid(1));
    }
    return message;
}

} // namespace

Banner::Banner(Document& document) : m_document(document) {
    setName(m_text, "Message");
    m_text->setWordWrap(true);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(16, 7, 10, 7);
    layout->addWidget(m_text, 1);
    for (const auto& [button, mark] : {std::pair(m_point, DecimalMark::Point), {m_comma, DecimalMark::Comma}}) {
        layout->addWidget(button);
        connect(button, &QPushButton::clicked, this,
                [this, mark = mark] { m_document.retry([mark](FileSource& file) { file.decimal = mark; }); });
    }
    setName(m_columns, "Another column");
    m_columns->setPlaceholderText("Another column");
    m_columns->setMinimumContentsLength(14);
    layout->addWidget(m_columns);
    layout->addWidget(m_countBytes);
    layout->addWidget(m_dismiss);
    connect(m_countBytes, &QPushButton::clicked, this, [this] {
        m_document.retry([](FileSource& file) { file = {file.path, {.forced = true}}; });
    });
    connect(m_columns, &Select::chosen, this, [this] {
        m_document.retry(
            [this](FileSource& file) { file.column = m_columns->currentData().toByteArray().toStdString(); });
    });
    connect(m_dismiss, &QPushButton::clicked, this, [this] {
        m_dismissedNotices = m_document.failure() ? m_dismissedNotices : m_text->text();
        m_document.dismissFailure();
    });
    connect(&document, &Document::opened, this, [this] { m_dismissedNotices.clear(); });
    connect(&document, &Document::changed, this, &Banner::refresh);
    hide();
}

void Banner::refresh() {
    const std::optional<Failure>& failure = m_document.failure();
    QString text;
    if (failure) {
        text = inWindowTerms(qt(printable(failure->message)));
    } else if (m_document.result()) {
        for (const std::string& notice : m_document.result()->notices) {
            text += (text.isEmpty() ? "" : " ") + qt(notice);
        }
        text = text == m_dismissedNotices ? "" : text;
    }
    setRole(this, failure ? "banner" : "card");
    m_text->setText(text);
    m_text->setAccessibleDescription(text);
    m_columns->clear();
    for (const std::string& column : failure ? failure->otherColumns : std::vector<std::string>()) {
        m_columns->addItem(qt(printable(column)), QByteArray::fromStdString(column));
    }
    m_columns->setVisible(m_columns->count() != 0);
    m_countBytes->setVisible(failure && failure->bytesCanBeCounted);
    for (QPushButton* const mark : {m_point, m_comma}) {
        mark->setVisible(failure && failure->needsDecimalMark);
    }
    setVisible(!text.isEmpty());
}

} // namespace warptally
