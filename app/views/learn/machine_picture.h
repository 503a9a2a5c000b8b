#pragma once

#include "app/views/learn/step_drawing.h"

#include <QWidget>

namespace warptally {

/// One step: a warp's lanes, the places and banks or sectors that they touch, and the result so far.
class MachinePicture : public QWidget {
    Q_OBJECT

public:
    MachinePicture();

    void showStep(StepScene scene);
    const std::optional<StepScene>& scene() const { return m_scene; }

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    std::optional<StepScene> m_scene;
    Sketch::Tips m_tips; ///< Of the last painting.
};

} // namespace warptally
