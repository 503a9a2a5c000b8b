#include "app/views/explore/reading_panel.h"

#include "app/document/parts.h"
#include "app/document/remedies.h"
#include "app/options/values.h"
#include "app/views/explore/lines_dialog.h"
#include "engine/core/wording.h"

namespace warptally {
namespace {

constexpr const char* noRows = "None";

/// Names come from the file. They are shown as they are, and kept whole as each item's data.
void offer(Select* field, const std::vector<std::string>& names, const std::string& chosen) {
    const bool same = field->count() == std::ssize(names) &&
                      std::ranges::all_of(names, [&, item = 0](const std::string& name) mutable {
                          return field->itemData(item++).toByteArray().toStdString() == name;
                      });
    if (!same) {
        field->clear();
        for (const std::string& name : names) {
            field->addItem(qt(printable(name)), QByteArray::fromStdString(name));
        }
    }
    field->setCurrentIndex(field->findData(QByteArray::fromStdString(chosen)));
    field->setToolTip(plainToolTip(field->currentText()));
}

bool leavesItOpen(const std::string& text) {
    return trimmed(text).empty() || lowerCase(text).starts_with("auto");
}

/// The region of `before`, where its bytes are read as `raw` says.
std::optional<PixelRegion> sameBytes(const FileSource& before, const RawOptions& raw, const DatasetInfo& info) {
    const std::optional<PixelRegion>& roi = before.subset.roi;
    const auto pixelBytes = [](const RawOptions& each) -> std::uint64_t {
        return each.channels * bytesOf(each.type.value_or(SampleType::U8));
    };
    if (!roi || !info.hasOffsets() || raw.width || raw.channels == 0) {
        return std::nullopt;
    }
    const auto pixelAt = [&](std::uint64_t x) {
        return (std::max(before.raw.offset + x * pixelBytes(before.raw), raw.offset) - raw.offset) / pixelBytes(raw);
    };
    const std::uint64_t first = pixelAt(roi->x);
    const std::uint64_t end = pixelAt(roi->x + roi->width);
    return first < end ? std::optional(PixelRegion{first, 0, end - first, 1}) : std::nullopt;
}

} // namespace

ReadingPanel::ReadingPanel(Document& document) : m_document(document) {
    makeCard(this, "Reading")->addLayout(m_form);
    using Text = const std::string&;
    m_channelAxis = addChoice("Channel axis", Option::ChannelAxis, new Select, [this](Request& request, Text) {
        const int axis = m_channelAxis->currentIndex() - 1;
        chooseChannelAxis(request, axis < 0 ? std::nullopt : std::optional(axis));
    });
    m_values =
        addChoice("Values", Option::Values, new Select({"As stored", "Physical"}), [this](Request& request, Text) {
            if (const bool physical = m_values->currentIndex() == 1; physical != m_document.result()->source.isScaled) {
                apply({Option::Values, physical ? "physical" : "stored"}, request);
            }
        });
    m_header =
        addChoice("Header", Option::Header, new Select({"Automatic", "None"}, true), [](Request& request, Text text) {
            TableLines& lines = std::get<FileSource>(request.source).lines;
            if (leavesItOpen(text) ? lines.header.has_value() : lines.header != parseHeader(text)) {
                apply({Option::Header, leavesItOpen(text) ? "none" : text}, request);
                lines.header = leavesItOpen(text) ? std::nullopt : lines.header;
            }
        });
    m_lines = addChoice("Lines", Option::Lines, new Select({"Automatic"}, true), [](Request& request, Text text) {
        TableLines& lines = std::get<FileSource>(request.source).lines;
        std::tie(lines.first, lines.last) =
            parseLines(leavesItOpen(text) ? ":" : qt(text).remove(',').replace("to", ":").toStdString());
    });
    m_form->addRow(m_showLines);
    connect(m_showLines, &QPushButton::clicked, this, [this] { (new LinesDialog(m_document, window()))->open(); });
    m_type = addRawChoice("Type", Option::Type, new Select,
                          [](RawOptions& raw, Text text) { raw.type = sampleTypeNamed(text); });
    m_order = addRawChoice("Byte order", Option::Endian, new Select({"Little-endian", "Big-endian"}),
                           [](RawOptions& raw, Text text) { raw.bigEndian = text.starts_with("Big"); });
    m_offset = addRawChoice("Offset", Option::Offset, new Select({"0"}, true),
                            [](RawOptions& raw, Text text) { raw.offset = parseCount(text); });
    m_channels = addRawChoice(
        "Channels", Option::ChannelCount, new Select({"1", "2", "3", "4"}, true),
        [](RawOptions& raw, Text text) { raw.channels = static_cast<unsigned>(parseCount(text, maxChannels)); });
    m_width = addRawChoice("Width", Option::Width, new Select({noRows, "512", "1024", "1920"}, true),
                           [](RawOptions& raw, Text text) {
                               const bool none = trimmed(text).empty() || lowerCase(text) == lowerCase(noRows);
                               raw.width = none ? std::nullopt : std::optional(parseCount(text));
                               raw.stride.reset();
                           });
    for (const SampleType type : allSampleTypes) {
        m_type->addItem(qt(nameOf(type)));
    }
    m_header->setToolTip("The number of the line that has the names, from 1.");
    m_lines->setToolTip("The lines that have the data, such as “4 to 33” or “4 to”.");
    m_offset->setToolTip("The bytes to skip, such as 512, 0x200 or 4K.");
    m_width->setToolTip("The pixels in a row, which make the data a picture.");
    connect(&document, &Document::changed, this, &ReadingPanel::refresh);
    hide();
}

Select* ReadingPanel::addChoice(const QString& label, Option option, Select* field, const Apply<Request>& apply) {
    addField(m_form, label, field);
    connect(field, &Select::chosen, this, [this, apply, option](const QString& text) {
        m_document.revise([&](Request& request) { apply(request, text.toStdString()); }, option);
    });
    return field;
}

Select* ReadingPanel::addRawChoice(const QString& label, Option option, Select* field, const Apply<RawOptions>& apply) {
    return addChoice(label, option, field, [this, apply](Request& request, const std::string& text) {
        auto* const file = std::get_if<FileSource>(&request.source);
        if (file == nullptr) {
            return;
        }
        const FileSource before = *file;
        apply(file->raw, text);
        if (file->raw != before.raw) {
            file->selection = {file->selection.entry};
            request.channel = file->raw.channels == before.raw.channels ? request.channel : std::nullopt;
            request.bins.zoom.reset();
            request.bins.exact = request.bins.exact && isNarrow(file->raw.type.value_or(SampleType::U8));
            file->subset.roi = sameBytes(before, file->raw, m_document.result()->source);
        }
    });
}

void ReadingPanel::showField(Select* field, bool shown) {
    field->setVisible(shown);
    m_form->labelForField(field)->setVisible(shown);
    m_anyShown = m_anyShown || shown;
}

void ReadingPanel::showRaw(const RawOptions& raw, bool isRaw) {
    for (Select* const field : {m_type, m_order, m_offset, m_width}) {
        showField(field, isRaw);
    }
    const SampleType type = raw.type.value_or(SampleType::U8);
    m_type->showText(qt(nameOf(type)));
    m_order->setCurrentIndex(raw.bigEndian ? 1 : 0);
    m_order->setEnabled(bytesOf(type) > 1);
    m_offset->showText(QString::number(raw.offset));
    m_channels->showText(QString::number(raw.channels));
    m_width->showText(raw.width ? QString::number(*raw.width) : noRows);
}

void ReadingPanel::showAxes(const DatasetInfo& info) {
    std::vector<std::string> axes{"None"};
    std::string channelAxis = axes.front();
    for (const Axis& axis : info.axes) {
        axes.push_back(std::to_string(axes.size() - 1) + ", " + (axis.name.empty() ? "" : printable(axis.name) + ", ") +
                       "of length " + grouped(axis.length));
        channelAxis = axis.role == Axis::Channel ? axes.back() : channelAxis;
    }
    offer(m_channelAxis, axes, channelAxis);
    const bool isArray = info.layout != Layout::Pages;
    showField(m_channelAxis, isArray && info.axes.size() > (info.content == Content::Array ? 1 : 2));
    showField(m_channels, info.content == Content::Bytes || (info.content == Content::Array && channelAxis == "None"));
}

void ReadingPanel::showTable(const FileSource& file, const DatasetInfo& info) {
    const auto text = [](const std::optional<std::uint64_t>& line) { return line ? QString::number(*line) : ""; };
    const auto header = [&](const TableLines& lines) { return lines.header == 0U ? "None" : text(lines.header); };
    const auto span = [&](const TableLines& lines) {
        return (text(lines.first) + " to " + text(lines.last)).trimmed();
    };
    m_header->showText(file.lines.header    ? header(file.lines)
                       : !info.lines.header ? "Automatic"
                                            : "Automatic (" + header(info.lines).toLower() + ")");
    m_lines->showText(file.lines.first || file.lines.last ? span(file.lines) : "Automatic");
    for (Select* const field : {m_header, m_lines}) {
        showField(field, info.content == Content::Table);
    }
    m_showLines->setVisible(info.content == Content::Table);
}

void ReadingPanel::refresh() {
    const FileSource* const file = m_document.file();
    m_anyShown = false;
    if (const auto& result = m_document.result(); file != nullptr && result) {
        showRaw(file->raw, result->source.content == Content::Bytes);
        showAxes(result->source);
        showTable(*file, result->source);
        m_values->setCurrentIndex(result->source.isScaled ? 1 : 0);
        showField(m_values, !result->source.declared.scales.empty());
    }
    setVisible(m_anyShown);
}

} // namespace warptally
