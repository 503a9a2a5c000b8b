#include "app/views/learn/clicker.h"

#include <QApplication>
#include <QKeyEvent>
#include <QPlainTextEdit>

namespace warptally {

Clicker::Clicker(QWidget& window) : m_window(window) {
    qApp->installEventFilter(this);
}

bool Clicker::eventFilter(QObject* watched, QEvent* event) {
    const auto* const widget = qobject_cast<QWidget*>(watched);
    if ((event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress) || widget == nullptr ||
        widget->window() != &m_window || QApplication::activePopupWidget() != nullptr) {
        return false;
    }
    const int key = static_cast<QKeyEvent*>(event)->key();
    const bool escapes =
        key == Qt::Key_Escape && qobject_cast<const QPlainTextEdit*>(widget) == nullptr; // It leaves the editor first.
    if (key != Qt::Key_PageUp && key != Qt::Key_PageDown && !escapes) {
        return false;
    }
    event->accept();
    if (event->type() == QEvent::KeyPress) {
        escapes ? emit escaped() : emit pressed(key == Qt::Key_PageDown);
    }
    return true;
}

} // namespace warptally
