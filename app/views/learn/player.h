#pragma once

#include "app/document/document.h"
#include "app/document/lesson_model.h"
#include "app/widgets/controls.h"

#include <QTimer>

namespace warptally {

class DartsPanel;
class KernelPane;

/// One or two kernels on the same input, and the controls that play them.
class Player : public QWidget {
    Q_OBJECT

public:
    Player(Document& document, LessonModel& model);

    /// They have their shortcuts, and work while this is in view.
    const QList<QAction*>& commands() const { return m_commands; }

signals:
    /// The line of the user's own kernel at the step that is shown, or zero.
    void ownLineChanged(unsigned line);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    using Move = std::function<std::size_t(const Trace&, std::size_t from)>;
    using Offer = std::function<void(const QString& name, const LessonInput&)>;

    QWidget* makeControls();
    QAction* addCommand(const QString& text, const QKeySequence& key, const std::function<void()>& act);
    void moveTo(const Move& move);
    bool atEnd() const;
    void setPlaying(bool playing);
    void tick();
    void offerInputs();
    void offerPrepared(const Offer& offer) const;
    void offerTrials(const Offer& offer) const;
    LessonInput withOwnBins(LessonInput input) const;
    void chooseInput(const QString& text);
    void toggleSecond();
    void refresh();

    Document& m_document;
    LessonModel& m_model;
    Select* m_input = new Select({}, true);
    std::map<QString, LessonInput> m_inputs;
    Select* m_speed = new Select;
    QPushButton* m_play = nullptr;
    QPushButton* m_second = nullptr;
    QList<QAction*> m_commands;
    QTimer m_timer;
    std::array<KernelPane*, 2> m_panes;
    DartsPanel* m_darts;
    QWidget* m_controls;
    QFrame* m_nothing;
};

} // namespace warptally
