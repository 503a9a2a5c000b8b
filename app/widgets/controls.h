// Small widgets that every view uses. resources/style.qss styles them by their "role".
#pragma once

#include "app/widgets/layouts.h"
#include "app/widgets/text.h"

#include <QButtonGroup>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QTabBar>

namespace warptally {

void setRole(QWidget* widget, const char* role);

/// Always plain text.
QLabel* makeLabel(const QString& text = {}, const char* role = "");
/// An empty label that wraps. Tests find it by `name`.
QLabel* makeParagraph(const char* role, const QString& name = {});
QPushButton* makeButton(const QString& text, const char* role = "");

/// For a button that stands for a series.
void setDot(QAbstractButton* button, const QColor& color);
QTabBar* makeTabs(const QString& name);

QFrame* makeFrame(QLayout* content, const char* role = "");
/// Makes `frame` a rounded panel, with a heading unless `title` is empty, and returns its layout.
QVBoxLayout* makeCard(QFrame* frame, const QString& title = {});

/// `role` is that of the area behind `content`.
QScrollArea* makeScroller(QWidget* content, const char* role = "");

QFormLayout* makeForm();
/// The label is also the field's accessible name, and the name that tests find it by.
void addField(QFormLayout* form, const QString& label, QWidget* field);
void setName(QWidget* widget, const QString& name);

/// One line of plain text that gives way, with an ellipsis, where there is no room.
class ElidedLabel : public QLabel {
    Q_OBJECT

public:
    explicit ElidedLabel(const char* role);
    QSize minimumSizeHint() const override { return {0, QLabel::minimumSizeHint().height()}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;
};

/// A drop-down list with a plain chevron, which a passing wheel does not change.
class Select : public QComboBox {
    Q_OBJECT

public:
    explicit Select(const QStringList& items = {}, bool editable = false);
    /// Leaves alone what a user is typing.
    void showText(const QString& text);

signals:
    /// The user picked an item, or finished typing.
    void chosen(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
};

/// A row of buttons, of which one is down.
class Segments : public QFrame {
    Q_OBJECT

public:
    Segments(const QString& name, const QStringList& choices);

    /// Without `firstDown`, none is down until one is pressed.
    void setChoices(const QStringList& choices, bool firstDown = true);
    /// A dot before a choice. An invalid colour is none.
    void setColor(int index, const QColor& color);
    int current() const { return m_buttons.checkedId(); }
    void setCurrent(int index);

signals:
    void currentChanged(int index);

private:
    QButtonGroup m_buttons;
};

} // namespace warptally
