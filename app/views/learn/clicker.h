#pragma once

#include <QWidget>

namespace warptally {

/// While it lives, a window's Page Up, Page Down and Escape go here, whatever has the focus.
class Clicker : public QObject {
    Q_OBJECT

public:
    explicit Clicker(QWidget& window);

signals:
    void pressed(bool forward);
    void escaped();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QWidget& m_window;
};

} // namespace warptally
