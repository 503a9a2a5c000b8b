#include "app/views/learn/prediction_box.h"

namespace warptally {

QLabel* makeProse(const QString& name) {
    QLabel* const label = makeParagraph("", name);
    label->setTextFormat(Qt::MarkdownText);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setFocusPolicy(Qt::NoFocus);
    return label;
}

PredictionBox::PredictionBox(LessonModel& model) : m_model(model) {
    setName(this, "Prediction");
    setRole(this, "inset");
    setLayout(makeColumn({m_question, m_row, m_verdict, m_explanation}, {.margins = {10, 8, 10, 10}}));
    connect(&model, &LessonModel::answersChanged, this, &PredictionBox::showAnswer);
}

void PredictionBox::showQuestion(const LessonText& lessonText) {
    m_question->setText("**Predict.** " + qt(lessonText.question).trimmed());
    m_explanation->setText(qt(lessonText.explanation));
    qDeleteAll(std::exchange(m_choices, {}));
    for (std::size_t index = 0; index < lessonText.choices.size(); ++index) {
        const QString text = qt(lessonText.choices[index]);
        QPushButton* const button = m_choices.emplace_back(makeButton(QString(text).replace("&", "&&"), "compact"));
        button->setCheckable(true);
        button->setMinimumWidth(1); // Or a long choice would push the lesson's text out of sight.
        button->setToolTip(plainToolTip(text.size() > 24 ? text : QString()));
        connect(button, &QPushButton::clicked, this, [this, index] { m_model.answer(index); });
        m_row->addWidget(button);
        button->show();
    }
    arrangeChoices();
    showAnswer();
}

void PredictionBox::arrangeChoices() {
    int widest = 0;
    for (const QPushButton* const button : std::as_const(m_choices)) {
        widest = std::max(widest, button->sizeHint().width());
    }
    const bool fitInRow = (widest + m_row->spacing()) * m_choices.size() <= width() - 16;
    m_row->setDirection(fitInRow ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
}

void PredictionBox::showAnswer() {
    const std::optional<LessonText>& lessonText = m_model.lessonText();
    if (!lessonText) {
        return;
    }
    const std::optional<std::size_t> chosen = m_model.answerTo(m_model.lesson());
    for (std::size_t index = 0; QPushButton* const button : std::as_const(m_choices)) {
        button->setChecked(chosen == index++);
    }
    const bool right = chosen == lessonText->rightChoice;
    m_verdict->setText(right ? "Right." : "Not quite. It is " + qt(lessonText->choices[lessonText->rightChoice]) + ".");
    setRole(m_verdict, right ? "good" : "warning");
    m_verdict->setVisible(chosen.has_value());
    m_explanation->setVisible(chosen.has_value());
}

void PredictionBox::resizeEvent(QResizeEvent* /*event*/) {
    arrangeChoices();
}

} // namespace warptally
