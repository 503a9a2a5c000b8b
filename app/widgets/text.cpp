#include "app/widgets/text.h"

#include "engine/core/wording.h"

#include <QRegularExpression>

namespace warptally {

QString inWindowTerms(const Diagnostic& diagnostic) {
    const Option option = diagnostic.option;
    const QString field = option == Option::Ignore      ? "leave out"
                          : option == Option::Region    ? "region"
                          : option == Option::Parameter ? "parameter"
                                                        : qt(nameOf(option)).replace('-', ' ');
    return capitalized(field) + (field.isEmpty() ? "" : ": ") + qt(printable(diagnostic.text));
}

QString plainToolTip(const QString& text) {
    // Where Qt may wrap, it makes a narrow column even of a short text.
    const QString spaces = text.size() <= 110 ? "pre" : "pre-wrap";
    return text.isEmpty() ? text : "<p style='white-space: " + spaces + "'>" + text.toHtmlEscaped() + "</p>";
}

QString capitalized(const QString& text) {
    return text.left(1).toUpper() + text.mid(1);
}

QString joinedByDots(QStringList parts) {
    parts.removeAll("");
    return parts.join("   ·   ");
}

QString withoutDigitGroups(QString text) {
    static const QRegularExpression number(R"((?<![\w.])(?<!\d,)[1-9]\d{0,2}(,\d{3})+(?!\d))");
    for (auto match = number.match(text); match.hasMatch(); match = number.match(text)) {
        text.replace(match.capturedStart(), match.capturedLength(), match.captured().remove(','));
    }
    return text;
}

} // namespace warptally
