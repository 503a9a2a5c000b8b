#include "app/widgets/controls.h"

#include "app/widgets/theme.h"

#include <QLineEdit>
#include <QPainter>
#include <QStyle>
#include <QStyledItemDelegate>
#include <QWheelEvent>

namespace warptally {

void setRole(QWidget* widget, const char* role) {
    if (widget->property("role") != role) {
        widget->setProperty("role", role);
        if (widget->testAttribute(Qt::WA_WState_Polished)) {
            widget->style()->unpolish(widget);
            widget->style()->polish(widget);
        }
    }
}

void setName(QWidget* widget, const QString& name) {
    widget->setObjectName(name);
    widget->setAccessibleName(name);
}

QLabel* makeLabel(const QString& text, const char* role) {
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    setRole(label, role);
    return label;
}

QLabel* makeParagraph(const char* role, const QString& name) {
    QLabel* const label = makeLabel({}, role);
    label->setObjectName(name);
    label->setWordWrap(true);
    return label;
}

QPushButton* makeButton(const QString& text, const char* role) {
    auto* button = new QPushButton(text);
    button->setObjectName(text);
    button->setFocusPolicy(Qt::TabFocus);
    setRole(button, role);
    return button;
}

void setDot(QAbstractButton* button, const QColor& color) {
    if (button->property("dot").value<QColor>() == color) {
        return;
    }
    QPixmap dot(48, 48);
    dot.fill(Qt::transparent);
    QPainter painter(&dot);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawEllipse(0, 6, 36, 36);
    painter.end();
    button->setProperty("dot", color);
    button->setIconSize({12, 12});
    button->setIcon(color.isValid() ? QIcon(dot) : QIcon());
}

QTabBar* makeTabs(const QString& name) {
    auto* tabs = new QTabBar;
    setName(tabs, name);
    tabs->setDrawBase(false);
    tabs->setExpanding(false);
    tabs->setUsesScrollButtons(false);
    tabs->setElideMode(Qt::ElideRight);
    return tabs;
}

QFrame* makeFrame(QLayout* content, const char* role) {
    auto* frame = new QFrame;
    setRole(frame, role);
    frame->setLayout(content);
    return frame;
}

QVBoxLayout* makeCard(QFrame* frame, const QString& title) {
    setRole(frame, "card");
    auto* layout = new QVBoxLayout(frame);
    layout->setContentsMargins(16, 12, 16, 12);
    layout->setSpacing(8);
    if (!title.isEmpty()) {
        setName(frame, title);
        layout->addWidget(makeLabel(title, "title"));
    }
    return layout;
}

QScrollArea* makeScroller(QWidget* content, const char* role) {
    auto* scroller = new QScrollArea;
    scroller->setWidget(content);
    scroller->setWidgetResizable(true);
    scroller->setFocusPolicy(Qt::NoFocus);
    content->setAutoFillBackground(false);
    setRole(scroller->viewport(), role);
    return scroller;
}

QFormLayout* makeForm() {
    auto* form = new QFormLayout;
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    form->setHorizontalSpacing(6);
    form->setVerticalSpacing(5);
    return form;
}

void addField(QFormLayout* form, const QString& label, QWidget* field) {
    QLabel* const caption = makeLabel(label, "muted");
    caption->setMinimumWidth(caption->fontMetrics().horizontalAdvance("Channel axis") + 4);
    caption->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Expanding);
    setName(field, label);
    form->addRow(caption, field);
}

ElidedLabel::ElidedLabel(const char* role) {
    setTextFormat(Qt::PlainText);
    setRole(this, role);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter(this).drawText(rect(), static_cast<int>(alignment()) | Qt::TextSingleLine,
                            fontMetrics().elidedText(text(), Qt::ElideRight, width() + 1));
}

bool ElidedLabel::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        setToolTip(sizeHint().width() > width() ? plainToolTip(text()) : QString());
    }
    return QLabel::event(event);
}

Select::Select(const QStringList& items, bool editable) {
    addItems(items);
    setItemDelegate(new QStyledItemDelegate(this)); // The default one ignores the style sheet.
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(6);
    setMaxVisibleItems(20);
    setFocusPolicy(Qt::StrongFocus);
    connect(this, &QComboBox::textActivated, this, &Select::chosen);
    if (editable) {
        setEditable(true);
        setInsertPolicy(NoInsert);
        setCompleter(nullptr);
        connect(lineEdit(), &QLineEdit::editingFinished, this, [this] {
            if (lineEdit()->isModified()) {
                lineEdit()->setModified(false);
                emit chosen(currentText());
            }
        });
    }
}

void Select::showText(const QString& text) {
    if (currentText() != text && !(isEditable() && lineEdit()->isModified())) {
        setCurrentIndex(findText(text));
        setCurrentText(text);
        if (isEditable()) {
            lineEdit()->setCursorPosition(0); // Of a long text, the start says most.
        }
    }
}

void Select::paintEvent(QPaintEvent* event) {
    QComboBox::paintEvent(event);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme().muted, 1.4, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    const QPointF tip(width() - 14, height() / 2.0 + 2);
    painter.drawPolyline(QPolygonF{tip + QPointF(-4, -4), tip, tip + QPointF(4, -4)});
}

void Select::wheelEvent(QWheelEvent* event) {
    event->ignore();
}

Segments::Segments(const QString& name, const QStringList& choices) {
    setName(this, name);
    setRole(this, "segments");
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    setLayout(makeRow({}, {.spacing = 0, .margins = {1, 1, 1, 1}}));
    setChoices(choices);
    connect(&m_buttons, &QButtonGroup::idToggled, this, [this](int index, bool down) {
        if (down) {
            emit currentChanged(index);
        }
    });
}

void Segments::setChoices(const QStringList& choices, bool firstDown) {
    const QSignalBlocker quiet(m_buttons);
    qDeleteAll(m_buttons.buttons());
    for (int index = 0; index < choices.size(); ++index) {
        QPushButton* const button = makeButton(QString(choices[index]).replace("&", "&&"), "segment");
        button->setCheckable(true);
        button->setChecked(index == 0 && firstDown);
        m_buttons.addButton(button, index);
        layout()->addWidget(button);
    }
}

void Segments::setColor(int index, const QColor& color) {
    if (QAbstractButton* const button = m_buttons.button(index)) {
        setDot(button, color);
    }
}

void Segments::setCurrent(int index) {
    if (QAbstractButton* const button = m_buttons.button(index)) {
        button->setChecked(true);
    }
}

} // namespace warptally
