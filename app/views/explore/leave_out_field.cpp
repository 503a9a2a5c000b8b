#include "app/views/explore/leave_out_field.h"

#include "app/options/values.h"
#include "app/widgets/dialogs.h"
#include "engine/core/errors.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace warptally {
namespace {

constexpr const char* askForMask = "Outside a mask…";

bool marksNoData(const DatasetInfo& info) {
    return info.hasMaskBand || !info.declared.noData.empty() || (info.declared.blank && !info.isScaled);
}

QString listOf(QStringList parts) {
    parts.removeAll("");
    return parts.isEmpty() ? "Nothing" : capitalized(parts.join(", "));
}

void takeList(const QString& text, Request& request) {
    static const QRegularExpression note(R"(\(.*?\))");
    const QString list = QString(text).remove(note);
    if (withoutDigitGroups(list) != list) { // As in "128,255".
        throw UsageError("a comma between digits may be part of one number, or stand between two. Write a number "
                         "without commas, and a list with a space after each.");
    }
    Ignored ignored;
    QStringList parts = list.toLower().replace(u'−', '-').replace(" to ", ":").replace(';', ',').split(',');
    std::ranges::transform(parts, parts.begin(), [](const QString& part) { return part.trimmed(); });
    const bool noData = parts.removeAll("no data") != 0;
    const bool mask = parts.removeAll("mask") != 0;
    for (bool unused = false; const QString& part : parts) {
        if (!part.isEmpty() && part != "nothing") {
            addIgnored(part.toStdString(), ignored, unused);
        }
    }
    changeSubset(request.source, [&](Subset& subset) { subset.ignored = ignored; });
    if (auto* const file = std::get_if<FileSource>(&request.source)) {
        file->keepsNoData = !noData;
        file->mask = mask ? file->mask : std::nullopt;
    }
}

} // namespace

LeaveOutField::LeaveOutField(Document& document) : Select({}, true), m_document(document) {
    connect(this, &Select::chosen, this, &LeaveOutField::choose);
    connect(&document, &Document::changed, this, &LeaveOutField::refresh);
}

void LeaveOutField::choose(const QString& text) {
    if (text != askForMask) {
        const bool hasNoData = m_document.result() && marksNoData(m_document.result()->source);
        m_document.revise([&](Request& request) { takeList(hasNoData ? text : text + ", no data", request); },
                          Option::Ignore);
        return;
    }
    refresh();
    const QString folder = QFileInfo(QFile::decodeName(m_document.file()->path.c_str())).absolutePath();
    askToOpen(*window(), "Count only inside a mask", folder, "All files (*)", [this](const QString& path) {
        m_document.noteWhere(QFile::encodeName(path).toStdString(), Whereabouts::Here);
        m_document.revise([&](Request& request) {
            std::get<FileSource>(request.source).mask = QFile::encodeName(path).toStdString();
        });
    });
}

void LeaveOutField::refresh() {
    const std::shared_ptr<const Result>& result = m_document.result();
    setEnabled(result && result->whole && !std::holds_alternative<Synthetic>(result->request.source));
    if (!result || m_document.request() == nullptr) {
        return;
    }
    const DatasetInfo& info = result->whole ? result->whole->info : result->source;
    const FileSource* const file = m_document.file();
    const QString value = info.declared.noData.empty() ? "" : " (" + qt(info.declared.noData.front()) + ")";
    const QString noData = marksNoData(info) ? "no data" + (value.size() <= 10 ? value : "") : "";
    QStringList offers{"Nothing", listOf({noData}), listOf({noData, info.hasTransparency() ? "transparent" : ""}),
                       listOf({noData, "0"}), file != nullptr ? askForMask : "Nothing"};
    offers.removeDuplicates();
    if (offers != std::exchange(m_offers, offers)) {
        clear();
        addItems(offers);
    }
    const Ignored ignored = subsetOf(m_document.request()->source).ignored;
    QStringList parts{file != nullptr && !file->keepsNoData ? noData : "", file != nullptr && file->mask ? "mask" : "",
                      ignored.transparent ? "transparent" : ""};
    for (const ValueRange& range : ignored.values) {
        parts += qt(spell(range)).replace(':', " to ");
    }
    showText(listOf(parts));
    setToolTip(
        plainToolTip((file != nullptr && file->mask ? "The mask is " + qt(*file->mask) + ". " : "") +
                     "Pick one, or type a list, such as “0, 5 to 1000”. A click on a bar with Ctrl adds its values."));
}

} // namespace warptally
