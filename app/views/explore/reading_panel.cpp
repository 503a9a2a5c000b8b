#include "app/views/explore/reading_panel.h"

#include "app/options/values.h"

namespace warptally {

ReadingPanel::ReadingPanel(Document& document)
    : m_document(document), m_order(new Select({"Little-endian", "Big-endian"})), m_offset(new Select({"0"}, true)),
      m_channels(new Select({"1", "2", "3", "4"}, true)) {
    for (const SampleType type : allSampleTypes) {
        m_type->addItem(qt(nameOf(type)));
    }
    m_offset->setToolTip("The bytes to skip, such as 512, 0x200 or 4K.");
    QFormLayout* const form = makeForm();
    makeCard(this, "Raw data")->addLayout(form);
    using Text = const std::string&;
    addChoice(form, "Type", m_type, [](RawOptions& raw, Text text) { raw.type = sampleTypeNamed(text); });
    addChoice(form, "Byte order", m_order, [](RawOptions& raw, Text text) { raw.bigEndian = text.starts_with("Big"); });
    addChoice(form, "Offset", m_offset, [](RawOptions& raw, Text text) { raw.offset = parseCount(text, "--offset"); });
    addChoice(form, "Channels", m_channels, [](RawOptions& raw, Text text) {
        raw.channels = static_cast<unsigned>(parseCount(text, "--channels", maxChannels));
    });
    connect(&document, &Document::changed, this, &ReadingPanel::refresh);
    hide();
}

void ReadingPanel::addChoice(QFormLayout* form, const QString& label, Select* field,
                             void (*apply)(RawOptions&, const std::string&)) {
    addField(form, label, field);
    connect(field, &Select::chosen, this, [this, apply](const QString& text) {
        m_document.revise([&](Request& request) {
            if (auto* const file = std::get_if<FileSource>(&request.source)) {
                apply(file->raw, text.toStdString());
                request.bins.exact = request.bins.exact && isNarrow(file->raw.type.value_or(SampleType::U8));
            }
        });
    });
}

void ReadingPanel::refresh() {
    const std::optional<Request>& request = m_document.request();
    const auto* const file = request ? std::get_if<FileSource>(&request->source) : nullptr;
    setVisible(file != nullptr && m_document.result() && m_document.result()->source.format == "raw");
    if (file != nullptr) {
        const SampleType type = file->raw.type.value_or(SampleType::U8);
        m_type->showText(qt(nameOf(type)));
        m_order->setCurrentIndex(file->raw.bigEndian ? 1 : 0);
        m_order->setEnabled(bytesOf(type) > 1);
        m_offset->showText(QString::number(file->raw.offset));
        m_channels->showText(QString::number(file->raw.channels));
    }
}

} // namespace warptally
