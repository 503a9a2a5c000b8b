#include "app/views/learn/verdict_list.h"

#include "app/widgets/controls.h"
#include "engine/core/wording.h"

namespace warptally {

VerdictList::VerdictList(const KernelDraft& draft) : m_draft(draft) {
    setName(this, "Verdict");
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(&draft, &KernelDraft::judged, this, &VerdictList::refresh);
    refresh();
}

QWidget* VerdictList::makeEntry(const char* role, const QString& title, const QString& text, QLayout* more) {
    QLabel* const heading = makeParagraph("title", "Heading");
    QLabel* const body = makeParagraph("", "Verdict text");
    heading->setText(title);
    body->setText(text);
    body->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QBoxLayout* const column = makeColumn({heading, body}, {.spacing = 2});
    if (more != nullptr) {
        column->addLayout(more);
    }
    return makeFrame(makeRow({{makeLabel("●", role), 0, Qt::AlignTop}, {column, 1}}, {.spacing = 8}));
}

QLayout* VerdictList::makeLinks(const TriedProblem& problem) {
    QLabel* const hint = makeParagraph("muted", "Hint text");
    hint->setText(qt(problem.hint));
    hint->hide();
    QBoxLayout* const links = makeRow({}, {.spacing = 4});
    const auto addLink = [&](bool applies, const QString& text, const std::function<void()>& act) {
        if (applies) {
            QPushButton* const link = makeButton(text, "quiet");
            connect(link, &QPushButton::clicked, this, act);
            links->addWidget(link);
        }
    };
    const bool hasSteps = problem.trial && problem.kind != Problem::Launch;
    addLink(hasSteps, problem.step ? "Show the step" : "Step through it",
            [this, problem] { emit stepWanted(problem); });
    addLink(problem.line != 0, "Go to the line", [this, line = problem.line] { emit lineWanted(line); });
    addLink(!problem.hint.empty(), "Hint", [hint] { hint->setVisible(hint->isHidden()); });
    links->addStretch();
    return makeColumn({links, hint}, {.spacing = 2});
}

void VerdictList::refresh() {
    QBoxLayout* const column = makeColumn({}, {.spacing = 8, .margins = {0, 0, 6, 0}});
    const Judgement* const judgement = m_draft.judgement();
    if (const std::optional<Diagnostic>& failure = m_draft.failure()) {
        column->addWidget(makeEntry("conflict", "It cannot be checked", inWindowTerms(*failure)));
    } else if (judgement == nullptr) {
        column->addWidget(makeEntry(
            "muted", "Not checked yet",
            "Check compiles the kernel, and tries it on the lengths and data that break kernels. It needs no GPU."));
    } else {
        if (judgement->passes()) {
            const std::string limits = limitsOf(m_draft.assignment());
            column->addWidget(makeEntry(
                "good",
                (m_draft.isExercise() ? "Solved: right on all " : "Right on all ") +
                    qt(counted(judgement->trials, "input")),
                qt(m_draft.isExercise()        ? (limits.empty() ? "That was the goal." : "It has " + limits + ".")
                   : judgement->advice.empty() ? "Nothing in its counters stands out."
                                               : "On " + judgement->measuredOn.description() + ", this limits it:")));
        }
        for (const TriedProblem& problem : judgement->problems) {
            column->addWidget(makeEntry("conflict", qt(titleOf(problem)), qt(problem.message), makeLinks(problem)));
        }
        // It would speak of what later lessons teach.
        for (const Advice& advice : m_draft.isExercise() ? std::vector<Advice>() : judgement->advice) {
            column->addWidget(
                makeEntry("warning", qt(advice.title) + QString(" on line %1").arg(advice.line), qt(advice.text)));
        }
    }
    column->addStretch();
    setWidget(makeFrame(column, "page"));
}

} // namespace warptally
