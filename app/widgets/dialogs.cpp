#include "app/widgets/dialogs.h"

#include "app/widgets/theme.h"

#include <QColorDialog>
#include <QFileDialog>

namespace warptally {
namespace {

QFileDialog* makeFileDialog(QWidget& window, const QString& title, const QString& start, const QString& filters,
                            const UsePath& use) {
    auto* dialog = new QFileDialog(&window, title, start, filters);
    dialog->resize(860, 520);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QFileDialog::fileSelected, &window, use);
    return dialog;
}

} // namespace

void askToOpen(QWidget& window, const QString& title, const QString& start, const QString& filters,
               const UsePath& use) {
    QFileDialog* const dialog = makeFileDialog(window, title, start, filters, use);
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->open();
}

void askForFolder(QWidget& window, const QString& title, const QString& start, const UsePath& use) {
    QFileDialog* const dialog = makeFileDialog(window, title, start, {}, use);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->open();
}

void askToSave(QWidget& window, const QString& title, const QString& start, const QString& suffix, const UsePath& use) {
    QFileDialog* const dialog = makeFileDialog(window, title, start, suffix.toUpper() + " (*." + suffix + ")", use);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(suffix);
    dialog->open();
}

void askForColor(QWidget& window, const QString& name, const QColor& now) {
    auto* dialog = new QColorDialog(now, &window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QColorDialog::colorSelected, &window,
                     [name](const QColor& color) { pickColor(name, color); });
    dialog->open();
}

} // namespace warptally
