#include "app/views/learn/cuda_highlighter.h"

#include "app/widgets/theme.h"

#include <QRegularExpression>
#include <QSyntaxHighlighter>

namespace warptally {
namespace {

class CudaHighlighter : public QSyntaxHighlighter {
public:
    CudaHighlighter(QTextDocument* document, bool onlyFenced)
        : QSyntaxHighlighter(document), m_onlyFenced(onlyFenced) {}

protected:
    /// A line's state is 1 where it ends inside a comment.
    void highlightBlock(const QString& text) override {
        if (m_onlyFenced && !currentBlock().blockFormat().hasProperty(QTextFormat::BlockCodeLanguage)) {
            return;
        }
        // Later rules win.
        static const std::array<std::pair<QRegularExpression, QColor Theme::*>, 3> rules{
            {{QRegularExpression(
                  R"(\b(auto|bool|break|case|char|class|const|constexpr|continue|do|double|else|extern|float|)"
                  R"(for|if|inline|int|long|namespace|return|short|signed|sizeof|static|static_cast|struct|)"
                  R"(switch|template|typedef|typename|unsigned|using|void|volatile|while)\b|^\s*#\w+)"),
              &Theme::accent},
             {QRegularExpression(R"(\b\d[\w.']*|"[^"]*")"), &Theme::good},
             {QRegularExpression(R"(\b(__\w+|atomic\w+|threadIdx|blockIdx|blockDim|gridDim)\b)"), &Theme::warning}}};
        const auto paint = [this](qsizetype start, qsizetype length, const QColor& color) {
            setFormat(static_cast<int>(start), static_cast<int>(length), color);
        };
        for (const auto& [pattern, color] : rules) {
            for (const QRegularExpressionMatch& match : pattern.globalMatch(text)) {
                paint(match.capturedStart(), match.capturedLength(), theme().*color);
            }
        }
        static const QRegularExpression comment(R"(//.*|/\*(.*?\*/|(.*)))");
        const qsizetype opening = previousBlockState() == 1 ? 2 : 0;
        setCurrentBlockState(0);
        for (const QRegularExpressionMatch& match : comment.globalMatch(QString("/*").left(opening) + text)) {
            const qsizetype start = std::max<qsizetype>(match.capturedStart() - opening, 0);
            paint(start, match.capturedEnd() - opening - start, theme().muted);
            setCurrentBlockState(match.capturedStart(2) >= 0 ? 1 : 0);
        }
    }

private:
    bool m_onlyFenced;
};

} // namespace

void highlightCuda(QWidget* editor, QTextDocument* document, bool onlyFenced) {
    auto* highlighter = new CudaHighlighter(document, onlyFenced);
    onThemeChange(editor, [document, highlighter] {
        if (!document->isEmpty()) {
            highlighter->rehighlight();
        }
    });
}

void setCodeFont(QWidget* editor, double points) {
    const QString sheet =
        QString("%1 { font-family: \"%2\"; font-size: %3pt; }")
            .arg(QString(editor->inherits("QTextEdit") ? "QTextEdit" : "QPlainTextEdit"), codeFamily())
            .arg(points);
    if (sheet != editor->styleSheet()) {
        editor->setStyleSheet(sheet);
    }
}

} // namespace warptally
