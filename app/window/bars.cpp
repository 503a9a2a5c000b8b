#include "app/window/bars.h"

#include "engine/core/wording.h"
#include "engine/report/descriptions.h"

#include <QRegularExpression>

namespace warptally {
namespace {

/// The engine names options as the command line does. Here they have the names of their fields.
QString inWindowTerms(QString message) {
    static const QRegularExpression leadingOption("^--(?:set )?([a-z-]+)");
    if (const QRegularExpressionMatch match = leadingOption.match(message); match.hasMatch()) {
        const QString name = match.captured(1) == "roi" ? "region" : match.captured(1).replace('-', ' ');
        message.replace(0, match.capturedLength(), name.left(1).toUpper() + name.mid(1));
    }
    return message.replace("Exact needs", "“One per value” needs")
        .replace("Use --bins or --bin-width.", "Give a number of bins.")
        .replace("with --log-bins", "with logarithmic spacing")

        .replace("a smaller --", "a smaller ")
        .replace("Give --decimal comma or --decimal point", "Choose one")
        .replace("Give --decimal point or --decimal comma", "Choose the decimal mark")
        .replace(" See warptally-cli methods.", "");
}

} // namespace

HeaderBar::HeaderBar(Document& document, Segments* views) : m_document(document) {
    setRole(this, "header");
    m_name->setObjectName("Name");
    QPushButton* const open = makeButton("Open…");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 4, 18, 9);
    layout->setSpacing(14);
    // The two sides are equally wide whatever they hold, which keeps the views in the middle.
    const auto addSide = [layout] {
        auto* side = new QWidget;
        side->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        layout->addWidget(side, 1);
        auto* row = new QHBoxLayout(side);
        row->setContentsMargins(0, 0, 0, 0);
        return row;
    };
    QHBoxLayout* const left = addSide();
    left->setSpacing(14);
    left->addWidget(open);
    left->addWidget(m_name);
    left->addWidget(m_description, 1);
    layout->addWidget(views);
    QHBoxLayout* const right = addSide();
    right->addStretch();
    right->addWidget(m_light);
    right->addWidget(m_device);
    connect(open, &QPushButton::clicked, this, &HeaderBar::openWanted);
    connect(&document, &Document::changed, this, &HeaderBar::refresh);
    refresh();
}

void HeaderBar::refresh() {
    const auto& result = m_document.result();
    m_name->setText(result ? qt(shortName(result->source)) : "");
    m_description->setText(result ? qt(describeData(result->whole ? result->whole->info() : result->source)) : "");
    const std::optional<kernels::CardList>& list = m_document.cards();
    const auto index = static_cast<std::size_t>(m_document.request() ? m_document.request()->device.value_or(0) : 0);
    const bool hasCard = list && index < list->cards.size();
    setRole(m_light, hasCard ? "good" : "muted");
    if (hasCard) {
        m_device->setText(qt(list->cards[index].name + " · " + counted(list->cards[index].smCount, "SM")));
    } else {
        m_device->setText(list ? "No GPU · counting on the CPU" : "Looking for a GPU…");
    }
    m_device->setToolTip(list ? plainToolTip(qt(list->whyNone)) : "");
}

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
    static const QRegularExpression chooser("; --[a-z]+ chooses another\\.$");
    QString text;
    if (failure) {
        text = inWindowTerms(qt(printable(failure->message)));
    } else if (m_document.result()) {
        for (const std::string& notice : m_document.result()->notices) {
            if (notice.starts_with("This file has ")) {
                continue; // The page slider and the table of tensors show which part is counted.
            }
            text += (text.isEmpty() ? "" : " ") + qt(notice).replace(chooser, "; choose another under Reading.");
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
        mark->setVisible(failure && failure->bytesCanBeCounted &&
                         failure->message.find("--decimal") != std::string::npos);
    }
    setVisible(!text.isEmpty());
}

