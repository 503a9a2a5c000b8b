#include "app/views/learn/prose.h"

#include "app/views/learn/cuda_highlighter.h"
#include "app/widgets/controls.h"
#include "app/widgets/theme.h"

#include <QAbstractTextDocumentLayout>
#include <QDir>
#include <QImageReader>
#include <QTextBlock>
#include <QWheelEvent>

namespace warptally {

QImage lessonPicture(const std::string& lessonPath, const QString& name, int width) {
    const QFileInfo file(QFileInfo(QFile::decodeName(lessonPath.c_str())).dir(), name);
    QImageReader reader(file.isFile() ? file.filePath() : QString());
    if (reader.format().startsWith("svg") && !reader.size().isEmpty()) {
        reader.setScaledSize(reader.size().scaled(width, 4 * width, Qt::KeepAspectRatio));
    }
    reader.setAutoTransform(true);
    return reader.read();
}

Prose::Prose(const QString& name) {
    setName(this, name);
    setRole(this, "prose");
    setFocusPolicy(Qt::NoFocus);
    setOpenLinks(false);
    setTextInteractionFlags(Qt::TextSelectableByMouse);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    document()->setDocumentMargin(0);
    highlightCuda(this, document(), true);
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this, &Prose::fitHeight);
    fitHeight();
}

void Prose::fitHeight() {
    setFixedHeight(m_markdown.trimmed().isEmpty() ? 0 : document()->size().toSize().height() + 1);
}

void Prose::showMarkdown(const QString& markdown, const std::string& lessonPath) {
    m_lessonPath = lessonPath;
    if (markdown != std::exchange(m_markdown, markdown)) {
        render();
    }
}

void Prose::render() {
    document()->clear(); // This drops its pictures too.
    document()->setMarkdown(m_markdown, QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub) |
                                            QTextDocument::MarkdownNoHTML);
    const auto isCode = [](const QTextBlock& block) {
        return block.isValid() && block.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
    };
    QTextCharFormat code;
    code.setFontFamilies({codeFamily()});
    code.setFontPointSize(font().pointSizeF() * 0.94);
    const double gap = fontMetrics().height() * 0.55;
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        QTextBlockFormat format = block.blockFormat();
        format.setNonBreakableLines(false);
        format.setTopMargin(block.position() == 0 || (isCode(block) && isCode(block.previous())) ? 0 : gap);
        format.setBottomMargin(0);
        if (isCode(block)) {
            format.setBackground(theme().field);
        }
        QTextCursor cursor(block);
        cursor.setBlockFormat(format);
        for (const QTextLayout::FormatRange& range : block.textFormats()) {
            if (isCode(block) || range.format.fontFixedPitch()) {
                cursor.setPosition(block.position() + range.start);
                cursor.setPosition(block.position() + range.start + range.length, QTextCursor::KeepAnchor);
                cursor.mergeCharFormat(code);
            }
        }
    }
    fitHeight(); // One line is as tall as none, so the layout may not have told.
}

/// A null value would let Qt look for the file elsewhere.
QVariant Prose::loadResource(int /*type*/, const QUrl& name) {
    const int most = static_cast<int>(viewport()->width() * devicePixelRatioF());
    QImage picture = lessonPicture(m_lessonPath, name.isRelative() ? name.path() : QString(), most);
    if (picture.isNull()) {
        return style()->standardIcon(QStyle::SP_MessageBoxWarning).pixmap(fontMetrics().height());
    }
    if (picture.width() > viewport()->width()) {
        picture = picture.scaledToWidth(most, Qt::SmoothTransformation);
        picture.setDevicePixelRatio(devicePixelRatioF());
    }
    return picture;
}

void Prose::resizeEvent(QResizeEvent* event) {
    QTextBrowser::resizeEvent(event);
    if (event->oldSize().width() != event->size().width() && m_markdown.contains("![")) {
        render();
    }
}

void Prose::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if ((event->type() == QEvent::FontChange || event->type() == QEvent::StyleChange) && !m_markdown.isEmpty()) {
        render();
    }
}

void Prose::wheelEvent(QWheelEvent* event) {
    event->ignore(); // The page around it scrolls.
}

} // namespace warptally
