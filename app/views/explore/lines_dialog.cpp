#include "app/views/explore/lines_dialog.h"

#include "app/widgets/theme.h"
#include "engine/core/wording.h"

namespace warptally {

LinesDialog::LinesDialog(Document& document, QWidget* parent)
    : QDialog(parent), m_document(document),
      m_lines(
          this, [this](const auto& /*failure*/) { refresh(); },
          [&engine = document.engine()](const std::string& path, const auto& progress) {
              return engine.head(path, progress.stop);
          }) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Lines of the table");
    setName(m_list, "First lines");
    m_list->setFont(QFont(codeFamily()));
    m_list->setUniformItemSizes(true);
    setRole(m_list, "dense");
    m_outcome->setWordWrap(true);
    auto* buttons = new QHBoxLayout;
    const auto add = [&](const char* text, bool needsLine,
                         const std::function<Remedy(const std::string& line, const TableLines& asked)>& remedy) {
        QPushButton* const button = makeButton(text);
        button->setAutoDefault(false);
        button->setEnabled(!needsLine);
        connect(m_list, &QListWidget::currentRowChanged, button,
                [=](int row) { button->setEnabled(!needsLine || row >= 0); });
        connect(button, &QPushButton::clicked, this, [this, remedy] {
            if (const FileSource* const file = m_document.latestFile()) {
                m_document.apply(remedy(std::to_string(m_list->currentRow() + 1), file->lines));
            }
        });
        buttons->addWidget(button);
    };
    const auto text = [](const std::optional<std::uint64_t>& line) { return line ? std::to_string(*line) : ""; };
    add("Use as header", true, [](const std::string& line, const TableLines&) { return Remedy{Option::Header, line}; });
    add("No header", false, [](const std::string&, const TableLines&) { return Remedy{Option::Header, "none"}; });
    add("Data starts here", true, [=](const std::string& line, const TableLines& asked) {
        return Remedy{Option::Lines, line + ":" + text(asked.last)};
    });
    add("Data ends here", true, [=](const std::string& line, const TableLines& asked) {
        return Remedy{Option::Lines, text(asked.first) + ":" + line};
    });
    QPushButton* const close = makeButton("Done", "primary");
    connect(close, &QPushButton::clicked, this, &QDialog::accept);
    auto* card = new QFrame;
    makeCard(card)->addWidget(m_list);
    setLayout(makeColumn({{card, 1}, m_outcome, fillBox(buttons, {Stretch{}, close})}, {10, {12, 12, 12, 12}}));
    resize(56 * fontMetrics().height(), 30 * fontMetrics().height());
    connect(&document, &Document::changed, this, &LinesDialog::refresh);
    refresh();
}

void LinesDialog::refresh() {
    const FileSource* const file = m_document.latestFile();
    if (file != nullptr) {
        m_lines.ask(file->path);
    }
    if (!m_lines.answer() || m_document.isCounting()) {
        return;
    }
    const std::optional<Diagnostic>& failure = m_document.failure();
    static const TableLines none;
    const TableLines& taken = !failure && m_document.result() ? m_document.result()->source.lines : none;
    for (std::uint64_t number = 1; const std::string& line : *m_lines.answer()) {
        const int row = static_cast<int>(number) - 1;
        QListWidgetItem* const item = row < m_list->count() ? m_list->item(row) : new QListWidgetItem(m_list);
        const bool isData = taken.first && number >= taken.first && number <= taken.last;
        const QString role = number == taken.header ? "header" : isData ? "data" : "";
        item->setText(QString("%1  %2  ").arg(number++, 3).arg(role, -6) +
                      qt(printable(QString::fromStdString(line).replace('\t', " → ").toStdString())));
        item->setForeground(role == "header" ? theme().accent : isData || failure ? theme().text : theme().muted);
    }
    m_outcome->setText(failure ? inWindowTerms(*failure)
                               : QString("Lines %1 to %2 are counted. Pick a line to change that.")
                                     .arg(qt(grouped(taken.first.value_or(0))), qt(grouped(taken.last.value_or(0)))));
    setRole(m_outcome, failure ? "warning" : "muted");
}

} // namespace warptally
