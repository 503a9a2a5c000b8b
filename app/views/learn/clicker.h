#pragma once

#include <QWidget>

namespace warptally {

/// A presenter's remote control. While it lives, it takes a window's Page Up, Page Down and Escape, whatever has the
/// focus.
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
