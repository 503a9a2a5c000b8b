#include "app/views/learn/source_tabs.h"

#include "app/views/learn/kernel_panel.h"
#include "app/views/learn/method_panel.h"

namespace warptally {
namespace {

/// The id of the counter that the open question asks about in one of the lesson's kernels.
std::string secretOf(const LessonModel& model, std::size_t tab) {
    const std::string side = tab == 0 ? "left." : "right.";
    if (!model.awaitsAnswer() || model.isOnExercise() || !model.lesson()->answer.starts_with(side)) {
        return {};
    }
    const std::string fact = model.lesson()->answer.substr(side.size());
    return fact == "counted" ? "lost_updates" : fact;
}

} // namespace

SourceTabs::SourceTabs(Document& document, LessonModel& model)
    : m_document(document), m_model(model), m_method(new MethodPanel) {
    m_pages->addWidget(m_method);
    setRole(this, "card");
    setLayout(makeColumn({m_bar, {m_pages, 1}}, {.spacing = 6, .margins = {10, 8, 10, 8}}));
    connect(m_bar, &QTabBar::currentChanged, &model, &LessonModel::showTab);
    connect(m_method, &MethodPanel::chosen, &model, &LessonModel::setMethod);
    connect(&model, &LessonModel::tabsReplaced, this, &SourceTabs::replaceEditors);
    connect(&model, &LessonModel::changed, this, &SourceTabs::refresh);
}

KernelPanel* SourceTabs::editor() const {
    return qobject_cast<KernelPanel*>(m_pages->currentWidget());
}

/// The editor of the user's own kernel stays, and so does what it can undo.
void SourceTabs::replaceEditors() {
    std::erase_if(m_editors, [this](const auto& entry) {
        const bool goes = entry.first != &m_model.ownDraft();
        if (goes) {
            delete entry.second;
        }
        return goes;
    });
    for (const LessonModel::Tab& tab : m_model.tabs()) {
        if (tab.draft && !m_editors.contains(tab.draft.get())) {
            KernelPanel* const panel = m_editors[tab.draft.get()] = new KernelPanel(tab.draft, m_document);
            panel->setObjectName(tab.draft->original() ? tab.draft->name() : "Own kernel");
            m_pages->addWidget(panel);
            connect(tab.draft.get(), &KernelDraft::changed, panel, [this] { showTitles(); });
            connect(panel, &KernelPanel::raceWanted, this, &SourceTabs::raceWanted);
            connect(panel, &KernelPanel::stepWanted, &m_model, &LessonModel::showProblem);
            connect(panel, &KernelPanel::stepWanted, this, &SourceTabs::stepWanted);
        }
    }
}

void SourceTabs::showTitles() {
    const QSignalBlocker quiet(m_bar);
    while (m_bar->count() > std::ssize(m_model.tabs())) {
        m_bar->removeTab(0);
    }
    for (int index = 0; const LessonModel::Tab& tab : m_model.tabs()) {
        constexpr std::array prefixes{"", "Exercise: ", "Tuned: ", "Method: "};
        const bool isEdited = tab.draft && tab.draft->hasUnsavedWork() && tab.kind != LessonModel::Tab::Exercise;
        const char* const mark = !isEdited ? "" : tab.draft->original() ? " (edited)" : " (unsaved)";
        if (index == m_bar->count()) {
            m_bar->addTab({});
        }
        m_bar->setTabText(index, prefixes.at(tab.kind) + qt(tab.name()).replace("&", "&&") + mark);
        m_bar->setTabToolTip(index++, plainToolTip(tab.draft ? tab.draft->path() : ""));
    }
    m_bar->setCurrentIndex(static_cast<int>(m_model.currentTab()));
}

void SourceTabs::refresh() {
    showTitles();
    if (m_model.tabs().empty()) {
        m_pages->setCurrentWidget(m_method);
        return;
    }
    const LessonModel::Tab& tab = m_model.tabs()[m_model.currentTab()];
    if (!tab.draft) {
        m_method->setMethod(std::get<Experiment>(tab.kernel));
        m_pages->setCurrentWidget(m_method);
        return;
    }
    const std::size_t side = m_model.steppedTabs().front() == m_model.currentTab() ? 0 : 1;
    m_pages->setCurrentWidget(m_editors.at(tab.draft.get()));
    editor()->showCounts(side < m_model.runs().size() ? m_model.runs()[side].trace : nullptr, m_model.telling(),
                         secretOf(m_model, m_model.currentTab()));
}

void SourceTabs::showSite(const Site& site) {
    editor() != nullptr ? editor()->showStepAt(site.line) : m_method->showSite(site);
}

} // namespace warptally
