#pragma once

#include "app/document/document.h"
#include "app/document/lesson_model.h"
#include "app/widgets/controls.h"

namespace warptally {

/// The samples that are stepped through: a typed phrase, a distribution, a trial, or a piece of the open file.
class InputSelect : public Select {
    Q_OBJECT

public:
    InputSelect(Document& document, LessonModel& model);

private:
    void offer(const QString& name, const decltype(LessonInput::data)& samples);
    void offerPrepared(const LessonInput& first);
    void offerTrials(const KernelTrial& first);
    void refresh();
    void choose(const QString& text);

    Document& m_document;
    LessonModel& m_model;
    std::map<QString, decltype(LessonInput::data)> m_inputs;
};

} // namespace warptally
