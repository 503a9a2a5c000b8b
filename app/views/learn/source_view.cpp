#include "app/views/learn/source_view.h"

#include "app/document/study.h"
#include "app/widgets/controls.h"
#include "app/widgets/theme.h"

#include <QRegularExpression>

#include <QSyntaxHighlighter>

namespace warptally {
namespace {

class CudaHighlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& text) override {
        // Later rules win.
        static const std::array<std::pair<QRegularExpression, QColor Theme::*>, 4> rules{
            {{QRegularExpression(
                  R"(\b(auto|bool|class|const|constexpr|do|else|for|if|inline|namespace|return|)"
                  R"(sizeof|static_cast|struct|template|typename|unsigned|using|void|while)\b|^\s*#\w+)"),
              &Theme::accent},
             {QRegularExpression(R"(\b\d[\dxa-f']*U?\b|"[^"]*")"), &Theme::good},
             {QRegularExpression(R"(\b(__\w+|atomic\w+|threadIdx|blockIdx|blockDim|gridDim)\b)"), &Theme::warning},
             {QRegularExpression("//.*"), &Theme::muted}}};
        for (const auto& [pattern, color] : rules) {
            for (const QRegularExpressionMatch& match : pattern.globalMatch(text)) {
                setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                          theme().*color);
            }
        }
    }
};

} // namespace

SourceView::SourceView() : m_highlighter(new CudaHighlighter(document())) {
    setName(this, "Kernel source");
    setReadOnly(true);

    setFocusPolicy(Qt::ClickFocus);
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setStyleHint(QFont::Monospace);
    fixed.setPointSizeF(font().pointSizeF() * 0.9);
    setFont(fixed);
    setMinimumHeight(4 * fontMetrics().height());
}

void SourceView::showSite(const kernels::emulator::Site& site) {
    const bool otherFile = std::exchange(m_path, sourceOf(site)) != sourceOf(site);
    if (otherFile) {
        setPlainText(Study::source(m_path));
    }
    if (std::exchange(m_line, static_cast<int>(site.line) - 1) != m_line || otherFile) {
        mark(otherFile);
    }
}

QString SourceView::markedLine() const {
    return document()->findBlockByNumber(m_line).text().trimmed();
}

void SourceView::mark(bool centre) {
    const QTextBlock block = document()->findBlockByNumber(m_line);
    QTextEdit::ExtraSelection line{QTextCursor(block), {}};
    const int top = cursorRect(line.cursor).top();
    setTextCursor(line.cursor);
    line.cursor.movePosition(QTextCursor::NextBlock, QTextCursor::KeepAnchor); // In a narrow pane it wraps.
    line.format.setBackground(theme().selected);
    line.format.setProperty(QTextFormat::FullWidthSelection, true);
    setExtraSelections({line});
    if (centre || top < fontMetrics().height() || top > viewport()->height() - 3 * fontMetrics().height()) {
        centerCursor();
    }
}

void SourceView::changeEvent(QEvent* event) {
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::StyleChange && !m_path.empty()) {
        m_highlighter->rehighlight();
        mark(false);
    }
}

void SourceView::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    mark(true);
}

} // namespace warptally
