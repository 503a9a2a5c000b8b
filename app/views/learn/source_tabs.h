#pragma once

#include "app/document/document.h"
#include "app/document/lesson_model.h"
#include "app/widgets/controls.h"

#include <QStackedWidget>

namespace warptally {

class KernelPanel;
class MethodPanel;

/// The source of each of the model's tabs: an editor for a kernel file, and a viewer for a method.
class SourceTabs : public QFrame {
    Q_OBJECT

public:
    SourceTabs(Document& document, LessonModel& model);

    /// Null where the current tab is a method's.
    KernelPanel* editor() const;
    /// Of the step that is shown of the current tab.
    void showSite(const Site& site);

signals:
    void raceWanted(const warptally::BenchCase& benchCase);
    void stepWanted();

private:
    void replaceEditors();
    void showTitles();
    void refresh();

    Document& m_document;
    LessonModel& m_model;
    QTabBar* m_bar = makeTabs("Sources");
    QStackedWidget* m_pages = new QStackedWidget;
    MethodPanel* m_method;
    std::map<const KernelDraft*, KernelPanel*> m_editors;
};

} // namespace warptally
