#include "app/views/learn/prediction_box.h"

#include "app/views/learn/prose.h"

namespace warptally {
namespace {

/// A button whose text wraps.
class Choice : public QPushButton {
public:
    explicit Choice(const QString& text) {
        setName(this, text);
        m_label->setAttribute(Qt::WA_TransparentForMouseEvents);
        setLayout(makeRow({m_label}, {.margins = {7, 4, 7, 4}}));
        QSizePolicy policy(QSizePolicy::Preferred, QSizePolicy::Preferred);
        policy.setHeightForWidth(true);
        setSizePolicy(policy);
    }

    /// The mark tells right from wrong without the colour.
    void showAs(const char* role, const QString& mark) {
        setRole(this, role);
        m_label->setText(mark + objectName());
        setAccessibleName(m_label->text());
    }

    void setCentred(bool isCentred) {
        m_label->setAlignment((isCentred ? Qt::AlignHCenter : Qt::AlignLeft) | Qt::AlignVCenter);
    }
    int widthInOneLine() const { return m_label->fontMetrics().horizontalAdvance("✓ " + objectName()) + 16; }
    QSize sizeHint() const override { return layout()->sizeHint(); }
    QSize minimumSizeHint() const override { return {1, layout()->minimumSize().height()}; }

private:
    QLabel* m_label = makeParagraph("");
};

} // namespace

PredictionBox::PredictionBox(LessonModel& model)
    : m_model(model), m_question(new Prose("Question")), m_explanation(new Prose("Explanation")) {
    setName(this, "Prediction");
    setRole(this, "inset");
    m_row->setSpacing(5);
    setLayout(makeColumn({m_question, m_row, m_reveal, m_verdict, m_explanation},
                         {.spacing = 7, .margins = {10, 8, 10, 10}}));
    connect(m_reveal, &QPushButton::clicked, this, &PredictionBox::reveal);
}

void PredictionBox::reveal() {
    m_model.course().answer(*m_model.lesson(), m_model.lesson()->text.choices.size());
}

void PredictionBox::showQuestion(const LessonText& lessonText) {
    const QString question = qt(lessonText.question).trimmed();
    m_question->showMarkdown((question.startsWith("```") ? "**Predict.**\n\n" : "**Predict.** ") + question,
                             m_model.lesson()->path);
    m_explanation->showMarkdown(qt(lessonText.explanation), m_model.lesson()->path);
    qDeleteAll(std::exchange(m_choices, {}));
    for (std::size_t index = 0; index < lessonText.choices.size(); ++index) {
        QPushButton* const button = m_choices.emplace_back(new Choice(qt(lessonText.choices[index]).remove('`')));
        connect(button, &QPushButton::clicked, this,
                [this, index] { m_model.course().answer(*m_model.lesson(), index); });
        m_row->addWidget(button, 1);
        button->show();
    }
    arrangeChoices();
}

void PredictionBox::arrangeChoices() {
    int widest = 0;
    for (const QPushButton* const button : std::as_const(m_choices)) {
        widest = std::max(widest, static_cast<const Choice*>(button)->widthInOneLine());
    }
    const bool fitInRow = (widest + m_row->spacing()) * m_choices.size() <= width() - 16;
    m_row->setDirection(fitInRow ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
    for (QPushButton* const button : std::as_const(m_choices)) {
        static_cast<Choice*>(button)->setCentred(fitInRow);
    }
}

void PredictionBox::showAnswer() {
    const std::optional<std::size_t> chosen = m_model.course().answerTo(*m_model.lesson());
    const std::optional<std::size_t> right = m_model.lessonText().value().rightChoice;
    for (std::size_t index = 0; QPushButton* const button : std::as_const(m_choices)) {
        const bool isRight = chosen && index == right;
        const bool isWrong = chosen == index++ && !isRight;
        static_cast<Choice*>(button)->showAs(isRight   ? "right"
                                             : isWrong ? "wrong"
                                                       : "",
                                             isRight   ? "✓ "
                                             : isWrong ? "✗ "
                                                       : "");
    }
    m_verdict->setText(chosen == right ? "Right." : "Not quite. The right choice is marked ✓.");
    setRole(m_verdict, chosen == right ? "good" : "conflict");
    m_verdict->setVisible(chosen && *chosen < static_cast<std::size_t>(m_choices.size()));
    m_reveal->setVisible(!chosen && m_choices.isEmpty());
    m_explanation->setVisible(chosen.has_value());
}

void PredictionBox::resizeEvent(QResizeEvent* /*event*/) {
    arrangeChoices();
}

} // namespace warptally