StatusLine::StatusLine(Document& document, Comparison& comparison, Segments* views)
    : m_document(document), m_comparison(comparison), m_views(views) {
    setRole(this, "footer");
    m_text->setObjectName("Status");
    setName(m_progress, "Progress");
    m_progress->setTextVisible(false);
    m_progress->setFixedWidth(200);
    m_progress->setMaximum(1000);
    m_cancel->ensurePolished();
    setFixedHeight(m_cancel->sizeHint().height() + 11);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(14, 0, 12, 0);
    layout->setSpacing(12);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_progress);
    layout->addWidget(m_cancel);
    layout->addWidget(m_again);
    connect(m_cancel, &QPushButton::clicked, this,
            [this] { isComparing() ? m_comparison.cancel() : m_document.cancel(); });
    connect(&comparison, &Comparison::changed, this, &StatusLine::refresh);
    connect(views, &Segments::currentChanged, this, &StatusLine::refresh);
    connect(m_again, &QPushButton::clicked, &document, &Document::countAgain);
    connect(&document, &Document::changed, this, &StatusLine::refresh);
    m_remarkShown.setSingleShot(true);
    connect(&m_remarkShown, &QTimer::timeout, this, &StatusLine::refresh);
    connect(&document, &Document::opened, &m_remarkShown, &QTimer::stop);
    connect(&document, &Document::remarked, this, [this](const QString& text) {
        m_remark = text;
        m_remarkShown.start(5000);
        refresh();
    });
    refresh();
}

void StatusLine::showRace() {
    const bool racing = m_comparison.isRacing();
    const BenchRun* const run = m_comparison.run();
    m_progress->setVisible(racing);
    m_progress->setValue(static_cast<int>(1000 * m_comparison.progress()));
    m_cancel->setVisible(racing);
    m_again->hide();
    if (racing || run == nullptr) {
        m_text->setText(racing ? "Racing…" : "Nothing has been raced on this machine yet.");
        return;
    }
    const QString& file = m_comparison.loadedFrom();
    const QString measured = m_comparison.progress() < 1 ? "stopped early" : "measured";
    m_text->setText(QStringList{
        "Median of " + qt(counted(run->settings.runs, "run")) + (run->machine.card.empty() ? "" : ", L2 flushed"),
        "counts checked against the CPU's", file.isEmpty() ? measured : "recorded, from " + file}
                        .join("   ·   "));
}

void StatusLine::refresh() {
    if (isComparing()) {
        showRace();
        return;
    }
    if (m_views->current() == 2) {
        for (QWidget* const part : std::initializer_list<QWidget*>{m_progress, m_cancel, m_again}) {
            part->hide();
        }
        m_text->setText("Emulated from the kernels' own source: steps and counts, never times   ·   ← → step, P plays, "
                        "Page Down skips, Ctrl+↑ ↓ turn lessons");
        return;
    }
    const auto& result = m_document.result();
    const bool counting = m_document.isBusy();
    const bool partial = result && result->stage != Stage::Complete;
    m_progress->setVisible(counting);
    m_progress->setValue(partial ? static_cast<int>(1000 * result->progress) : 0);
    m_cancel->setVisible(counting);
    m_again->setVisible(!counting && partial);
    if (m_remarkShown.isActive() && !counting) {
        m_text->setText(m_remark);
    } else if (counting) {
        const QString activity = partial && result->stage == Stage::FindingRange ? "Finding the range…" : "Counting…";
        m_text->setText(partial ? activity + " " + qt(percent(result->progress)) : "Working…");
    } else if (partial) {
        m_text->setText("Stopped. These counts cover only part of the " +
                        qt(counted(result->source.samples(), "sample")) + ".");
    } else if (result) {
        const Execution& execution = result->execution;
        m_text->setText(QStringList{qt(counted(result->source.samples(), "sample")) +
                                        (result->focus().roi ? " in the region" : "") +
                                        (execution.reliable ? ", all counted" : ", some lost"),
                                    qt(counted(result->histogram.bins().size(), "bin")),
                                    qt(describeExecution(execution)), execution.emulated() ? "emulated" : "measured"}
                            .first(execution.saved ? 3 : 4)
                            .join("   ·   "));
    } else {
        m_text->setText("Nothing is open.");
    }
}

} // namespace warptally
