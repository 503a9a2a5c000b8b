#include "app/views/learn/input_select.h"

#include <QLineEdit>

namespace warptally {

InputSelect::InputSelect(Document& document, LessonModel& model)
    : Select({}, true), m_document(document), m_model(model) {
    setName(this, "Input");
    setToolTip("The input. Type a phrase, or pick a distribution or a piece of the open file.");
    connect(this, &Select::chosen, this, &InputSelect::choose, Qt::QueuedConnection);
    connect(&model, &LessonModel::changed, this, &InputSelect::refresh);
    connect(&document, &Document::opened, this, &InputSelect::refresh);
}

void InputSelect::offer(const QString& name, const decltype(LessonInput::data)& samples) {
    if (m_inputs.emplace(name, samples).second) {
        addItem(name);
    }
}

void InputSelect::offerTrials(const KernelTrial& first) {
    const auto* const shown = std::get_if<KernelTrial>(&m_model.input().data);
    for (const Trial& trial : {shown != nullptr ? shown->trial : first.trial,
                               first.trial,
                               {1},
                               {300},
                               {300, Trial::Lowest},
                               {300, Trial::Ramp},
                               {4099}}) {
        offer(qt(trial.description()), KernelTrial{trial, first.histogram});
    }
}

void InputSelect::offerPrepared(const LessonInput& first) {
    Synthetic synthetic{Distribution::Uniform, SampleType::U8, excerptSamples};
    if (const auto* const phrase = std::get_if<Phrase>(&first.data)) {
        offer(qt(phrase->text), *phrase);
    } else {
        synthetic = std::get<Synthetic>(first.data);
    }
    for (const Distribution distribution : allDistributions) {
        synthetic.distribution = distribution;
        offer("Synthetic: " + qt(nameOf(distribution)), synthetic);
    }
}

void InputSelect::refresh() {
    if (m_model.tabs().empty()) {
        return;
    }
    m_inputs.clear();
    clear();
    const LessonInput first = m_model.firstInput();
    const auto* const trial = std::get_if<KernelTrial>(&first.data);
    trial != nullptr ? offerTrials(*trial) : offerPrepared(first);
    if (const auto& open = m_document.result(); open && open->whole) {
        for (const auto& [part, place] : {std::pair("start", 0.0), {"middle", 0.5}, {"end", 1.0}}) {
            offer(QString("Open file: its ") + part, Excerpt{open->whole->source, place, excerptSamples});
        }
    }
    const auto& samples = m_model.input().data;
    const auto shown = std::ranges::find(m_inputs, samples, &decltype(m_inputs)::value_type::second);
    const auto* const typed = std::get_if<Phrase>(&samples);
    const auto* const tried = std::get_if<KernelTrial>(&samples);
    showText(shown != m_inputs.end() ? shown->first
             : typed != nullptr      ? qt(typed->text)
             : tried != nullptr      ? qt(tried->trial.description())
                                     : "A file that was open before");
    lineEdit()->setCursorPosition(0);
}

/// The lesson's bins go with data of its own kind.
void InputSelect::choose(const QString& text) {
    LessonInput input = m_model.firstInput();
    const std::size_t kind = input.data.index();
    input.data = m_inputs.contains(text) ? m_inputs.at(text) : Phrase{text.toStdString()};
    input.bins = input.data.index() == kind ? input.bins : BinOptions{};
    m_model.setInput(input);
    clearFocus(); // Or the keys that step would move the cursor.
}

} // namespace warptally
