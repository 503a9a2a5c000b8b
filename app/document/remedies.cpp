#include "app/document/remedies.h"

#include "app/document/parts.h"
#include "app/options/values.h"
#include "engine/core/wording.h"

namespace warptally {
namespace {

void applyToFile(const Remedy& remedy, FileSource& file) {
    const auto& [option, value] = remedy;
    if (option == Option::Raw) {
        file = {file.path, {.forced = true}};
    } else if (option == Option::Decimal) {
        file.decimal = value == "point" ? DecimalMark::Point : DecimalMark::Comma;
    } else if (option == Option::Values) {
        file.values = value == "stored" ? ValueKind::Stored : ValueKind::Physical;
        file.subset.ignored.values.clear(); // They were in the other unit.
    } else if (option == Option::Header) {
        file.lines.header = parseHeader(value);
        file.selection.entry.reset(); // The columns get other names.
    } else if (option == Option::Lines) {
        std::tie(file.lines.first, file.lines.last) = parseLines(value);
    } else {
        file.selection = {value};
    }
}

} // namespace

QString labelOf(const Remedy& remedy) {
    QString value = QString::fromStdString(printable(remedy.value));
    if (value.isEmpty()) {
        return remedy.option == Option::Raw ? "Count its bytes" : "";
    }
    switch (remedy.option) {
    case Option::Entry:
    case Option::Column:
        return value;
    case Option::Decimal:
        return "Decimal " + value;
    case Option::ChannelAxis:
        return "Use axis " + value;
    case Option::Header:
        return value == "none" ? "No header" : "Line " + value + " is the header";
    case Option::Lines:
        return "Lines " + QString(value).replace(':', value.endsWith(':')     ? " on"
                                                      : value.startsWith(':') ? "up to "
                                                                              : " to ");
    case Option::Values:
        return "Count " + value + " values";
    case Option::Ignore:
        return value == "none" ? "Count no-data too" : "Leave them out";
    case Option::Page:
        return value == "all" ? "Count all pages" : "";
    case Option::Range:
        return "Show that range";
    default:
        return {};
    }
}

void apply(const Remedy& remedy, Request& request) {
    auto* const file = std::get_if<FileSource>(&request.source);
    if (remedy.option == Option::Range) {
        request.bins = {.range = parseInterval(remedy.value)};
    } else if (remedy.option == Option::Ignore) {
        bool unused = false;
        changeSubset(request.source, [&](Subset& subset) {
            addIgnored(remedy.value, subset.ignored, file != nullptr ? file->keepsNoData : unused);
        });
        request.bins.zoom.reset();
    } else if (remedy.option == Option::Page) {
        choosePage(request, std::nullopt);
    } else if (remedy.option == Option::ChannelAxis) {
        chooseChannelAxis(request, parseIndex(remedy.value));
    } else if (file != nullptr) {
        applyToFile(remedy, *file);
        request.bins = {};
        request.channel.reset();
    }
}

void leaveOut(const ValueSelection& selection, Request& request) {
    for (const KeyRange& keys : selection.keys) {
        const ValueRange values{valueOfKey(selection.type, keys.first) + 0, valueOfKey(selection.type, keys.last) + 0};
        const std::string text = values.isNan() ? "nan" : spell(values, selection.type);
        apply({Option::Ignore, selection.isOfTransparent ? "transparent" : text}, request);
    }
}

} // namespace warptally
