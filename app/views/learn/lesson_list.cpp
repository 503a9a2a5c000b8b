#include "app/views/learn/lesson_list.h"

#include "app/widgets/controls.h"
#include "app/widgets/theme.h"

#include <QPainter>
#include <QStyledItemDelegate>

namespace warptally {
namespace {

constexpr int finishedRole = Qt::UserRole;

class FinishedDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        if (index.data(finishedRole).toBool()) {
            painter->save();
            painter->setPen(theme().good);
            painter->drawText(option.rect.adjusted(0, 0, -5, 0), Qt::AlignRight | Qt::AlignVCenter, "✓");
            painter->restore();
        }
    }
};

} // namespace

LessonList::LessonList(LessonModel& model) : m_model(model) {
    setName(this, "Lessons");
    setItemDelegate(new FinishedDelegate(this));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // Not the current row, which a list without one also takes when it only gets the focus.
    connect(this, &QListWidget::itemSelectionChanged, this, [this] {
        if (const QListWidgetItem* const chosen = selectedItems().value(0)) {
            m_model.openLesson(row(chosen));
        }
    });
    connect(&model, &LessonModel::changed, this, &LessonList::refresh);
    connect(&model, &LessonModel::answersChanged, this, &LessonList::refresh);
    fitInto(0);
}

void LessonList::fitInto(int room) {
    const auto widthFor = [this](const char* text) { return fontMetrics().horizontalAdvance(text) + 16; };
    const int withTitles = widthFor("00  Atomics and contention ✓");
    m_hasTitles = withTitles <= room;
    setFixedWidth(m_hasTitles ? withTitles : widthFor("00 ✓"));
    refresh();
}

void LessonList::refresh() {
    const std::optional<std::size_t> open = m_model.lessonIndex();
    if (!open && !m_model.showsOwnKernel()) {
        return;
    }
    const QSignalBlocker quiet(this);
    for (int row = 0; const Lesson& lesson : m_model.lessons()) {
        QListWidgetItem* const entry = row < count() ? item(row) : new QListWidgetItem(this);
        const bool finished = m_model.answerTo(lesson).has_value();
        const QString number = QString("%1").arg(++row, 2, 10, QChar(0x2007)); // A figure space keeps titles in line.
        const QString spoken = qt(lesson.title) + (finished ? ", finished" : "");
        const int room = width() - fontMetrics().horizontalAdvance("00   ✓") - 14;
        const QString title = fontMetrics().elidedText(qt(lesson.title), Qt::ElideRight, room);
        entry->setText(m_hasTitles ? number + "  " + title : number);
        entry->setToolTip(plainToolTip(spoken));
        entry->setData(Qt::AccessibleTextRole, spoken);
        entry->setData(finishedRole, finished);
    }
    setCurrentRow(open && !m_model.showsOwnKernel() ? static_cast<int>(*open) : -1);
}

} // namespace warptally
