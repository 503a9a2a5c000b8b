#include "app/views/explore/bytes_panel.h"

#include "app/options/values.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"

#include <QTextCursor>

namespace warptally {
namespace {

constexpr std::uint64_t bytesShown = 4096;

QString hexOf(std::uint64_t number, int digits) {
    return QString::number(number, 16).toUpper().rightJustified(digits, '0');
}

} // namespace

BytesPanel::BytesPanel(Document& document, Inspection& inspection)
    : m_document(document),
      m_query(
          this,
          [this](const std::optional<Diagnostic>& failure) { failure ? m_document.reportFailure(*failure) : write(); },
          [&engine = document.engine()](const DataQuery& query, const Progress<Page>& progress) {
              const DatasetInfo& info = query.data->info;
              return Page{info.firstByte + query.grid.area.x * info.pixelBytes(), engine.bytes(query, progress.stop)};
          }) {
    setName(m_field, "Bytes at");
    setName(m_text, "Bytes");
    m_field->setToolTip("An offset in the file, such as 0x1F40 or 4K. Or click on the preview.");
    m_text->setReadOnly(true);
    m_text->setTabChangesFocus(true);
    m_text->setLineWrapMode(QPlainTextEdit::NoWrap);
    QFont fixed(codeFamily());
    fixed.setPointSizeF(font().pointSizeF());
    m_text->setFont(fixed);
    QPushButton* const save = makeButton("Save region…", "quiet");
    save->setToolTip("Write the bytes of the region to a file. Drag on the preview to choose one.");
    setLayout(makeColumn({makeRow({makeLabel("Offset", "muted"), {m_field, 1}, save}, {8}), {m_text, 1}}, {6}));

    connect(save, &QPushButton::clicked, this, &BytesPanel::saveWanted);
    connect(m_field, &Select::chosen, this, [this, &inspection](const QString& text) {
        m_document.guarded([&] {
            const DatasetInfo info = m_data ? m_data->info : DatasetInfo{};
            const std::uint64_t offset = parseCount(trimmed(text.toStdString()));
            if (offset < info.firstByte || offset - info.firstByte >= info.bytes()) {
                throw UsageError(Option::Offset, "the data runs from 0x" + hexOf(info.firstByte, 1).toStdString() +
                                                     " to 0x" + hexOf(info.firstByte + info.bytes(), 1).toStdString() +
                                                     ".");
            }
            inspection.goTo({0, (offset - info.firstByte) / info.pixelBytes(), 0});
            goTo(offset);
        });
    });
    for (const auto pointedOut : {&Inspection::placeWanted, &Inspection::placeClicked}) {
        connect(&inspection, pointedOut, this, [this](const Place& place) {
            if (m_data) {
                goTo(m_data->info.firstByte + place.x * m_data->info.pixelBytes());
            }
        });
    }
    connect(&document, &Document::changed, this, &BytesPanel::followDocument);
    onThemeChange(this, [this] { write(); });
}

void BytesPanel::followDocument() {
    const std::shared_ptr<const Result>& result = m_document.result();
    const auto raw = result && result->whole && result->whole->info.hasOffsets() ? result->whole : nullptr;
    const std::optional<PixelRegion> region = raw ? result->subset().roi : std::nullopt;
    const bool isNew = std::exchange(m_data, raw) != raw;
    if (isNew) {
        m_query.forget();
        m_text->clear();
    }
    if ((std::exchange(m_region, region) != region && region) || (isNew && raw)) {
        goTo(raw->info.firstByte + region.value_or(PixelRegion{}).x * raw->info.pixelBytes());
    }
}

void BytesPanel::goTo(std::uint64_t offset) {
    m_offset = offset;
    m_field->showText("0x" + hexOf(offset, 1));
    ask();
}

void BytesPanel::ask() {
    if (m_data && isVisible()) {
        const DatasetInfo& info = m_data->info;
        const std::uint64_t start = std::max(m_offset / 16 * 16, info.firstByte) - info.firstByte;
        m_query.ask({m_data, {0, {start / info.pixelBytes(), 0, divideUp(bytesShown, info.pixelBytes()) + 1, 1}}});
        if (!isWorking()) {
            write();
        }
    }
}

void BytesPanel::write() {
    const std::shared_ptr<const Page>& page = m_query.answer();
    if (!page || !m_data) {
        return;
    }
    const int digits = static_cast<int>(hexOf(m_data->info.firstByte + m_data->info.bytes(), 4).size());
    const int room = (width() - 24) / m_text->fontMetrics().horizontalAdvance('0') - digits - 3;
    const std::uint64_t perLine = room >= 4 * 16 ? 16 : 8;
    const std::uint64_t first = m_offset / perLine * perLine;
    QStringList lines;
    for (std::uint64_t start = first; start < std::min(page->offset + page->bytes.size(), first + bytesShown);
         start += perLine) {
        QString hex;
        QString text;
        for (std::uint64_t at = start; at < start + perLine; ++at) {
            const bool isThere = at - page->offset < page->bytes.size();
            const auto byte = static_cast<unsigned char>(isThere ? page->bytes[at - page->offset] : ' ');
            hex += (isThere ? hexOf(byte, 2) : "  ") + " ";
            text += QChar(byte >= ' ' && byte <= '~' ? byte : '.');
        }
        lines += hexOf(start, digits) + "  " + hex + " " + text;
    }
    m_text->setPlainText(lines.join('\n'));
    QList<QTextEdit::ExtraSelection> marks;
    const auto column = static_cast<int>(m_offset - first);
    for (const auto& [from, length] :
         {std::pair(digits + 2 + 3 * column, 2), {digits + 3 + 3 * static_cast<int>(perLine) + column, 1}}) {
        QTextEdit::ExtraSelection mark{QTextCursor(m_text->document()), {}};
        mark.cursor.movePosition(QTextCursor::Right, QTextCursor::MoveAnchor, from);
        mark.cursor.movePosition(QTextCursor::Right, QTextCursor::KeepAnchor, length);
        mark.format.setBackground(theme().selected);
        marks += mark;
    }
    m_text->setExtraSelections(marks);
}

} // namespace warptally
