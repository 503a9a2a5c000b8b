#pragma once

#include "app/document/document.h"
#include "app/document/lesson_model.h"
#include "app/widgets/controls.h"

#include <QTimer>

namespace warptally {

class DartsPanel;
class KernelPane;

/// One or two kernels on the same input, one above the other.
class Player : public QWidget {
    Q_OBJECT

public:
    Player(Document& document, LessonModel& model);

    /// The input and the buttons, for a toolbar.
    QWidget* controls() const { return m_controls; }
    /// They have their shortcuts, and work while the controls are in view.
    const QList<QAction*>& commands() const { return m_commands; }
    /// Goes to the next line that has not run yet, or back to the last such stop. False where there is none.
    bool moveByLine(bool forward);

signals:
    /// Of the step that is shown of the model's current tab.
    void siteChanged(const warptally::Site& site);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    using Move = std::function<std::size_t(const Trace&, std::size_t from)>;

    QWidget* makeControls(Document& document);
    QAction* addCommand(const QString& text, const QKeySequence& key, const std::function<void()>& act);
    void moveTo(const Move& move);
    bool atEnd() const;
    void setPlaying(bool playing);
    void tick();
    void refresh();

    LessonModel& m_model;
    Select* m_speed = new Select;
    QPushButton* m_play = nullptr;
    QPushButton* m_second = nullptr;
    QList<QAction*> m_commands;
    QTimer m_timer;
    std::array<KernelPane*, 2> m_panes;
    DartsPanel* m_darts;
    QWidget* m_controls;
};

} // namespace warptally
