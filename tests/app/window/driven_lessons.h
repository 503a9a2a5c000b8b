// The Learn view, worked as a student would.
#pragma once

#include "app/views/learn/code_editor.h"
#include "app/views/learn/kernel_panel.h"
#include "app/views/learn/learn_view.h"
#include "app/views/learn/prediction_box.h"
#include "app/views/learn/prose.h"
#include "app/views/learn/verdict_list.h"
#include "tests/app/window/driven_window.h"

namespace warptally::tests {

struct DrivenLessons : DrivenWindow {
    using DrivenWindow::DrivenWindow;

    LearnView& view = window.learn();
    LessonModel& model = view.model();

    /// Waits for the check that is under way, and for the traces.
    bool finish() {
        QCoreApplication::processEvents();
        KernelDraft& draft = view.editorInSight() != nullptr ? view.editorInSight()->draft() : model.ownDraft();
        return waitUntil(draft, [&] { return !draft.isChecking(); }) &&
               waitUntil(model, [&] { return !model.isWorking(); });
    }

    bool openLesson(std::size_t index) {
        window.showView(MainWindow::Learn);
        model.openLesson(index);
        return finish() && model.lessonText();
    }

    /// By a part of its file's name.
    bool openLesson(const std::string& name) {
        const std::vector<Lesson>& all = model.course().lessons();
        return openLesson(static_cast<std::size_t>(
            std::ranges::find_if(all, [&](const Lesson& lesson) { return lesson.path.ends_with(name + ".md"); }) -
            all.begin()));
    }

    const QList<QPushButton*>& choices() const { return find<PredictionBox>("Prediction")->choices(); }
    QString prose(const QString& name) const { return find<Prose>(name)->toPlainText(); }
    CodeEditor* editor() const { return view.editorInSight()->findChild<CodeEditor*>(); }
    void press(const QString& button) const { view.editorInSight()->findChild<QPushButton*>(button)->click(); }

    QString verdict() const {
        QStringList texts;
        for (const QLabel* const heading : view.editorInSight()->findChildren<QLabel*>("Heading")) {
            texts += heading->text();
        }
        return texts.join("; ");
    }
};

} // namespace warptally::tests
